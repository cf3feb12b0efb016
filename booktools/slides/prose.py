"""A mark's line of Markdown as HTML, with its inline formulas and its references to equations."""

from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from booktools import mathjax
from booktools.slides.marks import MarkError


def typeset(tex: str, display: bool = True) -> mathjax.Typeset:
    try:
        return mathjax.typeset(tex, display)
    except mathjax.TexError as error:
        raise MarkError(f"{error}, in {tex}") from None


def described(tex: str) -> str:
    """A screen reader is given the TeX."""
    return f'role="math" aria-label="{escape(" ".join(tex.split()))}"'


def _formula(_: Any, tokens: Any, n: int, options: Any, numbers: Any) -> str:
    tex = tokens[n].content
    return f'<span class="math" {described(tex)}>{typeset(tex, display=False).html}</span>'


def _reference(_: Any, tokens: Any, n: int, options: Any, numbers: Any) -> str:
    role, label = tokens[n].meta["name"], tokens[n].content
    if role != "eq":
        raise MarkError(f"a mark may use {{eq}}, but not {{{role}}}.")
    if label not in numbers:
        akin = [each for each in numbers if each.split("-")[0] == label.split("-")[0]]
        raise MarkError(
            f"no equation is numbered as {label!r}. There are: {', '.join(akin or numbers)}."
        )
    number, link = numbers[label]
    return f'<a href="{link}">{number}</a>'


MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
MARKDOWN.enable("smartquotes").use(dollarmath_plugin).use(myst_role_plugin)
MARKDOWN.add_render_rule("math_inline", _formula)
MARKDOWN.add_render_rule("myst_role", _reference)


def inline(text: str, numbers: dict[str, tuple[str, str]]) -> str:
    return str(MARKDOWN.renderInline(text, numbers))
