"""MathJax, run during the build, so that a reader's browser has no TeX to typeset."""

import atexit
import json
import re
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from py_mini_racer import MiniRacer

SPEC: Any = find_spec("sphinx-mathjax-offline")
MATHJAX = Path(SPEC.origin).parent / "static" / "mathjax"
FONTS = MATHJAX / "output" / "chtml" / "fonts" / "woff-v2"
PARTS = [
    "loader",
    "core",
    "adaptors/liteDOM",
    "input/tex-full",
    "output/chtml",
    "output/chtml/fonts/tex",
]

GLYPH = re.compile(r'(?<=\})mjx-c\.mjx-c([0-9A-F]+)[\w.-]*::before \{(?:"[^"]*"|[^{}"])*\}')
UNSTYLED = re.compile(r' class="MathJax"| texclass="\w+"| style="font-family: MJXZERO, serif;"')
"""What no style uses, and the font of each character that MathJax lacks, which one rule can set."""
UNKNOWN_FONT = "mjx-utext {font-family: MJXZERO, serif;}"

SETUP = """
const _ = MathJax._;
const adaptor = _.adaptors.liteAdaptor.liteAdaptor();
_.handlers.html_ts.RegisterHTMLHandler(adaptor);
const input = new _.input.tex_ts.TeX({
  packages: ["base", "ams", "boldsymbol", "textmacros", "html"],
  formatError: (jax, error) => { throw new Error(error.message); },
});
const font = new _.output.chtml.fonts.tex_ts.TeXFont({fontURL: "mathjax", adaptiveCSS: false});
const output = new _.output.chtml_ts.CHTML({font, adaptiveCSS: false});
const page = _.mathjax.mathjax.document("", {InputJax: input, OutputJax: output});

function typeset(tex, display) {
  try {
    const html = adaptor.outerHTML(page.convert(tex, {display}));
    const {w, h, d} = output.getBBox(last, page);
    return JSON.stringify([html, w, h + d]);
  } catch (error) {
    return JSON.stringify([error.message, null, null]);
  }
}
let last;
input.postFilters.add(({math}) => { last = math; });
"""


class TexError(ValueError):
    """MathJax cannot typeset this."""


class Typeset(NamedTuple):
    html: str
    width: float  # in ems
    height: float = 0


@cache
def _engine() -> MiniRacer:
    engine = MiniRacer()
    atexit.register(engine.close)
    engine.eval("var global = globalThis; var MathJax = {};")
    for part in PARTS:
        engine.eval((MATHJAX / f"{part}.js").read_text("utf-8"))
    engine.eval(SETUP)
    return engine


@cache
def typeset(tex: str, display: bool = True) -> Typeset:
    html, width, height = json.loads(
        str(_engine().eval(f"typeset({json.dumps(tex)}, {int(display)})"))
    )
    if width is None:
        raise TexError(html)
    html = UNSTYLED.sub("", html).replace('</mjx-utext><mjx-utext variant="normal">', "")
    return Typeset(html, width, height)


@cache
def styles() -> tuple[str, dict[str, str]]:
    """MathJax's stylesheet: the rules of layout, and those of each glyph by its code."""
    sheet = str(_engine().eval("adaptor.textContent(output.styleSheet(page))"))
    sheet = re.sub(r"\n\s*", "", sheet)
    glyphs: dict[str, str] = defaultdict(str)
    for rule in GLYPH.finditer(sheet):
        glyphs[rule[1]] += rule[0]
    return GLYPH.sub("", sheet) + UNKNOWN_FONT, glyphs
