"""What the site offers to take away: a wheel, and once it is published its PDF and repository."""

import os
from html import escape
from pathlib import Path
from typing import Any

from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx
from sphinx.locale import get_translation

from booktools.chapters import ROOT
from booktools.preview import may_keep

say = get_translation("site")
REPOSITORY = "BOOK_REPOSITORY"
"""The environment variable by which whoever publishes the site gives the repository's address."""


def add_wheel(app: Sphinx) -> None:
    """Build the package into the site, and have every page's footer link to it."""
    if app.builder.format != "html" or not (ROOT / "pyproject.toml").exists():
        return
    builder = WheelBuilder(str(ROOT))
    wheel = Path(app.outdir, f"{builder.artifact_project_id}-py3-none-any.whl")
    if not may_keep(wheel):
        list(builder.build(directory=str(app.outdir), versions=["standard"]))
    files = {say("The package, as a wheel"): wheel.name}
    if repository := os.environ.get(REPOSITORY):
        files[say("The book, as a PDF")] = "book.pdf"

    def link(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
        targets = {text: context["pathto"](file, 1) for text, file in files.items()}
        targets |= {say("The repository"): repository} if repository else {}
        anchors = (f'<a href="{escape(url)}">{text}</a>' for text, url in targets.items())
        links = f'<p class="downloads">{" · ".join(anchors)}</p>'
        context["theme_extra_footer"] = links
        context["body"] = context.get("body", "").replace("<!-- downloads -->", links)

    app.connect("html-page-context", link)
