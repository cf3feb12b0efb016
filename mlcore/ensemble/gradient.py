"""Gradient boosting: regression trees, each fitted to what the earlier ones leave unexplained."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import check_random_state

from mlcore.base import Estimator
from mlcore.encoding import TakesTables
from mlcore.ensemble.members import tree_for
from mlcore.tree import DecisionTreeRegressor, Presorted, TreeArguments
from mlcore.validation import Array, check_fitted, check_table, check_weights, integer, number


def gradient_boost(
    train: Callable, y: Array, start: float, T: int, rate: float
) -> Iterator[tuple[Any, Array]]:
    """Yield each round's tree, and the sum H after it, :eq:`ens-gradient-step`.

    ``train(targets)`` gives a tree, and its predictions for the m samples.
    `start` is the mean target, and `rate` is η.
    """
    H = np.full(len(y), start)  # step 1
    for _ in range(T):
        residuals = y - H  # step 2
        tree, h = train(residuals)  # step 3
        H = H + rate * h  # step 4
        yield tree, H


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingRegressor(TakesTables, TreeArguments, RegressorMixin, Estimator):
    """A sum of small regression trees that descends the squared error, one tree at a time.

    The table may hold text and missing cells, as for `DecisionTreeRegressor`.

    Parameters
    ----------
    learning_rate : float, default=0.1
        Multiplies each tree. At most 2: beyond that, a round raises the loss.
    n_estimators : int, default=100
        The number of rounds.
    max_depth : int or None, default=3
        The most tests on a path of a tree.
    min_samples_split, min_samples_leaf, max_features, categorical_features
        As for `DecisionTreeRegressor`.
    random_state : int, RandomState or None, default=None
        The seed for `max_features`. Nothing else is random.

    Attributes
    ----------
    start_ : float
        The mean target, from which the sum starts.
    estimators_ : list of DecisionTreeRegressor
        The trees, before they are multiplied by `learning_rate`.
    train_score_ : ndarray of shape (T,)
        The mean squared error on the training rows after each round.

    Examples
    --------
    >>> X, y = [["green", 1], ["green", 3], ["dark", None], ["dark", 3]], [2, 4, 9, 9]
    >>> GradientBoostingRegressor().fit(X, y).predict(X).round(1).tolist()
    [2.0, 4.0, 9.0, 9.0]
    """

    learning_rate: float = number(0.1, above=0, at_most=2)
    n_estimators: int = integer(100)
    max_depth: int | None = integer(3, also=[None])
    max_features: float | str | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Run the rounds."""
        X = check_table(self, X, reset=True)
        table = Presorted(tree_for(self, DecisionTreeRegressor()), X, y)
        weights = check_weights(sample_weight, len(table.y))
        rng = check_random_state(self.random_state)

        def train(targets: Array) -> tuple[Any, Array]:
            tree = table.fit(weights, rng.randint(2**31 - 1), targets)
            return tree, table.predictions(tree)

        self.start_ = float(np.average(table.y, weights=weights))
        self._rate = self.learning_rate
        rounds = gradient_boost(train, table.y, self.start_, self.n_estimators, self._rate)
        scored = [(tree, np.average((table.y - H) ** 2, weights=weights)) for tree, H in rounds]
        self.estimators_ = [tree for tree, _ in scored]
        self.train_score_ = np.array([score for _, score in scored])
        return self

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """What `predict` would have said after each round."""
        X = check_table(self, X, reset=False)
        H = np.full(len(X), self.start_)
        for h in Presorted.outputs(self.estimators_, X):
            H = H + self._rate * h[:, 0]
            yield H

    def predict(self, X: Any) -> Array:
        """(m,): the whole sum."""
        return deque(self.staged_predict(X), maxlen=1).pop()

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the squared error that the trees' splits remove."""
        check_fitted(self)
        removed = [h.feature_importances_ * h._gains(h.tree_).sum() for h in self.estimators_]
        total = np.sum(removed, axis=0)
        return total / (total.sum() or 1)
