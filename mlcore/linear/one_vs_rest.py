"""One binary learner for each class, against all the others."""

from typing import Any

import numpy as np
from sklearn.utils.metaestimators import available_if

from mlcore.linear.decomposition import Decomposition
from mlcore.ties import TIE
from mlcore.validation import Array


class OneVsRestClassifier(Decomposition):
    """Train a binary learner for each class against the rest, and trust the most confident.

    Parameters
    ----------
    estimator : estimator
        Any binary classifier. It receives X in the form that it came in (array, sparse matrix
        or DataFrame), with labels 0 and 1. Its confidence is its `decision_function` if it has
        one, else its `predict_proba`, else its `predict`.
    n_jobs : int or None, default=None
        How many learners to fit at once.

    Attributes
    ----------
    estimators_ : list of N estimators
        In the order of `classes_`. Two classes need only one, for `classes_[1]`.
    code_book_ : ndarray of shape (N, N)
        +1 for each learner's own class, and −1 for the rest; one column for two classes.

    Examples
    --------
    >>> from mlcore.linear import LogisticRegression
    >>> X, y = [[0, 0], [5, 0], [0, 5]], ["a", "b", "c"]
    >>> OneVsRestClassifier(LogisticRegression()).fit(X, y).predict([[4, 1]]).tolist()
    ['b']
    """

    def _code_book(self, n_classes: int) -> Array:
        book = 2 * np.eye(n_classes, dtype=int) - 1
        return book[:, 1:] if n_classes == 2 else book

    def _decode(self, confidences: Array) -> Array:
        return confidences

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: Any) -> Array:
        """(m, N): the learners' probabilities, scaled to sum to one.

        The predicted class is always the largest: it is lifted just clear of any equal or rival.
        """
        winners = self._winners(self.decision_function(X))
        each = [learner.predict_proba(X) for learner in self.estimators_]
        proba = each[0] if len(each) == 1 else np.array([p[:, 1] for p in each]).T
        proba = proba.astype(float) + np.finfo(float).tiny  # every learner may say 0
        tied = np.flatnonzero(winners != proba.argmax(axis=1))
        proba[tied, winners[tied]] = proba[tied].max(axis=1) * (1 + 2 * TIE)
        return proba / proba.sum(axis=1, keepdims=True)
