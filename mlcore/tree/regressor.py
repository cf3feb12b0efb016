"""Regression trees: the same grower, with the variance of the targets as the impurity."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from mlcore.encoding import encode
from mlcore.scaling import check_magnitude
from mlcore.tree.base import UnivariateTree
from mlcore.tree.structure import Tree
from mlcore.validation import Array, check_target, check_weights, choice


@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeRegressor(RegressorMixin, UnivariateTree):
    """A tree whose splits lower the squared error, and whose leaves predict their mean target.

    Categories, missing cells and ties are treated as in `DecisionTreeClassifier`.

    Parameters
    ----------
    criterion : {"squared_error"}, default="squared_error"
        The impurity: the variance of a node's targets.
    max_depth : int or None, default=None
        The most tests on a path.
    min_samples_split : int, default=2
        The fewest rows at a node that may be split.
    min_samples_leaf : int, default=1
        At least two branches of a split (so both, at a threshold) must get this many rows.
    min_weight_fraction_leaf : float, default=0.0
        Those branches must also get this share of all the weight.
    max_features : int, float, "sqrt", "log2" or None, default=None
        How many columns, or what share of them, each node draws at random to choose from.
    categorical_features : list of names or positions, mask, "all" or None, default=None
        Columns to treat as discrete although they hold numbers.
    random_state : int, RandomState or None, default=None
        The seed for `max_features`. Nothing else is random.
    ccp_alpha : float, default=0.0
        The price of a leaf in cost-complexity pruning, which needs no validation set. 0 prunes
        nothing, and `cost_complexity_pruning_path` lists the prices that matter.

    Attributes
    ----------
    tree_ : Tree
        The nodes, as arrays. `nodes` and `rules` put them into words.
    encoding_ : Encoding
        The columns' names, kinds and categories.
    feature_importances_ : ndarray of shape (d,)
        Each column's share of the squared error that the splits remove.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"size": ["small", "small", "large", "large"], "days": [1, 2, 1, 9]})
    >>> print(DecisionTreeRegressor().fit(X, [3, 3, 8, 6.5]).rules())
    if size = small: 3 (2)
    if size = large and days ≤ 5: 8 (1)
    if size = large and days > 5: 6.5 (1)
    """

    criterion: str = choice("squared_error", ["squared_error"])

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree."""
        X, y = self._read(X, y)
        self.tree_ = self._grow(X, y, self._weigh(y, sample_weight))
        return self

    def predict(self, X: Any) -> Array:
        """(m,): the mean training target in each row's leaf."""
        X = encode(self, X, reset=False)
        return self.tree_.predict_proba(X)[:, 0]

    def _read(self, X: Any, y: Any) -> tuple[Array, Array]:
        X = encode(self, X, reset=True)
        y = check_target(y, len(X))
        check_magnitude(np.abs(y).max(initial=1), "y")
        check_magnitude(np.ptp(y), "y")
        return X, y

    def _weigh(self, y: Array, sample_weight: Any) -> Array:
        return check_weights(sample_weight, len(y))

    def _predictions(self) -> Array:
        return self.tree_.proba[:, 0]

    def _impurity(self, y: Array, weights: Array) -> float:
        return np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)

    def _gains(self, tree: Tree) -> Array:
        """The variance of each node's children's means, :eq:`tree-between`, times its share."""
        mean = tree.proba[:, 0]
        parent = tree.parent[1:]
        between = tree.weight[1:] / tree.weight[0] * (mean[1:] - mean[parent]) ** 2
        return np.bincount(parent, between, len(mean))
