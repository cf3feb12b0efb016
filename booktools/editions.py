"""The two editions, and the way from a page of one to its twin in the other."""

from pathlib import Path
from typing import Any, NamedTuple

from sphinx.application import Sphinx
from sphinx.config import Config


class Edition(NamedTuple):
    language: str  # as Sphinx names it
    name: str  # in that language
    folder: str  # within the site


ENGLISH = Edition("en", "English", ".")
CHINESE = Edition("zh_CN", "中文", "zh")
EDITIONS = {"en": ENGLISH, "zh": CHINESE}
SIGN_OF_LIFE = "_static"
"""An edition that has this folder has been built, or is being built."""


def is_chinese(config: Config) -> bool:
    return config.language == CHINESE.language


def _way(config: Config) -> str:
    return "../" if is_chinese(config) else f"{CHINESE.folder}/"


def way_to_twin(app: Sphinx) -> str:
    """The path from the top of this edition to the top of the other. Empty if there is none."""
    return _way(app.config) if app.config.has_twin else ""


def look_for_twin(app: Sphinx, config: Config) -> None:
    config.has_twin = Path(app.outdir, _way(config), SIGN_OF_LIFE).is_dir()


def offer_twin(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """What `templates/switch.html` needs."""
    if way := way_to_twin(app):
        target = "lectures/api" if page.startswith("_modules/") else page  # source has no twin
        context["twin"] = ENGLISH if is_chinese(app.config) else CHINESE
        context["twin_page"] = f"{'../' * page.count('/')}{way}{target}.html"


def setup(app: Sphinx) -> None:
    app.add_config_value("has_twin", False, "html")  # pages are written again when it changes
    app.connect("config-inited", look_for_twin)
    app.connect("html-page-context", offer_twin)
    app.add_js_file("switch.js", defer="defer")
