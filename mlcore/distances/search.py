"""Neighbour search: measure every row, and keep a short list of the nearest."""

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from mlcore.distances.kdtree import nearest_by_tree
from mlcore.distances.matrices import pairwise
from mlcore.indexing import batches
from mlcore.scaling import TINY, check_squares
from mlcore.ties import TIE
from mlcore.validation import Array


def nearest_by_scan(X: Array, queries: Array, k: int, p: float) -> tuple[Array, ...]:
    """The distances (n, k) and the rows (n, k) of X that vote in :eq:`red-knn`."""
    distances = np.full((len(queries), k), np.inf)  # step 1
    indices = np.zeros((len(queries), k), np.intp)
    size = 384 + 2 * min(X.shape[1], 1000)  # the rows that are measured at a time
    for some in batches(len(queries), size):
        for rows in batches(len(X), size):
            D = pairwise(queries[some], X[rows], p)  # step 2
            keep_nearest(D, rows.start, distances[some], indices[some])
    return distances, indices


@njit(cache=True, nogil=True)
def keep_nearest(D: Array, first: int, distances: Array, indices: Array) -> None:
    """Update each query's list for :eq:`red-knn`. D's columns are rows `first` on.

    The factor 1 − TIE keeps rounding from breaking a tie.
    """
    last = distances.shape[1] - 1
    for q in range(len(D)):
        for i, distance in enumerate(D[q]):
            if distance < distances[q, last] * (1 - TIE):  # step 3
                place = last
                while place > 0 and distance < distances[q, place - 1] * (1 - TIE):
                    distances[q, place] = distances[q, place - 1]
                    indices[q, place] = indices[q, place - 1]
                    place -= 1
                distances[q, place] = distance
                indices[q, place] = first + i


def nearest(
    X: Array, queries: Array | None = None, k: int = 1, p: float = 2
) -> tuple[Array, Array]:
    """The distances to each query's k nearest rows of X, and those rows' indices.

    Both have shape (n, k), nearest first. Distances that agree to ten digits are tied, and the
    earlier row comes first. Without `queries`, each row of X asks for the rows other than itself.

    >>> nearest(np.array([[0.0], [2.0], [1.0]]), k=2)[1].tolist()
    [[2, 1], [2, 0], [0, 1]]
    """
    m, d = np.shape(X)
    available = m - (queries is None)
    if not 1 <= k <= available:
        problem = f"Cannot find {k} neighbours among {available} rows (n_samples = {m})."
        raise ValueError(f"{problem} Lower n_neighbors, or add rows.")
    if queries is None:
        distances, indices = nearest(X, X, k + 1, p)
        other = indices != np.arange(m)[:, None]
        other[other.all(axis=1), -1] = False  # earlier copies of the row have crowded it out
        return distances[other].reshape(-1, k), indices[other].reshape(-1, k)
    X, queries = np.asarray(X, float), np.asarray(queries, float)
    enough = 500 if p in (1, 2, np.inf) else 100  # other powers make a scan slow
    tree_pays = p >= 1 and min(m, len(queries)) >= enough and m >= (4 if p == 2 else 2) ** d
    # Only the scan copes with gaps whose powers vanish.
    search = nearest_by_tree if tree_pays and np.abs(X - X[0]).max() > 1e-20 else nearest_by_scan
    distances, indices = search(X, queries, k, p)
    if not np.isfinite(distances).all():
        raise ValueError("The distances overflow. Rescale X, or lower p.")
    return distances, indices


def nearest_prototype(X: Array, prototypes: Array) -> tuple[Array, Array]:
    """For each row of X (m, d): the index of its nearest prototype, and the squared distance.

    Distances that agree to ten digits are tied, and the first prototype wins.

    >>> nearest_prototype(np.array([[1.0], [5.0]]), np.array([[0.0], [2.0]]))
    (array([0, 1]), array([1., 9.]))
    """
    distances, indices = nearest(prototypes, X)
    squares = distances[:, 0] ** 2
    check_squares(squares.max(initial=0), distances, np.zeros(1))
    return indices[:, 0], squares


def pairs_within(X: Array, radius: float, p: float = 2) -> Array:
    """The (n, 2) pairs i < j of rows at most `radius` apart, to ten digits, in no fixed order.

    >>> pairs_within(np.array([[0.1], [0.4], [0.9]]), 0.3)
    array([[0, 1]])
    """
    radius = radius * (1 + TIE)
    if p >= 1 and radius > TINY and len(X) >= 3 ** X.shape[1]:
        return KDTree(X, 16, balanced_tree=False).query_pairs(radius, p, output_type="ndarray")
    pairs = []
    for rows in batches(len(X), 128 + min(X.shape[1], 1000) // 2):
        close = pairwise(X[rows], X[rows.start :], p) <= radius
        i, j = np.divmod(np.flatnonzero(close), close.shape[1])
        pairs.append(np.column_stack([i, j])[i < j] + rows.start)
    return np.concatenate(pairs)
