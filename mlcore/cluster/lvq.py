"""Learning vector quantisation: labelled prototypes, nudged by one sample at a time."""

from collections import namedtuple
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numba import njit
from sklearn.utils import check_random_state

from mlcore.base import Classifier
from mlcore.cluster.kmeans import KMeans
from mlcore.cluster.starts import check_start
from mlcore.distances import nearest_prototype, squared_norms
from mlcore.reporting import progress
from mlcore.scaling import centre_on_middle
from mlcore.ties import TIE
from mlcore.validation import Array, check_column, check_features, integer, number

Update = namedtuple("Update", ["row", "winner", "learning_rate", "prototypes"])


@njit(cache=True)
def lvq(X: Array, y: Array, P: Array, labels: Array, eta: float, radius: float) -> int:
    """Show each row to the prototypes P (k, d), which move in place: :eq:`clu-lvq`.

    y (m,) and `labels` (k,) are class numbers. The result is the last row's winner.
    """
    for i, x in enumerate(X):  # step 1
        winner = 0
        least = np.inf
        for j, prototype in enumerate(P):  # step 2
            square = 0.0
            for u in range(len(x)):
                square += (x[u] - prototype[u]) ** 2
            if square < least * (1 - TIE):  # a tie goes to the first
                winner = j
                least = square
        sign = 1 if labels[winner] == y[i] else -1  # step 3
        moved = P[winner] + sign * eta * (x - P[winner])
        if sign > 0 or np.sum(moved**2) <= radius**2:  # step 4
            for u in range(len(x)):
                P[winner, u] = moved[u]
    return winner


@dataclass(eq=False, repr=False)
class LVQ(Classifier):
    """Classify by the nearest of a few labelled prototypes, learned by Kohonen's LVQ1 rule.

    Where classes overlap, the bare rule pushes a prototype more often than it pulls it, and so
    drives it away without limit. Here no push may take one farther from the middle of the data
    than the farthest sample. The rule descends no fixed loss, so the prototypes kept are those that
    classified the training data best, at the start or after any pass (the latest, if several tie).

    Parameters
    ----------
    prototypes_per_class : int, default=3
        Each class starts with this many k-means centres, or one for each of its distinct rows
        if it has fewer.
    learning_rate : float, default=0.1
        η in the first pass, between 0 and 1. It falls linearly from pass to pass.
    max_iter : int, default=20
        The number of passes over the data.
    prototypes_init : array of shape (k, d) or None, default=None
        Starting prototypes, in place of the k-means centres.
    prototype_labels : array of shape (k,) or None, default=None
        Their classes. It must come with `prototypes_init` and name every class.
    shuffle : bool, default=True
        Visit the rows in a fresh random order in each pass.
    random_state : int, RandomState or None, default=None
        Seeds the start and the order.
    record : bool, default=False
        Keep every update in `history_`.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    prototypes_ : ndarray of shape (k, d)
        The prototypes.
    prototype_labels_ : ndarray of shape (k,)
        Their classes.
    n_iter_ : int
        The passes made.
    history_ : list of (row, winner, learning_rate, prototypes)
        With `record`, each update, as named tuples.

    Examples
    --------
    >>> model = LVQ(1, random_state=0).fit([[0], [1], [10], [11]], ["a", "a", "b", "b"])
    >>> model.predict([[3], [8]]).tolist()
    ['a', 'b']
    """

    prototypes_per_class: int = integer(3)
    _: KW_ONLY
    learning_rate: float = number(0.1, above=0, below=1)
    max_iter: int = integer(20)
    prototypes_init: Any = None
    prototype_labels: Any = None
    shuffle: bool = True
    random_state: Any = None
    record: bool = False
    verbose: bool = False

    def fit(self, X: Any, y: Any) -> Self:
        """Learn prototypes from the rows of X and their classes y."""
        X, origin = centre_on_middle(check_features(self, X, reset=True))
        codes = self._fit_classes(y, len(X))
        rng = check_random_state(self.random_state)
        P, labels = self._start(X, codes, origin, rng)
        radius = np.sqrt(squared_norms(X).max()) * (1 + TIE)
        passes = [P.copy()]
        self.history_: list[Update] = []
        for t in progress(range(self.max_iter), self.verbose, "LVQ", "pass"):
            eta = float(self.learning_rate) * (1 - t / self.max_iter)
            order = rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
            for rows in order[:, None] if self.record else [order]:  # to record, one at a time
                winner = lvq(X[rows], codes[rows], P, labels, eta, radius)
                if self.record:
                    self.history_.append(Update(int(rows[0]), winner, eta, P + origin))
            passes.append(P.copy())
        best = min(passes[::-1], key=lambda P: np.sum(labels[nearest_prototype(X, P)[0]] != codes))
        self.prototypes_ = best + origin
        self.prototype_labels_ = self.classes_[labels]
        self.n_iter_ = self.max_iter
        return self

    def _start(self, X: Array, codes: Array, origin: Array, rng: Any) -> tuple[Array, Array]:
        """The first prototypes (k, d), and their indices into `classes_` (k,)."""
        if (self.prototypes_init is None) != (self.prototype_labels is None):
            raise ValueError("Pass prototypes_init and prototype_labels together, or neither.")
        if self.prototype_labels is None:
            groups = [X[codes == code] for code in self.seen_order_]
            counts = [min(self.prototypes_per_class, len(np.unique(G, axis=0))) for G in groups]
            fits = [KMeans(k, random_state=rng).fit(G) for k, G in zip(counts, groups, strict=True)]
            centers = np.vstack([fit.cluster_centers_ for fit in fits])
            return centers, self.seen_order_.repeat(counts)
        names = check_column("prototype_labels", self.prototype_labels).tolist()
        classes = self.classes_.tolist()
        if set(names) != set(classes):
            raise ValueError(f"prototype_labels must name each class in {classes}, and no other.")
        start = check_start("prototypes_init", self.prototypes_init, (len(names), X.shape[1]))
        return start - origin, np.array([classes.index(name) for name in names])

    def predict(self, X: Any) -> Array:
        """The class of each row's nearest prototype."""
        winners, _ = nearest_prototype(check_features(self, X, reset=False), self.prototypes_)
        return self.prototype_labels_[winners]
