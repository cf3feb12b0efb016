"""The leading eigenvectors of a symmetric matrix, with a rule for their signs."""

import numpy as np
from scipy.linalg.blas import dsymv
from scipy.sparse.linalg import LinearOperator, eigsh

from mlcore.ties import first_best
from mlcore.validation import Array


def fix_signs(V: Array) -> Array:
    """Turn each column so that its largest entry in magnitude is positive."""
    return np.where(V[first_best(np.abs(V.T)), np.arange(V.shape[1])] < 0, -V, V)


def lanczos(operator: LinearOperator, k: int) -> tuple[Array, Array]:
    """The k largest eigenpairs of a symmetric operator, found from its products with vectors."""
    start = np.random.default_rng(0).normal(size=operator.shape[0])
    values, vectors = eigsh(operator, k, which="LA", v0=start)
    return values[::-1], fix_signs(vectors[:, ::-1])


def top_eigenpairs(S: Array, k: int) -> tuple[Array, Array]:
    """The k largest eigenvalues (k,) of a symmetric S (n, n), falling, and eigenvectors (n, k)."""
    unit = np.abs(S.diagonal()).max()  # ARPACK's tolerance suits values near 1
    if len(S) > max(120, 20 * k) and unit > 0:
        by_column = np.asfortranarray(S.T)  # the symmetric product reads only half of S
        operator = LinearOperator(S.shape, lambda v: dsymv(1 / unit, by_column, v), dtype=float)
        values, vectors = lanczos(operator, k)
        return values * unit, vectors
    values, vectors = np.linalg.eigh(S)
    return values[::-1][:k], fix_signs(vectors[:, ::-1][:, :k])
