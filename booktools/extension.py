"""The book's Sphinx extension: run the notebooks for a static site, and keep that site local."""

import atexit
import gc
import os
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from booktools import formulas, jupyterlab, preview
from booktools.anchors import NameSections, note_anchors
from booktools.cells import MarkExtras, NumberFigures
from booktools.downloads import add_wheel
from booktools.links import NumberListings, link_listings
from booktools.pdf import DropFoldedCode, NumberLikeTheSite, configure_latex
from booktools.pictures import load_lazily
from booktools.reference import fill_in
from booktools.search import write_index
from booktools.ticks import FoldChecks
from booktools.translation.site import offer_words, write_script
from booktools.trimming import drop_plain_spans, drop_unused
from mlcore.notebook.explorer import STATIC

HERE = Path(__file__).parent


def configure_site(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(HERE / "static"))
    config.templates_path.append(str(HERE / "templates"))
    config.html_additional_pages["search"] = "search.html"


def prepare_site(app: Sphinx) -> None:
    if app.builder.format == "html":
        app.builder.search = False  # type: ignore[attr-defined]  # `write_index` makes ours
        formulas.write_assets(app)
        write_script(app)


def setup(app: Sphinx) -> None:
    os.environ[STATIC] = "1"  # the kernels inherit it
    # Document trees are millions of long-lived objects. Searching them for garbage, as the build
    # goes and again as it exits, would take a sixth of a preview's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    app.add_message_catalog("site", str(HERE))  # English; `site.install` has loaded any Chinese
    app.setup_extension("booktools.editions")
    app.setup_extension("booktools.drills")
    app.setup_extension("booktools.handles")
    app.setup_extension("booktools.labs")
    app.setup_extension("booktools.slides.extension")
    app.connect("config-inited", configure_site)
    app.connect("config-inited", configure_latex)
    app.connect("builder-inited", prepare_site)
    app.connect("builder-inited", add_wheel)
    app.connect("env-before-read-docs", preview.choose)
    for on_reading in (note_anchors, fill_in, jupyterlab.restore):
        app.connect("source-read", on_reading)
    for on_reading in (preview.depend_on_mlcore, preview.skip_running):
        app.connect("source-read", on_reading)
    for on_writing in (offer_words, drop_unused, drop_plain_spans, link_listings, load_lazily):
        app.connect("html-page-context", on_writing)
    app.connect("html-page-context", formulas.join_stops)
    app.connect("html-page-context", formulas.add_glyphs, priority=900)
    app.connect("build-finished", write_index)
    app.add_html_math_renderer(
        "typeset", (formulas.visit_inline, None), (formulas.visit_display, None)
    )
    for transform in (NameSections, NumberFigures, FoldChecks, MarkExtras):
        app.add_transform(transform)
    for for_paper in (DropFoldedCode, NumberLikeTheSite, NumberListings):
        app.add_post_transform(for_paper)
    for style in ("mathjax-layout", "book", "formulas", "print"):
        app.add_css_file(f"{style}.css", priority=900)
    for script in ("words", "explorer", "page", "search"):
        app.add_js_file(f"{script}.js", defer="defer")
