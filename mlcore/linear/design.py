"""From an estimator's table to the matrix that Newton's method works on, and back."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack, issparse

from mlcore.scaling import TINY, check_magnitude, middle
from mlcore.validation import Array


class Design:
    """The design matrix X̂, as in :eq:`lin-normal`, and the penalty on each of its weights.

    Attributes
    ----------
    X : ndarray or sparse array of shape (m, n)
        The `used` columns, measured from `origin`, and then a column of ones for the bias.
    origin : ndarray of shape (d,)
        A typical row, so that data far from zero lose no digits. Unlike the mean, it ignores a
        wild value.
    used : ndarray of shape (n − 1,)
        The columns that differ from `origin` somewhere. The others get no weight.
    ridge : ndarray of shape (n,)
        1/C for each weight, and 0 for the bias.
    """

    def __init__(self, X: Any, fit_intercept: bool = True, C: float = np.inf) -> None:
        m, d = X.shape
        if issparse(X):  # only a column with no zeros can be shifted and stay as sparse
            self.origin = X[[0]].toarray()[0] * (np.bincount(X.nonzero()[1], minlength=d) == m)
            ones = csr_array(np.ones((m, 1)))
            X = X - ones @ csr_array(self.origin[None])
            self.used = np.flatnonzero(np.bincount(X.indices))
            self.X = hstack([X[:, self.used], ones], format="csr")
            self.X = self.X.toarray() if len(self.used) < 100 else self.X
        else:
            self.origin = middle(X, 32) * fit_intercept
            self.X = np.empty((m, d + 1), order="F" if d < 16 else "C")  # short rows weight slowly
            self.X[:, d] = fit_intercept
            lengths = _lengths(np.subtract(X, self.origin, out=self.X[:, :d]))
            check_magnitude(lengths + (C < TINY**-2))  # a penalty keeps tiny ones from mattering
            self.used = np.flatnonzero(lengths)
            if len(self.used) < d:
                self.X = self.X.take(np.append(self.used, d), axis=1)
        self.ridge = np.append(np.full(len(self.used), 1 / C), 0.0)

    def weights_and_bias(self, beta: Array) -> tuple[Array, Any]:
        """w and b for the table as it came. β (n,) or (n, N) → w (d,) or (N, d)"""
        w = np.zeros(self.origin.shape + beta.shape[1:])
        w[self.used] = beta[:-1]
        return w.T, beta[-1] - self.origin @ w


def _lengths(X: Array) -> Array:
    """Each column's length, or its largest entry if the squares vanish."""
    lengths = np.sqrt(np.einsum("ij,ij->j", X, X))
    lengths[lengths == 0] = np.abs(X[:, lengths == 0]).max(axis=0)
    return lengths
