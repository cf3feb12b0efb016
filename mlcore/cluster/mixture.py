"""The Gaussian mixture as an estimator: its start, its variance floor and its predictions."""

from collections import namedtuple
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import DensityMixin
from sklearn.utils import check_random_state

from mlcore.base import Estimator
from mlcore.cluster.em import TINY, e_step, em, floored, m_step
from mlcore.cluster.partition import partition, rough_kmeans
from mlcore.cluster.starts import best_run, check_cluster_count, check_start
from mlcore.distances import nearest_prototype
from mlcore.reporting import warn_unconverged
from mlcore.scaling import centre_on_middle, check_magnitude, column_ranges
from mlcore.validation import Array, check_features, choice, integer, number

Step = namedtuple("Step", ["weights", "means", "covariances", "log_likelihood"])


def finest_variance(column: Array) -> float:
    """The least variance that a column can justify, or 0 if it is constant.

    Its root is a tenth of the least gap between values, or, where those are all but continuous,
    a millionth of the distance between their quartiles. A stray value changes neither.
    """
    values = np.unique(column)
    n = len(values)
    if n == 1:
        return 0.0
    return float(max(np.diff(values).min() / 10, (values[3 * n // 4] - values[n // 4]) / 1e6) ** 2)


@dataclass(eq=False, repr=False)
class GaussianMixture(DensityMixin, Estimator):
    """A weighted sum of k Gaussian densities, fitted by EM.

    Parameters
    ----------
    n_components : int, default=1
        k. Unless `means_init` is given, it may not exceed the number of distinct rows.
    covariance_type : {"full", "spherical"}, default="full"
        A covariance matrix for each component, or one variance for each.
    tol : float, default=1e-6
        Stop when a round adds less than this to the mean log-likelihood. (scikit-learn's 10⁻³
        is quicker, but often stops EM on a plateau, far from the fit that it would reach.)
    reg_covar : float, default=0
        The variance floor, in the squared units of X: no component is narrower than this in
        any direction. With 0, each column gets a floor from the spacing of its own values, or 1
        if it is constant. (scikit-learn instead *adds* 10⁻⁶ to every variance, which swamps
        data in small units.)
    max_iter : int, default=1000
        The most rounds from one start. With 0, the start itself is the model.
    n_init : int, default=1
        How many starts to try, keeping the likeliest. Each is a k-means partition. For "full"
        it does not depend on the columns' units, and of several scalings it takes the one whose
        clusters fill least volume, so that a column which says nothing does not mislead it.
    weights_init : array of shape (k,) or None, default=None
        Positive starting weights that sum to 1.
    means_init : array of shape (k, d) or None, default=None
        Starting means. Whatever else is not given comes from the samples nearest to each; if
        one has none and no weights are given, k-means moves the means first.
    precisions_init : array of shape (k, d, d), or (k,) if spherical, or None, default=None
        The inverses of the starting covariances.
    random_state : int, RandomState or None, default=None
        Seeds the starts.
    record : bool, default=False
        Keep every round in `history_`.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    weights_ : ndarray of shape (k,)
        The mixing weights.
    means_ : ndarray of shape (k, d)
        The means.
    covariances_ : ndarray of shape (k, d, d), or (k,) if spherical
        The covariances.
    lower_bound_ : float
        The mean log-likelihood of the training data.
    n_iter_ : int
        The rounds run from the best start.
    converged_ : bool
        Whether they met `tol`.
    history_ : list of (weights, means, covariances, log_likelihood)
        With `record`, the best start and each round after it, as named tuples.

    Examples
    --------
    >>> model = GaussianMixture(2, means_init=[[0], [5]]).fit([[0], [2], [20], [21], [22]])
    >>> model.weights_.round(2).tolist(), model.means_.round(2).ravel().tolist()
    ([0.4, 0.6], [1.0, 21.0])
    """

    n_components: int = integer(1)
    _: KW_ONLY
    covariance_type: str = choice("full", ["full", "spherical"])
    tol: float = number(1e-6, at_least=0)
    reg_covar: float = number(0.0, at_least=0, below=np.inf)
    max_iter: int = integer(1000, at_least=0)
    n_init: int = integer(1)
    weights_init: Any = None
    means_init: Any = None
    precisions_init: Any = None
    random_state: Any = None
    record: bool = False
    verbose: bool = False

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the mixture to the rows of X; y is ignored."""
        X, self._origin = centre_on_middle(check_features(self, X, reset=True))
        X = np.asfortranarray(X)  # EM works along the columns
        check_magnitude(np.ptp(X, axis=0))
        finest = np.array([finest_variance(column) for column in X.T])
        floor = min(finest[finest > 0], default=0) if self.covariance_type != "full" else finest
        floor = np.where(self.reg_covar, self.reg_covar, np.where(floor > 0, floor, 1.0))
        rng = check_random_state(self.random_state)
        starts = (floored(*self._start(X, finest, rng), floor) for _ in range(self.n_init))
        runs = (em(X, start, floor, self.tol) for start in starts)
        rounds, self.n_iter_, self.converged_ = best_run(self, runs, "EM", sign=1)
        self._mixture = rounds[-1][0]
        steps = [Step(M.weights, M.means + self._origin, M.covariances, LL) for M, LL in rounds]
        self.weights_, self.means_, self.covariances_, self.lower_bound_ = steps[-1]
        self.history_ = steps if self.record else []
        if self.max_iter and not self.converged_:
            warn_unconverged(self)
        return self

    def _start(self, X: Array, finest: Array, rng: Any) -> tuple[Array, Array, Array]:
        """Weights, means and covariances: those given, and the rest from a hard partition."""
        k = self.n_components
        spherical = self.covariance_type == "spherical"
        low, unit = (0, 1) if spherical else column_ranges(X)
        Z = np.divide(X - low, unit, order="C")
        given = start = None
        if self.means_init is not None:
            given = check_start("means_init", self.means_init, (k, X.shape[1])) - self._origin
            start = (given - low) / unit
            labels = nearest_prototype(Z, start)[0]
        if given is None or (self.weights_init is None and len(np.unique(labels)) < k):
            check_cluster_count("n_components", k, Z)
            if given is None and not spherical:
                labels = partition(Z, k, np.where(finest > 0, 10 * finest**0.5 / unit, 1), rng)
            else:
                labels = rough_kmeans(Z, k, rng, start)
            given = None
        weights, means, covariances = m_step(X, np.eye(k)[:, labels] + TINY, spherical)
        if self.weights_init is not None:
            weights = check_start("weights_init", self.weights_init, (k,))
            if weights.min() <= 0 or abs(weights.sum() - 1) > 1e-6:
                raise ValueError("weights_init must be positive and sum to 1.")
        if self.precisions_init is not None:
            precisions = check_start("precisions_init", self.precisions_init, covariances.shape)
            matrices = precisions[:, None, None] if spherical else precisions
            if not np.allclose(matrices, matrices.mT) or np.linalg.eigvalsh(matrices).min() <= 0:
                raise ValueError("precisions_init must be symmetric and positive definite.")
            covariances = np.linalg.inv(matrices).reshape(precisions.shape)
        return weights, means if given is None else given, covariances

    def _e_step(self, X: Any) -> tuple[Array, Array]:
        X = np.subtract(check_features(self, X, reset=False), self._origin, order="F")
        check_magnitude(np.abs(X).max(initial=1))  # a query may lie as near as it likes
        return e_step(X, self._mixture)

    def predict_proba(self, X: Any) -> Array:
        """Each component's posterior for each row, (m, k)."""
        return self._e_step(X)[0].T

    def predict(self, X: Any) -> Array:
        """Each row's likeliest component."""
        return self.predict_proba(X).argmax(axis=1)

    def fit_predict(self, X: Any, y: Any = None) -> Array:
        """Fit, and return each row's likeliest component."""
        return self.fit(X).predict(X)

    def score_samples(self, X: Any) -> Array:
        """The logarithm of the mixture's density at each row."""
        return self._e_step(X)[1]

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-likelihood of the rows."""
        return float(self.score_samples(X).mean())
