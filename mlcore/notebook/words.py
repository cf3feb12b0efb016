"""The words that a notebook shows, in the language of its edition.

A Chinese notebook runs the English code on the English data. Its words are translated as they
are shown, and only while one of the book's own cells runs: see `edition.use_chinese`.
"""

import builtins
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from io import StringIO
from typing import Any

from mlcore.notebook.phrases import Phrasebook, one_line

UNTRANSLATED = "〔未翻译〕"


@dataclass
class Edition:
    book: Phrasebook | None = None  # None in English, and in a cell that the reader added
    tables: dict[str, str] = field(default_factory=dict)  # printed lines, set in columns
    formulas: dict[str, list[list[str]]] = field(default_factory=dict)
    screen: Any = None  # where `print` writes, unless a cell captures that
    listener: Callable[[str, str], None] | None = None  # is told each text, and its role


edition = Edition()


def shown(text: str, role: str = "figure") -> str:
    """The text as the reader is to see it: its translation, if the notebook has given one."""
    if edition.book is None:
        return text
    if edition.listener and one_line(text) not in edition.book.kept:
        edition.listener(text, role)
    if role == "printed" and text in edition.tables:
        return edition.tables[text]
    if (reading := edition.book.read(text)) is None:
        return UNTRANSLATED + text if role == "caption" else text
    return text if reading.text == text else final(reading.text)


def final(text: str) -> str:
    """The text itself, which is not to be looked up again: its pieces have been."""
    keep([text])
    return text


def keep(texts: Iterable[Any]) -> None:
    """Never translate these texts, such as the names and values in the reader's own table."""
    if edition.book is not None:
        edition.book.kept.update(one_line(str(text)) for text in texts)


def in_these_words(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function with the words of the running cell, for a widget to call after other cells."""
    then = edition.book

    @wraps(function)
    def later(*args: Any, **kwargs: Any) -> Any:
        now, edition.book = edition.book, then
        try:
            return function(*args, **kwargs)
        finally:
            edition.book = now

    return later


def lines_shown(text: str, role: str = "printed") -> str:
    return "\n".join(shown(line, role) for line in text.split("\n"))


def print_shown(*values: Any, file: Any = None, flush: bool = False, **options: Any) -> None:
    """`print`, line by line in the reader's words. What goes to a file or is captured stays."""
    if edition.book is not None and file is None and sys.stdout is edition.screen:
        builtins.print(*values, file=(text := StringIO()), **options)
        values, options = (lines_shown(text.getvalue()),), {"end": ""}
    builtins.print(*values, file=file, flush=flush, **options)


def in_english(label: str, tex: str) -> str:
    """A formula of the page with its English words put back, which are those that are checked."""
    for chinese, english in edition.formulas.get(label, []):
        tex = tex.replace(chinese, english, 1)
    return tex
