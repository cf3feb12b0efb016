"""All the distances between two tables. Callers pass finite numbers, with one sample a row."""

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from mlcore.indexing import batches
from mlcore.scaling import TINY, power_of_two
from mlcore.validation import Array


def blocks(n_rows: int, n_columns: int) -> list[slice]:
    """Slices that cut the rows of a matrix into blocks of about 2 MB, and at least 32 rows.

    >>> blocks(5, 10)
    [slice(0, 5, None)]
    """
    return batches(n_rows, max(32, 2**18 // max(n_columns, 1)))


def squared_norms(X: Array) -> Array:
    """The squared length of each vector along the last axis."""
    return np.vecdot(X, X)


def squared_euclidean(A: Array, B: Array | None = None) -> Array:
    """The (m, n) matrix of ‖aᵢ − bⱼ‖², for A of shape (m, d) and B of shape (n, d).

    Each entry is right to about eleven digits, wherever the data lie, and equal rows give exactly
    0. B defaults to A, and the result is then exactly symmetric.

    >>> squared_euclidean(np.array([[1e9], [1e9 + 1]]))
    array([[0., 1.],
           [1., 0.]])
    """
    A = np.require(A, float, ["C", "W"])
    B = A if B is None else np.require(B, float, ["C", "W"])
    if A.shape[1] * min(len(A), len(B), 8) <= 32 or A.size * len(B) <= 20_000:
        return cdist(A, B, "sqeuclidean")  # too little for a matrix product to save
    return _from_products(A @ B.T, squared_norms(A), squared_norms(B), A, B)


@njit(cache=True, nogil=True)
def _from_products(D: Array, a_norms: Array, b_norms: Array, A: Array, B: Array) -> Array:
    """Turn each aᵀb into ‖a‖² + ‖b‖² − 2aᵀb, or where four digits cancel, into Σᵤ (aᵤ − bᵤ)²."""
    for i in range(len(A)):
        a_norm = a_norms[i]
        cancelled = 0
        for j in range(len(B)):  # with no branch in it, this loop does several entries at once
            norms = a_norm + b_norms[j]
            D[i, j] = norms - 2 * D[i, j]
            cancelled += not D[i, j] > 1e-4 * norms
        if not cancelled:
            continue
        for j in range(len(B)):
            if not D[i, j] > 1e-4 * (a_norm + b_norms[j]):
                squared = 0.0
                for u in range(A.shape[1]):
                    squared += (A[i, u] - B[j, u]) ** 2
                D[i, j] = squared
    return D


@njit(cache=True, nogil=True)
def _take_roots(values: Array) -> None:
    """As ``np.sqrt(values, out=values)``, which does not use the processor's widest registers."""
    for i in range(len(values)):
        values[i] = np.sqrt(values[i])


def pairwise(A: Array, B: Array | None = None, p: float = 2) -> Array:
    """The (m, n) matrix of Minkowski distances of order p between the rows of A and of B.

    >>> pairwise(np.array([[0, 0]]), np.array([[3, 4], [1, 0]]), p=1)
    array([[7., 1.]])
    """
    B = A if B is None else B
    D = squared_euclidean(A, B) if p == 2 else cdist(A, B, "minkowski", p=p)
    if p == 2:
        _take_roots(D.ravel())
    if D.size and D[0].max() < TINY and D.max() < TINY:  # the powers may have vanished
        unit = power_of_two(cdist(A, B, "chebyshev").max())
        return unit * cdist(A / unit, B / unit, "minkowski", p=p)
    return D
