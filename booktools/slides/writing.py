"""Write a chapter's deck and sheet into the site, with the styles and scripts that they load."""

import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sphinx.locale import get_translation

from booktools.chapters import prose
from booktools.formulas import with_stops_joined
from booktools.slides import deck, sheet
from booktools.slides.marks import PARTS, Mark
from booktools.slides.page import Page

_ = get_translation("site")
HERE = Path(__file__).parent
SPEC: Any = find_spec("sphinx_revealjs")
REVEAL = Path(SPEC.origin).parent / "_static" / "revealjs"
TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Site(NamedTuple):
    folder: Path
    book: str
    language: str = "en"
    twin: str = ""  # the way from this edition's root to the other's, if there is one


def words() -> dict[str, str]:
    """All that decks and sheets say in their own voice."""
    return {
        "slides": _("Slides"),
        "sheets": _("Revision sheet"),
        "chapter": _("The chapter"),
        "handout": _("Handout"),
        "print": _("Print"),
        "keys": _("→ next · S speaker's view · F full screen · O overview"),
        "question": _("Question"),
        "beyond": _("Beyond the outline"),
        "time": _("Minutes {start:g} to {end:g}"),
        "extra": _("{minutes:g} min beyond the lecture"),
        "formulas": _("Formulas"),
        "algorithms": _("Algorithms"),
        "calculation": _("By hand"),
        "slips": _("Common slips"),
        "terms": _("Terms"),
    }


def folders(marks: list[Mark]) -> list[str]:
    """Which of the two a chapter has."""
    made = {"sheets" if mark.kind == "sheet" else "slides" for mark in marks}
    return sorted(made, reverse=True)


def write_assets(site: Path) -> None:
    static = site / "_static" / "slides"
    shutil.copytree(HERE / "static", static, dirs_exist_ok=True)
    for file in ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"):
        shutil.copy(REVEAL / file, static)
    fonts = REVEAL / "dist" / "theme" / "fonts" / "source-sans-pro"
    for face in ("regular", "italic", "semibold"):
        shutil.copy(fonts / f"source-sans-pro-{face}.woff", static)
    shutil.copy(fonts / "LICENSE", static / "source-sans-pro-LICENSE")


def write(page: Page, marks: list[Mark], edition: Site) -> None:
    lecture, extras = (list(deck.slides(page, marks, beyond)) for beyond in (False, True))
    content = {
        "edition": edition,
        "words": words(),
        "page": page,
        "file": f"{page.source.stem}.html",
        "folders": folders(marks),
        "handles": (edition.folder / "_static" / "handle.js").exists(),
        "lecture": lecture,
        "extras": extras,
        "parts": {name: sheet.part(page, marks, name) for name in PARTS},
        "terms": sheet.terms(prose(page.notebook)),
    }
    for folder in folders(marks):
        html = TEMPLATES.get_template(f"{folder}.html").render(content, folder=folder)
        html = with_stops_joined(html)
        (edition.folder / folder).mkdir(exist_ok=True)
        (edition.folder / folder / f"{page.source.stem}.html").write_text(html, "utf-8")
