"""What makes marks a lecture: its length, its questions, and how little a slide says."""

import re
from collections.abc import Iterator
from itertools import pairwise

from booktools.slides.marks import PARTS, Mark

SLIDES = (25, 45)
MINUTES = (85, 92)
LONGEST_WITHOUT_A_QUESTION = 18
WORDS = {"headline": 12, "question": 24, "line": 18, "answer": 30, "slide": 60}
LINES = 5


def words(text: str) -> int:
    """A formula counts as one word."""
    return len(re.sub(r"\$[^$]+\$", "x", text).split())


def gaps(lecture: list[Mark]) -> list[float]:
    """The minutes from the start to the first question, between questions, and to the end."""
    clock, asked = 0.0, [0.0]
    for mark in lecture:
        asked += [clock] * (mark.kind == "question")
        clock += mark.minutes
    return [later - earlier for earlier, later in pairwise([*asked, clock])]


def _wordiness(mark: Mark) -> Iterator[str]:
    said = [("question" if mark.kind == "question" else "headline", mark.headline)]
    said += [("line", text) for key, text in mark.items if key == "-"]
    if len(said) - 1 > LINES:
        yield f"{len(said) - 1} lines, and {LINES} is the limit"
    said += [item for item in mark.items if item.key == "answer"]
    for kind, text in [*said, ("slide", " ".join(text for _, text in said))]:
        if words(text) > WORDS[kind]:
            yield f"{kind} of {words(text)} words, and {WORDS[kind]} is the limit: {text[:40]}…"


def faults(lecture: list[Mark], marks: list[Mark]) -> Iterator[str]:
    """What falls short in a chapter's `marks`, of which `lecture` has those within the outline."""
    count, minutes = len(lecture) + 1, sum(mark.minutes for mark in lecture)
    if not SLIDES[0] <= count <= SLIDES[1]:
        yield f"{count} slides with the title, and a lecture has {SLIDES[0]} to {SLIDES[1]}"
    if not MINUTES[0] <= minutes <= MINUTES[1]:
        yield f"{minutes:g} minutes, and a lecture takes {MINUTES[0]} to {MINUTES[1]}"
    if (gap := max(gaps(lecture))) > LONGEST_WITHOUT_A_QUESTION:
        yield f"{gap:g} minutes without a question, and {LONGEST_WITHOUT_A_QUESTION} is the limit"
    for mark in marks:
        if mark.kind != "sheet":
            yield from (f"{mark.place}: {fault}" for fault in _wordiness(mark))
            if not mark.notes:
                yield f"{mark.place}: no notes for the speaker"
    filled = {mark.part for mark in marks if mark.kind == "sheet" and mark.items}
    yield from (f"the sheet has no `part: {part}`" for part in PARTS if part not in filled)
