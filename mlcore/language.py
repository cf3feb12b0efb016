"""The language in which working, problems and the labs' verdicts are written."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from mlcore.validation import check_choice

__all__ = ["get_language", "set_language", "using_language"]

LANGUAGES = ("en", "zh")
HAN, _STOP = "[\u4e00-\u9fff]", "[\u3000-\u303f\uff00-\uffef“”]"
TIGHT = re.compile(f"{HAN}{HAN}|{_STOP}.|.{_STOP}")
"""Two characters that Chinese sets with no space between them."""


class _Choice(NamedTuple):
    language: str
    names: Mapping[str, str]


_default = _Choice("en", {})  # a context variable would reach no thread and no widget's callback
_inside: ContextVar[_Choice] = ContextVar("language")


def set_language(language: str, names: Mapping[str, str] | None = None) -> None:
    """Use a language from here on, wherever a call names none.

    Parameters
    ----------
    language : {"en", "zh"}
    names : dict, optional
        What working in that language is to call a table's columns, values and classes, as in
        ``{"color": "色泽"}``. Any other name stays as it is.
    """
    global _default
    check_choice("language", language, LANGUAGES)
    _default = _Choice(language, dict(names or {}))


def get_language() -> str:
    """The language in use: "en", unless `set_language` or `using_language` chose "zh"."""
    return _inside.get(_default).language


def named(name: str) -> str:
    """What a column, a value or a class is called in the language in use."""
    return _inside.get(_default).names.get(name, name)


@contextmanager
def using_language(language: str | None, names: Mapping[str, str] | None = None) -> Iterator[None]:
    """As `set_language`, but only inside a `with` block. None keeps what is in use.

    >>> with using_language("zh"):
    ...     get_language()
    'zh'
    >>> get_language()
    'en'
    """
    outer = _inside.get(_default)
    language = outer.language if language is None else language
    check_choice("language", language, LANGUAGES)
    if names is None:
        names = outer.names if language == outer.language else {}
    token = _inside.set(_Choice(language, names))
    try:
        yield
    finally:
        _inside.reset(token)
