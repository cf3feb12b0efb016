"""The section "Drills" that ends each chapter on the site. `static/drills.js` marks them."""

import json
from html import escape
from pathlib import Path, PurePath
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from booktools import mathjax
from booktools.editions import is_chinese
from mlcore.language import using_language
from mlcore.practice import TOPICS, marking, problem
from mlcore.practice.printing import pieces, renderer
from mlcore.practice.problems import PRECISION
from mlcore.practice.words import message, spaced, tr

SEEDS = range(1, 13)
RULES = ["TOLERANCE", "ROUNDING", "PLAIN", "NUMBER", "THOUSANDS"]
"""What the page takes from `marking`, so that both read and judge an answer alike."""
SOURCE = message("{seed} of {count}. For more, give another seed to {call}.")


def language_of(app: Sphinx) -> str:
    return "zh" if is_chinese(app.config) else "en"


def topics_of(docname: str) -> list[str]:
    name = PurePath(docname).name
    number = "11" if name == "covering" else name.partition("_")[0]
    if PurePath(docname).parent.name != "lectures":
        return []
    return [topic for topic, about in TOPICS.items() if f"{about.chapter:02}" == number]


def _formula(tex: str) -> str:
    html = "<wbr>".join(mathjax.typeset(piece, display=False).html for piece in pieces(tex))
    return f'<span class="math" role="math" aria-label="{escape(tex)}">{html}</span>'


MARKDOWN = renderer(_formula)


def drill(topic: str, seed: int) -> dict[str, Any]:
    """One problem as the page needs it, with all its words in the language in use."""
    posed = problem(topic, seed)
    parts = [
        {
            "letter": letter,
            "asks": MARKDOWN.renderInline(part.asks),
            "answer": None if part.options else float(part.answer),
            "spellings": list(part.spellings.items()),
            "mistakes": part.mistakes,
            "comments": part.comments,
        }
        for letter, part in posed.parts.items()
    ]
    language = "" if posed.language == "en" else f', language="{posed.language}"'
    call = f'<code>mlcore.practice.problem("{topic}", {seed}{language})</code>'
    return {
        "text": MARKDOWN.render(posed.text),
        "parts": parts,
        "working": MARKDOWN.render(str(posed.solution())),
        "words": {
            "mark": tr("Mark"),
            "another": tr("Another one"),
            "working": tr("Show the working"),
            "source": tr(SOURCE, seed=seed, count=len(SEEDS), call=call),
            "scores": [tr(marking.SCORE, right=n, parts=len(parts)) for n in range(len(parts) + 1)],
        },
        "rules": {name: getattr(marking, name) for name in RULES},
    }


def add_section(app: Sphinx, doctree: nodes.document) -> None:
    topics = topics_of(app.env.docname)
    if not topics:
        return
    with using_language(language_of(app)):
        failed = escape(tr("The problem could not be loaded. Close it and open it again."))
        folds = "".join(
            f'<details class="drill" data-topic="{topic}" data-count="{len(SEEDS)}" '
            f'data-failed="{failed}"><summary>{escape(tr(TOPICS[topic].title))}</summary></details>'
            for topic in topics
        )
        title, how = tr("Drills"), tr("Open a problem, work it on paper, and have it marked here.")
        advice = spaced([how, tr(PRECISION)])
    section = nodes.section(ids=["drills"], classes=["drills"])
    section += [nodes.title(text=title), nodes.paragraph(text=advice)]
    section += nodes.raw(text=folds, format="html")
    next(iter(doctree.findall(nodes.section))).append(section)


class DropDrills(SphinxPostTransform):
    """Paper cannot mark."""

    default_priority = 100

    def is_supported(self) -> bool:
        return self.app.builder.format != "html"

    def run(self, **kwargs: Any) -> None:
        for section in list(self.document.findall(nodes.section)):
            if "drills" in section["classes"]:
                section.parent.remove(section)


def write_drills(app: Sphinx, docname: str, template: str, context: Any, _: Any) -> None:
    """Each problem is a script, since a page opened as a file may load nothing else."""
    topics = topics_of(docname)
    if not topics:
        return
    folder = Path(app.outdir, "_static", "drills")
    folder.mkdir(parents=True, exist_ok=True)
    for topic in topics:
        for seed in SEEDS:
            with using_language(language_of(app)):
                data = json.dumps(drill(topic, seed), allow_nan=False)
            script = f"document.currentScript.drill = {data};\n"
            (folder / f"{topic}-{seed}.js").write_text(script, "utf-8")
    app.add_css_file("drills.css", priority=900)
    app.add_js_file("drills.js", defer="defer")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_section, priority=400)  # before the contents are collected
    app.add_post_transform(DropDrills)
    app.connect("html-page-context", write_drills, priority=400)
