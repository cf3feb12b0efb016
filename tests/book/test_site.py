"""Each page is light and sound, and keeps its checks out of the way: `make browser-test`."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from booktools.chapters import ROOT, equations, notebooks, read, title
from tests.book.browser import HTML, PAGES, UNFOLD, serve, visit

pytestmark = pytest.mark.browser

BYTES = """() => performance.getEntries()
    .filter(e => e.entryType === 'navigation' || e.entryType === 'resource')
    .reduce((sum, e) => sum + e.decodedBodySize, 0)"""
UNSTYLED_GLYPHS = """() => {
    const glyphs = [...document.querySelectorAll('mjx-c[class]')].map(e => [e.className, e]);
    return [...new Map(glyphs).values()]
        .filter(e => getComputedStyle(e, '::before').content === 'none').map(e => e.className);
}"""


@pytest.mark.parametrize("name", PAGES)
def test_page(reader, edition, name):
    page = reader(f"{edition}lectures/{name}.html")
    assert page.locator("html").get_attribute("lang") == ("zh-CN" if edition else "en")
    assert page.evaluate(UNSTYLED_GLYPHS) == []
    assert page.request.get(page.locator("#switch").evaluate("a => a.href")).ok
    is_chapter = name[0].isdigit() or name == "covering"
    assert page.evaluate(BYTES) < (2.6e6 if is_chapter else 6e6)
    assert page.locator("article img:not([alt]), article img[alt^='../']").count() == 0
    assert ":eq:" not in page.locator("article").text_content()
    page.evaluate(UNFOLD)
    for explorer in page.locator(".explorer").all():
        picture = explorer.locator("img")
        for slider in explorer.locator("input").all():
            frames = set()
            for key in ("Home", "ArrowRight", "End"):
                slider.press(key)
                frames.add(picture.evaluate("e => e.src"))
            assert len(frames) > 1, picture.get_attribute("alt")
            assert all(page.request.get(frame).ok for frame in frames)
    assert page.url.endswith(f"{name}.html")  # the arrow key did not turn the page
    if (notebook := ROOT / "lectures" / f"{name}.ipynb").exists():
        link = page.locator("a.btn-download-source-button").first.evaluate("a => a.href")
        download = nbformat.reads(page.request.get(link).text(), as_version=4)
        if edition:
            nbformat.validate(download)
            assert title(download) in page.locator("article h1").text_content()
        else:
            assert download == read(notebook)
        assert page.locator(".eqno:has(a) .tick").count() == len(equations(read(notebook)))


def test_the_test_log_is_put_away(edition):
    folder = HTML / edition / "lectures"
    pages = [(folder / f"{path.stem}.html").read_text("utf-8") for path in notebooks()]
    assert sum(len(re.findall(r'class="line">[✓✗◇]', html)) for html in pages) <= 100
    assert not any("The package, checked" in html for html in pages)


def test_a_tick_unfolds_its_check(reader, edition):
    page = reader(f"{edition}lectures/06_decision_trees.html")
    panel = page.locator("#check-tree-gain")
    expect(panel).to_be_hidden()
    page.locator("#equation-tree-gain .tick").click()
    expect(panel).to_be_visible()
    expect(panel).to_contain_text("verify(")
    assert page.locator("pre a[href$='#equation-tree-gain']").first.text_content().startswith("(6.")


@pytest.mark.parametrize(
    ("planted", "fault"),
    [
        ("<p>an unclosed $x</p>", "raw markup"),
        ('<img src="{other}picture.png">', "outside request"),
        ("<script>nosuchfunction()</script>", "script error"),
    ],
)
def test_a_planted_fault_is_caught(window, site, tmp_path, planted, fault):
    page, sound = window(390), (HTML / "lectures" / "notation.html").read_text("utf-8")
    with serve(tmp_path) as other:  # a second local server stands for the outside
        body = sound.replace("</article>", planted.replace("{other}", other) + "</article>")
        page.route(
            "**/planted.html", lambda route: route.fulfill(body=body, content_type="text/html")
        )
        faults = visit(page, site, "lectures/planted.html")
    assert faults[0].startswith(fault)


def test_the_front_page_has_a_picture_cards_a_caught_typo_and_the_wheel(reader):
    page = reader("lectures/index.html")
    expect(page.locator("article figure img").first).to_be_in_viewport()
    expect(page.locator(".sd-card a")).to_have_count(11)
    expect(page.locator("article")).to_contain_text("step 2 of 2, is false")
    wheel = page.locator("footer .downloads a").first.evaluate("a => a.href")
    assert page.request.get(wheel).ok
    assert wheel.rpartition("/")[2] in (ROOT / "lectures" / "running.md").read_text("utf-8")


def test_a_drill_brings_the_styles_of_its_glyphs(reader, edition):
    page = reader(f"{edition}lectures/09_clustering.html")
    with page.expect_response("**/mathjax-glyphs.css") as response:
        page.locator(".drill > summary").first.click()
    assert response.value.ok


def test_chinese_is_not_slanted_and_is_as_wide_in_formulas_as_the_build_took_it_to_be(reader):
    page = reader("zh/lectures/03_linear_models.html")
    page.evaluate(UNFOLD)
    assert page.locator("em.han").first.evaluate("e => getComputedStyle(e).fontStyle") == "normal"
    ems = page.locator("mjx-utext:visible").evaluate_all(
        """all => all.filter(e => /\\p{sc=Han}/u.test(e.textContent)).map(e =>
            e.getBoundingClientRect().width / parseFloat(getComputedStyle(e).fontSize)
            / e.textContent.length)"""
    )
    assert len(ems) > 50
    assert ems == pytest.approx([1] * len(ems), abs=0.04)


def test_the_chinese_labs_are_the_students_copies_in_chinese(reader):
    page = reader("zh/lectures/labs.html")
    links = page.locator("article a[download]").evaluate_all("all => all.map(a => a.href)")
    assert len(links) == 10
    for link in links:
        lab = nbformat.reads(page.request.get(link).text(), as_version=4)
        assert re.search("[一-鿿]", title(lab)), link
        assert "BEGIN SOLUTION" not in str(lab)
