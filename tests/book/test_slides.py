"""Marks cut the right things from a page, and make a lecture of each chapter."""

import json
import re
from types import SimpleNamespace

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from booktools.chapters import SLIDE_MARK, cells, equations, notebooks, prose, read, tags
from booktools.slides import derivations, pacing, sheet
from booktools.slides.extension import strip_marks
from booktools.slides.marks import HEADING, Item, Mark, MarkError, read_marks
from booktools.slides.page import Page, numbers_in
from booktools.slides.writing import Site, write
from booktools.stacking import stacked
from mlcore.notebook.page import labelled

LECTURES = [path for path in notebooks() if re.match(r"\d\d_|covering", path.name)]
CHAIN = r"\begin{aligned}a&=b&&\text{one}\\&=c&&\text{two}\\&\le d\\&=e.\end{aligned}"
TEXT = f"""# Title

A **margin** (间隔), a **核**（kernel，又称核函数）, and an **aside** (no term).

<!-- name: A chain -->
$$
{CHAIN}
$$ (x-chain)

:::{{admonition}} Algorithm
:class: algorithm
:name: x-box

1. first
:::

MARKS

## Extra

*Beyond the outline.*

<!-- slide: Later
-->
"""
BUILT = """<article><section id="title"><h1>Title<a class="headerlink" href="#title">#</a></h1>
<div class="math"><span class="eqno"><a href="#equation-x-chain">(1.1)</a></span></div>
<div class="algorithm admonition"><p class="admonition-title">Algorithm</p><p>Input</p>
<ol><li>first</li><li>by <a href="#equation-x-chain">(1.1)</a></li><li>third</li></ol><p>Output</p>
</div>
<section id="extra"><h2>Extra</h2><p class="beyond">Beyond the outline.</p>
<div class="cell"><div class="cell_output"><figure><img src="other.png"></figure></div></div>
<div class="cell"><div class="cell_output">
<figure><img src="../_images/a.png" width="700" height="300" loading="lazy"><figcaption>
<span class="caption-number">Fig. 1.2 </span><span class="caption-text">What to see.</span>
</figcaption></figure>
<table><tbody><tr><td>r1</td></tr><tr><td>r2</td></tr><tr><td>r3</td></tr></tbody></table>
<div class="highlight-python"><pre>import x
<span class="c1"># mlcore/x.py</span>
def f():
<span class="sd">one
two</span>
end</pre></div></div></div>
</section></section></article>"""


@pytest.fixture
def make(tmp_path):
    """Writes the deck and sheet of a small chapter with the given marks, and returns one."""

    def made(marks, folder="slides", built=BUILT, **site):
        source, page = tmp_path / "x.ipynb", tmp_path / "lectures" / "x.html"
        code = [
            new_code_cell(metadata={"tags": each}) for each in ([], ["check"], ["name:x-outputs"])
        ]
        text = new_markdown_cell(TEXT.replace("MARKS", marks))
        nbformat.write(new_notebook(cells=[text, *code]), source)
        page.parent.mkdir(exist_ok=True)
        page.write_text(built, "utf-8")
        found = read_marks(source)
        write(Page(source, page, numbers_in(page.parent)), found, Site(tmp_path, "Book", **site))
        return BeautifulSoup((tmp_path / folder / "x.html").read_text("utf-8"), "html.parser")

    return made


def slide(*lines, kind="slide"):
    return "\n".join([f"<!-- {kind}: Point", *lines, "-->"])


def texts(soup, selector):
    return [" ".join(each.get_text().split()) for each in soup.select(selector)]


def test_a_derivation_comes_by_lines_and_what_follows_waits(make):
    deck = make(slide("- before", "show: x-chain", "- after", "- too", "pause", "- last"))
    clicks = [each.get("data-fragment-index") for each in deck.select(".line, .wide mjx-mtr")]
    assert clicks == [None, None, "1", "2", "3", "4", "4", "5"]
    assert texts(deck, ".number") == ["(1.1)"]
    assert len(deck.select(".wide .reason")) == 2


def test_an_answer_waits_for_one_click_with_all_that_follows_it(make):
    deck = make(slide("- hint", "answer: a", "answer: b", "show: x-outputs.table", kind="question"))
    assert texts(deck, "[data-fragment-index='1']") == ["a", "b", "r1r2r3"]
    assert not deck.select(".line.fragment")


def test_a_figure_is_found_by_its_name_and_its_caption_goes_to_the_notes(make):
    deck = make(slide("show: x-outputs.figure", "notes: Say it.", "minutes: 3") + "\n\n" + slide())
    assert [each["src"] for each in deck.select("img")] == ["../_images/a.png"]
    assert texts(deck, "figcaption") == ["Fig. 1.2"]
    assert texts(deck, ".notes p")[:4] == [
        *("Minutes 0 to 3 · Title", "Say it.", "What to see.", "Minutes 3 to 5 · Title")
    ]
    assert deck.select(".notes a")[0]["href"] == "../lectures/x.html#title"


def test_parts_of_boxes_tables_and_listings(make):
    deck = make(slide("show: x-box[2-3] x-outputs.table[1,3] x-outputs.code[1,3-4]"))
    assert [step["value"] for step in deck.select(".admonition li")] == ["2", "3"]
    assert texts(deck, ".admonition > p") == ["Algorithm", "Output"]
    assert deck.select(".admonition a")[0]["href"] == "../lectures/x.html#equation-x-chain"
    assert texts(deck, "td") == ["r1", "r3"]
    assert texts(deck, "pre") == ["def f(): … two end"]


def test_slides_beyond_the_outline_follow_a_divider(make):
    assert texts(make(slide()), "h1, h2") == ["Title", "Point", "Beyond the outline", "Later"]


def test_a_line_is_markdown_and_never_html(make):
    [line] = make(slide("- **b** $x<y$ {eq}`x-chain` <i>")).select(".line")
    assert (line.strong.text, line.span["aria-label"], line.a.text) == ("b", "x<y", "(1.1)")
    assert line.text.endswith("<i>")


def test_a_sheet_has_names_numbers_and_terms_of_both_editions(make):
    page = make(slide("show: x-chain[result]", kind="sheet"), "sheets")
    assert texts(page, "#formulas :is(.name, .number)") == ["A chain", "(1.1)"]
    assert texts(page, "#terms li") == ["margin 间隔", "核 kernel"]


def test_a_deck_links_to_its_twin_only_if_it_has_one(make):
    assert not make(slide()).select(".twin")
    deck = make(slide(), language="zh_CN", twin="../")
    assert (deck.html["lang"], deck.select(".twin")[0]["href"]) == ("zh-CN", "../../slides/x.html")


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        (slide("show: x-chian"), "'Point': nothing is named 'x-chian'.*x-box, x-chain, x-outputs"),
        (slide("show: x-outputs.text"), "There are: x-outputs.figure, x-outputs.table"),
        (slide("- {eq}`x-none`"), "'x-none'. There are: x-chain"),
        (slide("- $\\nosuch$"), "Undefined control sequence"),
        (slide("shw: x-chain"), "cannot read 'shw: x-chain'.*show"),
        (slide("- a line that", "was wrapped"), "An item takes one line"),
        (slide("minutes: soon"), "must be a number"),
        (slide("part: slip", kind="sheet"), "must be one of: formulas"),
        (slide("show: x-chain[3-9]"), r"cannot take \[3-9\] of 4 lines"),
        (slide("show: x-chain[1,3]"), "leaves out a step"),
        (slide("layout: beside", "- alone"), "needs a `show:`"),
        (slide(kind="question"), "needs an `answer:`"),
        (slide(kind="slides"), "cannot read '<!-- slides: Point'"),
        ("<!-- slide: Never closed", "ends with `-->`"),
    ],
)
def test_a_faulty_mark_is_refused_with_its_place(make, marks, message):
    with pytest.raises(MarkError, match=rf"^x\.ipynb, cell 1.*{message}"):
        make(marks)


def test_a_page_that_is_older_than_its_notebook_is_refused(make):
    with pytest.raises(MarkError, match="2 cells, and its built page 1"):
        make(slide(), built=BUILT.replace('class="cell"', "", 1))


@pytest.mark.parametrize(
    ("first", "last", "opening"),
    [(1, 2, "a&=b"), (2, 3, "a&=c"), (3, 4, r"a&\led"), (4, 4, r"\cdots&=e")],
)
def test_a_chain_resumes_from_its_left_side_only_while_that_is_true(first, last, opening):
    rows = derivations.lines(derivations.excerpt(CHAIN, first, last))
    assert len(rows) == last - first + 1
    assert rows[0].replace(" ", "").startswith(opening)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a&=b&&\text{why}\\&\le c\\&=d.", r"a\led"),
        (r"&a+b\\&=c\\&=d\\&\quad+e", "a+b=d+e"),
        (r"a&\le b\\&\ge c", None),
        (r"a&=b\\c&=d", None),
        (r"a&=b\\&=c\\d&=e\\&=f", None),
    ],
)
def test_a_result_claims_no_more_than_its_chain(body, expected):
    tex = rf"\begin{{aligned}}{body}\end{{aligned}}"
    if expected:
        assert derivations.result(tex).replace(" ", "") == expected
    else:
        with pytest.raises(MarkError, match="no single chain"):
            derivations.result(tex)


def test_an_excerpt_can_be_restacked_like_the_whole():
    assert (
        stacked(derivations.excerpt(CHAIN), 9).split()
        == stacked(CHAIN.replace("e.", "e"), 9).split()
    )


def test_the_page_is_built_without_the_marks():
    source = [json.dumps(new_notebook(cells=[new_markdown_cell(f"a\n\n{slide('- $x$')}\n\nb")]))]
    strip_marks(SimpleNamespace(env=SimpleNamespace(doc2path="{}.ipynb".format)), "x", source)
    assert json.loads(source[0])["cells"][0]["source"] == "a\n\nb"


def test_pacing_notices_a_short_wordy_lecture_without_questions():
    marks = [Mark("slide", "word " * 13, "here", 0, [Item("-", "$a + b$ " * 19)], minutes=20)]
    found = " | ".join(pacing.faults(marks, marks))
    for fault in ("2 slides", "20 minutes,", "without a question", "headline of 13", "line of 19"):
        assert fault in found
    assert "no notes" in found
    assert "no `part: slips`" in found


def test_every_lecture_has_marks():
    assert len(LECTURES) == 11
    assert [path.stem for path in LECTURES if not read_marks(path)] == []


MARKED = [path for path in LECTURES if "<!-- slide:" in path.read_text("utf-8")]


def beyond_the_outline(notebook):
    """For each heading, whether it or the numbered section round it is beyond the outline."""
    shown = [c for c in cells(notebook, "markdown") if "remove-cell" not in tags(c)]
    text, found, outer = SLIDE_MARK.sub("", "\n\n".join(c.source for c in shown)), [], False
    for level, body in zip(HEADING.findall(text), HEADING.split(text)[1:], strict=True):
        own = "*Beyond the outline.*" in body
        outer = own if len(level) <= len("## ") else outer
        found.append(own or outer)
    return found


@pytest.mark.parametrize("path", MARKED, ids=lambda path: path.stem)
def test_the_marks_make_a_lecture_and_a_sheet(path):
    notebook, marks = read(path), read_marks(path)
    beyond = beyond_the_outline(notebook)
    lecture = [mark for mark in marks if mark.kind != "sheet" and not beyond[mark.section]]
    assert list(pacing.faults(lecture, marks)) == []
    assert len(sheet.terms(prose(notebook))) >= 5


@pytest.mark.parametrize("path", MARKED, ids=lambda path: path.stem)
def test_every_name_in_a_mark_exists(path):
    notebook, text = read(path), prose(read(path))
    names = {label for label, _ in labelled(text)}
    names |= {*re.findall(r"^:(?:name|label): (\S+)", text, re.M)}
    names |= {tag.removeprefix("name:") for cell in notebook.cells for tag in tags(cell)}
    items = [item for mark in read_marks(path) for item in mark.items]
    assert {re.split(r"[.\[]", text)[0] for key, text in items if key == "show"} - names == set()
    cited = {label for _, text in items for label in re.findall(r"\{eq\}`(.+?)`", text)}
    for other in LECTURES:
        cited -= {each.label for each in equations(read(other))} if cited else set()
    assert cited == set()
