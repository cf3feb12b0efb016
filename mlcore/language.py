"""The language in which working, problems and the labs' verdicts are written."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mlcore.validation import check_choice

__all__ = ["get_language", "set_language", "using_language"]

LANGUAGES = ("en", "zh")

_default = "en"  # not a context variable, which would reach neither threads nor a widget's callback
_inside: ContextVar[str | None] = ContextVar("language", default=None)


def set_language(language: str) -> None:
    """Use "en" or "zh" from here on, wherever a call names no language."""
    global _default
    check_choice("language", language, LANGUAGES)
    _default = language


def get_language() -> str:
    """The language in use: "en", unless `set_language` or `using_language` chose "zh"."""
    return _inside.get() or _default


@contextmanager
def using_language(language: str | None) -> Iterator[None]:
    """Use a language inside a `with` block. None keeps the one in use.

    >>> with using_language("zh"):
    ...     get_language()
    'zh'
    >>> get_language()
    'en'
    """
    language = get_language() if language is None else language
    check_choice("language", language, LANGUAGES)
    token = _inside.set(language)
    try:
        yield
    finally:
        _inside.reset(token)
