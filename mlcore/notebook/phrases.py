"""Translate a text by a list of phrases, in which ``%1``, ``%2`` stand for pieces that vary."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mlcore.datasets import CHINESE_NAMES
from mlcore.language import TIGHT

FIELD = re.compile(r"%(\d+)")
LONGEST = 1000
"""A longer text is looked up only as a whole, since the ways to cut it are too many."""
NOT_WORDS = re.compile(
    r"""(?<!\\)\$.+?(?<!\\)\$ | `[^`]*`      # mathematics and code
    | \S*\\[a-zA-Z].*                        # TeX without dollars
    | (?<![\w)])'[^']*'(?!\w) | (?<!\S)"[^"]*"(?=[,\]]|$)  # a string, as Python prints it
    | \b[A-Z]\w+\(\w+=.*\)                   # a named tuple
    | \w*(?:[_\d]|[a-z][A-Z])\w* | \b[A-Z]+\b    # names in code, and abbreviations
    | \b(?:ln|log|exp|sin|cos|tanh|inf|nan|alpha)\b""",
    re.X | re.A,
)


class Reading(NamedTuple):
    text: str
    phrases: tuple[str, ...] = ()  # those that made it


def has_words(text: str) -> bool:
    r"""Whether there is English in the text, apart from its numbers, mathematics and code.

    >>> has_words(r"$\alpha$ = 1e-3, AUC 0.9, max_depth=2, ['a b']"), has_words("3 leaves")
    (False, True)
    """
    is_column = re.fullmatch("[a-z]{3,}(_[a-z]+)+", text)  # as in scikit-learn's data
    return bool(is_column or re.search("[A-Za-z]{2}|”, “", NOT_WORDS.sub(" ", text)))


def one_line(text: str) -> str:
    return " ".join(text.split())


def margins(text: str) -> tuple[str, str, str]:
    """The blanks and the tick before a text, the text itself, and the blanks after it."""
    core, end = re.sub("^[✓✗◇] ", "", text.strip()), len(text.rstrip())
    return text[: end - len(core)], core, text[end:]


def joined(pieces: Sequence[str]) -> str:
    """The pieces in a row, without the space where two meet, if Chinese sets none there.

    >>> joined(["按 ", "纹理", " 划分，得 ", "3", " 支"])
    '按纹理划分，得 3 支'
    """
    seam = r"(?<=([^\0]))\0*(?:\0 | \0)\0*(?=([^\0]))"
    text = re.sub(seam, lambda at: "" if TIGHT.match(at[1] + at[2]) else " ", "\0".join(pieces))
    return text.replace("\0", "")


class Pattern:
    """A phrase with fields. Any blanks, line breaks too, will do for its spaces."""

    def __init__(self, phrase: str) -> None:
        parts = FIELD.split(phrase)
        self.phrase, self.fields = phrase, parts[1::2]
        self.in_code = [n for n in self.fields if phrase.partition(f"%{n}")[0].count("`") % 2]
        self.weight = len("".join("".join(parts[::2]).split()))
        fixed = [r"\s+".join(map(re.escape, re.split(r"\s+", part))) for part in parts[::2]]
        self.fixed = [re.compile(part) for part in [*fixed[:-1], fixed[-1] + r"\Z"]]

    def cuts(self, text: str) -> Iterator[list[str]]:
        """Each way to fill the fields so as to get the text. None cuts a formula or a quotation."""
        if start := self.fixed[0].match(text):
            yield from self._cuts(text, start.end(), 1)

    def _cuts(self, text: str, start: int, n: int) -> Iterator[list[str]]:
        if n == len(self.fixed):
            yield []
            return
        at = start + 1
        while at <= len(text) and (found := self.fixed[n].search(text, at)):
            piece, at = text[start : found.start()], found.start() + 1
            dollars = piece.count("$") - piece.count(r"\$")
            if piece.strip() and piece.count("“") == piece.count("”") and dollars % 2 == 0:
                yield from ([piece, *rest] for rest in self._cuts(text, found.end(), n + 1))


class Phrasebook:
    """Phrases and their translations. A text is translated wholly, or not at all.

    >>> book = Phrasebook({"%1 melons are asked about %2": "对 %1 个瓜测试 %2"})
    >>> book.read("9 melons are asked about surface").text
    '对 9 个瓜测试触感'
    >>> book.read("9 melons are asked about the weather") is None
    True
    """

    def __init__(self, translations: Mapping[str, str]) -> None:
        self.translations = dict(translations)
        self.exact = {one_line(phrase): phrase for phrase in translations}
        patterns = [Pattern(phrase) for phrase in translations if FIELD.search(phrase)]
        self.patterns = sorted(patterns, key=lambda each: (-each.weight, each.phrase))
        self.kept: set[str] = set()
        """Texts, each on one line, that are never looked up."""

    def read(self, text: str) -> Reading | None:
        """The translation, or None if some word of the text has none."""
        return self._read(text, {})

    def _read(self, text: str, tried: dict[str, Reading | None]) -> Reading | None:
        if one_line(text) in self.kept:
            return Reading(text)
        before, core, after = margins(text)
        if core not in tried:
            tried[core] = None
            tried[core] = self._whole(core) or self._in_pieces(core, tried)
        found = tried[core]
        return found and Reading(before + found.text + after, found.phrases)

    def _whole(self, text: str) -> Reading | None:
        if phrase := self.exact.get(one_line(text)):
            return Reading(self.translations[phrase], (phrase,))
        if name := CHINESE_NAMES.get(one_line(text)):
            return Reading(name)
        return None if has_words(text) else Reading(text)

    def _in_pieces(self, text: str, tried: dict[str, Reading | None]) -> Reading | None:
        for pattern in self.patterns if len(text) <= LONGEST else []:
            for pieces in pattern.cuts(text):
                code = [
                    p for n, p in zip(pattern.fields, pieces, strict=True) if n in pattern.in_code
                ]
                if readings := self._all(pieces, tried, code):
                    texts = [  # padding was measured for the English
                        piece if each.text == piece else each.text.strip()
                        for piece, each in zip(pieces, readings, strict=True)
                    ]
                    filling = dict(zip(pattern.fields, texts, strict=True))
                    parts = FIELD.split(self.translations[pattern.phrase])
                    parts[1::2] = [filling.get(n, f"%{n}") for n in parts[1::2]]
                    return Reading(joined(parts), (pattern.phrase, *_phrases(readings)))
        if "\n" in text and (readings := self._all(text.split("\n"), tried)):
            return Reading("\n".join(each.text for each in readings), _phrases(readings))
        return None

    def _all(
        self, pieces: list[str], tried: dict[str, Reading | None], code: Sequence[str] = ()
    ) -> list[Reading]:
        readings = []
        for piece in pieces:
            if (reading := Reading(piece) if piece in code else self._read(piece, tried)) is None:
                return []
            readings.append(reading)
        return readings


def _phrases(readings: list[Reading]) -> tuple[str, ...]:
    return tuple(phrase for each in readings for phrase in each.phrases)
