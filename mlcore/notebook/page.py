"""Find equations and solutions in the saved notebook, which lies in the kernel's working folder."""

import json
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mlcore.notebook.tex.errors import NotationError
from mlcore.notebook.words import in_english

DISPLAY = re.compile(r"\$\$(.*?)\$\$(?: *\(([\w:.-]+)\))?", re.S)
HIDDEN_LABEL = re.compile(r"^% *\(([\w:.-]+)\)$", re.M)
"""An unnumbered formula is named by a comment, on a line of its own."""
STARRED = re.compile(r"\\+(?:begin|end)\{equation\*\}")
"""What keeps JupyterLab from numbering a formula, in Markdown or JSON. It is no part of the TeX."""


class Found(NamedTuple):
    tex: str
    among_versions: str = ""  # the file that it was read from, if others have it otherwise


def labelled(markdown: str) -> list[tuple[str, str]]:
    """The label and the TeX of each displayed formula that has a label."""
    return [
        (name, STARRED.sub("", tex).strip())
        for tex, label in DISPLAY.findall(markdown)
        for name in ([label] if label else HIDDEN_LABEL.findall(tex))
    ]


@lru_cache(64)
def _contents(saved: bytes) -> tuple[list[tuple[str, str]], str]:
    cells = json.loads(saved)["cells"]
    prose, code = (
        "\n\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == kind)
        for kind in ("markdown", "code")
    )
    return labelled(prose), code


def find(label: str) -> Found | None:
    """The equation with this label, or None if no notebook here has it or asks for it."""
    files = {path.name: path.read_bytes() for path in sorted(Path().glob("*.ipynb"))}
    books = {name: _contents(saved) for name, saved in files.items() if label.encode() in saved}
    versions = {
        name: [in_english(label, tex) for each, tex in formulas if each == label]
        for name, (formulas, code) in books.items()
        if label in dict(formulas) or re.search(f"[\"']{re.escape(label)}[\"']", code)
    }
    differ = len({tuple(each) for each in versions.values()}) > 1
    if running() in versions:
        versions = {running(): versions[running()]}
    elif differ:
        raise NotationError(
            f"{' and '.join(versions)} differ in ({label}), and either could be the notebook "
            "that is running. Move the copy to another folder."
        )
    for name, found in versions.items():
        if len(found) != 1:
            raise NotationError(
                f"{name}, as last saved, has {len(found)} equations labelled ({label}). "
                "Give one equation that label, and save."
            )
        return Found(found[0], name if differ else "")
    return None


def in_solutions(cells: list[Any]) -> Iterator[Any]:
    """The cells that begin within the solution of an exercise, and do not begin by ending it."""
    depth = 0
    for cell in cells:
        text = "".join(cell["source"])
        if depth and not text.startswith(":::{solution-end}"):
            yield cell
        if cell["cell_type"] == "markdown":
            depth += text.count("{solution-start}") - text.count("{solution-end}")


def saved_solutions() -> set[str]:
    """The source of each such cell in the notebook that JupyterLab is running."""
    saved = Path(running())
    cells = json.loads(saved.read_bytes())["cells"] if saved.is_file() else []
    return {"".join(cell["source"]) for cell in in_solutions(cells)}


def running() -> str:
    """The name of the notebook that JupyterLab started this kernel for, if it did."""
    return Path(os.environ.get("JPY_SESSION_NAME", "")).name
