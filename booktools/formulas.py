"""Formulas as finished HTML, each with a form for every width of column."""

import re
import shutil
from html import escape
from math import ceil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.locale import get_translation
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number

from booktools import mathjax
from booktools.stacking import stacked

LIMITS = (38, 22.5)
"""Ems of formula that fit a tablet's column, and a phone's."""
REMS_PER_EM = 1.0
"""Formulas are set at 1.13 rem, and give way to a narrower form rather than shrink below this."""
WIDEST = 90
STOP_AFTER_FORMULA = re.compile(r"(</mjx-container>)(</span>)([.,:;?)，。：；？、）]+)")
say = get_translation("site")


def _typeset(tex: str, node: nodes.Element, display: bool) -> mathjax.Typeset:
    try:
        return mathjax.typeset(tex, display)
    except mathjax.TexError as error:
        logging.getLogger(__name__).error(f"{error}, in {tex}", location=node)
        return mathjax.Typeset(escape(tex), 0)


def _described(node: nodes.Element) -> str:
    """A screen reader is given the TeX."""
    return f'role="math" aria-label="{escape(" ".join(node.astext().split()))}"'


def visit_inline(writer: Any, node: nodes.math) -> None:
    html, width, _ = _typeset(node.astext(), node, display=False)
    long = " long" * (width > 12)
    writer.body.append(f'<span class="math{long}" {_described(node)}>{html}</span>')
    raise nodes.SkipNode


def with_stops_joined(html: str) -> str:
    """A stop moves into the span of the formula before it, or it might begin a line."""
    return STOP_AFTER_FORMULA.sub(r"\1\3\2", html)


def join_stops(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if "body" in context:
        context["body"] = with_stops_joined(context["body"])


def forms(tex: str, first: mathjax.Typeset) -> list[mathjax.Typeset]:
    """The formula as it was written, and then restacked for as long as that makes it narrower."""
    found = [first]
    for limit in LIMITS:
        if found[-1].width > limit + 2 * (limit != LIMITS[-1]):
            narrower = mathjax.typeset(stacked(tex, limit))
            found += [narrower] * (narrower.width < found[-1].width - 0.5)
    return found


def visit_display(writer: Any, node: nodes.math_block) -> None:
    found = forms(node.astext(), _typeset(node.astext(), node, display=True))
    needs = [min(ceil(form.width * REMS_PER_EM), WIDEST) for form in found[:-1]]
    writer.body.append(writer.starttag(node, "div", CLASS="math"))
    for n, form in enumerate(found):
        classes = "".join(f" needs-{rems}" for rems in needs[n : n + 1])
        classes += f" below-{needs[n - 1]}" if n else ""
        writer.body.append(
            f'<div class="formula{classes}" '
            f'style="--ems:{form.width + 0.2:.2f};--high:{form.height:.3f}" '
            f"{_described(node)}>{form.html}</div>"
        )
    margin = ""
    if node["number"]:
        margin = f'<a href="#{node["ids"][0]}">({get_node_equation_number(writer, node)})</a>'
    if mark := node.get("mark"):
        meanings = {
            "✓": say("Evaluated as it is typeset. Show the check."),
            "◇": say("Checked through a copy in Python. Show the check."),
        }
        margin += (
            f'<button class="tick" aria-controls="{node["panel"]}" aria-expanded="false" '
            f'title="{escape(meanings[mark])}">{mark}</button>'
        )
    writer.body.append(f'<span class="eqno">{margin}</span></div>\n' if margin else "</div>\n")
    raise nodes.SkipNode


def write_assets(app: Sphinx) -> None:
    """MathJax's fonts and styles, and the rules that choose among a formula's forms."""
    static = Path(app.outdir, "_static")
    shutil.copytree(mathjax.FONTS, static / "mathjax", dirs_exist_ok=True)
    choices = "".join(
        f"@container (width < {rems}rem) {{ .formula.needs-{rems} {{ display: none }} }}\n"
        f"@container (width >= {rems}rem) {{ .formula.below-{rems} {{ display: none }} }}\n"
        for rems in range(WIDEST + 1)
    )
    layout, glyphs = mathjax.styles()
    sheets = {
        "mathjax-layout": layout + choices,  # for a page, which brings its own glyphs
        "mathjax-glyphs": "".join(glyphs.values()),  # for a page that fetches more formulas
    }
    for name, rules in (sheets | {"mathjax": "".join(sheets.values())}).items():
        (static / f"{name}.css").write_text(rules, "utf-8")


def add_glyphs(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """A chapter uses a tenth of MathJax's glyphs, and so carries the rules for just those."""
    _, glyphs = mathjax.styles()
    if used := set(re.findall(r"mjx-c([0-9A-F]+)\b", context.get("body", ""))):
        rules = "".join(rule for code, rule in glyphs.items() if code in used)
        context["metatags"] = f"{context.get('metatags', '')}<style>{rules}</style>"
