"""Mark submitted labs with nbgrader. This runs the students' code, with the caller's rights."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute
from nbgrader.utils import determine_grade, is_grade, is_locked

from mlcore.practice.sheets import write_sheet

Cells = list[NotebookNode]


def _code(path: Path) -> Cells:
    """A notebook's code cells, as they were before they ran, with nbgrader's metadata alone."""
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
        return [
            new_code_cell(cell.source, metadata={"nbgrader": cell.metadata.get("nbgrader", {})})
            for cell in notebook.cells
            if cell.cell_type == "code"
        ]
    except (ValueError, TypeError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} is not a notebook. Save it as an .ipynb file.") from error


def _name(cell: NotebookNode) -> str | None:
    return cell.metadata.nbgrader.get("grade_id")


def _with_checks(work: Cells, checks: Cells) -> Cells:
    """The student's cells up to the last check, with the teacher's checks in place of theirs."""
    theirs = {_name(cell) for cell in work if is_grade(cell)}
    waiting = {_name(check): check for check in checks}
    if theirs and theirs.isdisjoint(waiting):
        raise ValueError("This is a different lab.")
    cells: Cells = []
    for cell in reversed(work + [check for check in checks if _name(check) not in theirs]):
        if is_grade(cell) and _name(cell) in waiting:
            cells.append(waiting.pop(_name(cell)))
        elif cells and not is_grade(cell):
            cells.append(cell)
    return cells[::-1]


def _run(given: Cells, work: Cells, seconds: int) -> None:
    """Fill in the cells' outputs, in a fresh kernel and an empty folder."""
    runner = Execute(
        kernel_name="python3",
        timeout_func=lambda cell: None if any(cell is each for each in given) else seconds,
        iopub_timeout=seconds,
        shutdown_kernel="immediate",
        extra_arguments=["--log-level=ERROR"],
    )
    notebook = new_notebook()
    notebook.cells = given + work
    # A kernel that dies, or ignores its interrupt, keeps the marks that it has earned so far.
    with TemporaryDirectory() as folder, suppress(DeadKernelError, CellTimeoutError):
        runner.preprocess(notebook, {"metadata": {"path": folder}})
    for output in (output for cell in given for output in cell.outputs):
        if output.output_type == "error":  # no student's fault, so it must cost no marks
            raise RuntimeError(f"The lab itself does not run here: {output.evalue}")


def _result(check: NotebookNode) -> tuple[float, str]:
    """A check's points, and why they were lost."""
    errors = {out.ename: out.evalue for out in check.outputs if out.output_type == "error"}
    if "CellTimeoutError" in errors:
        return 0.0, f"{_name(check)} ran out of time."
    if "CheckFailed" in errors:
        report = errors["CheckFailed"].removeprefix("✗ ")  # in the language of the student's copy
        return 0.0, re.split(r"(?<=\.) |(?<=。)", report)[0]
    if errors:
        return 0.0, f"{_name(check)} raised {', '.join(errors)}."
    if not any("✓" in out.get("text", "") for out in check.outputs):
        return 0.0, f"{_name(check)} did not finish, for the kernel died or hung."
    return float(determine_grade(check)[0]), ""


def mark(lab: Path, submission: Path, seconds: int) -> list[tuple[float, str]]:
    """The points and the remark for each check of `lab`, run on the code in `submission`."""
    locked = [cell for cell in _code(lab) if is_locked(cell)]
    checks = [cell for cell in locked if is_grade(cell)]
    given = [cell for cell in locked if not is_grade(cell)]
    _run(given, _with_checks(_code(submission), checks), seconds)
    return [_result(check) for check in checks]


def _submissions(folder: Path) -> Iterator[Path]:
    """Every notebook, and each file or subfolder that stands where one was due."""
    for entry in sorted(folder.glob("[!.]*")):
        inside = sorted(entry.rglob("*.ipynb")) if entry.is_dir() else []
        yield from [p for p in inside if "/." not in p.relative_to(folder).as_posix()] or [entry]


def mark_folder(lab: Path, folder: Path, sheet: Path, seconds: int) -> None:
    """Write a new CSV file with a row for each submission. One that cannot be marked has blanks."""
    names = [_name(cell) for cell in _code(lab) if is_grade(cell)]
    paths = list(_submissions(folder))
    if not names:
        raise ValueError(f"{lab} has no checks. Name one of the labs.")
    if not paths:
        raise ValueError(f"{folder} is not a folder with notebooks in it.")
    if sheet.exists() or not sheet.parent.is_dir():
        raise ValueError(f"{sheet} must be a new file, in a folder that exists.")
    if seconds < 1:
        raise ValueError("A cell needs at least 1 second.")
    rows: list[list] = [["student", "file", *names, "total", "note"]]
    for path in paths:
        file = path.relative_to(folder)
        print(f"Marking {file}", flush=True)
        row: list = [file.parts[0].removesuffix(".ipynb"), file.as_posix()]
        try:
            if path.is_dir():
                raise ValueError("This folder holds no notebook.")
            points, remarks = zip(*mark(lab, path, seconds), strict=True)
            rows.append([*row, *points, sum(points), " ".join(filter(None, remarks))])
        except (ValueError, OSError) as error:
            rows.append([*row, *[""] * len(names), "", f"Not marked. {error}"])
    write_sheet(sheet, rows)
