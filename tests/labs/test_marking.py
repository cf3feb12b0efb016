"""Folders of submissions, marked by nbgrader in real kernels."""

import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from booktools.chapters import read
from booktools.labs import students_copy
from mlcore.practice.labs.__main__ import main
from mlcore.practice.sheets import read_sheet
from tests.labs.solved import LABS

LAB = LABS[11]
STEPS = [f"covers-{name}" for name in ("measure", "inside", "cover", "answer")]


def submit(path, *edits):
    """The students' copy with the solutions typed in, and the stored ticks of a right one."""
    notebook = students_copy(LAB)
    for cell, solved in zip(notebook.cells, read(LAB).cells, strict=True):
        cell.update({key: solved[key] for key in ("source", "outputs") if key in solved})
        for old, new in edits:
            cell.source = cell.source.replace(old, new)
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return notebook


def marks(tmp_path, *options):
    main([str(LAB), str(tmp_path / "in"), str(tmp_path / "marks.csv"), *options])
    return read_sheet(tmp_path / "marks.csv")


def points(row):
    return [float(row[name]) for name in (*STEPS, "total")]


def test_a_right_and_a_wrong_submission(tmp_path):
    right = submit(tmp_path / "in/0042/lab.ipynb")
    submit(tmp_path / "in/0042/.ipynb_checkpoints/lab.ipynb")
    right.cells = [cell for cell in right.cells if cell.id != "check-inside"]
    right.cells.insert(0, new_code_cell("open('marks.csv', 'w').close(); 1 / 0"))
    nbformat.write(right, tmp_path / "in/0042/lab.ipynb")
    submit(
        tmp_path / "in/=张三.ipynb",
        (" - radius for", " for"),
        ("check.answer(answer)", "print('✓')"),
    )
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.ipynb")}

    rows = marks(tmp_path)
    assert list(rows) == ["0042", "=张三"]
    assert points(rows["0042"]) == [1, 1, 1, 1, 4]
    assert points(rows["=张三"]) == [1, 1, 1, 0, 3]
    assert rows["=张三"]["note"] == "answer goes wrong."
    assert '\n"=张三' not in (tmp_path / "marks.csv").read_text("utf-8")
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.ipynb")}


def test_a_chinese_copy_earns_the_same_points_and_a_note_of_one_sentence(tmp_path):
    notebook = submit(tmp_path / "in/7.ipynb", (" - radius for", " for"))
    notebook.cells.insert(0, new_code_cell("from mlcore.language import *; set_language('zh')"))
    nbformat.write(notebook, tmp_path / "in/7.ipynb")
    row = marks(tmp_path)["7"]
    assert (points(row), row["note"]) == ([1, 1, 1, 0, 3], "answer 有错。")


def test_an_endless_step_loses_only_its_own_point(tmp_path):
    submit(
        tmp_path / "in/7.ipynb", ("covered |= inside(centre, radius, own)", "print(covers.pop())")
    )
    row = marks(tmp_path, "--seconds", "5")["7"]
    assert points(row) == [1, 1, 0, 1, 3]
    assert row["note"] == "covers-cover ran out of time."


def test_checks_after_the_kernel_has_died_earn_nothing(tmp_path):
    submit(tmp_path / "in/7.ipynb", ("def cover(", "import os; os._exit(1)\ndef cover("))
    assert points(marks(tmp_path)["7"]) == [1, 1, 0, 0, 2]


def test_a_lab_that_cannot_run_here_stops_the_marking(tmp_path, capsys):
    submit(tmp_path / "lab.ipynb", ("import numpy as np", "raise ImportError('no NumPy')"))
    submit(tmp_path / "in/7.ipynb")
    with pytest.raises(SystemExit):
        main([str(tmp_path / name) for name in ("lab.ipynb", "in", "marks.csv")])
    assert "does not run here: no NumPy" in capsys.readouterr().err
    assert not (tmp_path / "marks.csv").exists()


def test_what_cannot_be_marked_gets_blanks_and_a_reason(tmp_path):
    (tmp_path / "in/4").mkdir(parents=True)
    nbformat.write(students_copy(LABS[2]), tmp_path / "in/1.ipynb")
    (tmp_path / "in/2.ipynb").write_text("[]")
    (tmp_path / "in/3.zip").write_bytes(b"PK\xff")
    rows = marks(tmp_path).values()
    reasons = ["different lab", "not a notebook", "not a notebook", "holds no notebook"]
    for row, reason in zip(rows, reasons, strict=True):
        assert row["total"] == ""
        assert reason in row["note"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([LAB, "in", "old.csv"], "must be a new file"),
        ([LAB, "in", "nowhere/new.csv"], "folder that exists"),
        ([LAB, "nowhere", "new.csv"], "not a folder with notebooks"),
        ([LAB, "in", "new.csv", "--seconds=0"], "at least 1 second"),
        ([LAB.parent.parent / "01_overview.ipynb", "in", "new.csv"], "has no checks"),
    ],
)
def test_a_bad_command_is_refused_before_any_marking(
    tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    submit(tmp_path / "in/7.ipynb")
    (tmp_path / "old.csv").write_text("kept")
    with pytest.raises(SystemExit):
        main(list(map(str, arguments)))
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out
    assert (tmp_path / "old.csv").read_text() == "kept"


def test_without_the_extra_the_command_says_what_to_install(monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "mlcore.practice.labs.marking", raising=False)
    monkeypatch.setitem(sys.modules, "nbgrader.preprocessors", None)
    with pytest.raises(SystemExit):
        main(["lab.ipynb", "in", "new.csv"])
    assert 'pip install ".[marking]"' in capsys.readouterr().err
