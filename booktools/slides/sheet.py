"""Gather a chapter's revision sheet: what its marks put in each part, and its terms."""

import re
from collections.abc import Iterator

from booktools.slides.exhibits import exhibits
from booktools.slides.marks import Mark, at
from booktools.slides.page import Page
from booktools.slides.prose import inline
from mlcore.language import HAN

COLUMN = 28.0
"""Ems of formula that fit a printed column."""
TERM = re.compile(r"\*\*([^*\n]+)\*\* ?[(（]([^()（）,，；\n]+)[)）,，；]")
"""A term, and the first name in the bracket after it."""


def _pieces(page: Page, mark: Mark) -> Iterator[str]:
    if mark.headline:
        yield f"<h3>{inline(mark.headline, page.numbers)}</h3>"
    for key, text in mark.items:
        if key == "show":
            yield from (str(each.tag) for each in exhibits(page, text, COLUMN))
        else:
            yield f'<p class="line">{inline(text, page.numbers)}</p>'


def part(page: Page, marks: list[Mark], name: str) -> list[str]:
    """The HTML of one part of the sheet."""
    pieces: list[str] = []
    for mark in marks:
        if mark.kind == "sheet" and mark.part == name:
            with at(mark.place):
                pieces += _pieces(page, mark)
    return pieces


def terms(markdown: str) -> list[tuple[str, str]]:
    """Each term that the chapter sets in bold, with its name in the other language."""
    pairs = {
        other: term
        for term, other in TERM.findall(markdown)
        if bool(re.search(HAN, term)) != bool(re.search(HAN, other))
    }
    return [(inline(term, {}), inline(other, {})) for other, term in pairs.items()]
