"""The Chinese pages as files: a book for Sphinx to build, and notebooks for a student to keep."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode

from booktools.anchors import Anchor, anchors, headings, markdown_cells, texts_of
from booktools.chapters import ROOT, read
from booktools.editions import CHINESE
from booktools.labs import students_copy
from booktools.preview import is_skipped
from booktools.translation import pages, site

BIBLIOGRAPHY = pages.LECTURES / "references.bib"
SECTION_LINK = re.compile(r"\]\((\w+\.\w+)?#([^)\s]+)\)")


def _texts(page: NotebookNode | str) -> list[str]:
    return [page] if isinstance(page, str) else texts_of(page)


def _anchors(name: Path | str) -> list[Anchor]:
    text = (pages.LECTURES / name).read_text("utf-8")
    return anchors(_texts(json.loads(text) if str(name).endswith(".ipynb") else text))


def _for_build(source: Path, folder: Path) -> NotebookNode | str:
    """A preview takes the pages that it skips as they were, to save the time of translating."""
    copy = folder / source.relative_to(ROOT)
    if not (is_skipped(source.name) and copy.exists()):
        return pages.translated(source)
    return read(copy) if copy.suffix == ".ipynb" else copy.read_text("utf-8")


def _files(translate: Callable[[Path], NotebookNode | str]) -> Iterator[tuple[Path, str]]:
    """Each file's path within lectures/, and its text. A link with no words gets its heading's."""
    book = {path.relative_to(pages.LECTURES): translate(path) for path in pages.sources()}
    titles = {
        (path.as_posix(), anchor.slug): heading
        for path, page in book.items()
        for anchor, (*_, heading) in zip(_anchors(path), headings(_texts(page)), strict=False)
    }

    def worded(text: str, name: str) -> str:
        def link(found: re.Match[str]) -> str:
            return f"[{titles.get((found[1] or name, found[2]), '')}{found[0][1:]}"

        return re.sub(rf"\[{SECTION_LINK.pattern}", link, text)

    yield Path(BIBLIOGRAPHY.name), BIBLIOGRAPHY.read_text("utf-8")
    for path, page in book.items():
        if isinstance(page, str):
            yield path, worded(page, path.name)
        else:
            for cell in markdown_cells(page):
                cell["source"] = worded(cell["source"], path.name)
            yield path, nbformat.writes(page) + "\n"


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
    lectures = _files(lambda source: _for_build(source, folder))
    files = {folder / "lectures" / path: text for path, text in lectures}
    toc = site.translated_settings("_toc.yml")
    for name, settings in {"_config.yml": config, "_toc.yml": toc}.items():
        files[folder / name] = yaml.safe_dump(settings, allow_unicode=True, sort_keys=False)
    for file, text in files.items():
        _write(file, text)
    for file in {*folder.rglob("*.ipynb"), *folder.rglob("*.md")} - files.keys():
        file.unlink()  # its English has gone


def _cell_id(slug: str) -> str:
    return re.sub("[^A-Za-z0-9_-]", "", slug)[:64]


def _cut_at_headings(cell: dict[str, Any], slugs: Iterator[str]) -> Iterator[dict[str, Any]]:
    lines = "".join(cell["source"]).split("\n")
    starts = {0: cell["id"]} | {
        n: _cell_id(next(slugs)) for _, n, _ in headings(["\n".join(lines)])
    }
    for start, end in pairwise([*starts, len(lines)]):
        yield cell | {"id": starts[start], "source": "\n".join(lines[start:end]).strip("\n")}


def for_jupyterlab(text: str, name: str) -> str:
    """A page of lectures/, with links to sections that JupyterLab can follow.

    Under jupyterlab-myst it can scroll to a cell, but to no heading. So each section starts a
    cell, whose id is the section's slug.
    """

    def link(found: re.Match[str]) -> str:
        target = found[1] or name
        return (
            f"]({target}#cell-id={_cell_id(found[2])})" if target.endswith(".ipynb") else found[0]
        )

    text = SECTION_LINK.sub(link, text)
    if not name.endswith(".ipynb"):
        return text
    notebook, slugs = json.loads(text), (anchor.slug for anchor in _anchors(name))
    notebook["cells"] = [
        piece
        for cell in notebook["cells"]
        for piece in (_cut_at_headings(cell, slugs) if cell["cell_type"] == "markdown" else [cell])
    ]
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def hand_out(folder: Path) -> list[Path]:
    """Add the chapters and the students' labs that a folder lacks, and tell which those were."""
    added = []
    for path, text in _files(pages.translated):
        if not (file := folder / path).exists():
            is_lab = path.parent.name == "labs"
            _write(file, text if is_lab else for_jupyterlab(text, path.name))
            if is_lab:
                nbformat.write(students_copy(file), file)
            added.append(file)
    return added


if __name__ == "__main__":
    print(f"Added {len(hand_out(ROOT / 'notebooks-zh'))} files to notebooks-zh, and changed none.")
