"""Figures that the reader handles. Python works out every state, and one script shows them."""

from mlcore.notebook.handling.centers import place_centers
from mlcore.notebook.handling.margin import move_sample
from mlcore.notebook.handling.output import handle
from mlcore.notebook.handling.splits import choose_splits

__all__ = ["choose_splits", "handle", "move_sample", "place_centers"]
