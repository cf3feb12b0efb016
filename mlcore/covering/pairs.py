"""Point pairs, and the ranking of attributes by them, on which DPCAA and MIDA both stand."""

import numpy as np

from mlcore.covering.covers import Covers
from mlcore.scaling import column_ranges
from mlcore.ties import first_best
from mlcore.validation import Array


def point_pairs(covers: Covers, delta: float = np.inf) -> Array:
    """The (p, 2) training rows (centre, rival) of the covers below δ.

    >>> from mlcore.covering import CoveringClassifier
    >>> model = CoveringClassifier().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> point_pairs(model.covers_, delta=2).tolist()
    [[2, 1]]
    """
    paired = covers.below(delta) & (covers.rows >= 0) & (covers.rivals >= 0)
    return np.column_stack([covers.rows, covers.rivals])[paired]


def pair_sums(X: Array, pairs: Array) -> Array:
    """Each attribute's differences, summed over the pairs: :eq:`cov-pair-sums`."""
    X = np.asarray(X, dtype=float)
    return np.abs(X[pairs[:, 0]] - X[pairs[:, 1]]).sum(axis=0)


def largest(sums: Array, among: Array, count: int) -> Array:
    """Up to `count` attributes of `among` with the largest sums. A tie goes to the earlier."""
    left = list(among)
    return np.array([left.pop(first_best(sums[left])) for _ in range(min(count, len(left)))], int)


def smallest(sums: Array, among: Array, count: int) -> Array:
    """Up to `count` with the smallest sums. A tie gives up the later, and so keeps the earlier."""
    return largest(-sums, among[::-1], count)


def column_units(X: Array, scale: bool, **deltas: float | None) -> tuple[Array, Array]:
    """What to subtract from each column and divide it by: its least value and range, or 0 and 1.

    Refuse any of the `deltas` that no cover could reach in these units.
    """
    for name, delta in deltas.items():
        if scale and X.shape[1] ** 0.5 <= (delta or 0) < np.inf:
            raise ValueError(f"{name} spans all the scaled data. Lower it, or set scale=False.")
    return column_ranges(X) if scale else (np.zeros(X.shape[1]), np.ones(X.shape[1]))
