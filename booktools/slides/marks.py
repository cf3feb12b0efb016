"""Read the comments in which a chapter says what goes on its slides and on its revision sheet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from booktools.chapters import SLIDE_MARK, read, tags

HEADING = re.compile(r"^#+ ", re.M)
PARTS = ("formulas", "algorithms", "calculation", "slips")
KEYS = {
    "slide": ("-", "show", "pause", "layout", "notes", "minutes"),
    "question": ("-", "show", "answer", "pause", "layout", "notes", "minutes"),
    "sheet": ("-", "show", "part"),
}
CHOICES = {"layout": ("beside",), "part": PARTS}


class MarkError(ValueError):
    """A mark cannot be followed."""


class Item(NamedTuple):
    key: str  # "-", "show", "answer" or "pause"
    text: str


@dataclass
class Mark:
    kind: str
    headline: str
    place: str
    section: int  # which of the chapter's headings it stands under, from 0
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    minutes: float = 2
    layout: str = ""
    part: str = "formulas"


@contextmanager
def at(place: str) -> Iterator[None]:
    """Add to an error the place of the mark that caused it."""
    try:
        yield
    except MarkError as error:
        raise MarkError(f"{place}: {error}") from None


def _add(mark: Mark, line: str) -> None:
    key, _, text = ("-", "", line[2:]) if line.startswith("- ") else line.partition(":")
    text = text.strip()
    if key not in KEYS[mark.kind]:
        raise MarkError(
            f"cannot read {line!r}. An item takes one line, and starts with one of: "
            f"{', '.join(KEYS[mark.kind])}."
        )
    if bool(text) == (key == "pause"):
        raise MarkError(f"`{key}` {'stands alone' if text else 'needs something after it'}.")
    if key in CHOICES:
        if text not in CHOICES[key]:
            raise MarkError(f"`{key}` is {text!r}, and must be one of: {', '.join(CHOICES[key])}.")
        setattr(mark, key, text)
    elif key == "minutes":
        if not re.fullmatch(r"\d+(\.\d+)?", text):
            raise MarkError(f"`minutes` is {text!r}, and must be a number such as 2 or 1.5.")
        mark.minutes = float(text)
    elif key == "notes":
        mark.notes.append(text)
    else:
        mark.items += [Item(key, each) for each in (text.split() if key == "show" else [text])]


def _parse(found: re.Match[str], cell: str, section: int) -> Mark:
    headline, *lines = (line.strip() for line in found[2].split("\n"))
    mark = Mark(found[1], headline, f"{cell}, {found[1]} {headline!r}", section)
    with at(mark.place):
        if "<!--" in found[2] or lines[-1:] != [""]:
            raise MarkError("a mark ends with `-->` on a line of its own.")
        if "$$" in found[2]:
            raise MarkError("a mark holds no `$$`. Name the chapter's formula after `show:`.")
        for line in filter(None, lines):
            _add(mark, line)
        if mark.kind != "sheet" and not headline:
            raise MarkError("a slide needs a headline.")
        if mark.kind == "question" and "answer" not in dict(mark.items):
            raise MarkError("a question needs an `answer:`.")
    return mark


def read_marks(path: Path) -> list[Mark]:
    """A notebook's marks, in order."""
    marks, headings = [], 0
    for number, cell in enumerate(read(path).cells, start=1):
        if cell.cell_type != "markdown":
            continue
        place, text = f"{path.name}, cell {number}", SLIDE_MARK.sub("", cell.source)
        if stray := re.search(r"<!--\s*(?!name:)\w+:.*", text):
            raise MarkError(
                f"{place}: cannot read {stray[0]!r}. A mark starts its line with `<!-- slide:`, "
                "`<!-- question:` or `<!-- sheet:`, and ends with `-->`."
            )
        shown = "remove-cell" not in tags(cell)
        for found in SLIDE_MARK.finditer(cell.source):
            above = headings + shown * len(HEADING.findall(cell.source[: found.start()]))
            marks.append(_parse(found, place, max(above - 1, 0)))
        headings += shown * len(HEADING.findall(text))
    return marks
