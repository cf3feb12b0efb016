"""What `show:` puts on a slide or a sheet: a formula, figure, table, listing or box, or a part."""

import re
from copy import copy
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag

from booktools.slides import derivations
from booktools.slides.marks import MarkError
from booktools.slides.page import Formula, Page
from booktools.slides.prose import described, inline, typeset
from booktools.stacking import stacked

SHOW = re.compile(r"([^\[\]]+)(?:\[([^\[\]]+)\])?")
PHONE = 21.0
"""Ems of formula that fit a phone."""


class Exhibit(NamedTuple):
    tag: Tag
    steps: tuple[list[Tag], ...] = ()  # a derivation's rows, grouped by the click that shows them
    caption: str = ""


def element(html: str) -> Tag:
    return BeautifulSoup(html, "html.parser").find_all(recursive=False)[0]


def _chosen(part: str, count: int, what: str) -> list[int]:
    """`1-3,5` as a list of numbers."""
    spans = [re.fullmatch(r"(\d+)(?:-(\d+))?", each) for each in part.split(",")]
    ends = [(int(span[1]), int(span[2] or span[1])) if span else (0, 0) for span in spans]
    if not all(1 <= first <= last <= count for first, last in ends):
        raise MarkError(f"cannot take [{part}] of {count} {what}. Write [2], [1-3] or [1-3,5].")
    return [n for first, last in ends for n in range(first, last + 1)]


def _form(tex: str, limit: float, kind: str) -> str:
    """The formula, restacked if it is wider than `limit` ems."""
    form = typeset(derivations.with_reasons_marked(tex))
    if form.width > limit:
        form = min(form, typeset(stacked(tex, limit)), key=lambda each: each.width)
    size = f"--ems:{form.width + 0.2:.2f}"
    return f'<div class="formula {kind}" style="{size}" {described(tex)}>{form.html}</div>'


def _formula(page: Page, formula: Formula, part: str, limit: float) -> Exhibit:
    if part == "result":
        tex = derivations.result(formula.tex)
    elif part in ("", "whole"):
        tex = derivations.excerpt(formula.tex)
    else:
        wanted = _chosen(part, len(derivations.lines(formula.tex)), "lines")
        if "," in part:
            raise MarkError(f"[{part}] leaves out a step. Take a run of lines, such as [2-4].")
        tex = derivations.excerpt(formula.tex, wanted[0], wanted[-1])
    forms = [_form(tex, limit, "wide")]
    forms += [_form(tex, PHONE, "narrow")] if typeset(tex).width > PHONE < limit else []
    number, link = page.numbers.get(formula.label, ("", ""))
    name = f'<span class="name">{inline(formula.name, page.numbers)}</span>' * bool(formula.name)
    margin = f'<a class="number" href="{link}">{number}</a>' * bool(number)
    tag = element(f'<div class="equation">{name}{margin}{"".join(forms)}</div>')
    steps: list[list[Tag]] = []
    if part not in ("result", "whole") and derivations.is_derivation(tex):
        for row in tag.select(".wide mjx-itable")[0].find_all("mjx-mtr", recursive=False):
            only_a_reason = row.select(".reason") and len(row.find_all(recursive=False)) <= 2
            if not (only_a_reason and steps):
                steps.append([])
            steps[-1].append(row)
    return Exhibit(tag, tuple(steps))


def _figure(figure: Tag, part: str) -> Exhibit:
    if part:
        raise MarkError(f"a figure is shown whole, so it takes no [{part}].")
    caption = "".join(each.decode_contents() for each in figure.select(".caption-text"))
    number = "".join(each.get_text() for each in figure.select("figcaption .caption-number"))
    for each in figure.select("figcaption"):
        each.string = number.strip()
    for wrapper in figure.select("a.image-reference, div.output"):
        wrapper.unwrap()
    for picture in figure.select("img[height]"):
        del picture["loading"]  # or the handout would lack the pictures that were not yet seen
        figure["style"] = f"--wide:{picture['width']};--high:{picture['height']}"
    if figure.select(".explorer, .handle"):
        figure["data-prevent-swipe"] = ""
    return Exhibit(figure, caption=caption)


def _table(table: Tag, part: str) -> Exhibit:
    rows = table.select("tbody > tr")
    wanted = _chosen(part, len(rows), "rows") if part else range(1, len(rows) + 1)
    for n, row in enumerate(rows, start=1):
        if n not in wanted:
            row.decompose()
    return Exhibit(element(f'<div class="tabular">{table}</div>'))


def _listing(listing: Tag, part: str) -> Exhibit:
    """A listing without its imports, or printed text. Lines count from the first that is shown."""
    pre = listing.select("pre")[0]
    for span in pre.select("span"):
        if "\n" in span.get_text():  # so that each line's tags are its own
            opening = f'<span class="{" ".join(span.get_attribute_list("class"))}">'
            pieces = span.decode_contents().replace("\n", f"</span>\n{opening}")
            span.replace_with(*element(f"<pre>{opening}{pieces}</span></pre>").contents)
    lines = pre.decode_contents().rstrip("\n").split("\n")
    lines = lines[next((n + 1 for n, line in enumerate(lines) if "# mlcore/" in line), 0) :]
    if part:
        wanted = _chosen(part, len(lines), "lines")
        gap = ["    …"]
        lines = [
            each
            for n in wanted
            for each in gap * (n != wanted[0] and n - 1 not in wanted) + [lines[n - 1]]
        ]
    return Exhibit(element('<pre class="highlight">' + "\n".join(lines) + "</pre>"))


def _box(box: Tag, part: str) -> Exhibit:
    """A box, or some of its steps; if it has no steps, some of its paragraphs."""
    for unwanted in box.select(".cell, .formula[class*=below-]"):
        unwanted.decompose()
    for wrapper in box.select("section"):
        wrapper.unwrap()
    if not part:
        return Exhibit(box)
    steps = box.select(":scope > ol > li")
    pieces = steps or box.select(":scope > :not(.admonition-title)")
    wanted = _chosen(part, len(pieces), "steps" if steps else "paragraphs")
    if steps:
        before = box.select(":scope > :not(.admonition-title):has(~ ol):not(ol)")
        after = box.select(":scope > ol ~ :not(ol)")
        for each in before * (1 not in wanted) + after * (len(steps) not in wanted):
            each.decompose()
    for n, piece in enumerate(pieces, start=1):
        if n not in wanted:
            piece.decompose()
        elif steps:
            piece["value"] = str(n)
    return Exhibit(box)


def exhibits(page: Page, shown: str, limit: float) -> list[Exhibit]:
    """What `name` or `name[part]` stands for, in a column that holds `limit` ems of formula."""
    if not (found := SHOW.fullmatch(shown)):
        raise MarkError(f"cannot read {shown!r}. Write name or name[1-3], with no space.")
    thing, part = page.find(found[1]), found[2] or ""
    if isinstance(thing, Formula):
        return [_formula(page, thing, part, limit)]
    made = []
    for tag in map(copy, thing):
        for each in [tag, *tag.select("[id]:not(.handle *)")]:
            del each["id"]  # a thing may be shown twice
        other = _box if "admonition" in tag.get_attribute_list("class") else _listing
        made.append({"figure": _figure, "table": _table}.get(tag.name, other)(tag, part))
    return made
