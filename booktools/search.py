"""The index that `static/search.js` searches: every section, with the terms that it teaches.

It is one script, because a page opened from a file may not fetch data.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from booktools.links import equation_number
from booktools.preview import may_keep

GLOSSARY = "lectures/glossary"
REFERENCE = {
    GLOSSARY,
    *(f"lectures/{name}" for name in ("api", "formulas", "bibliography", "course_map")),
}
UNREAD = (nodes.literal_block, nodes.math_block, nodes.raw, addnodes.desc)


def _is_headed(node: nodes.Node) -> bool:
    """The body of an exercise is a section too, but has no title."""
    return isinstance(node, nodes.section) and bool(len(node)) and isinstance(node[0], nodes.title)


def _is_prose(node: nodes.Node) -> bool:
    return not (isinstance(node, UNREAD) or _is_headed(node))


def words(node: nodes.Node, app: Sphinx) -> str:
    """A node's prose, without its subsections, code and displayed formulas."""
    if isinstance(node, nodes.math):
        return node.astext() if re.fullmatch(r"[\w=+ .,()]+", node.astext()) else "…"
    if isinstance(node, addnodes.pending_xref) and node["reftype"] == "eq":
        return equation_number(app.env, node["reftarget"])[1]
    if isinstance(node, addnodes.pending_xref) and node.get("refdomain") == "cite":
        return ""
    if isinstance(node, nodes.Text):
        return node.astext()
    gap = "" if isinstance(node, nodes.TextElement) else " "
    return gap.join(words(each, app) for each in node.children if _is_prose(each))


def taught(app: Sphinx) -> dict[tuple[str, str], list[str]]:
    """For each section, as a page and a heading, the names of the glossary entries that cite it."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    if GLOSSARY in app.env.all_docs:
        for entry in app.env.get_doctree(GLOSSARY).findall(nodes.definition_list_item):
            names = [name.strip() for name in re.split(r"[(),;（），；、]", entry[0].astext())]
            for link in list(entry.findall(addnodes.pending_xref))[:1]:
                found[link["reftarget"], link.get("reftargetid")] += filter(None, names)
    return found


def entries(app: Sphinx) -> Iterator[dict[str, Any]]:
    terms = taught(app)
    for page in sorted(app.env.all_docs):
        tree, numbers = app.env.get_doctree(page), app.env.toc_secnumbers.get(page, {})
        common = {"page": app.env.titles[page].astext(), "minor": page in REFERENCE}
        for section in filter(_is_headed, tree.findall(nodes.section)):
            anchor = f"#{section['ids'][0]}"
            number = numbers.get("" if section.parent is tree else anchor) or ()
            title = words(section[0], app)
            own = [each for each in section[1:] if _is_prose(each)]
            yield common | {
                "url": f"{page}.html{anchor}",
                "number": ".".join(map(str, number)),
                "title": title,
                "terms": terms.get((page, section.get("slug")), []),
                "bold": [words(b, app) for each in own for b in each.findall(nodes.strong)],
                "text": " ".join(" ".join(words(each, app) for each in own).split()),
            }
        for signature in tree.findall(addnodes.desc_signature):
            summary = signature.parent[-1].next_node(nodes.paragraph)
            if signature["ids"] and not signature.get("class"):
                yield common | {
                    "url": f"{page}.html#{signature['ids'][0]}",
                    "title": signature["fullname"],
                    "text": words(summary, app) if summary else "",
                }


def write_index(app: Sphinx, error: Exception | None) -> None:
    file = Path(app.outdir, "_static", "sections.js")
    if error is None and app.builder.format == "html" and not may_keep(file):
        sections = json.dumps(list(entries(app)), ensure_ascii=False)
        file.write_text(f"const SECTIONS = {sections};", "utf-8")
