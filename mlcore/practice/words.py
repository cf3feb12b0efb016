"""The words of this package in the language in use. Their Chinese is in `zh_CN.po`."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cache, reduce
from importlib.resources import files
from typing import Any

from babel.messages.pofile import read_po

from mlcore.language import TIGHT, get_language, using_language

FIELD = re.compile(r"\{(\w+)\}")


@cache
def chinese() -> dict[str, str]:
    """Each message's translation, unless it has none or was made for other English."""
    with files(__package__).joinpath("zh_CN.po").open("rb") as file:
        return {str(m.id): str(m.string) for m in read_po(file) if m.string and not m.fuzzy}


def tr(english: str, /, **fields: Any) -> str:
    r"""A message in the language in use, with its fields filled in. TeX keeps its own braces.

    >>> with using_language("zh"):
    ...     tr("the mean of {name}: {working}", name="密度", working="$0.5$")
    ...     tr("the mean of {name}: {working}", name="$x_1$", working="$0.5$")
    '密度的均值：$0.5$'
    '$x_1$ 的均值：$0.5$'
    """
    sentence = chinese().get(english, english) if get_language() == "zh" else english
    return spaced(
        FIELD.sub(lambda found: str(fields.get(found[1], found[0])), word)
        for word in sentence.split(" ")
    )


def message(english: str) -> str:
    """Put a constant into the catalogue, for `tr` to translate where it is used."""
    return english


def spaced(pieces: Iterable[str]) -> str:
    """Words or sentences in a row, with a space between them wherever the language has one."""
    row = [*filter(None, pieces)] or [""]
    if get_language() == "en":
        return " ".join(row)
    return reduce(lambda a, b: a + " " * (not TIGHT.match(a[-1] + b[0])) + b, row)


def in_turn(words: Iterable[str]) -> str:
    """'a, b, c'."""
    return reduce(lambda a, b: tr("{first}, {second}", first=a, second=b), words)


def own_words(language: str | None) -> AbstractContextManager[None]:
    """Use a language for a problem, whose table is not the user's and so is translated too."""
    language = get_language() if language is None else language
    return using_language(language, chinese() if language == "zh" else {})
