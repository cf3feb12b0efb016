"""A personal problem: a topic's question, drawn from a seed."""

from functools import reduce
from numbers import Integral
from string import ascii_lowercase
from typing import Any

import numpy as np

from mlcore.language import get_language
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Mark, plain
from mlcore.practice.question import Question
from mlcore.practice.topics import TOPICS
from mlcore.practice.words import message, own_words, tr
from mlcore.practice.working.arithmetic import fraction
from mlcore.practice.working.board import Working, maths

PRECISION = message("Give each number as a fraction, or as a decimal to three places.")
ATTEMPTS = 20_000


class Problem:
    """A question to work by hand. A notebook shows it, and `str` gives its Markdown.

    Attributes
    ----------
    title, text : str
        The topic's title, and the Markdown that comes before the parts.
    parts : dict
        What is asked, under the letters "a", "b" and so on.
    language : str
        That of the question, the comments and the solution.
    """

    def __init__(self, title: str, question: Question) -> None:
        self.title = title
        self.language = get_language()
        self.text = "\n\n".join(question.text)
        self.parts = dict(zip(ascii_lowercase, question.parts, strict=False))
        self._working = question.working

    def __repr__(self) -> str:
        asked = "\n".join(f"- ({letter}) {part.asks}" for letter, part in self.parts.items())
        with own_words(self.language):
            return "\n\n".join([f"**{self.title}**", self.text, asked, tr(PRECISION)])

    _repr_markdown_ = __repr__

    @property
    def answer(self) -> dict[str, float | str]:
        """The right answer to each part, which is the same in both languages."""
        return {
            letter: str(part.answer) if part.options else round(float(part.answer), 12) + 0.0
            for letter, part in self.parts.items()
        }

    def mark(self, answer: Any) -> Mark:
        """Mark answers given by letter, in a list, or in one text with semicolons between them.

        Each part counts alike, and one that is left out scores nothing.
        """
        if isinstance(answer, str):
            answer = plain(answer).rstrip(";").split(";")
        if not hasattr(answer, "keys"):
            given = list(answer) if np.iterable(answer) else [answer]
            if len(given) > len(self.parts):
                raise ValueError(f"Got {len(given)} answers. Give one for each of {self._letters}.")
            answer = dict(zip(self.parts, given, strict=False))
        by_letter = {plain(key).strip("()"): each for key, each in dict(answer).items()}
        if unknown := [key for key in by_letter if key not in self.parts]:
            raise ValueError(f"There is no part {unknown[0]!r}. The parts are {self._letters}.")
        verdicts = {key: part.mark(by_letter.get(key)) for key, part in self.parts.items()}
        return Mark(verdicts, self.language)

    def solution(self) -> Working:
        """The full working, with the answers at its end."""
        with own_words(self.language):
            board = self._working()
            answers = (f"({letter})\xa0{_written(each)}" for letter, each in self.answer.items())
            board.step(
                tr("Answers"),
                reduce(lambda a, b: tr("{first}; {second}", first=a, second=b), answers),
            )
        return board

    @property
    def _letters(self) -> str:
        return ", ".join(self.parts)


def _written(answer: float | str) -> str:
    if isinstance(answer, str):
        return tr(answer)
    exact = str(fraction(answer))
    if "frac" not in exact:
        return f"${exact}$"
    if abs(round(answer, 3) - answer) < 1e-9:
        return maths(round(answer, 3))
    return rf"${exact} \approx {answer:.3f}$"


def problem(topic: str, seed: str | int = 0, *, language: str | None = None) -> Problem:
    """A problem with friendly numbers and no ties, the same on any machine and in any release.

    Parameters
    ----------
    topic : str
        One of `TOPICS`.
    seed : str or int, default=0
        Any text, such as a student number. 7 and "7" give one problem, and "007" another.
    language : {"en", "zh"}, optional
        English, unless `mlcore.language.set_language` chose Chinese. The numbers, the answers and
        the marks are the same in both.

    Examples
    --------
    >>> mine = problem("least-squares", "007")
    >>> mine.mark(mine.answer).score
    1.0
    """
    if not isinstance(topic, str) or topic not in TOPICS:
        raise ValueError(f"There is no topic {topic!r}. Choose from {', '.join(TOPICS)}.")
    if not isinstance(seed, str | Integral):
        raise ValueError(f"seed must be text or a whole number, got {seed!r}. Put it in quotes.")
    draw = Draw(f"{topic}:{seed}")
    with own_words(language):
        for _ in range(ATTEMPTS):
            if question := TOPICS[topic].pose(draw):
                return Problem(tr(TOPICS[topic].title), question)
    raise RuntimeError(f"The topic {topic!r} rejected {ATTEMPTS:,} draws. Loosen its conditions.")
