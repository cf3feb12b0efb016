"""Columns as ranks. Only the order of a column's values matters to a tree, so it is found once."""

from collections.abc import Callable, Iterator
from math import isqrt
from typing import Any

import numpy as np
from numba import njit

from mlcore.indexing import batches
from mlcore.tree import grower
from mlcore.tree.grower import SAMPLE, SPLIT, Settings, Table, Workspace, grow_subtree
from mlcore.tree.structure import Tree
from mlcore.validation import Array, check_choice, check_fields, check_share

CRITERIA = {
    "entropy": grower.ENTROPY,
    "gain_ratio": grower.ENTROPY,
    "gini": grower.GINI,
    "error": grower.ERROR,
    "squared_error": grower.SQUARES,
}

MOST_COUNTS = 2**29
"""The limit on rows × classes: tallying one column at the root can take a table of that size."""

WORK = 2**24
"""The grower comes back to Python, where Ctrl-C is heard, after reading about this many cells."""

NO_DRAWS = np.random.default_rng(0)
"""For trees that draw nothing. Handing Numba a new generator takes as long as a small tree."""


def rank_columns(X: Array) -> tuple[Array, Array]:
    """The `ranks` and `values` of a `Table`, from its (m, d) cells.

    >>> rank_columns(np.array([[0.7], [np.nan], [0.2], [0.7]]))[0].tolist()
    [[2, 0, 1, 2]]
    """
    m, d = X.shape
    ranks, values = np.empty((d, m), np.uint32), np.empty((d, m + 1))
    for some in batches(d, max(1, 2**16 // m)):
        columns = np.fmax(X.T[some], -np.inf, order="C")  # a gap becomes −∞, and sorts first
        _number(columns, columns.argsort(), ranks[some], values[some])
    return ranks, values


@njit(cache=True, nogil=True)
def _number(columns: Array, order: Array, ranks: Array, values: Array) -> None:
    """Walk up each column, and raise the rank at each new value."""
    for j in range(len(columns)):
        rank, last = 0, -np.inf
        for row in order[j]:
            rank += columns[j, row] > last
            ranks[j, row] = rank
            values[j, rank] = last = columns[j, row]


def check_settings(model: Any, d: int) -> Settings:
    """A tree's arguments as the grower takes them, for d columns and a total weight of 1."""
    check_fields(model)  # an ensemble grows its trees without their `fit`
    wanted = getattr(model, "max_features", None)
    if isinstance(wanted, str | None):
        check_choice("max_features", wanted, ["sqrt", "log2", None])
        wanted = {"sqrt": isqrt(d), "log2": max(1, d.bit_length() - 1), None: d}[wanted]
    return Settings(
        least_weight=float(getattr(model, "min_weight_fraction_leaf", 0)),
        least=model.min_samples_leaf - 1e-9,
        least_to_split=model.min_samples_split - 1e-9,
        max_depth=int(model.max_depth or 2**62),
        criterion=CRITERIA[model.criterion],
        by_ratio=model.criterion == "gain_ratio",
        n_candidates=check_share("max_features", wanted, d),
    )


class RankedTable:
    """Encoded rows X, on which to grow a model's trees."""

    def __init__(self, model: Any, X: Array, n_categories: Array) -> None:
        self.settings = check_settings(model, X.shape[1])
        self.regression = self.settings.criterion == grower.SQUARES
        self.n_sums = N = 2 if self.regression else len(model.classes_)
        if len(X) * N > MOST_COUNTS:
            raise ValueError(
                f"{len(X):,} rows × {N:,} classes is more than the {MOST_COUNTS:,} that a "
                "tree can count. Check that y holds classes, and merge some or use fewer rows."
            )
        self.table = Table(*rank_columns(X), n_categories.astype(np.int64))

    def grow(self, y: Array, weights: Array, seed: int = 0) -> Tree:
        """The whole tree for these class indices or targets, and these weights of the rows."""
        return Tree.of(np.concatenate([*self.visit(y, weights, seed)]), self.regression)

    def visit(
        self, y: Array, weights: Array, seed: int, before_each: Callable | None = None
    ) -> Iterator[Array]:
        """Yield the nodes in batches, or singly after a call of ``before_each(samples)``."""
        rows = np.flatnonzero(weights > 0)
        stack = np.zeros(len(rows), SAMPLE)
        stack["row"] = rows
        stack["target" if self.regression else "label"] = y[rows]
        stack["share"] = 1
        stack["u"] = weights[rows]
        settings = self.settings._replace(
            least_weight=self.settings.least_weight * weights.sum(),
            least_minority=stack["u"].min(initial=np.inf) * (0.5 - 1e-9),
        )
        draws = settings.n_candidates < len(self.table.ranks)
        rng = np.random.default_rng(seed) if draws else NO_DRAWS
        arrays = self._workspace()
        width = 6 + self.n_sums
        room = 1 if before_each else 1 + min(2 * len(rows), WORK // width)
        waiting = [(0, 0, 0, len(rows))]
        while waiting:
            top = waiting.pop()
            if before_each:
                before_each(stack[slice(*top[2:])])
            blank = np.empty((room, width))
            nodes, rest, stack = grow_subtree(top, stack, blank, WORK, settings, rng, arrays)
            waiting += rest
            yield nodes

    def _workspace(self) -> tuple:
        """The fields of a `Workspace`, but for its generator, which would slow every call."""
        d, m = self.table.ranks.shape
        K = 3 if self.regression else self.n_sums
        return Workspace(
            rng=None,
            table=self.table,
            pool=np.arange(d),
            splits=np.empty(d, SPLIT),
            samples=np.empty(m, SAMPLE),
            label_of=np.empty(K, np.uint32),
            met=np.empty(m, np.uint32),
            ranks=np.empty(m + 1, np.uint32),
            sums=np.zeros((m + 1, K)),
            sizes=np.zeros(m + 1),
            sides=np.zeros((3, K)),
            answers=np.empty(m, np.int64),
            answered=np.zeros(self.table.n_categories.max(initial=2) + 1),
        )[1:]
