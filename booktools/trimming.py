"""Leave out of each page what it does not use."""

import re
from typing import Any

from sphinx.application import Sphinx

UNUSED = "thebe|togglebutton|toggleHint|toggleOpen|sphinx_highlight|design-tabs"
"""Scripts that Jupyter Book adds. Thebe's throw on every page, and `page.js` does the folding."""


def without_scripts(html: str, names: str) -> str:
    """For `layout.html`, since the theme writes some scripts into the page itself."""
    return re.sub(rf'<script[^>]*src="[^"]*(?:{names})[^>]*></script>', "", html)


def drop_unused(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    has_cards = 'class="sd-' in context.get("body", "")
    unused = re.compile(UNUSED if has_cards else f"{UNUSED}|sphinx-design", re.I)
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            file
            for file in context[kind]
            if not unused.search(f"{file.filename}{file.attributes.get('body')}")
        ]
    context["without_scripts"] = without_scripts


def drop_plain_spans(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    """Names and punctuation in code need no colour, and their tags are a sixth of a chapter."""
    if "body" in context:
        context["body"] = re.sub(r'<span class="[npw]">([^<]*)</span>', r"\1", context["body"])
