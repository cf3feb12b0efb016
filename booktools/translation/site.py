"""The words of the site itself: of booktools, its scripts and templates, and the themes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from sphinx import locale
from sphinx.application import Sphinx

from booktools.chapters import ROOT
from booktools.editions import CHINESE
from booktools.translation.catalogues import Entry, translations

CATALOGUE = ROOT / "lectures" / "zh" / "site.po"
SCRIPTS = [("**.js", "javascript")]
KEYWORDS = dict.fromkeys(["_", "gettext", "say"])
CODE = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract"), *SCRIPTS]
SETTINGS = {"title", "author", "caption", "nb_code_prompt_show", "nb_code_prompt_hide"}
"""The keys in _config.yml and _toc.yml whose values a reader sees."""
BORROWED = {
    "sphinx": [
        *("previous", "next", "Color mode", "Light", "Dark", "System Settings", "Note"),
        *("Link to this heading", "Link to this image", "Link to this definition"),
        "© Copyright %(copyright)s.",
    ],
    "booktheme": ["Print to PDF", "Search this book..."],
    "exercise": ["Exercise", "Solution to"],
}
"""By domain, the words that Sphinx and its themes leave in English, or that we put otherwise."""


def _in_code(kinds: list[tuple[str, str]]) -> Iterator[Entry]:
    for file, _, text, _, _ in extract_from_dir(ROOT / "booktools", kinds, keywords=KEYWORDS):
        yield Entry(str(text), comment=Path(file).as_posix())


def _in_settings(settings: Any) -> Iterator[tuple[dict[str, Any], str]]:
    """Each place, as a mapping and a key, that holds words."""
    if isinstance(settings, dict):
        yield from ((settings, key) for key in settings if key in SETTINGS)
        settings = list(settings.values())
    for each in settings if isinstance(settings, list) else []:
        yield from _in_settings(each)


def _settings(name: str) -> dict[str, Any]:
    return yaml.safe_load((ROOT / name).read_text("utf-8"))


def entries() -> Iterator[Entry]:
    for name in ("_config.yml", "_toc.yml"):
        yield from (Entry(at[key], comment=name) for at, key in _in_settings(_settings(name)))
    for domain, texts in BORROWED.items():
        yield from (Entry(text, comment=domain) for text in texts)
    yield from _in_code(CODE)


def translated_settings(name: str) -> dict[str, Any]:
    """_config.yml or _toc.yml, with its words in Chinese."""
    settings, known = _settings(name), translations(CATALOGUE)
    for at, key in _in_settings(settings):
        at[key] = known.get((None, at[key]), at[key])
    return settings


def install(folder: Path) -> None:
    """Compile the catalogue into a folder. Loaded before Sphinx starts, it overrules Sphinx's."""
    known = {text: chinese for (_, text), chinese in translations(CATALOGUE).items()}
    compiled = folder / CHINESE.language / "LC_MESSAGES"
    compiled.mkdir(parents=True, exist_ok=True)
    for domain, texts in {"site": list(known), **BORROWED}.items():
        catalogue = Catalog(CHINESE.language)
        for text in known.keys() & texts:
            catalogue.add(text, known[text])
        with (compiled / f"{domain}.mo").open("wb") as file:
            write_mo(file, catalogue)
        locale.init([str(folder)], CHINESE.language, domain)


def write_script(app: Sphinx) -> None:
    """words.js, which gives every other script its `gettext`."""
    say = locale.get_translation("site")
    words = {entry.text: say(entry.text) for entry in _in_code(SCRIPTS)}
    table = json.dumps(words, ensure_ascii=False)
    script = f"window.gettext = (text) => ({table})[text] ?? text;\n"
    Path(app.outdir, "_static", "words.js").write_text(script, "utf-8")


def offer_words(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    context["say"] = locale.get_translation("site")
