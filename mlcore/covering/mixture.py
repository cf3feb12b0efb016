"""The probability model: covers read as Gaussians, refitted by EM."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from mlcore.base import Classifier
from mlcore.cluster import GaussianMixture
from mlcore.covering.covers import Covers, build_covers
from mlcore.distances import blocks, nearest
from mlcore.softmax import softmax
from mlcore.validation import MAX_SAMPLES, Array, check_features, check_size, number


def class_mixtures(X: Array, y: Array, covers: Covers, floor: float, **em: Any) -> list:
    """Each class's density, fitted by EM from the start :eq:`cov-start`.

    A ball's variance is :eq:`cov-ball-variance`.
    """
    mixtures = []
    for label in np.unique(y):
        own = covers[covers.labels == label]  # step 1
        mixture = GaussianMixture(len(own), covariance_type="spherical", **em)
        mixture.weights_init = own.counts / own.counts.sum()  # step 2
        mixture.means_init = own.centers
        mixture.precisions_init = 1 / np.maximum(own.radii**2 / (X.shape[1] + 2), floor)
        mixture.reg_covar = floor
        mixtures.append(mixture.fit(X[y == label]))  # step 3
    return mixtures


def posterior(X: Array, mixtures: list[GaussianMixture], priors: Array) -> Array:
    """The (m, N) probabilities :eq:`cov-posterior`."""
    log_densities = np.column_stack([each.score_samples(X) for each in mixtures])
    return softmax(log_densities + np.log(priors))  # step 4


def resolution(X: Array) -> float:
    """The median squared distance from a distinct row to the next, per attribute."""
    distinct = np.unique(X, axis=0)
    if len(distinct) == 1:
        return 1.0  # all classes then share one density, whatever its width
    return float(np.median(nearest(distinct)[0] ** 2)) / X.shape[1]


@dataclass(eq=False, repr=False)
class CoveringMixture(Classifier):
    """A mixture of spherical Gaussians for each class, started from its covers. It rejects nothing.

    Parameters
    ----------
    radius : {"mid", "min", "max"}, default="mid"
        As for `CoveringClassifier`.
    var_floor : float, default=2.0
        The least variance, as a multiple of the data's resolution: the median squared distance
        between neighbouring samples, divided by d. Without a floor, EM would shrink each cover
        of one sample to a spike.
    max_iter : int, default=200
        The most rounds of EM. With 0, the covers are read as Gaussians and not refitted.
    tol : float, default=1e-3
        EM stops when a round adds less than this to the mean log-likelihood.
    record : bool, default=False
        Keep the rounds of EM in each mixture's `history_`.
    max_samples : int, default=20000
        The most rows. EM holds a number for each sample and cover of a class: m×m at worst.

    Attributes
    ----------
    covers_ : Covers
        The covers that EM started from.
    mixtures_ : list of GaussianMixture
        Each class's density.
    class_prior_ : ndarray of shape (N,)
        Each class's share of the samples.
    floor_ : float
        The least variance, in the squared units of X.
    n_iter_ : int
        The most rounds that any class took.

    Examples
    --------
    >>> model = CoveringMixture().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> model.predict_proba([[1], [2]]).round(2).tolist()
    [[0.82, 0.18], [0.5, 0.5]]
    """

    radius: str = "mid"
    _: KW_ONLY
    var_floor: float = number(2.0, above=0, below=np.inf)
    max_iter: int = 200
    tol: float = 1e-3
    record: bool = False
    max_samples: int = MAX_SAMPLES

    def fit(self, X: Any, y: Any) -> Self:
        """Cover the rows of X, whose classes are y, and refit each class by EM."""
        X = check_features(self, X, reset=True)
        check_size("CoveringMixture", len(X), self.max_samples)
        y = self._fit_classes(y, len(X))
        self.class_prior_ = np.bincount(y) / len(y)
        self.covers_ = build_covers(X, y, self.radius)
        self.floor_ = self.var_floor * resolution(X)
        em = {"max_iter": self.max_iter, "tol": self.tol, "record": self.record}
        self.mixtures_ = class_mixtures(X, y, self.covers_, self.floor_, **em)
        self.n_iter_ = max(mixture.n_iter_ for mixture in self.mixtures_)
        return self

    def predict_proba(self, X: Any) -> Array:
        """Each class's posterior, :eq:`cov-posterior`, for each row: (m, N)."""
        X = check_features(self, X, reset=False)
        parts = blocks(len(X), len(self.covers_))
        proba = [posterior(X[rows], self.mixtures_, self.class_prior_) for rows in parts]
        return self._settle(np.vstack(proba))
