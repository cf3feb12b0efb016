"""Take the test log off the page: a check unfolds from a tick on its equation's number."""

from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util import logging

from booktools.cells import elements
from booktools.chapters import HIDDEN, marks
from mlcore.notebook.page import HIDDEN_LABEL


def _streams(cell: nodes.Element) -> list[nodes.literal_block]:
    return [block for block in cell.findall(nodes.literal_block) if "stream" in block["classes"]]


class FoldChecks(SphinxTransform):
    """Move each equation's check to a panel with the id ``check-<label>``, and silence the rest.

    A ✗ stays in view, for it teaches, and so does what a visible cell prints.
    """

    default_priority = 200

    def apply(self, **kwargs: Any) -> None:
        equations = {
            label: block
            for block in self.document.findall(nodes.math_block)
            for label in [block.get("label"), *HIDDEN_LABEL.findall(block.astext())]
        }
        for cell in elements(self.document, "cell_code"):
            tags = set(cell["cell_metadata"].get("tags", []))
            for block in _streams(cell):
                for label, mark in marks(block.astext()).items():
                    if label in equations and "mark" not in equations[label]:
                        self.attach(cell, equations[label], label, mark)
                block.parent.replace(block, self.in_view(block, silent=bool(tags & HIDDEN)))
            for output in elements(cell, "cell_code_output"):
                if not output.children:
                    cell.remove(output)
            if "check" in tags:
                cell.parent.replace(cell, list(cell.findall(nodes.line_block)))

    def attach(
        self, cell: nodes.Element, equation: nodes.math_block, label: str, mark: str
    ) -> None:
        code = [each.deepcopy() for part in elements(cell, "cell_code_source") for each in part]
        panel = nodes.container("", *code, classes=["check-panel"], names=[f"check-{label}"])
        self.document.note_explicit_target(panel)
        equation.attributes.update(mark=mark, panel=panel["ids"][0])
        equation.parent.insert(equation.parent.index(equation) + 1, panel)

    def in_view(self, block: nodes.literal_block, silent: bool) -> list[nodes.Element]:
        """What a cell printed, as its results and then its verdicts."""
        lines = block.astext().splitlines()
        for line in lines:
            if line.startswith("? "):  # an equation that has lost its mark
                logging.getLogger(__name__).warning(line[2:], location=block)
        shown = ("✗",) if silent else ("✗", "✓", "◇")
        verdicts = [nodes.line("", line) for line in lines if line.startswith(shown)]
        text = "\n".join(line for line in lines if not line.startswith(("✗", "✓", "◇"))).strip("\n")
        results = [nodes.literal_block(text, text, **block.attributes)] if text else []
        return [
            *results,
            *([nodes.line_block("", *verdicts, classes=["checks"])] if verdicts else []),
        ]
