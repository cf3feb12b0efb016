"""The page on which working is written: Markdown, with mathematics between dollar signs."""

import csv
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from mlcore.language import named
from mlcore.practice.words import in_turn, spaced, tr
from mlcore.practice.working.arithmetic import DIGITS, Term, number

_MARKUP = re.compile(r"[*_{}\[\]<>|&~@:\"'!]|^[-+#%=(]|(?<=\d)[.)](?= |$)")


class Working:
    """A calculation written out step by step. A notebook shows it, and `str` gives its Markdown.

    Attributes
    ----------
    result : object
        What was worked out: a fitted copy of the model, or what the function returns.
    """

    def __init__(self, title: str, result: Any = None) -> None:
        self.result = result
        self._blocks = [f"**{title}**"]
        self._tie = tr("**A tie**")

    def __str__(self) -> str:
        return "\n\n".join(self._blocks)

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return str(self)

    @property
    def has_tie(self) -> bool:
        """Whether the working points out a tie, so that another answer may be as right."""
        return self._tie in str(self)

    def say(self, *sentences: str) -> None:
        """Add a paragraph of Markdown."""
        if any(sentences):
            self._blocks.append(spaced(sentences))

    def step(self, heading: str, *sentences: str) -> None:
        """Add a paragraph that opens with a bold heading."""
        self.say(tr("**{heading}.**", heading=heading), *sentences)

    def lines(self, lines: Iterable[str]) -> None:
        """Add a list, with one line of working in each item."""
        self.say("\n".join(f"- {each}" for each in lines))

    def table(self, headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
        """Add a table of numbers and Markdown."""
        self.say(table(headings, rows))


def text(name: Any) -> str:
    r"""A user's name or label as Markdown that shows just those characters. Keep it out of TeX.

    A dollar or a backslash is set as code, the one place where MathJax does not look for them.

    >>> print(text("<b>a_1 | $"))
    \<b\>a\_1 \| `$`
    """
    words = f"{name:.12g}" if isinstance(name, float | np.floating) else named(str(name))
    words = " ".join(words.split())
    escaped = [
        f"`{part}`" if i % 2 else _MARKUP.sub(r"\\\g<0>", part).replace("`", "&#96;")
        for i, part in enumerate(re.split(r"([$\\]+)", words))
    ]
    return "".join(escaped) or "“”"


def quoted(name: Any) -> str:
    """A user's label as Markdown, marked off from the sentence round it."""
    return f"“{text(name)}”"


def maths(value: Any) -> str:
    """A number or a `Term` as Markdown."""
    return f"${number(value)}$"


def in_full(value: float) -> str:
    """A threshold as Markdown, with all its digits, since rounding could carry it past a row."""
    return f"${np.format_float_positional(value + 0.0, 10, fractional=False, trim='-')}$"


def point(values: Iterable[Any], name: str = "") -> str:
    """The coordinates of a point as Markdown, after its name in TeX if it has one."""
    parts = [number(value).write(DIGITS) for value in values]
    sign = " = " if all(part.exact for part in parts) else r" \approx "
    tex = ", ".join(part.tex for part in parts)
    if len(parts) > 1:
        tex = rf"\left({tex}\right)" if "frac" in tex else f"({tex})"
    return f"${name}{sign}{tex}$" if name else f"${tex}$"


def listed(words: Iterable[str]) -> str:
    """'a, b and c'."""
    *rest, last = [*words] or [tr("none")]
    return tr("{others} and {last}", others=in_turn(rest), last=last) if rest else last


def either(words: Iterable[str]) -> str:
    """'a, b or c'."""
    *rest, last = [*words] or [tr("none")]
    return tr("{others} or {last}", others=in_turn(rest), last=last) if rest else last


def labelled(label: str, working: str) -> str:
    """A line of working, after what it is about."""
    return tr("{label}: {working}", label=label, working=working)


def table(headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    """A Markdown table. A string is taken as Markdown, so pass users' words through `text`."""

    def cell(value: str | float | Term) -> str:
        return value if isinstance(value, str) else maths(value)

    headings = list(headings)
    cells = [headings, [":-:"] * len(headings), *(map(cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


@cache
def equations() -> dict[str, dict[str, str]]:
    """The name and the number of each of the book's equations, by its label."""
    rows = files(__package__).joinpath("equations.csv").read_text("utf-8").splitlines()
    return {row["label"]: row for row in csv.DictReader(rows)}


def cite(label: str) -> str:
    """An equation of the book by its name and number, as in '*Information gain* (6.4)'."""
    equation = equations()[label]
    return tr("*{name}* ({number})", name=tr(equation["name"]), number=equation["number"])
