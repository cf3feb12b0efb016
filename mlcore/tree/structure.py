"""A grown tree as a few flat arrays, and how rows find their way down it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from mlcore.indexing import batches
from mlcore.tree.grower import OTHERS
from mlcore.validation import Array


class Tree(NamedTuple):
    """One entry per node, level by level, with each node's children side by side."""

    depth: Array
    branch: Array
    """How the parent leads here: 0 for ≤ and 1 for >, or a category's code, or `OTHERS`."""
    weight: Array
    """The training weight that reached the node."""
    proba: Array
    """(nodes, N): each class's share of that weight, or one column of mean targets.

    A node with no weight has its parent's.
    """
    feature: Array
    """The column that the node tests; −1 at a leaf."""
    gap: Array
    """(nodes, 2): the training values either side of the cut; NaN at a leaf and for categories."""
    n_children: Array

    @classmethod
    def of(cls, visited: Array, regression: bool = False) -> "Tree":
        """From a row for each node, depth first: depth, branch, feature, children, gap and sums."""
        nodes = visited.take(visited[:, 0].argsort(kind="stable"), axis=0)
        depth, branch, feature, n_children = nodes[:, :4].T.astype(np.int64, order="C")
        weight = nodes[:, 6].copy() if regression else nodes[:, 6:].sum(axis=1)
        empty = weight == 0
        proba = nodes[:, 6 + regression :] / (weight + empty)[:, None]
        tree = cls(depth, branch, weight, proba, feature, nodes[:, 4:6].copy(), n_children)
        if empty.any():
            proba[empty] = proba[tree.parent[empty]]
        return tree

    @property
    def threshold(self) -> Array:
        """The middle of each gap, plus a hair so that rounding never sends the midpoint right."""
        low, high = self.gap.T
        middle = low * (0.5 - 1e-9) + high * (0.5 + 1e-9)
        return np.where((low <= middle) & (middle < high), middle, low)  # for adjacent floats

    @property
    def first_child(self) -> Array:
        """Where each node's children start."""
        return 1 + self.n_children.cumsum() - self.n_children

    @property
    def parent(self) -> Array:
        """Each node's parent; −1 for the root."""
        return np.append(-1, np.arange(len(self.depth)).repeat(self.n_children))

    def predict_proba(self, X: Array) -> Array:
        """(m, N): the class shares, or the mean target, in each encoded row's leaf."""
        return self.carry(self.proba, X, to_leaves=False)

    def carry(self, source: Array, X: Array, to_leaves: bool) -> Array:
        """Sum the rows of `source` from each row of X to its leaves, or from the leaves to it."""
        target = np.zeros((len(self.depth if to_leaves else X), source.shape[1]))
        X = np.require(X, requirements=["C", "W"])  # one kind of array, to compile once
        tests = self.threshold, self.first_child
        for some in batches(len(X), 2**14):
            _traverse(self, tests, X, some, source, target, to_leaves)
        return target


@njit(cache=True, nogil=True, error_model="numpy")
def _traverse(
    tree: Tree, tests: tuple, X: Array, rows: slice, source: Array, target: Array, to_leaves: bool
) -> None:
    """A row that lacks the tested value goes down every branch, in the training proportions."""
    threshold, first_child = tests
    pieces = [(0, 1.0)]
    for i in range(rows.start, rows.stop):
        node, share = 0, 1.0
        while True:
            while tree.feature[node] >= 0 and not np.isnan(X[i, tree.feature[node]]):
                value, child = X[i, tree.feature[node]], first_child[node]
                if np.isnan(threshold[node]):  # its category's branch, or else the one for others
                    while tree.branch[child] != value and tree.branch[child] != OTHERS:
                        child += 1
                node = child + (value > threshold[node])
            if tree.feature[node] >= 0:
                weights = tree.weight[first_child[node] :][: tree.n_children[node]]
                share /= weights.sum()
                for c, weight in enumerate(weights):
                    pieces.append((first_child[node] + c, share * weight))
            else:
                start, end = (i, node) if to_leaves else (node, i)
                for k in range(source.shape[1]):
                    target[end, k] += share * source[start, k]
            if len(pieces) == 1:  # the first entry only marks the bottom of the stack
                break
            node, share = pieces.pop()
