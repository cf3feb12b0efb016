"""Search, links and the list of contents lead to the place itself: `make browser-test`."""

import re
from html import unescape
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.book.browser import HTML, PAGES

pytestmark = pytest.mark.browser

FIRST = {
    "kernel trick": "04_svm.html",
    "支持向量机": "04_svm.html",
    "线性回归": "03_linear_models.html",
    "剪枝": "06_decision_trees.html",
    "熵": "06_decision_trees.html",
    "AdaBoost": "08_ensembles.html",
    "adab": "08_ensembles.html",
    "out of bag": "08_ensembles.html",
    "regularization": "03_linear_models.html",
    "k-means": "09_clustering.html",
    "Newton's method": "03_linear_models.html",
    "ROC": "02_evaluation.html",
}
FIRST_IN_CHINESE = {
    "支持向量": "04_svm.html",
    "核技": "04_svm.html",
    "决策树的剪枝": "06_decision_trees.html",
    "ROC曲线": "02_evaluation.html",
    "k均值": "09_clustering.html",
    "熵": "06_decision_trees.html",
    "out of bag": "08_ensembles.html",
}
FIRST_FOUND = r"""queries => queries.map(query => {
    const box = document.querySelector('.bd-search-container input');
    box.value = query;
    box.dispatchEvent(new Event('input'));
    return document.querySelector('#search-results a')?.href.replace(/\?found=[^#]*/, '');
})"""
HEADINGS = re.compile(r'<section[^>]* id="([^"]+)">\s*(?:<span[^>]*></span>)*<h\d')


@pytest.mark.parametrize(
    ("top", "query", "chapter"),
    [("", *each) for each in FIRST.items()] + [("zh", *each) for each in FIRST_IN_CHINESE.items()],
)
def test_search_from_a_file_gives_the_teaching_section_first(window, top, query, chapter):
    page = window(1280)
    page.goto(f"{(HTML / top / 'search.html').as_uri()}?q={query}")
    first = page.locator("#search-results li").first
    assert first.locator("mark").count()
    first.locator("a").click()
    page.wait_for_url(f"**/{chapter}?found=*")
    expect(page.locator("section:target mark").first).to_be_visible()


def test_each_glossary_term_finds_the_section_that_its_entry_names(reader, edition):
    glossary = reader(f"{edition}lectures/glossary.html")
    entries = glossary.locator("article dt").evaluate_all(
        "all => all.map(e => [e.textContent, e.nextElementSibling.querySelector('a').href])"
    )
    assert len(entries) > 150
    wanted = [
        (name.strip(), target)
        for names, target in entries
        for name in filter(str.strip, re.split(r"[(),;（），；、]", names))
    ]
    firsts = reader(f"{edition}search.html").evaluate(FIRST_FOUND, [name for name, _ in wanted])
    wrong = [name for (name, target), first in zip(wanted, firsts, strict=True) if first != target]
    assert wrong == []


def test_a_query_stays_text(reader):
    page = reader("search.html?q=<img src=x onerror=alert(1)>(*")
    expect(page.locator("#search-status")).to_have_text("No sections found.")


def test_every_link_within_the_site_has_its_target():
    pages = {path.resolve(): path.read_text("utf-8") for path in HTML.rglob("*.html")}
    ids = {path: set(re.findall(r'\bid="([^"]+)"', html)) for path, html in pages.items()}
    broken = set()
    for path, html in pages.items():
        article = html.partition("<article")[2].rpartition("</article>")[0]
        for file, anchor in re.findall(r'href="([^":#?]*)(?:#([^"]*))?"', article):
            target = (path.parent / unquote(file)).resolve() if file else path
            if not target.exists() or (anchor and unescape(unquote(anchor)) not in ids[target]):
                broken.add(f"{path.name}: {file}#{anchor}")
    assert broken == set()


def test_the_formula_index_names_each_equation_and_links_its_code(reader, edition):
    page = reader(f"{edition}lectures/formulas.html")
    assert page.locator(".formula-entry").count() == page.locator(".formula-entry strong").count()
    for label in ("tree-entropy", "lin-normal", "nn-g"):
        entry = page.locator(f".formula-entry:has(a[href$='#equation-{label}'])")
        assert entry.locator("a[href*='api.html']").count(), label


def test_a_solution_unfolds_from_its_title_and_from_a_link_into_it(reader, site):
    page = reader("lectures/06_decision_trees.html")
    solution = page.locator(".solution").first
    expect(solution.locator("section > *").first).to_be_hidden()
    solution.locator(".admonition-title a").click()
    expect(solution.locator("section > *").first).to_be_visible()
    inside = page.locator(".solution:not(.open) .math[id]").first.get_attribute("id")
    page.goto(f"{site}lectures/06_decision_trees.html#{inside}")
    expect(page.locator(f"#{inside}")).to_be_in_viewport()


def test_the_contents_follow_the_scroll(reader):
    page = reader("lectures/04_svm.html")
    for link in page.locator("#pst-page-toc-nav > ul > li > a").all()[:-2]:
        page.locator(link.get_attribute("href")).evaluate(
            "e => e.scrollIntoView({behavior: 'instant'})"
        )
        expect(link.locator("..").locator("a.current")).to_have_count(1)


def test_on_a_phone_the_contents_close_once_an_entry_is_chosen(reader):
    page = reader("lectures/04_svm.html", 390)
    page.locator(".bd-header-article .secondary-toggle").click()
    link = page.locator("#pst-page-toc-nav > ul > li > a").nth(4)
    link.click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator(f"{link.get_attribute('href')} > h2")).to_be_in_viewport(timeout=10_000)


@pytest.mark.parametrize("name", PAGES)
def test_both_editions_have_the_same_sections(name):
    english, chinese = (
        HEADINGS.findall((HTML / top / "lectures" / f"{name}.html").read_text("utf-8"))
        for top in ("", "zh")
    )
    assert english == chinese != []


def switch(page, label):
    """Playwright's own click would scroll the page first, as a reader's does not."""
    box = page.get_by_role("link", name=label, exact=True).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize("width", [1280, 390])
def test_from_a_file_the_switch_goes_to_the_section_being_read_and_back(window, width):
    page, english = window(width), (HTML / "lectures/06_decision_trees.html").as_uri()
    page.goto(f"{english}#summary")
    expect(page.locator("#summary > h2")).to_be_in_viewport(timeout=20_000)
    page.locator("#overfitting-and-pruning > p").first.evaluate(
        "e => e.scrollIntoView({behavior: 'instant'})"
    )
    switch(page, "中文")
    page.wait_for_url(
        f"{(HTML / 'zh/lectures/06_decision_trees.html').as_uri()}#overfitting-and-pruning"
    )
    expect(page.locator("#overfitting-and-pruning > h2")).to_be_in_viewport(timeout=20_000)
    page.wait_for_function("document.querySelector(':target').getBoundingClientRect().top < 200")
    switch(page, "English")
    page.wait_for_url(f"{english}#overfitting-and-pruning")


def test_the_switch_repeats_a_search(reader):
    page = reader("search.html?q=entropy")
    page.locator(".bd-search-container input").fill("剪枝")
    page.locator("#switch").click()
    expect(page.locator("#search-status")).to_contain_text("找到")
    expect(page.locator(".bd-search-container input")).to_have_value("剪枝")
