"""Drawings of a decision tree."""

from itertools import count
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from sklearn.base import is_regressor

from mlcore.notebook.plots import plain, short, short_names
from mlcore.notebook.style import COLORS, GREY
from mlcore.notebook.words import final, shown
from mlcore.tree.wording import label_texts
from mlcore.validation import Array, check_number

MOST_LEAVES = 40
"""More leaves than this cannot be read side by side."""


def draw_tree(ax: Axes, model: Any, *, max_depth: int | None = None, fontsize: float = 9) -> None:
    """Draw a fitted tree of `mlcore.tree`: tests in boxes, and answers on the branches.

    Each leaf has its class, in the colour that `scatter_classes` gives it, and its training
    weight. A leaf of a regression tree has its mean, and is the darker the higher that is.
    Nodes at `max_depth` that go on to further tests are drawn as "…".
    """
    nodes = model.nodes()
    inner = set(nodes.parent)
    if max_depth is not None:
        check_number("max_depth", max_depth, at_least=1, integer=True)
        nodes = nodes[nodes.depth <= max_depth]
    x, ends = _places(nodes)
    if ends.sum() > MOST_LEAVES:
        raise ValueError(
            f"The drawing would have {ends.sum():,} leaves, and {MOST_LEAVES} fit. Pass max_depth "
            "to draw the top of the tree, or print model.rules()."
        )

    def write(x: float, y: float, text: str, size: float, **box: Any) -> None:
        look = {"boxstyle": "round,pad=0.35", "facecolor": "white", "linewidth": 1} | box
        ax.text(x, y, plain(final(text)), size=size, ha="center", va="center", bbox=look)

    labels, colors = label_texts(model), _colors(model, nodes.label)
    for n, node in enumerate(nodes.itertuples()):
        y = -node.depth
        if n:
            path = [x[node.parent], x[node.parent], x[n], x[n]], [y + 1, y + 0.7, y + 0.7, y]
            ax.plot(*path, color=GREY, linewidth=0.9)
            answer = _wrap(node.answer.removeprefix("= "), 12)
            write(x[n], y + 0.47, answer, fontsize - 1, edgecolor="none", boxstyle="square,pad=0.1")
        if n in inner:
            write(x[n], y, "…" if ends[n] else _wrap(node.test, 30), fontsize, edgecolor=GREY)
        else:
            edge, face = colors[n]
            text = f"{_wrap(labels[n], 12)}\n({_weight(node)})"
            write(x[n], y, text, fontsize, edgecolor=edge, facecolor=face)
    ax.set(xlim=(-0.6, ends.sum() - 0.4), ylim=(-nodes.depth.max() - 0.35, 0.25))
    ax.set_axis_off()


def draw_tree_sideways(ax: Axes, model: Any, *, most_branches: int = 16) -> None:
    """Draw a classifier of up to three levels from left to right, with a line for each leaf.

    This suits long names and many branches, and sets the figure's height to fit them. A subtree
    whose leaves all agree is drawn as one leaf. Of a test with more than `most_branches` answers,
    only the heaviest are drawn, and the rest counted.
    """
    if is_regressor(model):
        raise ValueError("This drawing is for classes. Use draw_tree for a regression tree.")
    nodes = _without_idle_tests(model.nodes())
    depth = nodes.depth.max()
    if depth > 3:
        raise ValueError(f"The tree has {depth} levels, and 3 fit. Fit it with max_depth=3.")
    width = 20 if depth == 3 else 28
    classes = model.classes_.tolist()
    names = short_names(classes, width)
    lines = count(0.0)

    def write(x: float, y: float, text: str, edge: Any, face: Any = "white") -> None:
        box = {"boxstyle": "round,pad=0.3", "facecolor": face, "edgecolor": edge}
        ax.text(x, y, final(text), size=8.5, ha="center", va="center", bbox=box)

    def draw(n: int) -> float:
        """Draw all that lies to the right of node n, and return the node's height."""
        node, children = nodes.loc[n], nodes[nodes.parent == n]
        if children.empty:
            y, k = next(lines), classes.index(node.label)
            color = COLORS[k % len(COLORS)]
            ax.plot([node.depth, depth + 1], [y, y], color=GREY, linewidth=0.9)
            write(depth + 1, y, f"{names[k]}\n({_weight(node)})", color, _tint(color))
            return y
        fork, heights = node.depth + 0.5, []
        drawn = children.nlargest(most_branches, "weight").sort_index()
        for c, answer in zip(
            drawn.index, short_names(map(_answer, drawn.answer), width), strict=True
        ):
            y = draw(c)
            heights.append(y)
            ax.plot([fork, fork + 0.5], [y, y], color=GREY, linewidth=0.9)
            write(fork + 0.5, y, f"{short(node.test, width)}\n{answer}", GREY)
        if len(children) > most_branches:
            rest = shown(f"and {len(children) - most_branches} more")
            write(fork + 0.5, next(lines), rest, "none")
        y = (heights[0] + heights[-1]) / 2
        ax.plot([fork, fork], [heights[0], heights[-1]], color=GREY, linewidth=0.9)
        ax.plot([node.depth, fork], [y, y], color=GREY, linewidth=0.9)
        return y

    draw(0)
    n_lines = next(lines)
    ax.set(xlim=(0.42, depth + 1.5), ylim=(n_lines - 0.5, -0.5))
    ax.set_axis_off()
    ax.figure.set(figheight=0.2 + 0.47 * n_lines)


def _colors(model: Any, labels: pd.Series) -> list[tuple]:
    """The colours of the edge and the face of a leaf with each of these labels."""
    if is_regressor(model):
        heights = (labels - labels.min()) / (np.ptp(labels) or 1)
        return [(COLORS[0], _tint(COLORS[0], 0.05 + 0.4 * height)) for height in heights]
    classes = model.classes_.tolist()
    edges = [COLORS[classes.index(label) % len(COLORS)] for label in labels]
    return [(edge, _tint(edge)) for edge in edges]


def _without_idle_tests(nodes: pd.DataFrame) -> pd.DataFrame:
    """The nodes that are left when each subtree with one class at all its leaves is a leaf."""
    for n in sorted(set(nodes.parent) - {-1}, reverse=True):  # children before their parents
        children = nodes[nodes.parent == n]
        if not children.index.isin(nodes.parent).any() and (children.label == nodes.label[n]).all():
            nodes = nodes.drop(children.index)
    return nodes


def _answer(answer: str) -> str:
    """A branch's sign, and its value in the reader's words."""
    sign, space, value = answer.partition(" ")
    return final(sign + space + shown(value))


def _weight(node: Any) -> str:
    return f"{node.weight:.3g}" if node.weight < 100 else f"{node.weight:.0f}"


def _places(nodes: pd.DataFrame) -> tuple[Array, Array]:
    """Each node's place from the left, midway over the end nodes below it; and which those are."""
    parent = nodes.parent.to_numpy()
    ends = ~np.isin(np.arange(len(parent)), parent)
    span, left = ends.astype(int), np.zeros(len(parent))
    for n in range(len(parent) - 1, 0, -1):
        span[parent[n]] += span[n]
    for n in range(1, len(parent)):
        left[n] = left[n - 1] + span[n - 1] if parent[n] == parent[n - 1] else left[parent[n]]
    return left + (span - 1) / 2, ends


def _wrap(text: Any, width: int) -> str:
    """The reader's words, broken at spaces, but never between a sign and its number."""
    glued = shown(str(text)).replace("≤ ", "≤\0").replace("> ", ">\0")
    return fill(glued, width, break_long_words=False).replace("\0", " ")


def _tint(color: str, strength: float = 0.2) -> tuple[float, ...]:
    return tuple(1 - strength + strength * np.array(to_rgb(color)))
