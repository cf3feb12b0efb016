"""Lay a chapter's marks out as slides, with their clicks and their speaker's notes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import Tag

from booktools.slides.exhibits import element, exhibits
from booktools.slides.marks import Item, Mark, MarkError, at
from booktools.slides.page import Page, Section
from booktools.slides.prose import inline

FULL, LEFT, RIGHT = 44.0, 26.0, 17.0
"""Ems of formula that fit a slide at the smallest type, and its columns when it has two."""


@dataclass
class Slide:
    mark: Mark
    section: Section
    headline: str
    start: float  # minutes into the lecture
    notes: list[str]
    captions: list[str] = field(default_factory=list)
    left: list[Tag] = field(default_factory=list)
    body: list[Tag] = field(default_factory=list)
    clicks: int = 0

    def hold_back(self, tag: Tag) -> None:
        """Keep something hidden until the latest click."""
        if self.clicks:
            tag["class"] = " ".join([*tag.get_attribute_list("class"), "fragment"])
            tag["data-fragment-index"] = str(self.clicks)


def _fill(slide: Slide, page: Page) -> None:
    """Add the items in order. A pause, an answer or a derivation makes what follows it wait."""
    items, beside = slide.mark.items, slide.mark.layout == "beside"
    on_left = next((item for item in items if item.key == "show"), None) if beside else None
    if beside and (on_left is None or len(items) < 2):
        raise MarkError("`layout: beside` needs a `show:`, and something to put beside it.")
    waits, before = False, Item("", "")
    for item in items:
        waits |= item.key == "pause" or item.key == "answer" != before.key
        before = item
        if item.key == "pause":
            continue
        slide.clicks, waits = slide.clicks + waits, False
        if item.key != "show":
            kind = "line" if item.key == "-" else "answer"
            slide.body.append(element(f'<p class="{kind}">{inline(item.text, page.numbers)}</p>'))
            slide.hold_back(slide.body[-1])
            continue
        limit = LEFT if item is on_left else RIGHT if beside else FULL
        for tag, steps, caption in exhibits(page, item.text, limit):
            (slide.left if item is on_left else slide.body).append(tag)
            slide.captions += filter(None, [caption])
            slide.hold_back(tag)
            for rows in steps[1:]:
                slide.clicks, waits = slide.clicks + 1, True
                for row in rows:
                    slide.hold_back(row)


def slides(page: Page, marks: list[Mark], beyond: bool) -> Iterator[Slide]:
    """The slides of the lecture, or those from sections beyond the outline."""
    clock = 0.0
    for mark in marks:
        section = page.sections[mark.section]
        if mark.kind != "sheet" and section.beyond == beyond:
            with at(mark.place):
                headline, *notes = (inline(t, page.numbers) for t in [mark.headline, *mark.notes])
                slide = Slide(mark, section, headline, clock, notes)
                _fill(slide, page)
            clock += mark.minutes
            yield slide
