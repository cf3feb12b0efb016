"""The words that a notebook's code shows: their catalogue, and the cell that hands them over."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from booktools.chapters import cells, printed, prose, read
from booktools.jupyterlab import ATTEMPT
from booktools.translation import catalogues, drift
from booktools.translation.catalogues import Entry
from booktools.translation.columns import set_again, tables
from booktools.translation.entries import entries, in_view
from booktools.translation.messages import TEXT
from booktools.translation.recording import Shown, record
from mlcore.notebook.edition import fingerprint
from mlcore.notebook.page import labelled
from mlcore.notebook.phrases import Phrasebook

FIELDS = re.compile(r"%\d+|(?<![^\s\u2e80-\uffef])\{[a-z]+\}")
"""Those of a pattern, and those that the package fills with `str.format`."""
FIRST_CELL = """\
# 请先运行本单元格：它把书中代码显示的文字换成中文，你新建的单元格不受影响。
from mlcore.notebook.edition import use_chinese

use_chinese(
{})"""


def catalogue_of(source: Path) -> Path:
    return catalogues.path_of(source, ".outputs.po")


def words_of(source: Path) -> dict[str, str]:
    return {text: each for (_, text), each in catalogues.translations(catalogue_of(source)).items()}


def _books_cells(notebook: NotebookNode) -> dict[str, str]:
    """All but those that are left for the reader to fill."""
    return {
        cell.id: fingerprint(cell.source)
        for cell in cells(notebook, "code")
        if cell.source != ATTEMPT and not cell.metadata.get("nbgrader", {}).get("solution")
    }


def _tables(notebook: NotebookNode, book: Phrasebook) -> Iterator[tuple[str, str]]:
    """The stored lines that stand in columns, in Chinese if every cell is, or else as they are."""
    for cell in cells(notebook, "code"):
        for table in tables([line for line in printed(cell).split("\n") if line.strip()]):
            rows = [
                [found.text for each in row if (found := book.read(each))] for row in table.rows
            ]
            whole = all(len(row) == len(table.rows[0]) for row in rows)
            lines = set_again(table.rows, rows) if whole and rows != table.rows else table.lines
            yield from zip(table.lines, lines, strict=True)


def _formulas(english: NotebookNode, chinese: NotebookNode) -> Iterator[tuple[str, list]]:
    """For each formula that a check would misread, its Chinese pieces and their English."""
    code = "\n".join(cell.source for cell in cells(english, "code"))
    copied = re.findall(r"""\btranscribed\(\s*["']([^"']+)""", code)
    twins = zip(labelled(prose(chinese)), labelled(prose(english)), strict=True)
    for (label, new), (_, old) in twins:
        pairs, matters = [], label in copied  # a fingerprint covers the reasons too
        for lines in zip(new.split("\n"), old.split("\n"), strict=True):
            steps, reasons = zip(*(line.partition("&&")[::2] for line in lines), strict=True)
            words = [[found[0] for found in TEXT.finditer(step)] for step in steps]
            pairs += [[a, b] for a, b in [*zip(*words, strict=True), reasons] if a != b]
            matters |= steps[0] != steps[1]
        if matters and pairs:
            yield label, pairs


def first_cell(english: NotebookNode, chinese: NotebookNode, words: dict[str, str]) -> NotebookNode:
    """The folded cell that a Chinese notebook starts with, so that it needs no other file."""
    arguments: dict[str, dict] = {
        "words": words,
        "cells": _books_cells(english),
        "tables": dict(_tables(english, Phrasebook(words))),
        "formulas": dict(_formulas(english, chinese)),
    }
    source = "".join(
        f"    {name}={{\n"
        + "".join(f"        {_python(key)}: {_python(value)},\n" for key, value in pairs.items())
        + "    },\n"
        for name, pairs in arguments.items()
    )
    metadata = {"tags": ["remove-cell"], "jupyter": {"source_hidden": True}}
    return new_code_cell(FIRST_CELL.format(source), id="chinese", metadata=metadata)


def _python(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def with_words(english: NotebookNode, chinese: NotebookNode, words: dict[str, str]) -> NotebookNode:
    """A copy of the Chinese notebook, with that cell before the first of its own code."""
    notebook = deepcopy(chinese)
    if code := cells(notebook, "code"):
        notebook.cells.insert(notebook.cells.index(code[0]), first_cell(english, chinese, words))
    return notebook


def extract(source: Path) -> list[Entry]:
    """Run the notebook, and list the phrases that it needs."""
    english = read(source)
    return entries(*record(with_words(english, english, {})))


def faults(original: str, translation: str) -> list[str]:
    """`drift.faults`, and any field that is lost or gained."""
    wanted, given = (set(FIELDS.findall(each)) for each in (original, translation))
    return [
        *drift.differences("field", wanted - given, given - wanted),
        *drift.faults(FIELDS.sub("…", original), FIELDS.sub("…", translation)),
    ]


def untranslated(notebook: NotebookNode, shown: list[Shown], words: dict[str, str]) -> list[Shown]:
    """What a run of a Chinese notebook left in English, of all that the site shows."""
    book = Phrasebook(words)
    return [each for each in in_view(notebook, shown) if book.read(each.text) is None]
