"""Nothing is cut off, on a laptop, a tablet, a phone or paper: `make browser-test`."""

import pytest
from playwright.sync_api import expect

from tests.book.browser import PAGES, UNFOLD

pytestmark = pytest.mark.browser

SCROLLING = """selector => [...document.querySelectorAll(`article :is(${selector})`)]
    .filter(e => e.clientWidth && e.scrollWidth > e.clientWidth + 1)
    .map(e => (e.ariaLabel ?? e.textContent).slice(0, 80))"""
LOST = """() => {
    const article = document.querySelector('article');
    const shows = style => /auto|scroll/.test(style.overflowX) && /gradient/.test(style.background);
    const scrolls = e => e !== article && (shows(getComputedStyle(e)) || scrolls(e.parentElement));
    const width = document.documentElement.clientWidth;
    return [...article.querySelectorAll('p, pre, table, img, input, dt, code, mjx-math')]
        .filter(e => {
            const box = e.getBoundingClientRect();
            const outside = box.right > width + 1 || box.left < -1;
            return box.width && outside && !scrolls(e.parentElement);
        })
        .map(e => e.tagName + ': ' + e.parentElement.textContent.slice(0, 60));
}"""
FORMS = """() => [...document.querySelectorAll('div.math')].map(e => {
    const shown = [...e.querySelectorAll('.formula')].filter(form => form.clientWidth);
    const size = parseFloat(getComputedStyle(shown[0]).fontSize) / (16 * 1.13);
    return {n: shown.length, size, whole: shown[0].scrollWidth <= shown[0].clientWidth + 1};
})"""
SIDEWAYS = """() => [document.documentElement, document.querySelector('.bd-article-container')]
    .some(e => e.scrollWidth > e.clientWidth + 1)"""


@pytest.mark.parametrize("name", PAGES)
def test_on_a_laptop_a_tablet_and_paper_nothing_scrolls(reader, edition, name):
    page = reader(f"{edition}lectures/{name}.html")
    page.evaluate(UNFOLD)
    assert page.evaluate(SCROLLING, ".formula, pre, .pst-scrollable-table-container") == []
    page.set_viewport_size({"width": 683, "height": 800})
    assert page.evaluate(SCROLLING, ".formula, pre, span.math, mjx-container") == []
    assert page.evaluate(LOST) == []
    page.emulate_media(media="print")  # A4 within its margins is as wide
    assert page.evaluate(SCROLLING, ".formula, pre") == []


def test_on_a_phone_nine_formulas_in_ten_are_whole_and_the_rest_show_that_they_scroll(
    reader, edition
):
    forms = []
    for name in PAGES:
        page = reader(f"{edition}lectures/{name}.html", 390)
        expect(page.locator("#switch")).to_be_in_viewport(ratio=1)
        page.evaluate(UNFOLD)
        assert page.evaluate(LOST) == [], name
        assert not page.evaluate(SIDEWAYS), name
        forms += page.evaluate(FORMS) if name != "formulas" else []
        page.close()
    assert {form["n"] for form in forms} == {1}
    assert min(form["size"] for form in forms) >= 0.8
    print(sum(form["whole"] for form in forms), "of", len(forms), "formulas are whole")
    assert sum(form["whole"] for form in forms) >= 0.9 * len(forms) > 250


def test_on_a_phone_a_slider_is_long_and_its_figure_can_be_enlarged(reader):
    explorer = reader("lectures/04_svm.html", 390).locator(".explorer").first
    assert explorer.locator("input").first.bounding_box()["width"] > 300
    explorer.get_by_text("Enlarge").click()
    assert explorer.locator("img").bounding_box()["width"] > 700
    explorer.get_by_text("Close").click()
    assert explorer.locator("img").bounding_box()["width"] < 390


def test_the_dark_theme_prints_dark_on_white(reader):
    page = reader("lectures/01_overview.html")
    ink = "() => getComputedStyle(document.querySelector('article p')).color.match(/\\d+/g)"
    assert min(map(int, page.evaluate(ink))) > 150
    page.evaluate(f"() => addEventListener('beforeprint', () => window.printed = ({ink})())")
    page.pdf(format="A4")
    assert max(map(int, page.evaluate("window.printed"))) < 80
    assert min(map(int, page.evaluate(ink))) > 150
