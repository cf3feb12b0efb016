"""Naive Bayes that does its counting when a query arrives."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.bayes.generative import GenerativeClassifier
from mlcore.bayes.naive import NaiveBayes
from mlcore.encoding import encode
from mlcore.validation import Array, number


def lazy_log_likelihood(Q: Array, X: Array, y: Array, V: Array, alpha: float) -> Array:
    """Σⱼ ln P(xⱼ | c) by :eq:`bay-laplace`, as (q, N), counting only what is asked.

    The queries Q (q, d) and X (m, d) are codes. Attribute j has V[j] values.
    """
    members = np.eye(y.max() + 1)[y].T  # (N, m): 1 where row i is of class c
    known = members @ ~np.isnan(X)  # step 1
    added = np.where(known > 0, alpha, 1)  # with none known, any alpha gives 1 / V
    total = np.empty((len(Q), len(members)))
    for i, query in enumerate(Q):
        asked = ~np.isnan(query)
        matches = members @ np.equal(X, query)  # step 2
        factors = (matches + added)[:, asked] / (known + added * V)[:, asked]
        total[i] = np.log(factors).sum(axis=1)  # step 3
    return total


@dataclass(eq=False, repr=False)
class LazyNaiveBayes(GenerativeClassifier):
    """`NaiveBayes` without the tables: `fit` keeps the rows, and each query passes over them.

    Parameters
    ----------
    alpha, categorical_features
        As for `NaiveBayes`.

    Attributes
    ----------
    X_, y_ : ndarray of shape (m, d) and (m,)
        The encoded training rows, and their indices into `classes_`.

    Examples
    --------
    >>> model = LazyNaiveBayes().fit([["a"], ["a"], ["b"]], ["yes", "yes", "no"])
    >>> model.predict_proba([["a"], ["c"]]).round(3).tolist()
    [[0.229, 0.771], [0.4, 0.6]]
    """

    alpha: float = number(1.0, at_least=0, below=np.inf)
    categorical_features: Any = None

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Keep a copy of the rows."""
        self.X_ = encode(self, X, reset=True).copy()
        self.y_ = self._fit_classes(y, len(self.X_))
        return self

    def _log_joint(self, X: Array) -> Array:
        discrete, sizes = self.encoding_.discrete, self.encoding_.sizes
        # The prior and the Gaussians need all the rows, whatever is asked.
        rest = NaiveBayes(self.alpha).fit(np.where(discrete, np.nan, self.X_), self.y_)
        codes = X[:, discrete], self.X_[:, discrete]
        counted = lazy_log_likelihood(*codes, self.y_, sizes[discrete], self.alpha)
        return rest.predict_joint_log_proba(np.where(discrete, np.nan, X)) + counted
