"""k-means: Lloyd's rounds, started by k-means++."""

from collections import namedtuple
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils import check_random_state

from mlcore.base import Estimator
from mlcore.cluster.hamerly import Hamerly
from mlcore.cluster.starts import best_run, check_cluster_count, check_start
from mlcore.distances import nearest_prototype, pairwise, squared_euclidean, squared_norms
from mlcore.reporting import warn_unconverged
from mlcore.scaling import centre_on_middle, check_magnitude
from mlcore.ties import first_best
from mlcore.validation import Array, check_choice, check_features, integer, number

Round = namedtuple("Round", ["centers", "labels", "inertia"])


def two_halves(X: Array, centers: Array) -> tuple[Array, Array, Array, float]:
    """Labels by :eq:`clu-assign`, means by :eq:`clu-mean`, sizes, and the error."""
    labels, squares = nearest_prototype(X, centers)  # step 1, and each row's error
    sizes = np.bincount(labels, minlength=len(centers))  # step 2
    sums = np.zeros(centers.shape)
    np.add.at(sums, labels, X)  # add each row to its cluster's sum
    means = sums / np.maximum(sizes, 1)[:, None]
    return labels, means, sizes, squares.sum()


def lloyd(
    X: Array, centers: Array, tol: float = 0, halves: Callable = two_halves
) -> Iterator[Round]:
    """Yield the centres (k, d), labels (m,) and error, :eq:`clu-kmeans`, by rounds."""
    move = np.inf
    while True:
        labels, means, sizes, error = halves(X, centers)  # steps 1 and 2
        yield Round(centers, labels, error)
        if sizes.all() and move <= tol * error / X.size:  # step 3
            return
        if not sizes.all():  # step 4
            squares = squared_norms(X - centers[labels])
            for j in np.flatnonzero(sizes == 0):
                worst = first_best(squares)  # argmax; a tie goes to the first
                means[j] = X[worst]
                squares[worst] = 0
        move = squared_norms(means - centers).sum()  # step 5
        centers = means


def kmeans_plus_plus(X: Array, k: int, rng: Any, draws: int = 1) -> Array:
    """Choose k rows of X (m, d) by :eq:`clu-plusplus`, each the best of `draws`."""
    chosen = [int(rng.uniform() * len(X))]  # step 1
    squares = squared_euclidean(X[chosen], X)[0]  # r², to the nearest centre so far
    for _ in range(k - 1):
        running = np.cumsum(squares)  # step 2
        drawn = np.searchsorted(running, rng.uniform(size=draws) * running[-1])
        trials = np.minimum(squared_euclidean(X[drawn], X), squares)  # step 3
        best = first_best(-trials.sum(axis=1))
        chosen.append(drawn[best])
        squares = trials[best]
    return X[chosen]


@dataclass(eq=False, repr=False)
class KMeans(ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin, Estimator):
    """Find k centres that make the squared distances from the samples small.

    A sample equally near two centres goes to the first. A centre that loses all its samples
    restarts at the sample that is farthest from its own centre.

    Parameters
    ----------
    n_clusters : int, default=8
        k. It may not exceed the number of distinct rows.
    init : {"k-means++", "random"} or array of shape (k, d), default="k-means++"
        How the first centres are chosen, or the centres themselves. As in scikit-learn,
        "k-means++" is the greedy kind: each centre is the best of 2 + ⌊ln k⌋ draws.
    n_init : int or "auto", default="auto"
        How many starts to try, keeping the best. "auto" is 10 for "random" and otherwise 1.
    max_iter : int, default=300
        The most rounds from one start.
    tol : float, default=1e-4
        Stop when the centres' squared steps sum to no more than `tol` times the variance
        *within* the clusters. (scikit-learn uses the variance of all the data, so that one
        distant sample can end its fit after a round.) With 0, stop when no centre moves.
    random_state : int, RandomState or None, default=None
        Seeds the starts.
    record : bool, default=False
        Keep every round in `history_`.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (k, d)
        The centres.
    labels_ : ndarray of shape (m,)
        Each training sample's nearest centre.
    inertia_ : float
        The squared error, :eq:`clu-kmeans`.
    n_iter_ : int
        The rounds run from the best start.
    history_ : list of (centers, labels, inertia)
        With `record`, the best start and each round after it, as named tuples.

    Examples
    --------
    >>> model = KMeans(2, init=[[0], [1]]).fit([[0], [1], [10], [11]])
    >>> model.cluster_centers_.ravel().tolist(), model.labels_.tolist()
    ([0.5, 10.5], [0, 0, 1, 1])
    """

    n_clusters: int = integer(8)
    _: KW_ONLY
    init: Any = "k-means++"
    n_init: Any = integer("auto")
    max_iter: int = integer(300)
    tol: float = number(1e-4, at_least=0)
    random_state: Any = None
    record: bool = False
    verbose: bool = False

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of X; y is ignored."""
        X, origin = centre_on_middle(check_features(self, X, reset=True))
        check_cluster_count("n_clusters", self.n_clusters, X)
        starts = self._starts(X, origin)
        runs = (lloyd(X, start, self.tol, Hamerly(len(X), start)) for start in starts)
        rounds, self.n_iter_, converged = best_run(self, runs, "k-means", sign=-1)
        rounds = [each._replace(centers=each.centers + origin) for each in rounds]
        self.cluster_centers_, self.labels_, self.inertia_ = rounds[-1]
        self._n_features_out = self.n_clusters  # names the columns of `transform`
        self.history_ = rounds if self.record else []
        if not converged:
            warn_unconverged(self)
        return self

    def _starts(self, X: Array, origin: Array) -> list[Array]:
        k = self.n_clusters
        if not isinstance(self.init, str):
            start = check_start("init", self.init, (k, X.shape[1])) - origin
            check_magnitude(np.abs(start).max(), "init")
            return [start]
        check_choice("init", self.init, ["k-means++", "random"])
        rng = check_random_state(self.random_state)
        tries = (10 if self.init == "random" else 1) if self.n_init == "auto" else self.n_init
        if self.init == "random":
            return [X[rng.choice(len(X), k, replace=False)] for _ in range(tries)]
        return [kmeans_plus_plus(X, k, rng, draws=2 + int(np.log(k))) for _ in range(tries)]

    def predict(self, X: Any) -> Array:
        """Each row's nearest centre."""
        return nearest_prototype(check_features(self, X, reset=False), self.cluster_centers_)[0]

    def transform(self, X: Any) -> Array:
        """Each row's distance to every centre, (m, k)."""
        return pairwise(check_features(self, X, reset=False), self.cluster_centers_)

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the squared error of X about the centres, so that higher is better."""
        X = check_features(self, X, reset=False)
        return -float(nearest_prototype(X, self.cluster_centers_)[1].sum())
