"""Naive Bayes from tables, made at once or a batch at a time."""

from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import ArrayLike

from mlcore.bayes.counting import laplace
from mlcore.bayes.gaussian import Moments, class_moments, gaussians, merge
from mlcore.bayes.generative import GenerativeClassifier
from mlcore.encoding import column_position, encode
from mlcore.validation import Array, check_column, check_fitted, check_labels, number


@njit(cache=True)
def count_values(X: Array, y: Array, N: int, first: Array) -> Array:
    """The counts for :eq:`bay-frequency`, in one table with a column for each class.

    Attribute j has the rows first[j] : first[j + 1], so none if it is continuous.
    """
    m, d = X.shape
    counts = np.zeros((first[d], N), dtype=np.int64)
    for i in range(m):
        for j in range(d):
            if first[j] < first[j + 1] and not np.isnan(X[i, j]):  # step 1
                counts[first[j] + int(X[i, j]), y[i]] += 1
    return counts


@njit(cache=True, error_model="numpy")
def naive_log_joint(
    X: Array, prior: Array, table: Array, first: Array, mean: Array, variance: Array
) -> Array:
    """ln P(c, x), the logarithm of :eq:`bay-naive`, as (m, N).

    table holds P(value | c), laid out as the counts are. mean and variance are (d, N),
    for :eq:`bay-gaussian`.
    """
    log_table = np.log(table)
    log_height = -np.log(2 * np.pi * variance) / 2
    score = np.zeros((len(X), len(prior))) + np.log(prior)  # step 1
    for i in range(len(X)):
        for j in range(X.shape[1]):
            x = X[i, j]
            if np.isnan(x):  # step 2
                continue
            if first[j] < first[j + 1]:  # step 3
                for c in range(len(prior)):
                    score[i, c] += log_table[first[j] + int(x), c]
            elif variance[j, 0] > 0:  # step 4
                for c in range(len(prior)):
                    gap = x - mean[j, c]
                    score[i, c] += log_height[j, c] - gap**2 / (2 * variance[j, c])
    return score


@dataclass(eq=False, repr=False)
class NaiveBayes(GenerativeClassifier):
    """Naive Bayes on discrete and Gaussian columns together, :eq:`bay-naive`.

    A missing cell or an unseen category is left out of the product, and so is a constant numeric
    column. Unlike scikit-learn's, the prior is corrected too and a variance divides by n − 1.
    A class whose n values in a column are all equal gets 1/n of the whole column's variance, so
    that one stray value cannot veto it.

    Parameters
    ----------
    alpha : float, default=1.0
        Added to every count: 1 is the Laplace correction, 0 is maximum likelihood.
    categorical_features : list of names or positions, mask, "all" or None, default=None
        Numeric columns to treat as discrete. Other kinds of column always are.

    Attributes
    ----------
    class_count_, class_prior_ : ndarray of shape (N,)
        The rows seen in each class, and P(c).
    category_count_, tables_ : dict of ndarray of shape (N, values)
        For the position j of each discrete column, the counts and P(xⱼ | c). See `table`.
    theta_, var_ : ndarray of shape (N, d)
        The mean and variance of each class in each numeric column; 0 in a discrete one.
    encoding_ : Encoding
        The columns' names, kinds and categories.

    Examples
    --------
    >>> from mlcore.datasets import load_watermelon
    >>> X, y = load_watermelon("3.0")
    >>> model = NaiveBayes().fit(X, y)
    >>> model.predict(X.loc[[1, 11]]).tolist()
    ['yes', 'no']
    >>> model.table("color").loc["yes"].round(3).to_dict()
    {'green': 0.364, 'dark': 0.455, 'light': 0.182}
    """

    alpha: float = number(1.0, at_least=0, below=np.inf)
    categorical_features: Any = None

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Count the rows, and make the tables."""
        X = encode(self, X, reset=True)
        self._summarise(X, self._fit_classes(y, len(X)))
        return self._estimate()

    def _summarise(self, X: Array, y: Array) -> None:
        X = np.require(X, float, ["C", "W"])  # one layout, so that each loop is compiled once
        N = len(self.classes_)
        discrete = self.encoding_.discrete
        self._first = first = np.append(0, self.encoding_.sizes.cumsum())
        counts = count_values(X, y, N, first) if first[-1] else np.empty((0, N), dtype=int)
        columns = np.flatnonzero(discrete).tolist()
        self.category_count_ = {j: counts[first[j] : first[j + 1]].T for j in columns}
        self.class_count_ = np.bincount(y, minlength=N)
        moments = class_moments(X[:0] if discrete.all() else X, y, N)
        self.moments_ = Moments(*(each * ~discrete for each in moments))

    def partial_fit(self, X: Any, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Add rows, with the same result as one `fit` on all the rows so far.

        A batch may bring new categories and new classes. `classes` is optional: it makes room
        for classes that no row has shown yet.
        """
        old = copy(self) if hasattr(self, "classes_") else None
        if old is None and classes is None:
            return self.fit(X, y)
        X = encode(self, X, reset=old is None, grow=True)
        known = old.classes_ if old else np.empty(0)
        seen = [known[c] for c in old.seen_order_ if old.class_count_[c]] if old else []
        announced = known[:0] if classes is None else check_column("classes", classes)
        labels = np.array([*seen, *check_column("y", y, len(X)), *known, *announced], object)
        self.classes_, codes, self.seen_order_ = check_labels(labels)
        self._summarise(X, codes[len(seen) : len(seen) + len(X)])
        if old:
            place = (self.classes_[:, None] == known).astype(int)  # from old classes to new
            self.class_count_ += place @ old.class_count_
            self.moments_ = merge(Moments(*(place @ each for each in old.moments_)), self.moments_)
            for j, counts in self.category_count_.items():
                counts[:, : old.encoding_.sizes[j]] += place @ old.category_count_[j]
        return self._estimate()

    def _estimate(self) -> Self:
        self.theta_, self.var_ = gaussians(self.moments_)
        self.class_prior_ = laplace(self.class_count_, self.alpha)
        self.tables_ = {j: laplace(each, self.alpha) for j, each in self.category_count_.items()}
        return self

    def _log_joint(self, X: Array) -> Array:
        table = np.hstack([np.empty((len(self.classes_), 0)), *self.tables_.values()])
        table, mean, variance = (each.T.copy() for each in (table, self.theta_, self.var_))
        X = np.require(X, float, ["C", "W"])
        return naive_log_joint(X, self.class_prior_.copy(), table, self._first, mean, variance)

    def table(self, column: Any) -> pd.DataFrame:
        """For each class, P(value | c) in a discrete column, or a numeric one's mean and sd."""
        check_fitted(self)
        j = column_position("column", column, self.encoding_.names)
        if j in self.tables_:
            return pd.DataFrame(self.tables_[j], self.classes_, self.encoding_.categories[j])
        moments = {"mean": self.theta_[:, j], "sd": np.sqrt(self.var_[:, j])}
        return pd.DataFrame(moments, self.classes_)
