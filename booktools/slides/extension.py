"""Keep the marks off a chapter's page, link to its deck and sheet, and make them after the site."""

import json
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from booktools.chapters import SLIDE_MARK
from booktools.editions import way_to_twin
from booktools.preview import is_skipped
from booktools.slides.marks import Mark, MarkError, read_marks
from booktools.slides.page import Page, numbers_in
from booktools.slides.writing import Site, folders, words, write, write_assets


def strip_marks(app: Sphinx, docname: str, source: list[str]) -> None:
    if str(app.env.doc2path(docname)).endswith(".ipynb"):
        notebook = json.loads(source[0])
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = SLIDE_MARK.sub("", "".join(cell["source"]))
        source[0] = json.dumps(notebook, ensure_ascii=False)


def _marks(app: Sphinx, docname: str) -> list[Mark]:
    source = Path(app.env.doc2path(docname))
    try:
        return read_marks(source) if source.suffix == ".ipynb" else []
    except MarkError as error:
        raise ExtensionError(str(error)) from None


def add_links(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    if name in app.env.all_docs and (made := folders(_marks(app, name))):
        links = " · ".join(
            f'<a href="{context["pathto"](f"{folder}/{Path(name).name}")}">{words()[folder]}</a>'
            for folder in made
        )
        line = f'<p class="companions d-print-none">{links}</p>'
        context["body"] = context["body"].replace("</h1>", f"</h1>{line}", 1)


def write_all(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.format != "html":
        return
    site = Path(app.outdir)
    edition = Site(site, app.config.html_title, app.config.language, way_to_twin(app))
    write_assets(site)
    numbers = numbers_in(site / "lectures")
    for name in sorted(app.env.all_docs):
        if not is_skipped(name) and (marks := _marks(app, name)):  # a skipped page has no pictures
            try:
                page = Page(Path(app.env.doc2path(name)), site / f"{name}.html", numbers)
                write(page, marks, edition)
            except MarkError as error:
                raise ExtensionError(str(error)) from None


def setup(app: Sphinx) -> None:
    app.connect("source-read", strip_marks)
    app.connect("html-page-context", add_links)
    app.connect("build-finished", write_all)
