"""The k-nearest-neighbour classifier."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from mlcore.base import Classifier
from mlcore.distances import check_metric, nearest
from mlcore.scaling import centre, column_spreads
from mlcore.ties import TIE
from mlcore.validation import (
    Array,
    check_choice,
    check_count,
    check_features,
    check_fitted,
    choice,
    integer,
    number,
)

ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "mahalanobis": 2}


def count_votes(labels: Array, weights: Array, n_classes: int) -> Array:
    """Each class's share (n, N) of each query's vote, :eq:`red-knn`.

    `labels` (n, k) are the neighbours' class indices and `weights` (n, k) their votes.
    """
    votes = np.zeros((len(labels), n_classes))
    for label, weight in zip(labels.T, weights.T, strict=True):  # step 4
        votes[np.arange(len(labels)), label] += weight
    return votes / votes.sum(axis=1, keepdims=True)


@dataclass(eq=False, repr=False)
class KNeighborsClassifier(Classifier):
    """Give a query the class that is commonest among its k nearest training samples.

    Of equally distant samples the earlier row is taken. A tied vote goes to the class with the
    nearest neighbour, and then to the class seen first; `predict_proba` shows this as a bonus of
    one part in 10⁹.

    Parameters
    ----------
    n_neighbors : int, default=5
    weights : {"uniform", "distance"}, default="uniform"
        One vote each, or 1/distance. Then neighbours at distance 0, if any, vote alone.
    p : float, default=2
        The order of the Minkowski distance.
    metric : str, array of shape (d, d) or transformer, default="minkowski"
        "minkowski", "euclidean", "manhattan" or "chebyshev"; "mahalanobis", for which M is the
        inverse covariance of the training rows; a matrix M of your own; or a transformer such as
        ``NCA()``, which is fitted to the training set and followed by the Euclidean distance.

    Attributes
    ----------
    classes_ : ndarray of shape (N,)
    metric_ : ndarray of shape (d', d), transformer or None
        The map L with M = LᵀL, or the fitted transformer. None for a Minkowski distance.
    n_samples_fit_ : int

    Examples
    --------
    >>> model = KNeighborsClassifier(2).fit([[0], [3]], ["B", "A"])
    >>> model.predict([[1], [2]]).tolist()
    ['B', 'A']
    """

    n_neighbors: int = integer(5)
    _: KW_ONLY
    weights: str = choice("uniform", ("uniform", "distance"))
    p: float = number(2, above=0)
    metric: Any = "minkowski"

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Store the samples, in the coordinates where the metric is a Minkowski distance."""
        X = check_features(self, X, reset=True)
        self._codes = self._fit_classes(y, len(X))
        self._order = 2.0
        self.metric_: Any = None
        if hasattr(self.metric, "transform"):
            self.metric_ = clone(self.metric).fit(X, self._codes)
        elif np.ndim(self.metric) == 2:
            self.metric_ = check_metric("metric", self.metric, X.shape[1])
        else:
            check_choice("metric", self.metric, ("minkowski", *ORDERS))
            self._order = ORDERS.get(self.metric, self.p)
            if self.metric == "mahalanobis":
                self.metric_ = _whitening(centre(X)[0])
        self._origin = X[0].copy()
        self._samples = self._map(X).copy()
        self.n_samples_fit_ = len(X)
        return self

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None) -> tuple[Array, Array]:
        """The (n, k) distances and training rows. Without X: each training row's other rows."""
        check_fitted(self)
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        check_count("n_neighbors", k)
        queries = None if X is None else self._map(check_features(self, X, reset=False))
        return nearest(self._samples, queries, k, self._order)

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the vote. With None, each training row is left out in turn."""
        distances, indices = self.kneighbors(X)
        weights = np.ones_like(distances)
        if self.weights == "distance":
            np.divide(distances[:, :1], distances, out=weights, where=distances > 0)
        shares = count_votes(self._codes[indices], weights, len(self.classes_))

        closest = np.full(shares.shape, np.inf)  # each leading class's nearest neighbour
        np.minimum.at(closest, (np.arange(len(shares))[:, None], self._codes[indices]), distances)
        closest[shares < shares.max(axis=1, keepdims=True) * (1 - TIE)] = np.inf
        tied = np.isfinite(closest).sum(axis=1) > 1
        shares[tied, self._winners(-closest[tied])] *= 1 + 10 * TIE
        return shares / shares.sum(axis=1, keepdims=True)

    def _map(self, X: Array) -> Array:
        if isinstance(self.metric_, np.ndarray):
            return (X - self._origin) @ self.metric_.T
        return X if self.metric_ is None else np.asarray(self.metric_.transform(X))


def _whitening(X: Array) -> Array:
    """L such that LᵀL inverts the covariance of a centred X, in the directions where X varies."""
    unit = column_spreads(X)
    _, spread, axes = np.linalg.svd(X / unit, full_matrices=False)
    spread[spread <= TIE * spread[0]] = np.inf
    return np.sqrt(len(X) - 1) * axes / spread[:, None] / unit
