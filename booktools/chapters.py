"""Read what a chapter's notebook holds: its equations, and the checks that it ran."""

import re
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from mlcore.notebook.page import DISPLAY

ROOT = Path(__file__).resolve().parent.parent
NAMED = re.compile(r"<!-- name: (.+?) -->\n\$\$[^$]*\$\$ *\(([\w:.-]+)\)")
SLIDE_MARK = re.compile(r"^<!-- (slide|question|sheet):(.*?)-->\n*", re.M | re.S)
HIDDEN = {"check", "hide-input", "remove-input"}
"""The tags of a cell whose ✓ lines the site leaves out."""
MARKED = re.compile(
    r"^(?:✓ (\S+): \d+ steps? holds? as typeset|◇ (\S+): a copy in Python holds)$", re.M
)


class Equation(NamedTuple):
    label: str
    tex: str
    section: str
    name: str = ""


def notebooks() -> list[Path]:
    return sorted((ROOT / "lectures").glob("*.ipynb"))


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def cells(notebook: NotebookNode, kind: str) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def prose(notebook: NotebookNode) -> str:
    """The Markdown, without the marks for slides and sheets."""
    return "\n\n".join(SLIDE_MARK.sub("", cell.source) for cell in cells(notebook, "markdown"))


def title(notebook: NotebookNode) -> str:
    return re.findall(r"^# (.+)", prose(notebook), re.M)[0]


def equations(notebook: NotebookNode) -> list[Equation]:
    """The numbered equations, in order."""
    parts = re.split(r"^#+ (.+)$", prose(notebook), flags=re.M)
    names = {label: name for name, label in NAMED.findall(prose(notebook))}
    return [
        Equation(label, tex.strip(), section, names.get(label, ""))
        for section, text in zip(parts[1::2], parts[2::2], strict=True)
        for tex, label in DISPLAY.findall(text)
        if label
    ]


def marks(printed: str) -> dict[str, str]:
    """The labels that this output vouches for: ✓ if read from the page, ◇ if only copied."""
    return {read or copied: "✓" if read else "◇" for read, copied in MARKED.findall(printed)}


def printed(cell: NotebookNode) -> str:
    return "".join(output.get("text", "") for output in cell.outputs)


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])
