"""Many trees on one table, which is encoded and ranked once for all of them."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
from sklearn.base import clone

from mlcore.encoding import encode
from mlcore.tree.classifier import DecisionTreeClassifier
from mlcore.tree.ranked import RankedTable
from mlcore.validation import Array


class Presorted:
    """The table (X, y), made ready for an ensemble to fit any number of copies of `tree`.

    That is a `DecisionTreeClassifier` or a `DecisionTreeRegressor`.
    """

    def __init__(self, tree: Any, X: Any, y: Array) -> None:
        self.tree = clone(tree)
        self.X, self.y = self.tree._read(X, y)
        self.X = np.require(self.X, requirements=["C", "W"])  # or `mistakes` would copy it often
        self.ranked = RankedTable(self.tree, self.X, self.tree.encoding_.sizes)
        self.factors = self.tree._weigh(self.y, None)  # of `class_weight`

    @staticmethod
    def takes(learner: Any) -> bool:
        """Whether the learner is a `DecisionTreeClassifier` with no pruning."""
        return type(learner) is DecisionTreeClassifier and learner.pruning is None

    def fit(self, weights: Array, seed: int, target: Array | None = None) -> Any:
        """The tree that ``fit(X, y, weights)`` would give, with `seed` as its `random_state`.

        A regression tree may be given another `target` in place of y, such as the residuals.
        """
        if weights.shape != self.y.shape:
            raise ValueError(f"weights has shape {weights.shape}. Pass one weight for each row.")
        if target is not None and not (self.ranked.regression and target.shape == self.y.shape):
            raise ValueError("target is for a regression tree, with one number for each row.")
        tree = self.ranked.grow(self.y if target is None else target, weights * self.factors, seed)
        member = copy(self.tree)
        member.random_state = seed
        member.tree_ = member._prune_by_cost(tree)
        return member

    def predictions(self, member: Any) -> Array:
        """(m,): what a regression tree that was fitted here predicts for the rows."""
        return member.tree_.predict_proba(self.X)[:, 0]

    def mistakes(self, member: DecisionTreeClassifier) -> Array:
        """Which of the rows a tree that was fitted here gets wrong."""
        return member._winners(member.tree_.predict_proba(self.X)) != self.y

    @staticmethod
    def outputs(members: list, X: Any) -> Iterator[Array]:
        """Each tree's (m, N) class shares or (m, 1) predictions, with X encoded only once."""
        X = np.require(encode(members[0], X, reset=False), requirements=["C", "W"])
        return (each.tree_.predict_proba(X) for each in members)
