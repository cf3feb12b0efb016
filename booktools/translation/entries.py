"""Turn the texts that a notebook showed into few entries for a translator."""

import inspect
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from nbformat import NotebookNode

from booktools.chapters import HIDDEN, cells, tags
from booktools.translation.catalogues import Entry
from booktools.translation.columns import tables
from booktools.translation.recording import Shown
from booktools.translation.templates import phrases_in, with_fields
from mlcore import encoding
from mlcore.datasets import CHINESE_NAMES
from mlcore.notebook import results, trees
from mlcore.notebook import tables as own_tables
from mlcore.notebook.phrases import FIELD, Pattern, Phrasebook, has_words, margins, one_line
from mlcore.validation import cells as cell_checks
from mlcore.validation import check_labels

PACKAGE = [
    "%1: false, as it should be",
    "%1: %2 steps hold",
    "left: %1",
    "right: %1",
    "if %1: %2 (%3)",
    "always: %1 (%2)",
]
"""Phrases of the package, which it fills with the notebook's words."""
JOINTS = ["%1 and %2", "%1 or %2", "%1 = %2", "%1 ≤ %2", "%1 > %2", "%1, %2"]
"""The package's ways to join phrases that are known from elsewhere."""
FOR_ANY_TABLE: list[Any] = [
    own_tables,
    results,
    trees.draw_tree_sideways,
    cell_checks,
    check_labels,
    encoding,
]
"""Where the words come from that a reader's own table may call for."""
NEVER_SHOWN = {".*looks like row numbers", "beside %1", "upper left"}


def in_view(notebook: NotebookNode, record: list[Shown]) -> list[Shown]:
    """What the site shows, with printed tables cut into their cells."""
    tagged = {cell.id: set(tags(cell)) for cell in notebook.cells}

    def is_seen(each: Shown) -> bool:
        hidden = tagged[each.cell]
        if hidden & {"remove-cell", "remove-output"} or not each.text.strip():
            return False
        if each.text.startswith("✓"):
            return not hidden & HIDDEN
        return each.text.startswith("✗") or "check" not in hidden

    found = []
    for (cell, role), run in groupby(filter(is_seen, record), lambda each: (each.cell, each.role)):
        texts = [each.text for each in run]
        aligned = tables(texts) if role == "printed" else []
        rows = {line: row for table in aligned for line, row in zip(*table, strict=True)}
        for text in texts:
            found += [Shown(part, "column", cell) for part in rows.get(text, [])] or [
                Shown(text, role, cell)
            ]
    return list(dict.fromkeys(found))


def _as_they_are(phrases: list[str]) -> Phrasebook:
    return Phrasebook({phrase: phrase for phrase in phrases})


def _needed(text: str, known: Phrasebook, likely: list[Pattern]) -> Iterator[str]:
    """The phrases that make the text: those of the code if they will do, and else new ones."""
    if reading := known.read(text):
        yield from reading.phrases
        return
    core = margins(text)[1]
    for pattern in likely:
        # A pattern without words fits nearly anything, so it is trusted only with short names.
        longest = 20 if has_words(pattern.phrase) else 3
        for pieces in pattern.cuts(core):
            unknown = [piece for piece in pieces if not known.read(piece)]
            if all(len(piece.split()) <= longest for piece in unknown) and (
                len(unknown) == 1 or has_words(pattern.phrase)
            ):
                yield pattern.phrase
                others = [each for each in likely if each is not pattern]
                yield from (phrase for piece in pieces for phrase in _needed(piece, known, others))
                return
    yield with_fields(core)


def _for_any_table(notebook: NotebookNode) -> Iterator[Entry]:
    """A page with parameters is run on other data, and then says what the sample never makes it."""
    code = cells(notebook, "code")
    if any("parameters" in tags(cell) for cell in code):
        sources = [cell.source for cell in code if re.search(r"\bsay\(|^def ", cell.source, re.M)]
        found = [phrases_in(each) for each in [*sources, *map(inspect.getsource, FOR_ANY_TABLE)]]
        for phrase in ["%1 or %2", "any other", *(each for part in found for each in part)]:
            if " " in phrase and has_words(phrase) and phrase not in NEVER_SHOWN:
                yield Entry(phrase, comment="may be shown for the reader's own table")


def entries(notebook: NotebookNode, record: list[Shown]) -> list[Entry]:
    """The phrases that the notebook needs, in order of appearance."""
    seen = in_view(notebook, record)
    code = {
        cell.id: phrases_in(cell.source)
        for cell in cells(notebook, "code")
        if any(each.cell == cell.id for each in seen) or "check" not in tags(cell)
        if "use_chinese(" not in cell.source
    }
    everywhere = [phrase for phrases in code.values() for phrase in phrases]
    # Patterns without words, such as "%1: %2", fit too much: a cell's own are tried first.
    worded = [phrase for phrase in everywhere if has_words(phrase)]
    joints = {c: [p for p in code[c] if FIELD.search(p) and p not in worded] for c in code}
    unseen = list(_for_any_table(notebook))
    needed = [entry.text for entry in unseen]
    for cell, texts in groupby(seen, lambda each: each.cell):
        known = _as_they_are([*PACKAGE, *JOINTS, *worded, *joints[cell]])
        wider = _as_they_are([*known.translations, *(p for each in joints.values() for p in each)])
        likely = _as_they_are([*PACKAGE, *code[cell]]).patterns
        for each in texts:
            reading = known.read(each.text) or wider.read(each.text)
            needed += reading.phrases if reading else _needed(each.text, known, likely)
    first: dict[str, Entry] = {}
    for entry in [*_described(needed, seen, notebook), *unseen]:
        first.setdefault(entry.text, entry)
    return list(first.values())


def _described(phrases: list[str], seen: list[Shown], notebook: NotebookNode) -> Iterator[Entry]:
    """Those of the phrases that a run does use, each with where it first does."""
    book = _as_they_are(phrases)
    numbers = {cell.id: n for n, cell in enumerate(cells(notebook, "code"))}
    captions = {each.cell: each.text for each in seen if each.role == "caption"}
    for each in seen:
        reading = book.read(each.text)
        for phrase in reading.phrases if reading else [margins(each.text)[1]]:
            notes = [each.role]
            if each.role in ("figure", "slider") and each.cell in captions:
                notes.append(f"with the caption “{captions[each.cell][:50]}…”")
            if one_line(phrase) != one_line(margins(each.text)[1]):
                notes.append(f"as in “{one_line(each.text)[:120]}”")
            if phrase in CHINESE_NAMES:
                notes.append(f"of a melon, this is {CHINESE_NAMES[phrase]}")
            place = f"code cell {numbers[each.cell]} (id {each.cell})"
            yield Entry(phrase, None, "; ".join(notes), place)
