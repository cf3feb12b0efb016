"""The Chinese catalogues hold the English as it is, and the means of keeping them so work."""

from collections import Counter

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from booktools.translation import catalogues, package, pages
from booktools.translation.catalogues import Entry
from booktools.translation.drift import faults
from booktools.translation.messages import messages, rewrite

every_page = pytest.mark.parametrize(
    "source", pages.sources(), ids=lambda path: str(path.relative_to(pages.LECTURES))
)

PAGE = r"""# Margins

A wide street
is safe.

<!-- name: The margin -->
$$
\begin{aligned}
\text{margin}&=2r_{\text{min}} &&\text{each side is }r\text{ wide}\\
&=2/w &&r=1/w
\end{aligned}
$$ (svm-margin)

:::{admonition} Algorithm: widen
:class: algorithm
1. Turn the street.
:::

:::{solution-start} svm-ex-one
:::

| what | size |
|---|---|
| a \| b, or both | $x$ |

```python
print("stays English")
```

<!-- slide: Wide is safe
- Few samples matter
show: svm-margin
minutes: 3
-->
"""


@every_page
def test_the_page_is_translated_as_it_stands(source):
    found = catalogues.complaints(pages.catalogue_of(source), pages.entries(source))
    assert not found, "\n".join(found)


@every_page
def test_words_in_formulas_can_be_told_apart(source):
    """`verify` turns them back into English, in which the symbols are bound."""
    known = catalogues.translations(pages.catalogue_of(source))
    words = Counter(chinese for (context, _), chinese in known.items() if context == "formula")
    assert [word for word, count in words.items() if count > 1] == []


@every_page
def test_working_cites_an_equation_by_its_name_in_the_chapter(source):
    ours, theirs = map(catalogues.translations, (pages.catalogue_of(source), package.CATALOGUE))
    names = [(None, entry.text) for entry in pages.entries(source) if entry.comment == "name"]
    cited = [name for name in names if name in ours and name in theirs]
    assert [theirs[name] for name in cited] == [ours[name] for name in cited]


def test_messages_are_the_words_and_nothing_else():
    assert [(each.kind, each.text) for each in messages(PAGE)] == [
        ("heading", "Margins"),
        ("paragraph", "A wide street is safe."),
        ("name", "The margin"),
        ("formula", "margin"),
        ("reason", "each side is $r$ wide"),
        ("title", "Algorithm: widen"),
        ("paragraph", "Turn the street."),
        ("table", "what"),
        ("table", "size"),
        ("table", r"a \| b, or both"),
        ("slide", "Wide is safe"),
        ("line", "Few samples matter"),
    ]


def test_a_translation_takes_the_place_of_its_message_alone():
    known = {"each side is $r$ wide": "每侧宽 $r$", "Turn the street.": "转动\n间隔带。"}
    expected = (
        PAGE.replace(r"\text{each side is }r\text{ wide}", r"\text{每侧宽 }r")
        .replace("Turn the street.", "转动 间隔带。")
        .replace("street\nis", "street is")
    )
    assert rewrite(PAGE, lambda message: known.get(message.text, message.text)) == expected


@pytest.mark.parametrize(
    ("original", "translation", "named"),
    [
        ("It is $a+b$.", "它是 $a-b$。", "loses the formula $a+b$"),
        ("It is $a$.", "它是 $a$ 与 $b$。", "gains the formula $b$"),
        ("It gets 0.381.", "得到 0.318。", "loses the number 0.381"),
        ("Of seventeen melons", "在 18 个西瓜中", "gains the number 18"),
        ("By {eq}`a-b`", "由式 {eq}`a-c`", "loses the reference {eq}`a-b`"),
        ("See [it](a.md#b).", "见[此处](a.md#c)。", "loses the link (a.md#b)"),
        ('<a href="a">one</a>', '<a href="b">一</a>', 'loses the link <a href="a">'),
        ("Call `fit`.", "调用 `fix`。", "gains the code `fix`"),
        ("**Proof.** Add.", "**证明。**相加即得。", "shows its stars"),
    ],
)
def test_a_departure_is_named(original, translation, named):
    assert any(named in fault for fault in faults(original, translation))


@pytest.mark.parametrize(
    ("original", "translation"),
    [
        ("15 of seventeen, or twenty-five", "17 个中的 15 个，或 25 个"),
        ("two hundred of 1,797", "1797 个中的 200 个"),
        (r"$P(\text{ripe})$ and $x^*$, $y^*$", r"$x^*$、$y^*$ 与 $P(\text{好瓜})$"),
        ("the **margin** (间隔) of `color`", "色泽的**间隔**（margin）"),
    ],
)
def test_chinese_may_say_it_in_its_own_way(original, translation):
    assert faults(original, translation) == []


def translate(path, known):
    found = catalogues.read(path)
    for (_, text), message in found.items():
        message.string = known.get(text, "")
    catalogues.write(path, found.values())


def test_an_edit_of_the_english_is_noticed_until_it_is_translated(tmp_path):
    path, before = tmp_path / "page.po", [Entry("The gain is never negative, 5% of the time.")]
    catalogues.update(path, before)
    assert "has no translation" in catalogues.complaints(path, before)[0]
    translate(path, {before[0].text: "增益在 5% 的情况下非负。"})
    assert catalogues.complaints(path, before) == []

    after = [Entry("The gain is never positive, 5% of the time.", place="under “Gain”")]
    assert catalogues.complaints(path, after)[0].startswith("page.po, under “Gain”: “The gain is")
    for _ in range(2):
        catalogues.update(path, after)
        (kept,) = catalogues.read(path).values()
        assert (kept.id, kept.string) == (after[0].text, "增益在 5% 的情况下非负。")
        assert "fuzzy" in catalogues.complaints(path, after)[0]
        assert catalogues.translations(path) == {}
    assert "format" not in path.read_text("utf-8")


def test_an_untranslated_paragraph_is_marked_and_code_is_kept(tmp_path):
    source = tmp_path / "page.ipynb"
    cells = [new_markdown_cell("One thing.\n\nAnother."), new_code_cell("print('One thing.')")]
    nbformat.write(new_notebook(cells=cells), source)
    catalogues.update(pages.catalogue_of(source), pages.entries(source))
    translate(pages.catalogue_of(source), {"One thing.": "一件事。"})
    prose, _, code = pages.translated(source).cells[-3:]
    assert prose.source == f"一件事。\n\n{pages.UNTRANSLATED}Another."
    assert code.source == cells[1].source
