"""The figures to handle answer to mouse, touch and keyboard as mlcore does: `make browser-test`."""

import numpy as np
import pytest
from playwright.sync_api import expect

from mlcore.cluster import KMeans
from mlcore.datasets import load_watermelon
from mlcore.notebook.handling.plane import Plane
from mlcore.svm import SVC
from mlcore.tree import attribute_scores
from tests.book.browser import HTML, visit

pytestmark = pytest.mark.browser

SVM, TREES, CLUSTERS = (
    f"lectures/{name}.html" for name in ("04_svm", "06_decision_trees", "09_clustering")
)
STREET, MELONS = Plane((-1, 6), (-1, 6), 420), Plane((0.18, 0.84), (-0.02, 0.55), 480)
THIRTY, _ = load_watermelon("4.0")


def figure_on(page):
    figure = page.locator("figure div.handle")
    figure.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    expect(page.locator("div.handle.ready")).to_be_visible()
    figure.hover(trial=True)  # waits until the page has stopped moving
    return figure


def on_screen(figure, plane, point):
    box = figure.locator("svg").bounding_box()
    x, y = np.array(plane.pixel(*point)) * box["width"] / plane.size[0]
    return box["x"] + x, box["y"] + y


def drag(figure, plane, start, end):
    mouse = figure.page.mouse
    mouse.move(*on_screen(figure, plane, start))
    mouse.down()
    mouse.move(*on_screen(figure, plane, end), steps=6)
    mouse.up()


def expect_street(figure, x, y):
    X = [[1, 4], [4, 1], [4, 3], [3, 5], [x, y], [0, 2], [1, 0], [0, 0]]
    model = SVC(1e6, kernel="linear", tol=1e-9).fit(X, [1] * 4 + [-1] * 4)
    status = figure.get_by_role("status")
    expect(status).to_contain_text(f"Sample 5 at ({x}, {y})")
    expect(status).to_contain_text(f"Margin: {2 / np.hypot(*model.coef_[0]):.2f}")
    expect(figure.locator("circle[r='11']")).to_have_count(len(model.support_))


@pytest.mark.parametrize("scale", [1, 1.3])
def test_the_mouse_moves_a_sample_and_one_undo_takes_the_drag_back(reader, scale):
    figure = figure_on(reader(SVM))
    expect(figure.locator("..")).to_have_css("background-color", "rgba(0, 0, 0, 0)")  # no frame
    figure.evaluate(f"e => e.style.transform = 'scale({scale})'")  # as on a slide
    drag(figure, STREET, (2, 1), (4.5, -0.3))
    expect(figure.get_by_role("slider")).to_have_attribute("aria-valuetext", "(4.5, −0.3)")
    drag(figure, STREET, (4.5, -0.3), (0.4, 3.7))
    expect_street(figure, 0.4, 3.7)
    drag(figure, STREET, (0.4, 3.7), (3, 3))
    expect(figure.get_by_role("status")).to_contain_text("No line parts the classes.")
    figure.evaluate("e => e.style.transform = ''")
    figure.get_by_role("button", name="Undo").click()
    expect_street(figure, 0.4, 3.7)
    assert figure.locator(":focus").count() == 0  # so the arrow keys still turn the page


def test_a_finger_drags_without_scrolling_and_a_tap_places(browser, site):
    size = {"width": 390, "height": 800}
    with browser.new_context(viewport=size, is_mobile=True, has_touch=True) as context:
        page = context.new_page()
        assert visit(page, site, SVM) == []
        figure, screen = figure_on(page), context.new_cdp_session(page)
        before = figure.bounding_box()
        assert 0 <= before["x"] <= 390 - before["width"]
        # The tap comes first: just after a quick drag, Chromium may take one for a brake.
        page.touchscreen.tap(*on_screen(figure, STREET, (3.5, 0.5)))
        expect_street(figure, 3.5, 0.5)
        for n, point in enumerate(np.linspace((3.5, 0.5), (1.2, 3.1), 6)):
            x, y = on_screen(figure, STREET, point)
            touch = {"type": "touchMove" if n else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect_street(figure, 1.2, 3.1)
        assert figure.bounding_box() == before


def test_the_arrow_keys_move_a_sample_and_the_page_keys_pass(reader):
    page = reader(SVM)
    grip = (figure := figure_on(page)).get_by_role("slider", name="Sample 5")
    page.evaluate("heard = []; addEventListener('keydown', e => heard.push(e.key))")
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Shift+ArrowUp", "PageDown"):
        grip.press(key)
    expect_street(figure, 2.2, 1.4)
    assert page.evaluate("heard") == ["Shift", "PageDown"]


def test_a_tree_grows_by_mouse_and_keyboard_with_the_gains_of_mlcore(reader):
    figure = figure_on(reader(TREES))
    X, y = load_watermelon("2.0")

    def expect_gains(rows):
        gains = attribute_scores(X[rows], y[rows]).gain
        labels = [f"{a} {gains[a]:.3f}" if X[a][rows].nunique() > 1 else a for a in X]
        expect(figure.locator(".handle-choices button")).to_have_text(labels)

    expect_gains(X.texture != "")
    figure.get_by_role("button", name="texture").click()
    expect_gains(X.texture == "clear")
    figure.get_by_role("button", name="texture").click(force=True)  # it is idle
    figure.get_by_role("button", name="root").press("Enter")
    expect_gains(X.texture == "slightly blurry")
    for name in ("surface", "color", "surface"):
        figure.get_by_role("button", name=name).press("Space")
    expect(figure.get_by_role("status")).to_contain_text("17 of 17 right")
    expect(figure.locator("svg")).to_contain_text("surface 0.722")
    figure.get_by_role("button", name="Undo").click()
    expect(figure.get_by_role("status")).to_contain_text("16 of 17 right")
    figure.get_by_role("button", name="Start again").click()
    expect_gains(X.texture != "")


def test_centres_step_as_kmeans_does_and_keep_their_colours(reader):
    figure = figure_on(reader(CLUSTERS))
    status, melon_1 = figure.get_by_role("status"), figure.locator("svg circle").first
    third = melon_1.evaluate("e => getComputedStyle(e).fill")  # melon 1 is nearest to 24
    drag(figure, MELONS, THIRTY.loc[24], THIRTY.loc[2])  # the last centre becomes the first
    expect(status).to_contain_text("Starting from 2, 6, 12")
    expect(melon_1).to_have_css("fill", third)
    run = KMeans(3, init=THIRTY.loc[[2, 6, 12]], tol=0, record=True).fit(THIRTY)
    for each in run.history_[1:-1]:
        figure.get_by_role("button", name="One round").click()
        expect(status).to_contain_text(f"{each.inertia:.4f}")
    expect(figure.get_by_role("button", name="One round")).to_be_disabled()
    drag(figure, MELONS, run.cluster_centers_[0], THIRTY.loc[27])
    figure.get_by_role("button", name="Run to the end").click()
    expect(status).to_have_text("Squared error: 0.6992No centre moves.Another start does better.")


def test_the_arrow_keys_reach_every_free_melon(reader):
    figure = figure_on(reader(CLUSTERS))
    reached = figure.evaluate("""figure => {
        const grip = figure.querySelector('.handle-grip'), seen = new Set([grip.ariaValueText]);
        const search = () => {
            for (const key of ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown']) {
                const from = grip.ariaValueText;
                grip.dispatchEvent(new KeyboardEvent('keydown', {key}));
                if (grip.ariaValueText === from) continue;
                if (seen.size < seen.add(grip.ariaValueText).size) search();
                figure.querySelector('.handle-back button').click();
            }
        };
        search();
        return [...seen];
    }""")
    assert set(reached) == {f"Sample {n}" for n in THIRTY.index if n not in (12, 24)}


def test_the_states_are_fetched_late_and_from_a_file_too(window):
    page, fetched = window(1280), []
    page.on("request", lambda request: "/states-" in request.url and fetched.append(request.url))
    page.goto((HTML / SVM).as_uri())
    assert not fetched
    figure = figure_on(page)
    figure.get_by_role("slider").press("ArrowUp")
    expect_street(figure, 2, 1.1)
    assert len(fetched) == 1


def test_only_pages_with_such_a_figure_load_the_script():
    pages = {path.name: path.read_text("utf-8") for path in (HTML / "lectures").glob("*.html")}
    loading = {f"lectures/{name}" for name, html in pages.items() if "_static/handle.js" in html}
    assert loading == {SVM, TREES, CLUSTERS}
