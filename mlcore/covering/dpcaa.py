"""DPCAA, which selects attributes by how much the point pairs differ in them."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin

from mlcore.base import Estimator
from mlcore.covering.covers import Covers, build_covers
from mlcore.covering.pairs import column_units, pair_sums, point_pairs, smallest
from mlcore.evaluation import splits_of
from mlcore.ties import TIE
from mlcore.validation import Array, check_features, check_fitted, check_labels, integer, number


def dpcaa(X: Array, y: Array, splits: list, delta: Any, step: int, rule: str) -> tuple:
    """Drop attributes by :eq:`cov-pair-sums`. Return the best trial, and all."""
    F = np.arange(X.shape[1])
    trials: list[dict] = []
    while True:
        sums = np.zeros(len(F))
        wrong: list[bool] = []
        for train, test in splits:
            view = X[np.ix_(train, F)]
            covers = build_covers(view, y[train], rule)  # step 1
            pairs = point_pairs(covers, usual_delta(covers) if delta is None else delta)
            sums += pair_sums(view, pairs)  # step 2
            answering, _, _ = covers.locate(X[np.ix_(test, F)])
            wrong.extend(covers.labels[answering] != y[test])  # step 3
        trials.append({"features": F, "sums": sums, "error": float(np.mean(wrong))})
        if len(trials) > 1 and trials[-1]["error"] > trials[-2]["error"] + TIE:
            return trials[-2], trials  # step 4
        if len(F) == 1 or not sums.any():
            return trials[-1], trials  # step 5
        weakest = smallest(sums, np.arange(len(F)), min(step, len(F) - 1))
        F = np.delete(F, weakest)  # step 6


def usual_delta(covers: Covers) -> float:
    """The median radius; or a hair more if it is also the least, as it may be on a grid."""
    least = covers.radii.min(where=covers.radii > 0, initial=covers.radii.max())
    return max(covers.median_radius(), least * (1 + 4 * TIE))


@dataclass(eq=False, repr=False)
class DPCAA(SelectorMixin, Estimator):
    """Drop the attributes on which point pairs differ least, until the held-out error rises.

    The name stands for point-pair principal component analysis, but it is not PCA.

    A drop that leaves the error as it was is kept. The search also ends when one attribute is
    left, or when no cover is small enough to give a pair.

    Parameters
    ----------
    delta : float or None, default=None
        δ: covers of smaller radius give the pairs. None takes each covering's median radius, or
        a hair more if that is also its least, as it often is on one-hot columns.
    step : int, default=1
        s, how many attributes to drop in a round.
    radius : {"mid", "min", "max"}, default="mid"
        As for `CoveringClassifier`.
    cv : int, splitter or None, default=None
        Each training part is covered and gives pairs, and each test part gives the error. All
        rounds use the same splits. None means ``KFold(5)``, or one fold a row if there are fewer.
    scale : bool, default=True
        Scale each column to [0, 1] first, so that units do not decide which is dropped. `delta`
        is then measured on that scale. `transform` returns columns as they were given.

    Attributes
    ----------
    support_ : ndarray of shape (d,)
        Which attributes are kept.
    error_ : float
        Their held-out error. It guided the search, so it is optimistic.
    history_ : list of dict
        For every subset tried: its "features", their pair "sums" and its "error".

    Examples
    --------
    >>> X = [[0, 5], [1, 5], [2, 5], [7, 5], [8, 5], [9, 5]]
    >>> DPCAA().fit(X, list("aaabbb")).get_support().tolist()
    [True, False]
    """

    delta: float | None = number(None, at_least=0)
    step: int = integer(1)
    _: KW_ONLY
    radius: str = "mid"
    cv: Any = None
    scale: bool = True

    def fit(self, X: Any, y: Any) -> Self:
        """Choose among the columns of X, whose rows have the classes y."""
        X = check_features(self, X, reset=True)
        _, y, _ = check_labels(y, len(X))
        splits = splits_of(np.clip(len(X), 2, 5) if self.cv is None else self.cv, X, y)
        low, span = column_units(X, self.scale, delta=self.delta)
        X = (X - low) / span
        best, self.history_ = dpcaa(X, y, splits, self.delta, self.step, self.radius)
        self.support_ = np.isin(np.arange(X.shape[1]), best["features"])
        self.error_ = best["error"]
        return self

    def _get_support_mask(self) -> Array:
        check_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
