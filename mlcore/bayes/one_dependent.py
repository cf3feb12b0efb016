"""What SPODE, AODE and TAN share: each attribute depends on the class and on one other at most."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.bayes import counting
from mlcore.bayes.counting import count, laplace
from mlcore.bayes.generative import GenerativeClassifier
from mlcore.distances import blocks
from mlcore.encoding import encode
from mlcore.validation import Array

Parents = dict[int, int | None]
"""Each attribute's parent attribute, or None. Parents are listed before their children."""


@dataclass
class AttributeTree:
    """The model :eq:`bay-ode`. Rows come as (d, m) codes, with −1 for a missing cell."""

    parents: Parents
    prior: Array  # (N,)
    tables: dict[int, Array]  # (N, values of the parent or 1, values of j)

    def log_joint(self, codes: Array) -> Array:
        """ln P(c, x), as (m, N). Missing cells are summed out exactly."""
        score = np.tile(np.log(self.prior), (codes.shape[1], 1))
        for j, parent in self.parents.items():
            log_table = np.log(self.tables[j]).T
            log_table = np.concatenate([log_table, np.zeros_like(log_table[:1])])  # for code −1
            score += log_table[codes[j], 0 if parent is None else codes[parent]]
        inner = list({parent for parent in self.parents.values() if parent is not None})
        orphaned = np.flatnonzero((codes[inner] < 0).any(axis=0))
        for rows in blocks(len(orphaned), sum(each[:, 0].size for each in self.tables.values())):
            score[orphaned[rows]] = self._sum_out(codes[:, orphaned[rows]])
        return score

    def _sum_out(self, codes: Array) -> Array:
        """Variable elimination from the leaves up, for rows in which a parent is missing."""
        below: dict[int | None, Array] = {None: np.log(self.prior)[:, None, None]}
        for j, parent in reversed(self.parents.items()):
            value = codes[j][:, None]
            allowed = (value < 0) | (value == np.arange(self.tables[j].shape[2]))
            belief = np.log(allowed, dtype=float) + below.pop(j, 0)  # (N, m, values of j)
            scale = np.nan_to_num(belief.max(axis=-1, keepdims=True), neginf=0)
            message = np.log(np.exp(belief - scale) @ self.tables[j].mT) + scale
            below[parent] = below.get(parent, 0) + message
        return below[None][..., 0].T


def fit_tree(
    parents: Parents, codes: Array, y: Array, N: int, V: Array, alpha: float
) -> AttributeTree:
    """The tables :eq:`bay-ode-table`. codes[j] is attribute j, with V[j] values."""
    prior = laplace(count([y], [N]), alpha)  # step 1
    tables = {}
    for j, k in parents.items():
        if k is None:  # step 2
            counts = count([y, codes[j]], [N, V[j]])[:, None]
        else:  # step 3
            counts = count([y, codes[k], codes[j]], [N, V[k], V[j]])
            gaps = codes[k] < 0
            if gaps.any():  # step 4
                shares = laplace(counts.mT, alpha).mT  # P(parent | c, child)
                unplaced = count([y[gaps], codes[j, gaps]], [N, V[j]])
                counts = counts + unplaced[:, None] * shares
        tables[j] = laplace(counts, alpha)  # step 5
    return AttributeTree(parents, prior, tables)


class OneDependent(GenerativeClassifier):
    """Bins the numeric columns and fills in tables. A subclass chooses `tree_` in `_learn`."""

    alpha: float
    n_bins: int
    max_cells: int
    tree_: AttributeTree

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Bin the numeric columns, choose the parents and estimate the tables."""
        X = encode(self, X, reset=True)
        y = self._fit_classes(y, len(X))
        numeric = np.flatnonzero(~self.encoding_.discrete).tolist()
        self.cuts_ = {j: counting.cut_points(X[:, j], self.n_bins) for j in numeric}
        self.sizes_ = np.maximum(self.encoding_.sizes, 1)
        self.sizes_[numeric] = [len(cuts) + 1 for cuts in self.cuts_.values()]
        cells = len(self.classes_) * int(self.sizes_ @ (self.sizes_.sum() - self.sizes_))
        widest = self.encoding_.names[self.sizes_.argmax()]
        remedy = f"Drop columns ({widest!r} has the most values), use NaiveBayes"
        counting.check_cells(f"The pairs of {X.shape[1]} columns", cells, self.max_cells, remedy)
        with np.errstate(divide="ignore"):
            self._learn(self._codes(X), y)
        return self

    def _learn(self, codes: Array, y: Array) -> None:
        raise NotImplementedError

    def _log_joint(self, X: Array) -> Array:
        return self.tree_.log_joint(self._codes(X))

    def _codes(self, X: Array) -> Array:
        return np.array([counting.as_codes(x, self.cuts_.get(j)) for j, x in enumerate(X.T)])

    def _fit_tree(self, parents: Parents, codes: Array, y: Array) -> AttributeTree:
        return fit_tree(parents, codes, y, len(self.classes_), self.sizes_, self.alpha)

    def _edges(self, parents: Parents) -> list[tuple[Any, Any]]:
        names = self.encoding_.names
        return [(names[parent], names[j]) for j, parent in parents.items() if parent is not None]


def star(parent: int, d: int) -> Parents:
    """The structure in which one attribute is the parent of all the others."""
    return {parent: None} | {j: parent for j in range(d) if j != parent}
