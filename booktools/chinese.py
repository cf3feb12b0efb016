"""The Sphinx extension of the Chinese edition: the book's own, and what Chinese needs beyond it."""

import inspect
import json
import re
from importlib import import_module
from pathlib import Path
from typing import Any

from docutils import nodes
from py_mini_racer import MiniRacer
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx_exercise.nodes import is_extension_node, is_solution_node

from booktools.search import GLOSSARY
from booktools.translation import site
from booktools.translation.copies import for_jupyterlab
from mlcore.language import HAN


class MarkEmphasis(SphinxTransform):
    """Chinese has no italics. `chinese.css` puts dots under what is emphasised."""

    default_priority = 200

    def apply(self, **kwargs: Any) -> None:
        for emphasis in self.document.findall(nodes.emphasis):
            if re.search(HAN, emphasis.astext()):
                emphasis["classes"].append("han")


def by_pinyin(terms: list[str]) -> list[str]:
    """Sorted as a Chinese index is, by the collation of the engine that runs MathJax."""
    with MiniRacer() as engine:
        order = f"JSON.stringify({json.dumps(terms)}.sort(new Intl.Collator('zh').compare))"
        return json.loads(str(engine.eval(order)))


class SortGlossary(SphinxTransform):
    default_priority = 200

    def apply(self, **kwargs: Any) -> None:
        if self.env.docname == GLOSSARY:
            for entries in self.document.findall(nodes.definition_list):
                order = by_pinyin([entry.children[0].astext() for entry in entries])
                entries.children.sort(key=lambda entry: order.index(entry.children[0].astext()))


class PunctuateExercises(SphinxPostTransform):
    """sphinx-exercise puts a title's parts together with English brackets, in English order."""

    default_priority = 25  # just after it has done so

    def run(self, **kwargs: Any) -> None:
        for box in self.document.findall(is_extension_node):
            title = box.children[0]
            texts = list(title.findall(nodes.Text))
            if opening := next((text for text in texts if text == " ("), None):
                opening.parent.replace(opening, nodes.Text("（"))
                texts[-1].parent.children[-1:] = [nodes.Text("）")]
                texts[-1].parent.setup_child(texts[-1].parent.children[-1])
            if is_solution_node(box):
                title.append(title.children.pop(0))


def source_link(domain: str, signature: dict[str, str]) -> str | None:
    """The package's source is shown once, in the English edition."""
    name = signature["fullname"]
    thing: Any = import_module(signature["module"])
    for part in name.split("."):
        thing = getattr(thing, part, None)
    if getattr(inspect.unwrap(thing), "__qualname__", None) != name:
        return None  # inherited, or not a function or a class
    return f"../../_modules/{thing.__module__.replace('.', '/')}.html#{name}"


def configure(app: Sphinx, config: Config) -> None:
    config.linkcode_resolve = source_link if config.has_twin else lambda domain, signature: None


def work_elsewhere(app: Sphinx) -> None:
    """MyST-NB would keep the notebooks that it has run beside the output, in the English site."""
    env: Any = app.env
    folder = Path(app.doctreedir).parent / "jupyter_execute"
    env.mystnb_config = env.mystnb_config.copy(output_folder=str(folder))


def depend_on_words(app: Sphinx, docname: str, source: list[str]) -> None:
    app.env.note_dependency(str(site.CATALOGUE))


def fit_downloads(app: Sphinx, error: Exception | None) -> None:
    for file in Path(app.outdir, "_sources", "lectures").glob("*.ipynb"):
        if (source := Path(app.srcdir, "lectures", file.name)).exists():
            file.write_text(for_jupyterlab(source.read_text("utf-8"), file.name), "utf-8")


def setup(app: Sphinx) -> None:
    app.setup_extension("booktools.extension")
    app.setup_extension("sphinx.ext.linkcode")
    app.connect("config-inited", configure, priority=600)
    app.connect("builder-inited", work_elsewhere, priority=600)
    app.connect("source-read", depend_on_words)
    app.connect("build-finished", fit_downloads)
    app.add_transform(MarkEmphasis)
    app.add_transform(SortGlossary)
    app.add_post_transform(PunctuateExercises)
    app.add_css_file("chinese.css", priority=950)
