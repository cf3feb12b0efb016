"""The drills, in a book of two short pages that is opened as files."""

import re
import shutil

import pytest
import yaml
from sphinx.cmd.build import build_main

from booktools.chapters import ROOT, notebooks
from booktools.drills import SEEDS, topics_of
from mlcore.practice import TOPICS, problem
from tests.book.browser import RAW_TEX, visit
from tests.book.test_build import build

CHAPTERS = ["02_evaluation", "06_decision_trees"]
TYPED = [
    *[
        "",
        " ",
        "what",
        "1/0",
        "1,234",
        "0,25",
        "1 1/2",
        "１／２",
        "−.5",
        "50 %",
        "1e2",
        "٣",
        "=1/4",
    ],
    *[
        "是",
        "否。",
        " 否",
        "色泽",
        "敲声",
        "ＹＥＳ",
        "０。２５",
        "－０，５",
        "５０％",
        "constructor",
    ],
    *["YES", "no", "Colour", "sound", "5.", "1/-2", "\u30001\u00a0"],
]
EVERY_GLYPH_IS_DRAWN = """() => [...document.querySelectorAll(".drill mjx-c[class]")]
    .every((glyph) => getComputedStyle(glyph, "::before").content !== "none")"""
OWN_ORIGINALS = """from pathlib import Path
from booktools import anchors
def setup(app):
    anchors.ROOT = Path(app.srcdir)
"""
"""The Chinese edition looks up each page's English, which for these pages is the page itself."""
MARK = """(form, answers) => answers.map((answer) => {
    const inputs = [...form.querySelectorAll("input")];
    inputs.forEach((input, n) => (input.value = answer[n]));
    form.requestSubmit();
    return [...form.querySelectorAll("output")].map((output) => output.value);
})"""


def built(folder, language):
    (folder / "lectures").mkdir()
    for name in ("_config.yml", "lectures/references.bib"):
        shutil.copy(ROOT / name, folder / name)
    config = yaml.safe_load((folder / "_config.yml").read_text("utf-8"))
    config["sphinx"]["config"]["language"] = language
    config["sphinx"]["local_extensions"]["originals"] = "."
    (folder / "originals.py").write_text(OWN_ORIGINALS)
    (folder / "_config.yml").write_text(yaml.safe_dump(config), "utf-8")
    (folder / "index.md").write_text("# Front\n")
    for name in CHAPTERS:
        (folder / f"lectures/{name}.md").write_text("# Chapter\n\n## Summary\n\nWords.\n")
    files = "".join(f"- file: lectures/{name}\n" for name in CHAPTERS)
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: index\nchapters:\n{files}")
    status, log = build(folder, PYTHONPATH=str(ROOT))
    assert status == 0, log
    return folder


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return built(tmp_path_factory.mktemp("book"), "en")


@pytest.fixture(scope="module")
def chinese_book(tmp_path_factory):
    return built(tmp_path_factory.mktemp("zh"), "zh_CN")


@pytest.fixture
def chapter(request, window):
    def opened(name, language="en"):
        book = request.getfixturevalue("book" if language == "en" else "chinese_book")
        page = window(390)
        assert visit(page, (book / "_build/html").as_uri() + "/", f"lectures/{name}.html") == []
        return page

    return opened


def test_every_topic_is_drilled_in_one_chapter():
    drilled = {path.stem: topics_of(f"lectures/{path.stem}") for path in notebooks()}
    assert sorted(topic for topics in drilled.values() for topic in topics) == sorted(TOPICS)
    assert sum(map(bool, drilled.values())) == 10


@pytest.mark.browser
def test_paper_has_no_drills(book):
    (book / "conf.py").write_text("extensions = ['myst_parser', 'booktools.drills']")
    (book / "index.md").write_text("# Front\n\n```{toctree}\n:glob:\nlectures/*\n```\n")
    assert build_main([str(book), str(book / "_build/latex"), "-b", "latex", "-q"]) == 0
    (tex,) = (file.read_text("utf-8") for file in book.glob("_build/latex/*.tex"))
    assert "Summary" in tex
    assert "Drills" not in tex


@pytest.mark.browser
def test_a_problem_is_fetched_only_when_it_is_opened(chapter):
    page = chapter("06_decision_trees")
    assert page.locator("#pst-page-toc-nav a[href='#drills']").count() == 1
    assert page.locator(".drill form").count() == 0
    page.get_by_text("Information gain").click()
    first = page.locator(".drill input").first
    first.fill(str(problem("gain", 1).answer["a"]))
    first.press("Enter")
    assert page.locator(".drill-controls output").inner_text() == "1 of 4 right."
    assert not page.get_by_text("Answers.").is_visible()
    page.get_by_text("Show the working").click()
    assert page.get_by_text("Answers.").is_visible()
    page.wait_for_function(EVERY_GLYPH_IS_DRAWN, timeout=10_000)


@pytest.mark.browser
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", CHAPTERS)
def test_the_page_marks_as_the_package_does_and_fits_a_phone(chapter, name, language):
    page = chapter(name, language)
    for topic in topics_of(f"lectures/{name}"):
        fold = page.locator(f".drill[data-topic={topic}]")
        fold.locator("summary").click()
        for seed in [*SEEDS, SEEDS[0]]:
            fold.get_by_text(f'"{topic}", {seed}' + (")" if language == "en" else ",")).wait_for()
            posed = problem(topic, seed, language=language)
            typed = list(TYPED)
            for part in posed.parts.values():
                for value in [] if part.options else [part.answer, *part.slips.values()]:
                    near = [value, -value, value + 0.002, value + 0.003]
                    typed += [f"{each:.{places}f}" for each in near for places in (1, 2, 3)]
            answers = [[each] * len(posed.parts) for each in typed]
            answers += [[str(each) for each in posed.answer.values()]]
            shown = fold.locator("form").evaluate(MARK, answers)
            for answer, (*comments, total) in zip(answers, shown, strict=True):
                mark = posed.mark(answer)
                assert comments == [verdict.comment for verdict in mark.parts.values()], answer
                assert f"**{total}**" in str(mark)
            fold.locator(".drill-working").evaluate("working => working.open = true")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            assert fold.evaluate("fold => fold.scrollWidth <= fold.clientWidth")
            assert page.evaluate(RAW_TEX) == []
            fold.locator("[type=button]").click()


@pytest.mark.browser
def test_the_chinese_drills_show_no_english(chapter):
    page = chapter("06_decision_trees", "zh")
    page.get_by_text("信息增益").click()
    page.locator(".drill input").first.fill("？")
    page.get_by_role("button", name="批改").click()
    page.get_by_text("查看解题过程").click()
    section = page.locator("section.drills")
    section.locator("code, .math").evaluate_all("all => all.forEach((each) => each.remove())")
    assert "无法识别" in section.inner_text()
    assert re.findall("[A-Za-z]{2,}", section.inner_text()) == []
