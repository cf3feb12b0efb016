"""Fit a chapter for JupyterLab, which shows the notebook as it is. `make refresh` does this.

Each change leaves the site as it was, and is made only once however often it is asked for.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from pybtex.database import parse_file
from pybtex.richtext import Text
from sphinx.application import Sphinx

from booktools.chapters import ROOT, cells
from mlcore.notebook.page import DISPLAY, STARRED, in_solutions

OPENING = """---
numbering:
  equation:
    enumerator: "{}%s"
---

This notebook is saved without its pictures. Choose **Run ▸ Run All Cells** to draw them."""
START, END = ":::{solution-start}", ":::{solution-end}"
ATTEMPT = "# Your attempt"
LINK = re.compile(r'\[\([^\[\]]*\)\]\(references\.bib#(\w+) \\?"[^"]*"\)')


@cache
def _sources() -> Any:
    return parse_file(ROOT / "lectures" / "references.bib").entries


def _plain(field: Any) -> str:
    return re.sub(r'[{}"$\\]', "", Text.from_latex(str(field)).render_as("text"))


def _citation(found: re.Match[str]) -> str:
    """jupyterlab-myst has no bibliography. So a citation is a link, with the title as its tip."""
    links = []
    for key in map(str.strip, found[1].split(",")):
        if (entry := _sources().get(key)) is None:
            return found[0]  # the build will say so
        first, *others = (
            _plain(" ".join(p.prelast_names + p.last_names)) for p in entry.persons["author"]
        )
        who = f"{first} et al." if len(others) > 1 else " and ".join([first, *others])
        named = first in found.string[max(0, found.start() - 70) : found.start()]
        text = entry.fields["year"] if named else f"{who}, {entry.fields['year']}"
        links.append(f'[({text})](references.bib#{key} "{_plain(entry.fields["title"])}")')
    return " ".join(links)


def _unnumbered(found: re.Match[str]) -> str:
    """jupyterlab-myst numbers every displayed formula that is not in a starred environment."""
    if found[2] or STARRED.search(found[1]):
        return found[0]
    return f"$$\\begin{{equation*}}{found[1]}\\end{{equation*}}$$"


def _cut(cell: NotebookNode, resumes_solution: bool) -> list[NotebookNode]:
    """The cell in pieces: a solution opens a cell, and prose after its code has one to itself."""
    if cell.cell_type != "markdown":
        return [cell]
    text = cell.source.replace(END, f"\0{END}", 1) if resumes_solution else cell.source
    first, *rest = (part.strip() for part in text.replace(START, f"\0{START}").split("\0") if part)
    cell.source = first
    return [cell, *(new_markdown_cell(part, metadata=dict(cell.metadata)) for part in rest)]


def _with_attempts(notebook: NotebookNode) -> Iterator[NotebookNode]:
    """The cells, with an empty one of the reader's own before each solution."""
    within, before = {cell.id for cell in in_solutions(notebook.cells)}, ""
    for cell in notebook.cells:
        for piece in _cut(cell, cell.id in within) if cell.source else [cell]:
            if piece.source.startswith(START) and before != "code":
                yield new_code_cell(ATTEMPT, metadata={"tags": ["remove-cell"]})
            before = piece.cell_type
            yield piece


def prepare(notebook: NotebookNode, stem: str) -> NotebookNode:
    """Number equations as the site does, make citations readable, and fold the solutions."""
    for cell in cells(notebook, "markdown"):
        cell.source = DISPLAY.sub(_unnumbered, re.sub(r"\{cite:p\}`(.+?)`", _citation, cell.source))
    notebook.cells = list(_with_attempts(notebook))
    chapter = 11 if stem == "covering" else int(stem[:2]) if stem[:2].isdigit() else None
    if chapter and not notebook.cells[0].source.startswith("---"):
        opening = new_markdown_cell(
            OPENING.format(f"{chapter}."), metadata={"tags": ["remove-cell"]}
        )
        notebook.cells.insert(0, opening)
    solutions = {cell.id for cell in in_solutions(notebook.cells)}
    for cell in notebook.cells:
        folded = cell.id in solutions or {"hide-input", "check"} & set(
            cell.metadata.get("tags", [])
        )
        hidden = {
            "source_hidden": folded,
            "outputs_hidden": cell.id in solutions and "outputs" in cell,
        }
        kept = {
            key: value
            for key, value in cell.metadata.pop("jupyter", {}).items()
            if key not in hidden
        }
        if settings := kept | {key: True for key, wanted in hidden.items() if wanted}:
            cell.metadata["jupyter"] = settings
    return notebook


def with_citations(text: str) -> str:
    """The text with each link to a source turned back into the citation that it was."""
    return LINK.sub(r"{cite:p}`\1`", text)


def restore(app: Sphinx, docname: str, source: list[str]) -> None:
    """For the site and the PDF, turn the links back into citations, and drop the environments."""
    if str(app.env.doc2path(docname)).endswith(".ipynb"):
        source[0] = STARRED.sub("", with_citations(source[0]))
