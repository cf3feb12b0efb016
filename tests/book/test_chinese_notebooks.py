"""Each Chinese notebook runs on its own, and all that its code shows is translated."""

import re

import numpy as np
import pandas as pd
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from booktools import chapters
from booktools.translation import catalogues, outputs, pages
from booktools.translation.columns import tables
from booktools.translation.entries import entries
from booktools.translation.recording import record

NOTEBOOKS = [source for source in pages.sources() if source.suffix == ".ipynb"]


def markdown_of(cell):
    return "\n".join(output.get("data", {}).get("text/markdown", "") for output in cell.outputs)


def text_of(cell):
    return chapters.printed(cell) + markdown_of(cell)


def marks_of(notebook):
    return chapters.marks("".join(map(chapters.printed, chapters.cells(notebook, "code"))))


@pytest.mark.parametrize("source", NOTEBOOKS, ids=lambda p: str(p.relative_to(pages.LECTURES)))
def test_a_chinese_notebook_runs_and_shows_no_english(source):
    ran, shown = record(pages.translated(source), draw=True)
    faults = catalogues.complaints(
        outputs.catalogue_of(source), entries(ran, shown), outputs.faults
    )
    faults = faults or [
        f"cell {each.cell}: “{each.text}” is shown in English"
        for each in outputs.untranslated(ran, shown, outputs.words_of(source))
    ]
    faults += [
        f"cell {cell.id} warns: {output.text}"  # as of a letter that no font has
        for cell in chapters.cells(ran, "code")
        for output in cell.outputs
        if output.get("name") == "stderr"
    ]
    assert not faults, "\n".join(faults)
    assert marks_of(ran) == marks_of(chapters.read(source))


def own_data(file, label):
    notebook = pages.translated(pages.LECTURES / "own_data.ipynb")
    (cell,) = (cell for cell in notebook.cells if "parameters" in chapters.tags(cell))
    cell.source = f"path, label, options, ignore = {str(file)!r}, {label!r}, {{}}, []"
    return record(notebook)


def test_own_data_reports_in_chinese_and_renames_nothing_of_the_users(tmp_path):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"id": range(40), "color": ["green", "dark"] * 20, "root": rng.random(40)})
    data["accuracy"] = ["yes", "no"] * 19 + ["gaps", "no"]
    data.to_csv(file := tmp_path / "mine.csv", index=False)
    ran, shown = own_data(file, "accuracy")
    text = "\n".join(map(markdown_of, chapters.cells(ran, "code")))
    assert "| id | 不用：像是行号 |" in text
    assert "| root | 数值 |" in text
    assert "预测“accuracy”" in text
    assert "首先测试“color”" in text
    assert not re.search("色泽|根蒂|编号|“[是否]”|[a-z] [a-z]{2}|”, “", text)
    assert not {each.text for each in shown} & {"color", "green", "yes", "= dark"}
    with pytest.raises(CellExecutionError, match="`label` 中有 'class'，但表中的列是"):
        own_data(file, "class")


FORMULA = r"""$$
f(x)=\begin{cases}x&\text{if }x>0\\0&\text{otherwise}\end{cases}
$$ (ramp)"""
TABLE = 'table(pd.DataFrame({"color": ["yes", "root"], "accuracy": 1}), index=False)'
CELLS = {
    "imports": "import pandas as pd\nfrom mlcore.notebook import *\nfrom mlcore.language import *",
    "table": TABLE,
    "figure": 'with figure("New words.", alt="A bar.", size=(2, 2)) as ax:\n'
    '    ax.bar(["error\\nrate $x$"], 1)',
    "lines": 'for n in 1, 12:\n    print(f"{n} leaves")\nprint(get_language())',
    "columns": 'print("accuracy   1")\nprint("error rate 0")',
    "check": 'verify("ramp", {"x": 2}, {"x": -1}, f=lambda x: max(x, 0))',
}
WORDS = {
    "accuracy": "精度",
    "error rate": "错误率",
    "error rate $x$": "错误率 $x$",
    "A bar.": "柱形。",
    "%1 leaves": "%1 个叶结点",
}


@pytest.fixture(scope="module")
def sample():
    code = [new_code_cell(source, id=name) for name, source in CELLS.items()]
    code[4].outputs = [{"text": "accuracy   1\nerror rate 0\n"}]
    english = new_notebook()
    english.cells = [new_markdown_cell(FORMULA), *code]
    chinese = new_notebook()
    formula = FORMULA.replace("if ", "若 ").replace("otherwise", "其他")
    chinese.cells = [new_markdown_cell(formula), *(new_code_cell(c.source, id=c.id) for c in code)]
    chinese = outputs.with_words(english, chinese, WORDS)
    chinese.cells.append(new_code_cell(f"{TABLE}\nprint('3 leaves')", id="readers"))
    ran, shown = record(chinese, draw=True)
    return ran, shown, {cell.id: text_of(cell) for cell in chapters.cells(ran, "code")}


def test_the_books_cells_speak_chinese_and_the_readers_cell_is_left_alone(sample):
    *_, texts = sample
    assert texts["table"] == "| 色泽 | 精度 |\n| :-- | --: |\n| 是 | 1 |\n| 根蒂 | 1 |"
    assert texts["lines"] == "1 个叶结点\n12 个叶结点\nzh\n"
    assert texts["columns"] == "精度\u3000  1\n错误率  0\n"
    assert (
        texts["readers"]
        == "3 leaves\n| color | accuracy |\n| :-- | --: |\n| yes | 1 |\n| root | 1 |\n"
    )


def test_only_lines_that_share_their_columns_make_a_table():
    lines = ["tree of depth 3", "   n  test", "  10   0.5", "  tall: 1", "sparse: 2"]
    found = [[[cell.strip() for cell in row] for row in table.rows] for table in tables(lines)]
    assert found == [[["n", "test"], ["10", "0.5"]], [["tall:", "1"], ["sparse:", "2"]]]


def test_a_formula_with_chinese_words_is_checked_as_typeset(sample):
    assert chapters.marks(sample[2]["check"]) == {"ramp": "✓"}


def test_an_edited_caption_is_marked_and_reported_and_no_letter_is_missing(sample):
    ran, shown, texts = sample
    assert texts["figure"].strip() == f"{pages.UNTRANSLATED}New words."
    left = [(each.cell, each.text) for each in outputs.untranslated(ran, shown, WORDS)]
    assert left == [("figure", "New words."), ("lines", "zh")]


def test_entries_follow_the_codes_own_phrases(sample):
    assert [entry.text for entry in entries(*sample[:2])] == [
        *["yes", "root", "color", "accuracy", "New words.", "error\nrate $x$", "A bar."],
        *["%1 leaves", "zh", "error rate"],
    ]


@pytest.mark.parametrize(
    ("translation", "fault"),
    [
        ("第 %2 轮，$x$ 为 %1，共 3 个", None),
        ("$x$ 为 %1，共 3 个", "loses the field %2"),
        ("第 %2 轮，$x$ 为 %1%3，共 3 个", "gains the field %3"),
        ("第 %2 轮，为 %1，共 3 个", "loses the formula $x$"),
        ("第 %2 轮，$x$ 为 %1", "loses the number 3"),
    ],
)
def test_a_translation_keeps_its_fields_formulas_and_numbers(translation, fault):
    found = outputs.faults("$x$ is %1 in round %2, for all 3", translation)
    assert found == ([f"{fault} in translation"] if fault else [])
