"""MIDA, the multi-side incremental algorithm: layers of covers, each on a few attributes."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import Bunch

from mlcore.base import Classifier
from mlcore.covering.covers import Covers, build_covers
from mlcore.covering.pairs import column_units, largest, pair_sums, point_pairs, smallest
from mlcore.ties import TIE, first_best
from mlcore.validation import Array, check_features, check_number, choice, integer, number


def first_view(X: Array, y: Array, size: int | None, rule: str) -> Array:
    """The attributes with the largest :eq:`cov-pair-sums`: `size`, or enough."""
    m, d = X.shape
    covers = build_covers(X, y, rule)
    sums = pair_sums(X, point_pairs(covers))  # step 1
    if size is not None:
        check_number("n_features", size, at_least=1, at_most=d, integer=True)
        return np.sort(largest(sums, np.arange(d), size))
    for count in range(max(2, d // 3), d, max(1, d // 6)):
        F = np.sort(largest(sums, np.arange(d), count))  # step 2
        if cost(build_covers(X[:, F], y, rule)) <= cost(covers) + m / 20:  # step 3
            return F
    return np.arange(d)


def cost(covers: Covers) -> int:
    """The number of covers. One of radius 0 parts nothing, and counts once a sample."""
    return np.where(covers.radii > 0, 1, covers.counts).sum()


def vote(labels: Array, votes: Array) -> tuple[Array, Array]:
    """The earliest layer that votes for a winner, :eq:`cov-vote`, and whether two tie.

    `labels` and `votes` have shape (m, T). A layer that rejects a query has 0 votes.
    """
    queries = np.arange(len(labels))[:, None]
    tally = np.zeros((len(labels), labels.max() + 1))  # (m, N)
    np.add.at(tally, (queries, labels), votes)
    tied = (tally == tally.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return np.where(votes > 0, tally[queries, labels], 0).argmax(axis=1), tied


@dataclass(eq=False, repr=False)
class MIDA(Classifier):
    """Cover on a few attributes, keep the large covers, and hand the rest on to other attributes.

    A sample is settled once a large cover holds it, even if a small one does too. The last round
    keeps all its covers. It comes when few samples or one class are left, after a round that
    settles nothing, or at `max_rounds`. A query that every layer rejects gets the class of the
    nearest cover boundary, each measured in its own layer's attributes.

    Parameters
    ----------
    features : sequence of int or str, or None, default=None
        The first attribute subset F, by position or by column name. None covers on all
        attributes, takes one pair per cover, and picks those with the largest sums.
    delta : float or None, default=None
        δ, or δ1 in variant 2: smaller covers are deleted, and give the pairs. None takes the
        median of the first round's radii, leaving out those that are 0.
    step : int, default=1
        s, how many attributes to swap in a round. No more are dropped than can be added.
    n_features : int or None, default=None
        How many attributes to pick if `features` is None. None starts from a third of them, but at
        least two, and widens the view until it parts the classes nearly as well as all attributes
        do: until it needs at most one more cover for every 20 samples.
    limit : float or None, default=None
        k: an attribute is dropped only if its sum is below this. F may then grow.
    stop_size : int, default=3
        With no more samples than this left, the round is the last.
    max_rounds : int, default=20
        The most rounds.
    variant : {1, 2}, default=1
        In variant 1, the first layer that accepts a query decides. In variant 2, only covers of
        radius `delta2` or more settle their samples, and all the layers that accept vote. A tied
        vote goes to the earliest layer in the tie.
    delta2 : float or None, default=None
        δ2, for variant 2. None means twice δ1.
    weights : {"uniform", "count"}, default="uniform"
        For variant 2: a layer's vote counts 1, or the number of samples in the cover that casts it.
    radius : {"mid", "min", "max"}, default="mid"
        As for `CoveringClassifier`.
    scale : bool, default=True
        Scale each column to [0, 1] first, so that units do not choose the attributes. `delta`,
        `delta2`, `limit` and the covers are then on that scale.
    reject_ties : bool, default=False
        For variant 2: `covered` and `apply` count a tied vote as a rejection. `predict` still
        answers it.

    Attributes
    ----------
    layers_ : list of (ndarray, Covers)
        Each layer's attributes and covers. A round that keeps no cover makes no layer.
    history_ : list of Bunch
        Each round's `features`, `samples`, `covers`, `kept`, `settled`, `pairs` and `sums`.
        The rows in `covers` count within `samples`, and all others within X.
    delta_, delta2_ : float
        The δ1 and δ2 in use. They are equal in variant 1.
    offset_, scale_ : ndarray of shape (d,)
        The layers see ``(X - offset_) / scale_``.

    Examples
    --------
    >>> X = [[0, 0], [1, 0], [5, 0], [5, 9], [9, 0], [10, 0]]
    >>> model = MIDA(features=[0], delta=2, stop_size=2, scale=False).fit(X, list("aaabbb"))
    >>> [features.tolist() for features, covers in model.layers_]
    [[0], [1]]
    >>> model.predict([[1, 8], [5, 8]]).tolist()
    ['a', 'b']
    """

    features: Sequence[Any] | None = None
    delta: float | None = number(None, at_least=0)
    step: int = integer(1, at_least=0)
    _: KW_ONLY
    n_features: int | None = None
    limit: float | None = number(None, at_least=0)
    stop_size: int = integer(3, at_least=0)
    max_rounds: int = integer(20)
    variant: int = integer(1, at_most=2)
    delta2: float | None = number(None, at_least=0)
    weights: str = choice("uniform", ("uniform", "count"))
    radius: str = "mid"
    scale: bool = True
    reject_ties: bool = False

    def fit(self, X: Any, y: Any) -> Self:
        """Build the layers from the rows of X, whose classes are y."""
        X = check_features(self, X, reset=True)
        y = self._fit_classes(y, len(X))
        if self.variant == 1 and (self.delta2 is not None or self.weights != "uniform"):
            raise ValueError("delta2 and weights belong to variant 2. Set variant=2.")
        deltas = {"delta": self.delta, "delta2": self.delta2}
        self.offset_, self.scale_ = column_units(X, self.scale, **deltas)
        X = (X - self.offset_) / self.scale_
        self.history_ = list(self._rounds(X, y, self._first_view(X, y)))
        self.layers_ = [(r.features, r.covers[r.kept]) for r in self.history_ if r.kept.any()]
        return self

    def predict(self, X: Any) -> Array:
        """The class that the layers give each row."""
        return self._decide(X)[0]

    def covered(self, X: Any) -> Array:
        """Whether each row is accepted: by any layer, and under `reject_ties` with no tie."""
        return self.apply(X) >= 0

    def apply(self, X: Any) -> Array:
        """The layer that decides each row, counted from 0, or −1 if the row is rejected."""
        return self._decide(X)[1]

    def _rounds(self, X: Array, y: Array, F: Array) -> Iterator[Bunch]:
        """Cover K on F, keep the large covers, and let the others choose the next F."""
        K = np.arange(len(X))
        stuck = False
        for t in range(1, self.max_rounds + 1):
            view = X[np.ix_(K, F)]
            covers = build_covers(view, y[K], self.radius)  # step 1
            if t == 1:
                self._fit_delta(covers)
            few = len(K) <= self.stop_size or np.ptp(y[K]) == 0
            last = few or stuck or t == self.max_rounds  # step 2
            kept = last | ~covers.below(self.delta_)  # step 3
            settled = last | self._settles(covers[kept], view)
            pairs = K[point_pairs(covers[~kept])]  # step 4
            sums = pair_sums(X, pairs)  # on every attribute, in F or not
            layer = Bunch(features=F, samples=K, covers=covers, kept=kept)
            yield Bunch(**layer, settled=K[settled], pairs=pairs, sums=sums)
            if settled.all():  # step 6 would leave nothing
                return
            stuck = not settled.any()
            F = self._swap(F, sums) if sums.any() else F  # step 5
            K = K[~settled]  # step 6

    def _swap(self, F: Array, sums: Array) -> Array:
        """Trade the smallest sums in F for the largest outside it."""
        added = largest(sums, np.setdiff1d(np.arange(len(sums)), F), self.step)
        weak = F if self.limit is None else F[sums[F] < self.limit * (1 - TIE)]
        return np.union1d(np.setdiff1d(F, smallest(sums, weak, len(added))), added)

    def _settles(self, layer: Covers, view: Array) -> Array:
        """Which samples lie in a cover of radius δ2 or more. In variant 1, δ2 = δ."""
        return layer[~layer.below(self.delta2_)].locate(view)[2]

    def _decide(self, X: Any) -> tuple[Array, Array]:
        """Each row's class, and the layer that gave it or −1."""
        queries = (check_features(self, X, reset=False) - self.offset_) / self.scale_
        gaps = np.full((len(queries), len(self.layers_)), np.inf)
        labels, votes = np.zeros((2, *gaps.shape), int)
        for t, (F, covers) in enumerate(self.layers_):
            asked = (self.variant == 2) | ~votes.any(axis=1)
            if asked.any():
                cover, gaps[asked, t], inside = covers.locate(queries[np.ix_(asked, F)])
                labels[asked, t] = covers.labels[cover]
                votes[asked, t] = inside * (covers.counts[cover] if self.weights == "count" else 1)
        leader, tied = vote(labels, votes)
        layer = np.where(votes.any(axis=1), leader, first_best(-gaps))
        accepted = votes.any(axis=1) & ~(tied & self.reject_ties)
        return self.classes_[labels[np.arange(len(layer)), layer]], np.where(accepted, layer, -1)

    def _first_view(self, X: Array, y: Array) -> Array:
        if self.features is None:
            return first_view(X, y, self.n_features, self.radius)
        names = list(getattr(self, "feature_names_in_", []))
        given = [names.index(f) if f in names else f for f in np.array(self.features, object).flat]
        if not given:
            raise ValueError("features is empty. Name an attribute or more, or pass None.")
        for j in given:
            check_number("A position in features", j, at_least=0, below=X.shape[1], integer=True)
        return np.unique(given)

    def _fit_delta(self, covers: Covers) -> None:
        self.delta_ = self.delta2_ = covers.median_radius() if self.delta is None else self.delta
        if self.variant == 2:
            self.delta2_ = 2 * self.delta_ if self.delta2 is None else self.delta2
            check_number("delta2", self.delta2_, at_least=self.delta_)
