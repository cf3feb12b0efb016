"""Decks and sheets in a browser, opened from files as a lecturer would open them."""

import pytest
from playwright.sync_api import expect

from booktools.chapters import notebooks
from tests.book.browser import HTML, visit
from tests.book.slides import SCREEN, printed, sheet_faults, slide_faults, wait

pytestmark = pytest.mark.browser

EDITIONS = ["", "zh/"]
CHAPTERS = [path.stem for path in notebooks() if "<!-- slide:" in path.read_text("utf-8")]
EXAMPLE = "slides/08_ensembles.html"
SITE = f"{HTML.as_uri()}/"
GO_TO = """selector => {
    const slide = document.querySelector(selector).closest('section');
    Reveal.slide(Reveal.getIndices(slide).h, 0, -1);
}"""
WHERE = "Reveal.getIndices().h"

each_edition = pytest.mark.parametrize("edition", EDITIONS, ids=["en", "zh"])
each_chapter = pytest.mark.parametrize("chapter", CHAPTERS)


@pytest.fixture
def opened(window):
    def opened(path, width=1280):
        page = window(width)
        if width == SCREEN["width"]:
            page.set_viewport_size(SCREEN)
        assert visit(page, SITE, path) == []
        wait(page)
        return page

    return opened


@each_edition
@each_chapter
def test_every_slide_fits_and_can_be_read_from_the_back(opened, edition, chapter):
    page = opened(f"{edition}slides/{chapter}.html?print-pdf")
    assert list(slide_faults(page)) == []


@each_edition
@each_chapter
def test_a_sheet_prints_on_two_pages(opened, edition, chapter):
    page = opened(f"{edition}sheets/{chapter}.html")
    assert page.locator("main > section").count() == 5
    assert list(sheet_faults(page)) == []


@each_edition
@each_chapter
def test_a_chapter_links_to_both_and_shows_no_mark(edition, chapter):
    html = (HTML / edition / "lectures" / f"{chapter}.html").read_text("utf-8")
    assert f'href="../slides/{chapter}.html"' in html
    assert f'href="../sheets/{chapter}.html"' in html
    assert "<!-- slide:" not in html


def test_an_overfull_slide_and_sheet_are_noticed(opened):
    repeat = "line => line.after(...Array.from({length: 200}, () => line.cloneNode(true)))"
    deck, sheet = opened(f"{EXAMPLE}?print-pdf"), opened(EXAMPLE.replace("slides", "sheets"))
    for page, faults, fault in [(deck, slide_faults, "overflows"), (sheet, sheet_faults, "pages")]:
        page.locator(".line").first.evaluate(repeat)
        assert fault in "".join(faults(page))


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_the_handout_has_one_slide_a_page_with_all_shown(opened, query):
    page = opened(EXAMPLE + query)
    assert printed(page) == page.locator(".frame").count()
    page.emulate_media(media="print")
    seen = (
        "all => all.map(e => e.checkVisibility({visibilityProperty: true, opacityProperty: true}))"
    )
    assert set(page.locator(".fragment").evaluate_all(seen)) == {True}


def test_lines_and_answers_come_one_click_at_a_time(opened):
    page = opened(EXAMPLE)
    page.evaluate(GO_TO, "mjx-mtr.fragment")
    rows = page.locator(".present .wide mjx-mtr:visible")
    for count in (1, 2, 3):
        expect(rows).to_have_count(count)
        page.keyboard.press("PageDown")
    page.evaluate(GO_TO, ".answer")
    expect(page.locator(".present .answer")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".present .answer")).to_be_visible()


@pytest.mark.parametrize(
    ("key", "step"), [("PageDown", 1), ("ArrowRight", 1), ("PageUp", -1), ("ArrowLeft", -1)]
)
def test_a_clicker_turns_the_page_after_a_slider_was_moved(opened, key, step):
    page = opened(EXAMPLE)
    page.evaluate(GO_TO, ".explorer")
    here, picture = page.evaluate(WHERE), page.locator(".present .explorer img")
    before = picture.get_attribute("src")
    page.locator(".present input").click(position={"x": 5, "y": 10})
    expect(picture).not_to_have_attribute("src", before)
    expect(page.locator(".present input")).not_to_be_focused()
    page.keyboard.press(key)
    assert page.evaluate(WHERE) == here + step


def test_a_slider_reached_by_keyboard_keeps_the_arrows_but_not_page_down(opened):
    page = opened(EXAMPLE)
    page.evaluate(GO_TO, ".explorer")
    here, slider = page.evaluate(WHERE), page.locator(".present input")
    value = int(slider.input_value())
    slider.press("ArrowRight")
    assert (page.evaluate(WHERE), int(slider.input_value())) == (here, value + 1)
    page.keyboard.press("PageDown")
    assert page.evaluate(WHERE) == here + 1


def test_the_speakers_view_follows_the_deck_and_shows_formulas(window):
    page = window(1280)  # not `opened`: while Playwright routes requests, a popup loads no styles
    page.goto(SITE + EXAMPLE)
    wait(page)
    page.evaluate(GO_TO, "[data-notes*='mjx-c']")
    here = page.evaluate(WHERE)
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("Minutes", timeout=60_000)
    expect(notes.locator("mjx-c").first).to_be_visible(timeout=60_000)
    assert notes.locator("a").first.get_attribute("href").startswith(f"{SITE}lectures/08_")
    wait(popup.value.frames[1])
    assert page.evaluate(WHERE) == popup.value.frames[1].evaluate(WHERE) == here
    popup.value.keyboard.press("ArrowRight")
    page.wait_for_function(f"{WHERE} == {here + 1}")


@each_edition
def test_the_link_to_the_other_language_keeps_the_slide(opened, edition):
    page = opened(f"{edition}{EXAMPLE}#/5")
    page.locator(".present .twin").click()
    page.wait_for_url(f"{SITE}{'' if edition else 'zh/'}{EXAMPLE}#/5")


@pytest.mark.parametrize("folder", ["slides", "sheets"])
def test_a_phone_gets_a_page_to_scroll_downwards_only(opened, folder):
    page = opened(f"{folder}/08_ensembles.html", width=390)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".line").first.bounding_box()["height"] >= 16
