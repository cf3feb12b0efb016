"""Read an answer as a student types it, and mark it. `booktools/static/drills.js` does likewise."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mlcore.language import get_language, using_language
from mlcore.practice.words import chinese, in_turn, message, spaced, tr

TOLERANCE = 0.002
"""How far an answer may be out, which allows for working to three places. Above 1 it is a share."""
ROUNDING = 1e-9
PLAIN = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width forms
PLAIN |= dict(zip("−–—‐‑﹣。⁄∕÷\u00a0\u2009\u202f\u3000\t\r\n", "------.///       ", strict=True))
DECIMAL = r"(?:[0-9]{1,20}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:e[+-]?[0-9]{1,2})?"
NUMBER = rf"^=? *([+-]?) *({DECIMAL})(?: */ *(-?{DECIMAL}))? *(%?)$"
THOUSANDS = r"(?:^|[^0-9])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])"
SAYS = {
    "right": message("Right."),
    "wrong": message("Not right."),
    "blank": message("No answer."),
    "unread": message("This cannot be read. Give one number, such as 0.375, 3/8 or 37.5%."),
    "comma": message("That comma could mark decimals or thousands. Write a decimal point."),
}
SCORE = message("{right} of {parts} right.")


def plain(answer: Any) -> str:
    """An answer as text in lower case, with ordinary digits, signs and spaces."""
    text = "" if answer is None or answer != answer else str(answer)  # NaN is an empty cell
    return "".join(PLAIN.get(letter, letter) for letter in text).strip(" ").lower()


def read_number(text: str) -> float:
    """The value of a decimal, a fraction or a percentage.

    >>> [read_number(text) for text in ["3/8", "37.5%", "0,375", "－０．３７５"]]
    [0.375, 0.375, 0.375, -0.375]
    """
    found = re.match(NUMBER, plain(text))
    if not found:
        raise ValueError(SAYS["unread"])
    if re.search(THOUSANDS, found[0]):
        raise ValueError(SAYS["comma"])
    sign, above, below, percent = found.groups()
    above, below = (float(each.replace(",", ".")) for each in (sign + above, below or "1"))
    if below == 0:
        raise ValueError(SAYS["unread"])
    return above / below / (100 if percent else 1)


def agrees(given: float, value: float) -> bool:
    """Whether `given` is within the tolerance of `value`, or is `value` to two decimal places."""
    two_places = abs(100 * given - round(100 * given)) < ROUNDING
    allowed = max(TOLERANCE * max(1, abs(value)), 0.005 * two_places)
    return bool(abs(given - value) <= allowed + ROUNDING)


class Verdict(NamedTuple):
    """Whether one part is right, and what the student is told."""

    right: bool
    comment: str


@dataclass(frozen=True)
class Part:
    """One thing that a problem asks for.

    Attributes
    ----------
    asks : str
        The question, in Markdown.
    answer : float or str
        A number, or one of `options`.
    slips : dict
        For each likely mistake, the hint that names it and the number that it leads to.
    options : tuple of str
        The words to choose from, if the answer is a word. Their Chinese is accepted too.
    language : str
        That of the comments.
    """

    asks: str
    answer: Any
    slips: Mapping[str, float] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    language: str = field(default_factory=get_language)

    @property
    def spellings(self) -> dict[str, bool]:
        """Each option as `plain` gives it, in both languages, and whether it is the answer."""
        return {
            plain(word): plain(option) == plain(self.answer)
            for option in self.options
            for word in (option, chinese().get(option, option))
        }

    @property
    def comments(self) -> dict[str, str]:
        """What a student may be told, but for `mistakes`."""
        with using_language(self.language):
            comments = {key: tr(comment) for key, comment in SAYS.items()}
            if self.options:
                options = in_turn(map(tr, self.options))
                comments["unread"] = tr("Answer with one of: {options}.", options=options)
        return comments

    @property
    def mistakes(self) -> list[tuple[str, float]]:
        """The comment on each wrong number that has a name, with that number."""
        if self.options:
            return []
        with using_language(self.language):
            slips = [*self.slips.items(), (tr("Check the sign."), -float(self.answer))]
            return [(spaced([tr(SAYS["wrong"]), hint]), float(value)) for hint, value in slips]

    def mark(self, answer: Any) -> Verdict:
        """Judge an answer. The comment never holds the right one."""
        text, says = plain(answer), self.comments
        if not text:
            return Verdict(False, says["blank"])
        if self.options:
            if text not in self.spellings:
                return Verdict(False, says["unread"])
            right = self.spellings[text]
            return Verdict(right, says["right" if right else "wrong"])
        try:
            given = read_number(text)
        except ValueError as error:
            with using_language(self.language):
                return Verdict(False, tr(str(error)))
        if agrees(given, self.answer):
            return Verdict(True, says["right"])
        named = (comment for comment, value in self.mistakes if agrees(given, value))
        return Verdict(False, next(named, says["wrong"]))


@dataclass(frozen=True, repr=False)
class Mark:
    """The result of `Problem.mark`: a `score`, and in `parts` a verdict for each letter."""

    parts: dict[str, Verdict]
    language: str = "en"

    @property
    def score(self) -> float:
        """The share of the parts that are right, from 0 to 1."""
        return sum(verdict.right for verdict in self.parts.values()) / len(self.parts)

    def __repr__(self) -> str:
        right = sum(verdict.right for verdict in self.parts.values())
        lines = [f"- ({letter}) {verdict.comment}" for letter, verdict in self.parts.items()]
        with using_language(self.language):
            score = tr(SCORE, right=right, parts=len(self.parts))
        return "\n".join([f"**{score}**", "", *lines])

    _repr_markdown_ = __repr__
