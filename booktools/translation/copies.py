"""The Chinese pages as files: a book for Sphinx to build, and notebooks for a student to keep."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import nbformat
import yaml

from booktools.anchors import anchors, markdown_cells, texts_of
from booktools.chapters import ROOT
from booktools.editions import CHINESE
from booktools.labs import students_copy
from booktools.translation import pages, site

BIBLIOGRAPHY = pages.LECTURES / "references.bib"
SECTION_LINK = re.compile(r"\]\((\w+\.ipynb)?#([^)\s]+)\)")


def _translated() -> Iterator[tuple[Path, str]]:
    """Each file's path within lectures/, and its text."""
    yield Path(BIBLIOGRAPHY.name), BIBLIOGRAPHY.read_text("utf-8")
    for source in pages.sources():
        page = pages.translated(source)
        text = page if isinstance(page, str) else nbformat.writes(page) + "\n"
        yield source.relative_to(pages.LECTURES), text


def _write(file: Path, text: str) -> None:
    """Sphinx goes by a file's date, so one that has not changed is left alone."""
    if not file.exists() or file.read_text("utf-8") != text:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")


def write_book(folder: Path) -> None:
    """Make the folder the source of the Chinese edition, laid out as the repository is."""
    config = site.translated_settings("_config.yml")
    config["sphinx"]["extra_extensions"].remove("sphinx.ext.viewcode")  # see `chinese.source_link`
    config["sphinx"]["local_extensions"] = {"booktools.chinese": str(ROOT)}
    config["sphinx"]["config"] |= {"language": CHINESE.language, "smartquotes": False}
    files = {folder / "lectures" / path: text for path, text in _translated()}
    toc = site.translated_settings("_toc.yml")
    for name, settings in {"_config.yml": config, "_toc.yml": toc}.items():
        files[folder / name] = yaml.safe_dump(settings, allow_unicode=True, sort_keys=False)
    for file, text in files.items():
        _write(file, text)
    for file in {*folder.rglob("*.ipynb"), *folder.rglob("*.md")} - files.keys():
        file.unlink()  # its English has gone


@cache
def _cells_by_slug(english: Path) -> dict[str, str]:
    if english.suffix != ".ipynb" or not english.exists():
        return {}
    notebook = json.loads(english.read_bytes())
    cells = markdown_cells(notebook)
    return {anchor.slug: cells[anchor.text]["id"] for anchor in anchors(texts_of(notebook))}


def for_jupyterlab(text: str, name: str) -> str:
    """JupyterLab knows no English anchors here, so a link to a section goes to its first cell."""

    def link(found: re.Match[str]) -> str:
        cell = _cells_by_slug(pages.LECTURES / (found[1] or name)).get(found[2])
        return f"]({found[1] or name}#cell-id={cell})" if cell else found[0]

    return SECTION_LINK.sub(link, text)


def hand_out(folder: Path) -> list[Path]:
    """Add the chapters and the students' labs that a folder lacks, and tell which those were."""
    added = []
    for path, text in _translated():
        if not (file := folder / path).exists():
            _write(file, for_jupyterlab(text, path.name))
            if path.parent.name == "labs":
                nbformat.write(students_copy(file), file)
            added.append(file)
    return added


if __name__ == "__main__":
    print(f"Added {len(hand_out(ROOT / 'notebooks-zh'))} files to notebooks-zh, and changed none.")
