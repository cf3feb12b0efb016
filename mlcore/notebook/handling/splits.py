"""Grow a tree by choosing its questions, with the gain of each on show."""

from collections.abc import Iterator
from functools import cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlcore.notebook.handling.board import Board, Button, Scene
from mlcore.notebook.handling.marks import Box, Lines, Mark, Text, sample
from mlcore.notebook.style import COLORS, GREY
from mlcore.notebook.words import shown
from mlcore.tree import total_entropy

WIDTH, HEIGHT = 520, 384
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


def choose_splits(X: pd.DataFrame, y: pd.Series, n_questions: int) -> Board:
    """A decision tree for `handle`, in which the reader chooses each question.

    The leaf to be split is always the one with the most entropy left in it, times its size.

    Parameters
    ----------
    X : DataFrame
        Up to 24 samples with no gaps, and up to six attributes of up to three values.
    y : Series
        Their labels, of two classes.
    n_questions : int
        How many inner nodes the tree may have: five at most.
    """
    classes, codes = np.unique(np.asarray(y), return_inverse=True)
    if len(classes) != 2 or len(codes) != len(X) or X.isna().any(axis=None):
        raise ValueError("Give X no gaps, and y one of two classes for each row.")
    if len(X) > 24 or X.shape[1] > 6 or X.nunique().max() > 3 or n_questions > 5:
        raise ValueError("24 rows, 6 attributes of 3 values, and 5 questions fit. Give fewer.")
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
            answers = ", ".join(shown(str(v)) for _, v in turn)
            status.append(shown("Next: {answers}").format(answers=answers))
        marks = drawing(tree, turn, (WIDTH // 2, 34), WIDTH)
        if not tree:  # there is room to show what each question would do
            for n, a in enumerate(gains):
                top = WIDTH * (2 * (n % 3) + 1) // 6, 122 + 134 * (n // 3)
                marks += drawing({(): a}, None, top, WIDTH // 3 - 10, most_drop=62)
        return Scene(marks, status, buttons)

    def drawing(
        tree: Tree, turn: Path | None, top: tuple[int, int], width: int, most_drop: int = 96
    ) -> list[Mark]:
        """Leaves side by side, and each question midway over its first and last branch."""
        ends = list(leaves(tree))
        room = min(width // len(ends), 130)
        drop = min((HEIGHT - 78) // max(*map(len, ends), 1), most_drop)
        x = {path: round(top[0] + room * (n - (len(ends) - 1) / 2)) for n, path in enumerate(ends)}
        branches: list[Mark] = []
        boxes: list[Mark] = []
        for path, a in reversed(tree.items()):  # children before their parents
            across = [x[*path, (a, v)] for v in values[a]]
            x[path], down = (across[0] + across[-1]) // 2, top[1] + drop * len(path)
            for at, v in zip(across, values[a], strict=True):
                branches += _branch(x[path], at, down, drop, shown(str(v)))
            boxes += _question(x[path], down, shown(str(a)), node(path).gains[a])
        for path in ends:
            counts, label, *_ = node(path)
            down = top[1] - 10 + drop * len(path)
            boxes += _leaf(x[path], down, room, counts, label, path == turn)
        return branches + boxes

    legend: list[Mark] = [Text((WIDTH - 112, 10), shown(str(y.name or "")), anchor="end")]
    for k, name in enumerate(classes):
        legend += [sample((WIDTH - 96 + 52 * k, 10), k, 4.5)]
        legend += [Text((WIDTH - 76 + 52 * k, 10), shown(str(name)))]
    hint = shown("Choose a question for the framed node. Each shows its gain.")
    return Board((WIDTH, HEIGHT), scene, start=(), hint=hint, fixed=legend)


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
    return [Box((x, y), (102, 21), edge=GREY), Text((x, y), f"{name} {gain:.3f}")]


@cache
def _leaf(x: int, top: int, room: int, counts: Rows, label: int, framed: bool) -> list[Mark]:
    """A box in the colour of the leaf's class, which holds its samples."""
    classes = [1] * counts[1] + [0] * counts[0]
    pitch = 10 if room < 85 else 15
    n_columns = max(min(len(classes), (room - 14) // pitch, 6), 1)
    width, height = pitch * n_columns + 9, pitch * max(ceil(len(classes) / n_columns), 1) + 9
    edge = ("black", 2.6) if framed else (COLORS[label], 1.3)
    marks: list[Mark] = [Box((x, top + height / 2), (width, height), TINTS[label], *edge)]
    for n, k in enumerate(classes):
        row, column = divmod(n, n_columns)
        at = x + pitch * (column - (n_columns - 1) / 2), top + 4.5 + pitch * (row + 0.5)
        marks.append(sample(at, k, round(0.39 * pitch, 1)))
    return marks
