"""Read, update and judge a gettext catalogue, whatever its messages were taken from."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from booktools.translation.drift import faults

HEADER = rb"""msgid ""
msgstr ""
"Language: zh_CN\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"

"""
"""Babel's own header has a date, which would change every file at every update."""

Key = tuple[str | None, str]
"""A message's context and its English."""


class Entry(NamedTuple):
    """A message that needs a translation."""

    text: str
    context: str | None = None
    comment: str = ""  # for the translator
    place: str = ""  # for whoever reads a fault


def path_of(source: Path, suffix: str) -> Path:
    """Where a catalogue of this page or lab lies."""
    folder = source.parent.parent if source.parent.name == "labs" else source.parent
    return folder / "zh" / source.relative_to(folder).with_suffix(suffix)


def read(path: Path) -> dict[Key, Any]:
    """Babel's messages. A page that is new has no catalogue yet, and so none."""
    if not path.exists():
        return {}
    with path.open("rb") as file:
        return {(m.context, str(m.id)): m for m in read_po(file, abort_invalid=True) if m.id}


def write(path: Path, messages: Iterable[Any]) -> None:
    catalogue = Catalog()
    for message in messages:
        message.flags &= {"fuzzy"}  # Babel takes "5% of" for a format, and TeX's braces too
        catalogue[message.id] = message
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(HEADER)
        write_po(file, catalogue, width=0, omit_header=True)


def translations(path: Path) -> dict[Key, str]:
    """Those that are ready. One that is marked fuzzy was made for other English."""
    return {key: m.string for key, m in read(path).items() if m.string and not m.fuzzy}


def update(path: Path, entries: Iterable[Entry]) -> None:
    """Make the catalogue hold just these entries, and keep its translations.

    An entry that resembles one that has gone inherits its translation, marked fuzzy.
    """
    old, new = read(path), Catalog()
    wanted = {(entry.context, entry.text): entry for entry in entries}
    gone = {key[1]: m for key, m in old.items() if key not in wanted and m.string}
    for key, entry in wanted.items():
        message = new.add(entry.text, "", context=entry.context)
        message.auto_comments = [entry.comment] if entry.comment else []
        if before := old.get(key):
            message.flags = before.flags
        elif close := get_close_matches(entry.text, gone, n=1, cutoff=0.5):
            before = gone[close[0]]
            message.flags = {"fuzzy"}
        if before:
            message.string, message.user_comments = before.string, before.user_comments
    write(path, (message for message in new if message.id))


def complaints(
    path: Path, entries: Iterable[Entry], judge: Callable[[str, str], list[str]] = faults
) -> list[str]:
    """What keeps the catalogue from being a whole and true translation of these entries."""
    found, known = [], read(path)
    wanted = {(entry.context, entry.text): entry for entry in entries}
    for key, entry in wanted.items():
        if key not in known:
            wrongs = ["is new or has changed; run `make translations`"]
        elif known[key].fuzzy:
            wrongs = ["has changed, and its translation is still marked fuzzy"]
        elif not known[key].string:
            wrongs = ["has no translation"]
        else:
            wrongs = judge(entry.text, known[key].string)
        place = ", ".join(filter(None, [path.name, entry.place]))
        found += [f"{place}: “{entry.text[:60]}” {wrong}" for wrong in wrongs]
    return found + [
        f"{path.name}: “{text[:60]}” is not in the English; run `make translations`"
        for context, text in known
        if (context, text) not in wanted
    ]
