"""The book's Sphinx extension: run the notebooks for a static site, and keep that site local."""

import atexit
import gc
import os
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

import mlcore
from booktools import formulas, jupyterlab, preview
from booktools.cells import MarkExtras, NumberFigures
from booktools.downloads import add_wheel
from booktools.links import NumberListings, link_listings
from booktools.pdf import DropFoldedCode, NumberLikeTheSite, configure_latex
from booktools.pictures import load_lazily
from booktools.reference import fill_in
from booktools.search import write_index
from booktools.ticks import FoldChecks
from mlcore.notebook.explorer import STATIC

HERE = Path(__file__).parent
UNUSED = re.compile("thebe|togglebutton|toggleHint|toggleOpen|sphinx_highlight|design-tabs", re.I)
"""Scripts that Jupyter Book adds. Thebe's throw on every page, and `page.js` does the folding."""


def depend_on_mlcore(app: Sphinx, docname: str, source: list[str]) -> None:
    """Read a page, and so run its notebook, again whenever the package has changed."""
    for file in Path(mlcore.__file__).parent.rglob("*"):
        if file.suffix in (".py", ".csv", ".lark"):
            app.env.note_dependency(str(file))


def drop_unused(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            file
            for file in context[kind]
            if not UNUSED.search(f"{file.filename}{file.attributes.get('body')}")
        ]
    if 'class="sd-' not in context.get("body", ""):  # only the front page has cards
        context["css_files"][:] = [
            f for f in context["css_files"] if "design" not in str(f.filename)
        ]
    context["without_scripts"] = lambda html, names: re.sub(
        rf'<script[^>]*src="[^"]*(?:{names})[^>]*></script>', "", html
    )


def drop_plain_spans(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    """Names and punctuation in code need no colour, and their tags are a sixth of a chapter."""
    if "body" in context:
        context["body"] = re.sub(r'<span class="[npw]">([^<]*)</span>', r"\1", context["body"])


def configure_site(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(HERE / "static"))
    config.templates_path.append(str(HERE / "templates"))
    config.html_additional_pages["search"] = "search.html"


def prepare_site(app: Sphinx) -> None:
    if app.builder.format == "html":
        app.builder.search = False  # type: ignore[attr-defined]  # `write_index` makes ours
        formulas.write_assets(app)


def setup(app: Sphinx) -> None:
    os.environ[STATIC] = "1"  # the kernels inherit it
    # Document trees are millions of long-lived objects. Searching them for garbage, as the build
    # goes and again as it exits, would take a sixth of a preview's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    app.setup_extension("booktools.drills")
    app.setup_extension("booktools.handles")
    app.setup_extension("booktools.labs")
    app.connect("config-inited", configure_site)
    app.connect("config-inited", configure_latex)
    app.connect("builder-inited", prepare_site)
    app.connect("builder-inited", add_wheel)
    app.connect("env-before-read-docs", preview.choose)
    for on_reading in (depend_on_mlcore, fill_in, jupyterlab.restore, preview.skip_running):
        app.connect("source-read", on_reading)
    for on_writing in (drop_unused, drop_plain_spans, link_listings, load_lazily):
        app.connect("html-page-context", on_writing)
    app.connect("build-finished", write_index)
    app.add_html_math_renderer(
        "typeset", (formulas.visit_inline, None), (formulas.visit_display, None)
    )
    for transform in (NumberFigures, FoldChecks, MarkExtras):
        app.add_transform(transform)
    for for_paper in (DropFoldedCode, NumberLikeTheSite, NumberListings):
        app.add_post_transform(for_paper)
    for style in ("mathjax", "book", "formulas", "print"):
        app.add_css_file(f"{style}.css", priority=900)
    for script in ("explorer", "page", "search"):
        app.add_js_file(f"{script}.js", defer="defer")
