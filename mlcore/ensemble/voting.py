"""Majority, plurality and weighted voting."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.parallel import Parallel, delayed

from mlcore.ensemble.members import Committee, fit_member, output
from mlcore.ties import TIE
from mlcore.validation import Array, check_weights, choice


def vote(members: list, weights: Array, X: Any, classes: Array, soft: bool) -> Array:
    """(m, N): each class's share of the vote on each row of X, :eq:`ens-vote`."""
    total = np.zeros((X.shape[0], len(classes)))
    for member, weight in zip(members, weights, strict=True):
        total += weight * output(member, X, classes, soft)  # step 1
    return total / weights.sum()  # step 2


@dataclass(eq=False, repr=False)
class VotingClassifier(Committee):
    """Different learners, fitted to the same rows, that vote.

    `predict` is the plurality vote, weighted if there are `weights`. The majority vote gives the
    same answer where `accepted` is true, and rejects the other rows.

    Parameters
    ----------
    estimators : list of (str, classifier)
        The learners, with names.
    voting : {"hard", "soft"}, default="hard"
        Each member gives its whole vote to one class, or spreads it by its probabilities.
    weights : array-like of shape (T,) or None, default=None
        The size of each member's vote.
    n_jobs : int or None, default=None
        How many members joblib fits at once. It changes no result.

    Attributes
    ----------
    estimators_ : list
        The fitted members.

    Examples
    --------
    >>> from mlcore.bayes import NaiveBayes
    >>> from mlcore.datasets import load_watermelon
    >>> from mlcore.tree import DecisionTreeClassifier
    >>> X, y = load_watermelon("3.0")
    >>> vote = VotingClassifier([("bayes", NaiveBayes()), ("tree", DecisionTreeClassifier())])
    >>> vote.fit(X, y).accepted(X.loc[[1, 15]]).tolist()  # they disagree about melon 15
    [True, False]
    """

    estimators: Any
    _: KW_ONLY
    voting: str = choice("hard", ["hard", "soft"])
    weights: ArrayLike | None = None
    n_jobs: int | None = None

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Fit every learner to all the rows."""
        learners = self._learners()
        X = self._table(X, reset=True)
        self._weights = check_weights(self.weights, len(learners), "weights")
        codes = self._fit_classes(y, X.shape[0])
        jobs = (delayed(fit_member)(each, X, self.classes_[codes]) for each in learners)
        self.estimators_ = Parallel(self.n_jobs)(jobs)
        return self

    def predict_proba(self, X: Any) -> Array:
        """(m, N): each class's share of the vote."""
        X = self._table(X, reset=False)
        soft = self.voting == "soft"
        return self._settle(vote(self.estimators_, self._weights, X, self.classes_, soft))

    def accepted(self, X: Any) -> Array:
        """Whether one class has more than half of the vote, for each row."""
        return self.predict_proba(X).max(axis=1) > 0.5 + 10 * TIE
