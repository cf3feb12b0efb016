"""A section is named after its English heading in both editions, so that every link holds."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from docutils import nodes
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

from booktools.chapters import ROOT
from booktools.editions import is_chinese

BLOCKS = MarkdownIt("commonmark").disable(["lheading", "inline"])
INLINE = MarkdownIt("commonmark", {"typographer": True}).enable("smartquotes")
INLINE.use(dollarmath_plugin)
NOTE = re.compile(r'<anchor id="(\S+)" slug="(\S*)"/>')


class Anchor(NamedTuple):
    id: str  # in the site's addresses
    slug: str  # in Markdown's links, as MyST makes it


def headings(texts: list[str]) -> Iterator[tuple[int, int, str]]:
    """Each heading's text and line, by their numbers, and its Markdown."""
    for n, text in enumerate(texts):
        tokens = BLOCKS.parse(text) if "#" in text else []
        for at, token in enumerate(tokens):
            if token.type == "heading_open" and token.map:
                yield n, token.map[0], tokens[at + 1].content


def _unused(name: str, used: set[str]) -> str:
    count = 0
    while name in used:
        name = f"{name}-{(count := count + 1)}"
    return name


def anchors(english: list[str]) -> list[Anchor]:
    """The anchors of a page, which is given as the Markdown of its cells."""
    found: list[Anchor] = []
    for *_, heading in headings(english):
        parts = INLINE.parseInline(heading)[0].children or []
        name = nodes.make_id("".join(part.content for part in parts)) or "section"
        slug = default_slugify("".join(p.content for p in parts if p.type != "math_inline"))
        name, slug = _unused(name, {a.id for a in found}), _unused(slug, {a.slug for a in found})
        found.append(Anchor(name, slug))
    return found


def noted(texts: list[str], english: list[str]) -> list[str]:
    """The texts with a note after each heading, which `NameSections` reads and removes."""
    lines = [text.split("\n") for text in texts]
    for (n, line, _), anchor in zip(headings(texts), anchors(english), strict=True):
        lines[n][line] += f'<anchor id="{anchor.id}" slug="{anchor.slug}"/>'
    return ["\n".join(each) for each in lines]


def markdown_cells(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]


def texts_of(notebook: dict[str, Any]) -> list[str]:
    return ["".join(cell["source"]) for cell in markdown_cells(notebook)]


def note_anchors(app: Sphinx, docname: str, source: list[str]) -> None:
    file = Path(app.env.doc2path(docname, base=False))
    english = (ROOT / file).read_text("utf-8") if is_chinese(app.config) else source[0]
    if file.suffix == ".md":
        source[:] = noted(source, [english])
    elif file.suffix == ".ipynb":
        notebook = json.loads(source[0])
        texts = noted(texts_of(notebook), texts_of(json.loads(english)))
        for cell, text in zip(markdown_cells(notebook), texts, strict=True):
            cell["source"] = text
        source[0] = json.dumps(notebook, ensure_ascii=False)


class NameSections(SphinxTransform):
    """Give each section the id and the slug that are noted in its heading."""

    default_priority = 100  # before anything refers to a section

    def apply(self, **kwargs: Any) -> None:
        slugs, named = getattr(self.document, "myst_slugs", {}), []
        for note in list(self.document.findall(nodes.raw)):
            if found := NOTE.fullmatch(note.astext()):
                note.parent.remove(note)
                if isinstance(section := note.parent.parent, nodes.section):
                    del self.document.ids[section["ids"][0]]
                    slugs.pop(section.get("slug"), None)
                    named.append((section, found[1], found[2]))
        for section, name, slug in named:  # only now, for one may take what another has given up
            section["ids"][0], section["slug"] = name, slug
            self.document.ids[name] = section
            self.document.nameids.update(dict.fromkeys(section["names"], name))
            slugs[slug] = (section.line, name, section[0].astext())
