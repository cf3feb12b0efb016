"""Compare a translation with its original in all that does not depend on the language."""

import re

from markdown_it import MarkdownIt

REFERENCE = re.compile(r"\{[\w:-]+\}`[^`]+`")
CODE = re.compile(r"`[^`]+`")
FORMULA = re.compile(r"(?<!\\)\$.+?(?<!\\)\$")
LINK = re.compile(r"(?<=\])\([^)]*\)|</?[a-z]+(?: [^>]*)?>")
NUMBER = re.compile(r"(?<![A-Za-z\d.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)*)")  # not ID3
SPELT = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
VALUES = {
    **{word: n for n, word in enumerate(SPELT.split())},
    **{word: 10 * n for n, word in enumerate(TENS.split(), start=2)},
    **{word: n for n, word in enumerate(ORDINALS.split(), start=1)},
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
MARKDOWN = MarkdownIt("commonmark")


def _parts(text: str) -> tuple[dict[str, set[str]], str]:
    """What the text holds of each kind, and the words that are left."""
    found = {}
    for kind, pattern in {
        "reference": REFERENCE,
        "code": CODE,
        "formula": FORMULA,
        "link": LINK,
        "number": NUMBER,
    }.items():
        found[kind] = set(pattern.findall(text))
        text = pattern.sub(" ", text)
    # Words within a formula may be translated, and thousands need no commas.
    found["formula"] = {re.sub(r"\\text\{[^}]*\}", r"\\text{…}", tex) for tex in found["formula"]}
    found["number"] = {number.replace(",", "") for number in found["number"]}
    return found, text


def _spelt_out(words: str) -> set[str]:
    """The numbers that English writes in words, where Chinese may well use figures."""
    found, value = set(), 0
    for word in re.findall(r"([a-z]+?)s?\b", words.lower()):
        if word in SCALES:
            value = max(value, 1) * SCALES[word]
        elif word in VALUES:
            found.add(VALUES[word])
            value = VALUES[word] + (value if value % 10 == 0 else 0)
        else:
            value = 0
            continue
        found.add(value)
    return set(map(str, found))


def _stray_stars(text: str) -> int:
    """Stars that Markdown does not take for emphasis, as in ``**定理。**增益``."""
    return MARKDOWN.renderInline(FORMULA.sub("$x$", text)).count("*")


def differences(kind: str, lost: set[str], gained: set[str]) -> list[str]:
    return [
        *(f"loses the {kind} {each} in translation" for each in sorted(lost)),
        *(f"gains the {kind} {each} in translation" for each in sorted(gained)),
    ]


def faults(original: str, translation: str) -> list[str]:
    """How the translation departs from the original, each as the end of a sentence."""
    (wanted, words), (given, _) = _parts(original), _parts(translation)
    allowed = wanted | {"number": wanted["number"] | _spelt_out(words)}
    wanted["code"] = set()  # a melon's `color` is 色泽 in a sentence
    found = [
        fault
        for kind in wanted
        for fault in differences(kind, wanted[kind] - given[kind], given[kind] - allowed[kind])
    ]
    if _stray_stars(translation) > _stray_stars(original):
        found.append("shows its stars in translation: put a space outside them, or the stop")
    return found
