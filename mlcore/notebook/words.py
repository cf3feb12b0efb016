"""The words that a notebook shows, in the language of its edition."""

_words: dict[str, str] = {}


def shown(text: str) -> str:
    """The text as the reader is to see it: its translation, if the notebook has given one."""
    return _words.get(text, text)
