"""The Chinese edition: its words, anchors and notebooks, and a small book built in both."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from booktools import mathjax
from booktools.anchors import anchors
from booktools.chapters import ROOT, read
from booktools.chinese import by_pinyin
from booktools.refresh import METADATA
from booktools.translation import catalogues, copies, pages, site

PAGE = """# Margins

## Newton's $k$ steps

*Beyond the outline.*

```python
# no heading
```

## Again

## Again

See [the steps](#newtons--steps).

:::{exercise} Widen
:label: x-ex
Try.
:::"""
CATALOGUE = r"""
msgid "Margins"
msgstr "间隔"

msgid "Newton's $k$ steps"
msgstr "牛顿法的 $k$ 步"

msgid "*Beyond the outline.*"
msgstr "*大纲之外。*"

msgid "Again"
msgstr "再来"

msgid "See [the steps](#newtons--steps)."
msgstr "见[](#newtons--steps)。"

msgid "Widen"
msgstr "加宽"
"""


def test_the_sites_own_words_are_translated():
    found = catalogues.complaints(site.CATALOGUE, site.entries())
    assert not found, "\n".join(found)


def test_words_are_found_in_settings_code_scripts_and_templates():
    found = {entry.text for entry in site.entries()}
    assert {"The course", "Show the code", "Preface", "Enlarge", "Chapters"} <= found


def test_anchors_are_unique_and_come_from_headings_only():
    assert anchors(["no heading", PAGE]) == [
        ("margins", "margins"),
        ("newtons-k-steps", "newtons--steps"),
        ("again", "again"),
        ("again-1", "again-1"),
    ]


def test_a_chinese_character_is_measured_as_one_em():
    short, long = (mathjax.typeset(rf"\text{{{text}}}") for text in ("链式", "链式法则，（"))
    assert (short.width, long.width) == (2, 6)
    assert ">链式法则，（<" in long.html


def test_terms_are_sorted_by_pinyin():
    assert by_pinyin(["支持向量", "熵", "剪枝", "贝叶斯"]) == ["贝叶斯", "剪枝", "熵", "支持向量"]


def test_a_students_notebooks_are_never_overwritten(tmp_path, monkeypatch):
    names = ["01_overview.ipynb", "glossary.md", "labs/02_evaluation.ipynb"]
    monkeypatch.setattr(pages, "sources", lambda: [pages.LECTURES / name for name in names])
    assert len(copies.hand_out(tmp_path)) == len(names) + 1  # and the bibliography
    chapter, glossary, lab = (tmp_path / name for name in names)
    assert "BEGIN SOLUTION" not in lab.read_text("utf-8")
    assert "[](01_overview" not in glossary.read_text("utf-8")
    lab.write_text("my work")
    chapter.unlink()
    assert copies.hand_out(tmp_path) == [chapter]
    assert lab.read_text() == "my work"


@pytest.fixture
def book(tmp_path):
    for name in ("mlcore", "booktools"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "lectures/zh").mkdir(parents=True)
    for name in ("_config.yml", "lectures/references.bib", "lectures/zh/site.po"):
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: lectures/page\n")
    cells = [new_markdown_cell(PAGE), new_code_cell("open('ran', 'a').write('x');")]
    nbformat.write(new_notebook(cells=cells, metadata=METADATA), tmp_path / "lectures/page.ipynb")
    (tmp_path / "lectures/zh/page.po").write_bytes(catalogues.HEADER + CATALOGUE.encode())
    return tmp_path


def build(folder, *editions):
    done = subprocess.run(
        [sys.executable, "-m", "booktools.build", *editions],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stdout + done.stderr


def test_both_editions_are_built_once_with_the_same_anchors_and_a_switch(book):
    english, chinese = (book / f"_build/html/{top}lectures/page.html" for top in ("", "zh/"))
    assert build(book, "en")[0] == 0
    assert 'id="switch"' not in english.read_text("utf-8")

    status, log = build(book)
    assert status == 0, log
    assert 'id="switch" href="../zh/lectures/page.html"' in english.read_text("utf-8")
    html = chinese.read_text("utf-8")
    for part in (
        'id="switch" href="../../lectures/page.html"',
        '<section id="newtons-k-steps">',
        '<section id="again-1">',
        'href="#newtons-k-steps">牛顿法的',
        '<p class="beyond"><em class="han">大纲之外。',
        "习题 1 </span>（加宽）",
        f"{pages.UNTRANSLATED}Try.",
    ):
        assert part in html
    assert "anchor id" not in html
    download = read(book / "_build/html/zh/_sources/lectures/page.ipynb")
    sections = {cell.id: cell.source for cell in download.cells}
    assert "见[牛顿法的 $k$ 步](page.ipynb#cell-id=newtons--steps)" in sections["again-1"]
    assert sections["newtons--steps"].startswith("## 牛顿法的")
    assert not (book / "_build/html/jupyter_execute").exists()

    assert build(book, "zh")[0] == 0
    runs = [book / "lectures/ran", book / "_build/zh/source/lectures/ran"]
    assert [file.read_text() for file in runs] == ["x", "x"]

    catalogue = book / "lectures/zh/page.po"
    catalogue.write_bytes(catalogue.read_bytes().replace(b"[](#newtons", b"[](#nosuch"))
    status, log = build(book)
    assert status != 0
    assert "nosuch--steps" in log
    assert "[zh] The edition FAILED" in log
