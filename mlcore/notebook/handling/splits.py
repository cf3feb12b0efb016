"""Grow a tree by choosing its questions, with the gain of each on show."""

from collections.abc import Iterator
from functools import cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlcore.notebook.handling.board import Board, Button, Scene
from mlcore.notebook.handling.marks import Box, Lines, Mark, Text, sample
from mlcore.notebook.style import COLORS, GREY
from mlcore.notebook.words import shown
from mlcore.tree import total_entropy

WIDTH, HEIGHT = 520, 370
TINTS = "#cce3f0", "#f7dfcc"
Rows = tuple[int, ...]
Path = tuple[tuple[Any, Any], ...]
"""A node, as the attribute and the answer of each question above it."""
Tree = dict[Path, Any]
"""The attribute that each inner node asks about."""


class Node(NamedTuple):
    counts: tuple[int, ...]  # of each class
    label: int
    total: float  # its size times its entropy
    gains: dict[Any, float]  # of the attributes on which its samples differ, if it is mixed


def choose_splits(X: pd.DataFrame, y: ArrayLike, n_questions: int) -> Board:
    """A decision tree for `handle`, in which the reader chooses each question.

    The leaf to be split is always the one with the most entropy left in it, times its size.

    Parameters
    ----------
    X : DataFrame
        Discrete attributes with no gaps, of about twenty samples at most.
    y : array of shape (m,)
        Their labels, of two classes.
    n_questions : int
        How many inner nodes the tree may have.
    """
    classes, codes = np.unique(np.asarray(y), return_inverse=True)
    if len(classes) != 2 or len(codes) != len(X) or X.isna().any(axis=None):
        raise ValueError("Give X no gaps, and y one of two classes for each row.")
    columns = {a: X[a].tolist() for a in X}
    values = {a: list(dict.fromkeys(column)) for a, column in columns.items()}

    @cache
    def tally(rows: Rows) -> tuple[tuple[int, ...], float]:
        counts = np.bincount(codes[list(rows)], minlength=2)
        return tuple(counts.tolist()), total_entropy(counts.astype(float))

    @cache
    def divide(rows: Rows, a: Any) -> dict[Any, Rows]:
        return {v: tuple(i for i in rows if columns[a][i] == v) for v in values[a]}

    @cache
    def reaching(path: Path) -> Rows:
        return (
            divide(reaching(path[:-1]), path[-1][0])[path[-1][1]] if path else tuple(range(len(X)))
        )

    @cache
    def node(path: Path) -> Node:
        rows = reaching(path)
        counts, total = tally(rows)
        gains = {
            a: max(total - sum(tally(part)[1] for part in parts), 0) / len(rows)
            for a in columns
            if min(counts) and rows not in (parts := divide(rows, a).values())
        }
        # An empty leaf, or one whose vote is tied, takes the class of its parent.
        tied = path and counts[0] == counts[1]
        return Node(counts, node(path[:-1]).label if tied else int(np.argmax(counts)), total, gains)

    def leaves(tree: Tree, path: Path = ()) -> Iterator[Path]:
        if path not in tree:
            yield path
            return
        for v in values[tree[path]]:
            yield from leaves(tree, (*path, (tree[path], v)))

    def scene(state: tuple[tuple[Path, Any], ...]) -> Scene:
        tree = dict(state)
        ends = list(leaves(tree))
        mixed = [path for path in ends if node(path).gains and len(tree) < n_questions]
        turn = max(mixed, key=lambda path: round(node(path).total, 9), default=None)
        gains = {} if turn is None else node(turn).gains
        buttons = [
            Button(shown(str(a)), (*state, (turn, a)), f"{gains[a]:.3f}", gains[a])
            if a in gains
            else Button(shown(str(a)))
            for a in columns
        ]
        right = sum(max(node(path).counts) for path in ends)
        left = sum(node(path).total for path in ends) / len(X)
        status = [
            shown("{right} of {all} right").format(right=right, all=len(X)),
            shown("Questions: {used} of {all}").format(used=len(tree), all=n_questions),
            shown("Entropy left: {bits}").format(bits=f"{left:.3f}"),
        ]
        if turn:
            answers = ", ".join(f"{shown(str(a))} = {shown(str(v))}" for a, v in turn)
            status.append(shown("Next: {answers}").format(answers=answers))
        nodes = {path: node(path) for path in (*tree, *ends)}
        return Scene(_drawing(tree, ends, nodes, turn), status, buttons)

    legend: list[Mark] = []
    for k, name in enumerate(classes):
        legend += [sample((WIDTH - 12, 14 + 18 * k), k, 4.5)]
        legend += [Text((WIDTH - 23, 14 + 18 * k), shown(str(name)), anchor="end")]
    hint = shown("Choose a question for the framed node. Each shows its gain.")
    return Board((WIDTH, HEIGHT), scene, start=(), hint=hint, fixed=legend)


def _drawing(
    tree: Tree, ends: list[Path], nodes: dict[Path, Node], turn: Path | None
) -> list[Mark]:
    """Leaves side by side, and each question midway over its first and last branch."""
    room = min(WIDTH // len(ends), 130)
    drop = min((HEIGHT - 72) // max(*map(len, ends), 1), 96)
    x = {path: round(WIDTH / 2 + room * (n - (len(ends) - 1) / 2)) for n, path in enumerate(ends)}
    marks: list[Mark] = []
    for path, a in reversed(tree.items()):  # children before their parents
        below = [(x[child], child[-1][1]) for child in x if child and child[:-1] == path]
        across = [at for at, _ in below]
        x[path], y = (min(across) + max(across)) // 2, 16 + drop * len(path)
        for at, answer in below:
            marks += _branch(x[path], at, y, drop, shown(str(answer)))
        marks += _question(x[path], y, shown(str(a)), nodes[path].gains[a])
    for path in ends:
        each = nodes[path]
        marks += _leaf(x[path], 6 + drop * len(path), room, each.counts, each.label, path == turn)
    return marks


@cache
def _branch(start: int, x: int, y: int, drop: int, answer: str) -> list[Mark]:
    fork, words = y + drop // 4 + 1, answer.split()
    middle = (fork + y + drop - 10) // 2
    top = middle - 6 * (len(words) - 1)
    return [
        Lines((((start, y), (start, fork), (x, fork), (x, y + drop)),), GREY, 1.2),
        Box((x, middle), (8, 12 * len(words) + 2)),
        *(Text((x, top + 12 * n), word, 12) for n, word in enumerate(words)),
    ]


@cache
def _question(x: int, y: int, name: str, gain: float) -> list[Mark]:
    return [Box((x, y), (92, 21), edge=GREY), Text((x, y), f"{name} {gain:.3f}")]


@cache
def _leaf(x: int, top: int, room: int, counts: Rows, label: int, framed: bool) -> list[Mark]:
    """A box in the colour of the leaf's class, which holds its samples."""
    classes = [1] * counts[1] + [0] * counts[0]
    pitch = 10 if room < 70 else 15
    n_columns = max(min(len(classes), (room - 14) // pitch, 6), 1)
    width, height = pitch * n_columns + 9, pitch * max(ceil(len(classes) / n_columns), 1) + 9
    edge = ("black", 2.6) if framed else (COLORS[label], 1.3)
    marks: list[Mark] = [Box((x, top + height / 2), (width, height), TINTS[label], *edge)]
    for n, k in enumerate(classes):
        row, column = divmod(n, n_columns)
        at = x + pitch * (column - (n_columns - 1) / 2), top + 4.5 + pitch * (row + 0.5)
        marks.append(sample(at, k, round(0.39 * pitch, 1)))
    return marks
