"""ID3, C4.5's gain ratio and CART's Gini index, on categories, numbers and missing cells."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlcore.ties import TIE
from mlcore.tree.base import TreeClassifier, UnivariateTree
from mlcore.tree.grower import impurity, total_entropy
from mlcore.tree.ranked import CRITERIA, RankedTable
from mlcore.tree.structure import Tree
from mlcore.validation import Array, check_weights, choice


@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeClassifier(UnivariateTree, TreeClassifier):
    """A tree with a branch for each category, and two for a threshold on a number.

    A row that lacks a tested value, or has a category that training never saw, goes down every
    branch in the training rows' proportions. (In training, a piece under a hundredth of a row has
    no say in later splits.) A known category that no training row brought to a node gets that
    node's classes.

    A mixed node is split even if the best gain is zero, unless its minority is less than half a
    row. Ties go to the first column, the lowest threshold and the class seen first.

    Parameters
    ----------
    criterion : {"gini", "entropy", "gain_ratio", "error"}, default="gini"
        "entropy" takes the largest information gain. "gain_ratio" is C4.5's rule: the largest
        ratio among the columns of at least average gain, thresholds being chosen by gain.
        "error" gets the least weight wrong, as a stump for AdaBoost does when found by hand.
    max_depth : int or None, default=None
        The most tests on a path.
    min_samples_split : int, default=2
        The fewest rows at a node that may be split.
    min_samples_leaf : int, default=1
        At least two branches of a split (so both, at a threshold) must get this many rows.
    min_weight_fraction_leaf : float, default=0.0
        Those branches must also get this share of all the weight. Without some limit, the leaves
        are pure, and so weights have little effect.
    max_features : int, float, "sqrt", "log2" or None, default=None
        How many columns, or what share of them, each node draws at random to choose from. It
        draws more if none of those splits it. Ties then go to the column drawn first.
    pruning : {None, "pre", "post", "reduced_error"}, default=None
        "pre" makes only the splits that raise validation accuracy. "post" works on the whole tree,
        and cuts each subtree that a leaf would beat, from the bottom up. "reduced_error" also
        cuts those that a leaf would equal, which suits noisy data better.
    validation_fraction : float, default=0.25
        The share of the rows kept back for pruning, unless `fit` is given `X_val` and `y_val`.
    categorical_features : list of names or positions, mask, "all" or None, default=None
        Columns to treat as discrete although they hold numbers.
    random_state : int, RandomState or None, default=None
        The seed for `max_features` and for the rows kept back. Nothing else is random.
    class_weight : dict, "balanced" or None, default=None
        A factor on the weights of each class's rows, the validation rows included. "balanced"
        makes it inversely proportional to the class's number of rows.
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
        Each column's share of the impurity that the splits remove.

    Notes
    -----
    Missing cells cost time, because each piece of a divided row is counted like a whole row. To
    shorten a fit, at some cost in accuracy, raise `min_samples_leaf` or limit `max_depth`.

    Examples
    --------
    >>> from mlcore.datasets import load_watermelon
    >>> model = DecisionTreeClassifier(criterion="entropy").fit(*load_watermelon("3.0"))
    >>> print(model.rules())
    if texture = clear and density ≤ 0.3815: no (2)
    if texture = clear and density > 0.3815: yes (7)
    if texture = slightly blurry and surface = hard: no (4)
    if texture = slightly blurry and surface = soft: yes (1)
    if texture = blurry: no (3)
    """

    criterion: str = choice("gini", ["entropy", "gain_ratio", "gini", "error"])
    class_weight: Any = None

    def _impurity(self, y: Array, weights: Array) -> float:
        return impurity(CRITERIA[self.criterion], np.bincount(y, weights) / weights.sum())

    def _gains(self, tree: Tree) -> Array:
        """The impurity that each inner node's split removes, for each unit of the root's weight."""
        sums = tree.proba * (tree.weight / tree.weight[0])[:, None]
        mixed = np.array([impurity(CRITERIA[self.criterion], each) for each in sums])
        gain = mixed - np.bincount(tree.parent[1:], mixed[1:], len(mixed))
        return np.where(gain > TIE * mixed, gain, 0)


def attribute_scores(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    criterion: str = "entropy",
    categorical_features: Any = None,
) -> pd.DataFrame:
    """What the root of a tree finds in each column: gain, intrinsic value, ratio and threshold.

    The arguments are those of `DecisionTreeClassifier` and its `fit`. A discrete column has no
    threshold (NaN), and one that cannot split the rows has none and scores zero.

    Examples
    --------
    >>> from mlcore.datasets import load_watermelon
    >>> attribute_scores(*load_watermelon("3.0a")).round(4)
               gain  intrinsic value  gain ratio  threshold
    density  0.2624           0.7871      0.3334     0.3815
    sugar    0.3493           0.8740      0.3997     0.1260
    """
    stump = DecisionTreeClassifier(criterion=criterion, max_depth=1)
    X, codes = stump.set_params(categorical_features=categorical_features)._read(X, y)
    weights = check_weights(sample_weight, len(X))
    scores = np.tile([0, 0, 0, np.nan], (X.shape[1], 1))
    for j, size in enumerate(stump.encoding_.sizes):
        known = weights * ~np.isnan(X[:, j])
        tree = RankedTable(stump, X[:, [j]], np.array([size])).grow(codes, known)
        if tree.n_children[0]:
            gain = stump._gains(tree)[0] * known.sum() / weights.sum()
            spread = total_entropy(tree.weight[1:] / tree.weight[0])
            scores[j] = gain, spread, gain / spread, (tree.gap[0] / 2).sum()
    columns = ["gain", "intrinsic value", "gain ratio", "threshold"]
    return pd.DataFrame(scores, stump.encoding_.names, columns)
