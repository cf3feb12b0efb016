"""The super-parent one-dependent estimator."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from mlcore.bayes.counting import MAX_CELLS
from mlcore.bayes.one_dependent import OneDependent, star
from mlcore.encoding import column_position
from mlcore.evaluation import splits_of
from mlcore.reporting import progress
from mlcore.ties import first_best
from mlcore.validation import Array, integer, number


@dataclass(eq=False, repr=False)
class SPODE(OneDependent):
    """Every attribute depends on the class and on one shared super-parent, :eq:`bay-spode`.

    Numeric columns are cut into bins. Missing cells and unseen categories are summed out.

    Parameters
    ----------
    super_parent : name, position or None, default=None
        None chooses the column with the best cross-validated accuracy; a tie goes to the first.
    cv : int or splitter, default=5
        The number of folds (stratified, always the same, and at most one per row), or a splitter.
    alpha : float, default=1.0
        Added to every count: 1 is the Laplace correction.
    n_bins : int, default=5
        The most bins for a numeric column. They hold about equally many training rows.
    categorical_features : list of names or positions, mask, "all" or None, default=None
        Numeric columns to treat as discrete, with no binning.
    max_cells : int, default=20000000
        Refuse a table whose pairs of columns would take more entries than this to count.
    verbose : bool, default=False
        Show the progress of the cross-validation.

    Attributes
    ----------
    super_parent_ : name
        The super-parent.
    cv_scores_ : ndarray of shape (d,) or None
        Each column's cross-validated accuracy as the super-parent, if there was a choice to make.
    edges_ : list of (parent, child)
        The arrows between attributes. The class is a parent of them all.
    cuts_ : dict of ndarray
        The boundaries between bins, for the position of each numeric column.

    Examples
    --------
    >>> X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], ["same", "other", "other", "same"]
    >>> SPODE().fit(X, y).predict(X).tolist()
    ['same', 'other', 'other', 'same']
    """

    super_parent: Any = None
    cv: Any = 5
    alpha: float = number(1.0, at_least=0, below=np.inf)
    n_bins: int = integer(5, at_least=2)
    categorical_features: Any = None
    max_cells: int = number(MAX_CELLS, at_least=1)
    verbose: bool = False

    def _learn(self, codes: Array, y: Array) -> None:
        names = self.encoding_.names
        self.cv_scores_: Array | None = None
        parent = 0
        if self.super_parent is not None:
            parent = column_position("super_parent", self.super_parent, names)
        elif len(y) > 1:
            cv = min(self.cv, len(y)) if isinstance(self.cv, Integral) else self.cv
            parent = self._choose(codes, y, splits_of(cv, codes.T, y))
        self.tree_ = self._fit_tree(star(parent, len(codes)), codes, y)
        self.super_parent_ = names[parent]
        self.edges_ = self._edges(self.tree_.parents)

    def _choose(self, codes: Array, y: Array, folds: list[tuple[Array, Array]]) -> int:
        """The k for which :eq:`bay-spode` is right on most held-out samples."""
        d = len(codes)
        right = np.zeros(d)
        for train, test in progress(folds, self.verbose, "SPODE", "fold"):
            seen, unseen = codes.take(train, axis=1), codes.take(test, axis=1)
            for k in range(d):
                model = self._fit_tree(star(k, d), seen, y[train])  # step 1
                predicted = self._winners(model.log_joint(unseen))  # step 2
                right[k] += np.sum(predicted == y[test])
        self.cv_scores_ = right / sum(len(test) for _, test in folds)
        return int(first_best(self.cv_scores_))  # step 3
