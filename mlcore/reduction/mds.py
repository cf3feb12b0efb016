"""Classical multidimensional scaling."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from mlcore.distances import blocks, squared_euclidean
from mlcore.reduction.base import Embedder
from mlcore.reduction.eigen import top_eigenpairs
from mlcore.scaling import check_squares
from mlcore.validation import MAX_SAMPLES, Array, check_features, choice


def inner_products(squared: Array, column_means: Array) -> Array:
    """Inner products about the training set's centre, :eq:`red-mds-b`.

    `squared` (n, m) holds the squared distances from n points to the training samples,
    and `column_means` (m,) the means of the training samples' own such table.
    """
    B = squared - column_means
    B -= B.mean(axis=1, keepdims=True)  # the row's mean, less the whole table's
    B *= -0.5
    return B


def classical_scaling(squared: Array, n_components: int) -> tuple[Array, Array]:
    """Z (m, d') and its eigenvalues (d',), from squared distances: :eq:`red-mds-z`."""
    B = inner_products(squared, squared.mean(axis=0))  # step 1
    values, V = top_eigenpairs(B, n_components)  # step 2
    values = np.where(values > 1e-14 * values[0], values, 0)  # step 3
    return V * np.sqrt(values), values  # step 4


class Scaling(Embedder):
    """An embedder that scales a table of squared distances, and places new points by theirs.

    Centring removes whatever depends on the row alone or on the column alone. So for the
    distances in a kernel's feature space, κ(a, a) + κ(b, b) − 2κ(a, b), the table −2κ will do.
    """

    def _scale(self, squared: Array) -> None:
        self._column_means = squared.mean(axis=0)
        self.embedding_, self.eigenvalues_ = classical_scaling(squared, self._n_features_out)

    def _squared_distances(self, X: Array) -> Array:
        """The (n, m) squared distances from the rows of X to the training samples."""
        raise NotImplementedError

    def transform(self, X: Any) -> Array:
        """Place new points by their distances to the training samples, :eq:`red-mds-new`."""
        X = check_features(self, X, reset=False)
        axes = self.embedding_ / np.where(self.eigenvalues_ > 0, self.eigenvalues_, np.inf)
        parts = (self._squared_distances(X[b]) for b in blocks(len(X), len(axes)))
        return np.concatenate([inner_products(part, self._column_means) @ axes for part in parts])


@dataclass(eq=False, repr=False)
class ClassicalMDS(Scaling):
    """Find points whose Euclidean distances reproduce a table of distances.

    Each column is turned so that its largest entry is positive. Where the table supports fewer
    than `n_components` dimensions, the remaining columns and eigenvalues are 0.

    Parameters
    ----------
    n_components : int, default=2
    metric : {"euclidean", "precomputed"}, default="euclidean"
        With "precomputed", `fit` takes the (m, m) distances, not squared, and `transform` the
        (n, m) distances from new points to the training samples.
    max_samples : int, default=20000
        More rows than this are refused, since two m×m matrices are needed.

    Attributes
    ----------
    embedding_ : ndarray of shape (m, d')
    eigenvalues_ : ndarray of shape (d',)

    Examples
    --------
    >>> table = [[0, 1, 5], [1, 0, 4], [5, 4, 0]]
    >>> ClassicalMDS(1, metric="precomputed").fit_transform(table).round(3).ravel()
    array([-2., -1.,  3.])
    """

    n_components: int = 2
    _: KW_ONLY
    metric: str = choice("euclidean", ("euclidean", "precomputed"))
    max_samples: int = MAX_SAMPLES

    def fit(self, X: Any, y: Any = None) -> Self:
        """Embed the training samples."""
        X = self._check_rows(X)
        self._set_dimension(self.n_components, len(X), X)
        self._samples = X.copy() if self.metric == "euclidean" else None
        squared = self._squared_distances(X if self._samples is None else self._samples)
        if self._samples is None:
            _check_table(X)
        check_squares(len(X) * squared[0].sum(), X, X[0])
        self._scale(squared)
        return self

    def _squared_distances(self, X: Array) -> Array:
        if self._samples is not None:
            return squared_euclidean(X, self._samples)
        if X.min() < 0:
            raise ValueError("Negative values in data: with metric='precomputed', pass distances.")
        return X**2

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags


def _check_table(D: Array) -> None:
    slack = 1e-6 * D.max()  # allows for a table that was worked out in single precision
    if D.shape[0] != D.shape[1]:
        raise ValueError(f"X must be a square table of distances, but its shape is {D.shape}.")
    if D.diagonal().max() > slack:
        raise ValueError("X must have 0 on its diagonal. Pass distances, not similarities.")
    if any(np.abs(D[rows] - D[:, rows].T).max() > slack for rows in blocks(*D.shape)):
        raise ValueError("X must be symmetric. Fill in both triangles, or pass (X + X.T) / 2.")
