"""Zhang and Zhang's classifier, with its covers in the samples' own space or on a sphere."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from mlcore.base import Classifier
from mlcore.covering.covers import Covers, build_covers
from mlcore.covering.sphere import ROUNDING, MPNetwork, lift
from mlcore.scaling import check_magnitude
from mlcore.ties import TIE
from mlcore.validation import Array, check_features, check_fitted, check_number, choice


class OneCovering(Classifier):
    """A classifier that is one set of covers.

    A subclass supplies `_cover`, which turns X and the class indices y into `Covers`. If these lie
    in another space, it also supplies `_locate`, which takes the queries there.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Cover the rows of X, whose classes are y."""
        X = check_features(self, X, reset=True)
        check_magnitude(np.ptp(X, axis=0).max())
        self.covers_ = self._cover(X, self._fit_classes(y, len(X)))
        self.centers_ = self.covers_.centers
        self.radii_ = self.covers_.radii
        self.cover_classes_ = self.classes_[self.covers_.labels]
        return self

    def predict(self, X: Any) -> Array:
        """The class of the cover that holds each row most deeply, or of the nearest boundary."""
        cover, _, _ = self._locate(check_features(self, X, reset=False))
        return self.cover_classes_[cover]

    def covered(self, X: Any) -> Array:
        """Whether each row lies in a cover. Those that do not are the rejected ones."""
        return self._locate(check_features(self, X, reset=False))[2]

    def _locate(self, X: Array) -> tuple[Array, ...]:
        return self.covers_.locate(X)


@dataclass(eq=False, repr=False)
class CoveringClassifier(OneCovering):
    """Zhang and Zhang's covering algorithm: balls that each hold samples of one class.

    A query in covers of several classes goes to the one that it is deepest in, and a query in
    none to the nearest boundary, :eq:`cov-decide`. Ties go to the cover with more samples, and
    then to the class seen first. As for kNN, the columns should be in comparable units.

    Parameters
    ----------
    radius : {"mid", "min", "max"}, default="mid"
        With d1 the distance to the nearest sample of another class, and d2 that to the farthest
        nearer one of the centre's own: (d1 + d2)/2, d2, or d1 with the boundary left out.
        When there is only one class, all three are d2.
    space : {"euclidean", "sphere"}, default="euclidean"
        "sphere" lifts the samples by :eq:`cov-lift` and applies the rule to inner products, so
        that each cover is an M-P neuron. A query beyond R is rejected, and `predict` moves it
        in to the rim.
    sphere_radius : float or None, default=None
        R, at least the largest distance of a sample from `origin_`. None means that distance.
    shuffle : bool, default=False
        Visit the samples in random order, and not in row order.
    random_state : int, RandomState or None, default=None
        The seed for `shuffle`.

    Attributes
    ----------
    centers_ : ndarray of shape (n, d), or (n, d + 1) on the sphere
        The centres, in the order that they were visited.
    radii_ : ndarray of shape (n,)
        The radii. On the sphere they are chords.
    cover_classes_ : ndarray of shape (n,)
        Each cover's class.
    covers_ : Covers
        The same, with each cover's count of samples and its point pair.
    sphere_radius_ : float or None
        The R in use, on the sphere.
    origin_ : ndarray of shape (d,)
        On the sphere only: the point from which samples are measured before the lift. It is 0 for
        a column whose range holds 0, and the middle of the range for any other.

    Examples
    --------
    >>> model = CoveringClassifier().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> model.centers_.ravel().tolist(), model.radii_.tolist()
    ([0.0, 3.0], [2.0, 1.5])
    >>> model.predict([[-1], [9]]).tolist(), model.covered([[-1], [9]]).tolist()
    (['a', 'b'], [True, False])
    """

    radius: str = "mid"
    space: str = choice("euclidean", ("euclidean", "sphere"))
    _: KW_ONLY
    sphere_radius: float | None = None
    shuffle: bool = False
    random_state: Any = None

    def to_network(self) -> MPNetwork:
        """The covers as a network of M-P neurons, by :eq:`cov-half-space`."""
        check_fitted(self)
        if self.sphere_radius_ is None:
            raise ValueError("A cover is a neuron only with space='sphere'.")
        R, r = self.sphere_radius_, self.radii_
        thresholds = R**2 - r**2 / 2
        slack = np.where(self.covers_.closed, 1, -1) * (ROUNDING * R**2 + TIE * r**2)
        to_outputs = np.eye(len(self.classes_))[self.covers_.labels]
        return MPNetwork(R, self.centers_, thresholds, slack, to_outputs, self.origin_)

    def _cover(self, X: Array, y: Array) -> Covers:
        self.sphere_radius_: float | None = None
        on_sphere = self.space == "sphere"
        X = self._lift(X) if on_sphere else X
        order = np.arange(len(X))
        if self.shuffle:
            check_random_state(self.random_state).shuffle(order)
        covers = build_covers(X[order], y[order], self.radius, power=2 if on_sphere else 1)
        covers.rows = order[covers.rows]
        covers.rivals = np.append(order, -1)[covers.rivals]
        seen = np.argsort(self.seen_order_)[covers.labels]  # in row order, whatever the shuffle
        covers.precedence = np.argsort(np.lexsort((seen, -covers.counts)))
        return covers

    def _lift(self, X: Array) -> Array:
        """Put the sphere among the rows of X, by default as tightly as it goes, and lift them."""
        low, high = X.min(axis=0), X.max(axis=0)
        self.origin_ = np.where((low > 0) | (high < 0), (low + high) / 2, 0.0)
        longest = float(np.linalg.norm(X - self.origin_, axis=1).max())
        R = (longest or 1.0) if self.sphere_radius is None else self.sphere_radius
        check_number("sphere_radius", R, above=0, at_least=longest * (1 - TIE), below=np.inf)
        self.sphere_radius_ = R
        return lift(X - self.origin_, R)[0]

    def _locate(self, X: Array) -> tuple[Array, ...]:
        if self.sphere_radius_ is None:
            return self.covers_.locate(X)
        lifted, within = lift(X - self.origin_, self.sphere_radius_)
        cover, gap, covered = self.covers_.locate(lifted)
        return cover, gap, covered & within
