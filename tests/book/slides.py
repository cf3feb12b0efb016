"""Open a deck or a sheet in Chromium, and measure what a hall or a printer would get."""

import re

SCREEN = {"width": 1280, "height": 720}
LEAST = {"text": 28, "formula": 24, "table": 22, "listing": 20, "figure": 1.0}
"""Pixels of type, and a figure's size over its size in the book."""

MEASURE = """() => [...document.querySelectorAll('.frame')].map(frame => {
    const all = selector => [...frame.querySelectorAll(selector)];
    const size = e => parseFloat(getComputedStyle(e).fontSize);
    const type = selector => Math.min(99, ...all(selector).map(size));
    let over = frame.scrollHeight - frame.clientHeight;
    for (const column of all('.column')) {
        const room = column.getBoundingClientRect();
        for (const each of column.querySelectorAll(':scope > *, table, mjx-math, .handle *')) {
            const box = each.getBoundingClientRect();
            if (box.width && !each.closest('svg *'))
                over = Math.max(over, box.bottom - room.bottom, box.right - room.right,
                                room.left - box.left, room.top - box.top);
        }
    }
    const scale = e => Math.min(
        e.clientWidth / e.getAttribute('width'), e.clientHeight / e.getAttribute('height'));
    return {
        headline: frame.querySelector('h1, h2').textContent,
        over: Math.round(over),
        broken: all('img').filter(e => !e.naturalWidth).length,
        text: type('.line, .answer, .admonition p, li'),
        formula: type('.formula:not(.narrow)'),
        table: type('td'),
        listing: type('pre'),
        figure: Math.min(99, ...all('figure img[height]').map(scale),
                         ...all('.handle').map(e => e.style.getPropertyValue('--scale'))),
    };
})"""
SHEET = """() => {
    const sheet = document.querySelector('main');
    sheet.classList.add('paper');
    const wide = [...sheet.querySelectorAll('.formula:not(.narrow) mjx-math, table')]
        .filter(e => e.getBoundingClientRect().width > sheet.clientWidth + 2)
        .map(e => (e.closest('.formula')?.ariaLabel ?? e.textContent).slice(0, 60));
    const points = parseFloat(getComputedStyle(sheet).fontSize) * 0.75;
    sheet.classList.remove('paper');
    return {wide, points};
}"""
BLANK = """() => [...new Set([...document.querySelectorAll('mjx-c[class*=mjx-c]')]
    .filter(e => getComputedStyle(e, '::before').content == 'none').map(e => e.className))]"""


def wait(page):
    page.wait_for_selector("[data-ready]", state="attached", timeout=120_000)


def blank_symbols(page):
    """A formula that has lost its symbols would fit anywhere."""
    if blank := page.evaluate(BLANK):
        yield f"mathjax.css has no rule for {len(blank)} symbols, such as {blank[0]}"


def slide_faults(page):
    """What is wrong with the slides of a deck that was opened with `?print-pdf`."""
    yield from blank_symbols(page)
    for number, slide in enumerate(page.evaluate(MEASURE), start=1):
        faults = [f"overflows by {slide['over']} px"] * (slide["over"] > 4)
        faults += ["a picture is missing"] * bool(slide["broken"])
        faults += [
            f"{kind} at {slide[kind]:.3g}, below {least}"
            for kind, least in LEAST.items()
            if slide[kind] < least - 0.01
        ]
        yield from (f"slide {number} ({slide['headline']}): {fault}" for fault in faults)


def printed(page, **options):
    """The number of pages that printing gives."""
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True, **options)))


def sheet_faults(page, **options):
    yield from blank_symbols(page)
    found = page.evaluate(SHEET)
    yield from (f"wider than a printed column: {each}" for each in found["wide"])
    if found["points"] < 8.49:
        yield f"the sheet's type is {found['points']:.3g} pt"
    if (pages := printed(page, **options)) != 2:
        yield f"the sheet prints on {pages} pages"
