"""Give the figures to handle their script, and keep their states out of a page's first load."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from mlcore.notebook.handling.output import ASSETS

STATES = re.compile(r'data-states="([\w+/=]+)"')


def add_assets(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(ASSETS))


def load_lazily(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    def save(found: re.Match[str]) -> str:
        path = f"_images/states-{sha256(found[1].encode()).hexdigest()[:16]}.js"
        Path(app.outdir, "_images").mkdir(exist_ok=True)
        Path(app.outdir, path).write_text(f'document.currentScript.states = "{found[1]}";\n')
        return f'data-src="{context["pathto"](path, 1)}"'

    if STATES.search(context.get("body", "")):
        context["body"] = STATES.sub(save, context["body"])
        app.add_css_file("handle.css", priority=900)
        app.add_js_file("handle.js", defer="defer")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_assets)
    app.connect("html-page-context", load_lazily)
