"""Random forests: bagged trees, whose every node chooses among a few random columns."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from mlcore.ensemble.bagging import Bagged
from mlcore.ensemble.members import tree_for
from mlcore.tree import DecisionTreeClassifier, TreeArguments
from mlcore.validation import Array, check_fitted, integer


@dataclass(eq=False, repr=False)
class RandomForestClassifier(TreeArguments, Bagged):
    """Bagged trees, made less alike by a fresh draw of candidate columns at each node.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    max_features : int, float, "sqrt", "log2" or None, default="sqrt"
        How many columns each node chooses among. None gives plain bagging.
    class_weight : dict, "balanced" or None, default=None
        A factor on the rows of each class. "balanced" gives the classes equal total weight in
        the whole table. It counts most where leaves stay mixed, so limit the trees' growth too.
    criterion, max_depth, min_samples_split, min_samples_leaf
        As for `DecisionTreeClassifier`.
    min_weight_fraction_leaf, categorical_features
        As for `DecisionTreeClassifier`.
    max_samples, bootstrap, oob_score, n_jobs, random_state, verbose
        As for `BaggingClassifier`.

    Attributes
    ----------
    estimators_ : list of DecisionTreeClassifier
        The trees.
    oob_score_ : float
        With `oob_score`, the out-of-bag accuracy.

    Examples
    --------
    >>> from mlcore.datasets import load_watermelon
    >>> X, y = load_watermelon("2.0a")  # text, with missing cells
    >>> RandomForestClassifier(random_state=0).fit(X, y).predict(X.loc[[2, 11]]).tolist()
    ['yes', 'no']
    """

    n_estimators: int = integer(100)
    _: KW_ONLY
    criterion: str = "gini"
    min_weight_fraction_leaf: float = 0.0
    max_features: float | str | None = "sqrt"
    class_weight: Any = None

    def _learners(self) -> list[Any]:
        return [tree_for(self, DecisionTreeClassifier())]

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the splits remove, averaged over the trees."""
        check_fitted(self)
        total = np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0)
        return total / (total.sum() or 1)
