"""What the chapters use to check, draw and show. Install it with the ``notebook`` extra."""

from mlcore.notebook.checks import CheckError, check, expect, numeric_gradient, refute
from mlcore.notebook.clusters import draw_clusters, draw_dendrogram, draw_gaussian
from mlcore.notebook.explorer import explore
from mlcore.notebook.figures import figure
from mlcore.notebook.graphs import draw_graph
from mlcore.notebook.handling import choose_splits, handle, move_sample, place_centers
from mlcore.notebook.listings import source
from mlcore.notebook.plots import decision_regions, heatmap, scatter_classes, show_images
from mlcore.notebook.results import draw_bars, draw_confusion, draw_roc
from mlcore.notebook.style import COLORS, GREY, MARKERS, setup
from mlcore.notebook.tables import group_copies, prepare_table, thin_out
from mlcore.notebook.tex.errors import NotationError
from mlcore.notebook.text import say, table
from mlcore.notebook.trees import draw_tree, draw_tree_sideways
from mlcore.notebook.verification import transcribed, verify

__all__ = [
    "COLORS",
    "GREY",
    "MARKERS",
    "CheckError",
    "NotationError",
    "check",
    "choose_splits",
    "decision_regions",
    "draw_bars",
    "draw_clusters",
    "draw_confusion",
    "draw_dendrogram",
    "draw_gaussian",
    "draw_graph",
    "draw_roc",
    "draw_tree",
    "draw_tree_sideways",
    "expect",
    "explore",
    "figure",
    "group_copies",
    "handle",
    "heatmap",
    "move_sample",
    "numeric_gradient",
    "place_centers",
    "prepare_table",
    "refute",
    "say",
    "scatter_classes",
    "setup",
    "show_images",
    "source",
    "table",
    "thin_out",
    "transcribed",
    "verify",
]
