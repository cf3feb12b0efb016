"""Turn the outputs of code cells into numbered figures, and mark what is optional."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform

from booktools.translation.pages import UNTRANSLATED


def elements(root: nodes.Element, kind: str) -> Iterator[nodes.container]:
    """The parts of a notebook that MyST-NB marked as `kind`."""
    return (n for n in list(root.findall(nodes.container)) if n.get("nb_element") == kind)


def _forms(bundle: Any) -> dict[str, nodes.Element]:
    return {child["mime_type"]: child for child in bundle.children}


class NumberFigures(SphinxTransform):
    """Join each picture from `mlcore.notebook` and the caption after it into a figure."""

    default_priority = 200  # before Sphinx gives figures their numbers

    def apply(self, **kwargs: Any) -> None:
        for picture in elements(self.document, "mime_bundle"):
            forms = _forms(picture)
            if "image/png" not in forms or forms["text/plain"].astext().startswith("<"):
                continue  # no picture, or one of `plt.show`, which comes without a caption
            for image in picture.findall(nodes.image):
                image["alt"] = forms["text/plain"].astext()
            words = picture.parent.pop(picture.parent.index(picture) + 1)
            paragraph = next(_forms(words)["text/markdown"].findall(nodes.paragraph))
            figure = nodes.figure()
            picture.parent.replace(picture, figure)
            figure.extend([picture, nodes.caption("", "", *paragraph.children)])


def _is_emphasised(paragraph: nodes.paragraph) -> bool:
    parts = [part for part in paragraph.children if part.astext() not in ("", UNTRANSLATED)]
    return len(parts) == 1 and isinstance(parts[0], nodes.emphasis)


class MarkExtras(SphinxTransform):
    """A section beyond the outline opens with a line that is all emphasised. It gets a badge."""

    default_priority = 200

    def apply(self, **kwargs: Any) -> None:
        for section in self.document.findall(nodes.section):
            match section.children:
                case [nodes.title(), nodes.paragraph() as first, *_] if _is_emphasised(first):
                    first["classes"].append("beyond")
