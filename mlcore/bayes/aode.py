"""The averaged one-dependent estimator."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.bayes.counting import MAX_CELLS, count
from mlcore.bayes.one_dependent import AttributeTree, OneDependent, star
from mlcore.validation import Array, integer, number


def average_spodes(
    codes: Array, spodes: list[AttributeTree], common: list[Array], naive: AttributeTree
) -> Array:
    """The logarithm of :eq:`bay-aode`, as (m, N), for the (d, m) codes of the queries.

    common[k][v] says whether value v of attribute k is common enough to be trusted.
    """
    m = codes.shape[1]
    total = np.full((m, len(naive.prior)), -np.inf)  # ln 0
    votes = np.zeros((m, 1))
    for k, spode in enumerate(spodes):
        rows = common[k][codes[k]]  # step 1
        score = spode.log_joint(codes[:, rows])  # step 2
        total[rows] = np.logaddexp(total[rows], score)
        votes[rows] += 1
    total -= np.log(np.maximum(votes, 1))  # step 3
    rows = votes[:, 0] == 0
    total[rows] = naive.log_joint(codes[:, rows])  # step 4
    return total


@dataclass(eq=False, repr=False)
class AODE(OneDependent):
    """The average of the SPODEs whose super-parent's value is common enough, :eq:`bay-aode`.

    A row with no such value is classified by naive Bayes.

    Parameters
    ----------
    min_count : int, default=1
        How many training rows must share a value for it to act as a super-parent.
    alpha, n_bins, categorical_features, max_cells
        As for `SPODE`.

    Attributes
    ----------
    trees_ : list of AttributeTree
        One SPODE for each column.
    cuts_ : dict of ndarray
        The boundaries between bins, for the position of each numeric column.

    Examples
    --------
    >>> X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], ["same", "other", "other", "same"]
    >>> AODE().fit(X, y).predict_proba([["a", "b"]]).round(3).tolist()
    [[0.667, 0.333]]
    """

    min_count: int = integer(1)
    alpha: float = number(1.0, at_least=0, below=np.inf)
    n_bins: int = integer(5, at_least=2)
    categorical_features: Any = None
    max_cells: int = number(MAX_CELLS, at_least=1)

    def _learn(self, codes: Array, y: Array) -> None:
        d = len(codes)
        self.trees_ = [self._fit_tree(star(parent, d), codes, y) for parent in range(d)]
        self.naive_ = self._fit_tree(dict.fromkeys(range(d)), codes, y)
        counts = [count([codes[j]], [self.sizes_[j]]) for j in range(d)]
        self.common_ = [np.append(each >= self.min_count, False) for each in counts]  # −1: a gap

    def _log_joint(self, X: Array) -> Array:
        return average_spodes(self._codes(X), self.trees_, self.common_, self.naive_)
