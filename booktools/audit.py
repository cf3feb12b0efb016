"""Run a chapter without drawing, to see that each check can fail and each cell can run again.

python -m booktools.audit NOTEBOOK [LABEL ...]

Each equation's samples meet every single slip in its TeX. A slip that passes calls for better
samples; one that no sample could notice is listed in tests/book/survivors/, under its reason.
With labels, only those equations are tried, and the chapter is run no further than that.
"""

import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any
from unittest.mock import patch

from booktools.chapters import ROOT, cells, read
from booktools.slips import try_slips
from mlcore.notebook.verification import check_formula

EXCUSES = ROOT / "tests" / "book" / "survivors"


@dataclass
class Slips:
    """Stands in for `check_formula`, and tries the slips in each equation that passes."""

    only: list[str]
    caught: int = 0
    survivors: list[str] = field(default_factory=list)
    tried: set[str] = field(default_factory=set)

    def __call__(self, tex: str, samples: Any, title: str = "The formula") -> int:
        n_steps = check_formula(tex, samples, title)
        label = title.removeprefix("Equation ").strip("()")
        if title != "The formula" and label not in self.tried and label in (self.only or [label]):
            caught, passed = try_slips(tex, samples)
            self.caught += caught
            self.survivors += [f"{label} {each}" for each in passed]
            self.tried.add(label)
        return n_steps


@contextmanager
def without_pictures(folder: Path) -> Iterator[None]:
    with (
        chdir(folder),
        patch("mlcore.notebook.figures.publish"),
        patch("mlcore.notebook.handle"),
        patch("mlcore.notebook.explore", lambda *_, **__: lambda draw: None),
    ):
        yield


def run_cell(source: str, number: int, names: dict[str, Any]) -> str:
    """Run one code cell, and return what it printed."""
    with redirect_stdout(StringIO()) as printed:
        exec(compile(source, f"<code cell {number}>", "exec"), names)
    return printed.getvalue()


def excuses(path: Path) -> dict[str, str]:
    """The survivors that a chapter's list allows, each with the reason that heads its group."""
    file, found, reason = EXCUSES / f"{path.stem}.txt", {}, ""
    for line in file.read_text("utf-8").splitlines() if file.exists() else []:
        if line.startswith("#"):
            reason = line.lstrip("# ")
        elif line:
            found[line] = reason
    return found


def faults_on_running_again(
    outputs: dict[int, tuple[str, str]], names: dict[str, Any]
) -> Iterator[str]:
    for number, (source, first) in outputs.items():
        try:
            if run_cell(source, number, names) != first:
                yield f"code cell {number} prints something else when it is run again"
        except Exception as error:
            yield f"code cell {number} fails when it is run again: {error!r:.200}"


def audit(path: Path, only: list[str]) -> tuple[Slips, list[str]]:
    """The slips that were tried, and each fault that was found."""
    slips, outputs = Slips(only), {}
    names = {"__name__": "__main__", "display": print}
    code = cells(read(path), "code")
    with without_pictures(path.parent), patch("mlcore.notebook.verification.check_formula", slips):
        for number, cell in enumerate(code, start=1):
            outputs[number] = cell.source, run_cell(cell.source, number, names)
            if only and slips.tried >= set(only):
                break
        faults = [] if only else list(faults_on_running_again(outputs, names))
    listed = excuses(path)
    faults += [each for each in slips.survivors if not listed.get(each)]
    if not only:
        faults += [f"listed, but caught: {each}" for each in listed if each not in slips.survivors]
    return slips, faults


if __name__ == "__main__":
    tried, found = audit(Path(sys.argv[1]), sys.argv[2:])
    print(*found, f"{tried.caught} of {tried.caught + len(tried.survivors)} slips caught", sep="\n")
    sys.exit(bool(found))
