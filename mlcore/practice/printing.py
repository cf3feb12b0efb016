"""Markdown as HTML that needs no script, font or network: its mathematics is MathML."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mlcore.language import get_language

BRACKETS = r"[{(\[]|\\begin", r"[})\]]|\\end"
STYLE = """
@page { margin: 18mm }
body { max-width: 44rem; margin: 1rem auto; padding: 0 1rem; font: 11pt/1.45 Georgia, serif }
article + article { break-before: page }
h1 { margin: 0; font-size: 1.4rem }
h2 { margin: 1.4rem 0 0; font-size: 1.1rem }
header { border-bottom: 1px solid }
.question, tr, li { break-inside: avoid }
.question::after { content: ""; display: block; clear: both }
table { margin: 0.5rem 0; border-collapse: collapse }
.question table { float: left; margin-right: 1.5rem }
th, td { padding: 0.05rem 0.7rem; border: 1px solid #999 }
li { margin: 0.4rem 0 }
.part { display: flex; gap: 0.6rem; align-items: center; margin: 0.5rem 0 }
.part > span { flex: 1 }
.part > .box { flex: 0 0 6rem; height: 2rem; border: 1px solid }
.working { font-size: 0.9em; padding-left: 1rem; border-left: 2px solid #999 }
[mathvariant^="bold"] { font-weight: bold }
mtd { padding: 0.2em 0.4em }
"""


def renderer(typeset: Callable[[str], str]) -> MarkdownIt:
    """A reader of Markdown that has `typeset` turn TeX into HTML, and lets no other HTML in."""
    reader = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)
    reader.add_render_rule("math_inline", lambda _, tokens, i, *rest: typeset(tokens[i].content))
    return reader


def pieces(tex: str) -> list[str]:
    """A long formula, cut before each =, ≈ and + outside brackets so that it can wrap."""
    found = [""]
    for piece in re.split(r"(?= = | \\approx | \+ )", tex):
        opened, closed = (len(re.findall(each, found[-1])) for each in BRACKETS)
        if opened > closed or not found[-1] or len(tex) < 30:
            found[-1] += piece
        else:
            found.append("{}" + piece)
    return found


@lru_cache(maxsize=4096)
def mathml(tex: str) -> str:
    """Braces keep a minus sign close to its number, and put a matrix's power on all of it."""
    tex = re.sub(r"([(,=] ?|\\approx )(-[\d.]+)", r"\1{\2}", tex)
    tex = re.sub(r"\\begin\{pmatrix\}.*?\\end\{pmatrix\}", r"{\g<0>}", tex)
    return "<wbr>".join(map(convert, pieces(tex)))


MARKDOWN = renderer(mathml)


def page(title: str, body: str) -> str:
    """A whole HTML file, in the language in use."""
    language = {"en": "en", "zh": "zh-CN"}[get_language()]
    return (
        f'<!doctype html>\n<html lang="{language}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{STYLE}</style>\n{body}\n</html>\n"
    )
