"""What the kinds of tree share: their arguments, their description in words, and their pruning."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import Bunch, check_random_state

from mlcore.base import Classifier, Estimator
from mlcore.encoding import TakesTables, encode
from mlcore.evaluation import validation_split
from mlcore.ties import TIE
from mlcore.tree.pruning import PRUNERS, cut_back, right_as_leaf, weakest_links
from mlcore.tree.ranked import RankedTable
from mlcore.tree.structure import Tree
from mlcore.tree.wording import category_answers, figures, label_texts, one_line, write_rules
from mlcore.validation import (
    Array,
    check_column,
    check_fitted,
    check_weights,
    choice,
    class_weights,
    integer,
    number,
)


@dataclass(eq=False, repr=False, kw_only=True)
class TreeArguments:
    """The arguments that trees, forests and boosted trees share. See `DecisionTreeClassifier`."""

    max_depth: int | None = integer(None)
    min_samples_split: int = integer(2, at_least=2)
    min_samples_leaf: int = integer(1)
    categorical_features: Any = None
    random_state: Any = None


class BaseTree(TakesTables, TreeArguments):
    """A tree that describes itself. A subclass supplies `_predictions()`, one for each node."""

    tree_: Tree
    _predictions: Callable[[], Array]

    def _test(self, feature: int, within: float) -> tuple[str, float]:
        """The name of a tested column, and what to add to its thresholds to suit that name."""
        return one_line(self.encoding_.names[feature]), 0.0

    def get_depth(self) -> int:
        """The most tests on any path from the root to a leaf."""
        check_fitted(self)
        return int(self.tree_.depth[-1])

    def get_n_leaves(self) -> int:
        """The number of leaves. Categories that no training row brought to a node share one."""
        check_fitted(self)
        return int(np.count_nonzero(self.tree_.feature < 0))

    def nodes(self) -> pd.DataFrame:
        """The nodes, level by level from the root, as a table.

        Its columns are `parent` (−1 for the root), `depth`, `answer` (to the parent's test),
        `test` (empty at a leaf), `label` (the heaviest class, or the mean target) and `weight`.
        """
        check_fitted(self)
        tree = self.tree_
        first = tree.first_child
        tests, answers = [""] * len(first), [""] * len(first)
        for node in np.flatnonzero(tree.feature >= 0):
            children = slice(first[node], first[node] + tree.n_children[node])
            low, high = tree.gap[node].tolist()
            tests[node], shift = self._test(tree.feature[node], high - low)
            if np.isnan(low):
                names = self.encoding_.categories[tree.feature[node]]
                answers[children] = category_answers(names, tree.branch[children])
            else:
                threshold = figures(low / 2 + high / 2 + shift, high - low)
                answers[children] = f"≤ {threshold}", f"> {threshold}"
        columns = {"parent": tree.parent, "depth": tree.depth, "answer": answers, "test": tests}
        return pd.DataFrame({**columns, "label": self._predictions(), "weight": tree.weight})

    def rules(self) -> str:
        """The tree as text: a line for each leaf, with its training weight in brackets."""
        return write_rules(self.nodes(), self.tree_, label_texts(self))


@dataclass(eq=False, repr=False, kw_only=True)
class UnivariateTree(BaseTree, Estimator):
    """A tree that tests one column at a time, for classes or for numbers.

    A subclass supplies `_read`, `_weigh`, the `_impurity` of rows and the `_gains` of nodes.
    """

    min_weight_fraction_leaf: float = number(0.0, at_least=0, at_most=0.5)
    max_features: float | str | None = None
    ccp_alpha: float = number(0.0, at_least=0, below=np.inf)

    def _grow(self, X: Array, y: Array, weights: Array) -> Tree:
        seed = 0 if self.max_features is None else self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        tree = RankedTable(self, X, self.encoding_.sizes).grow(y, weights, int(seed))
        return self._prune_by_cost(tree)

    def _links(self, tree: Tree) -> tuple[Array, list]:
        return weakest_links(tree.parent, self._gains(tree), np.maximum(tree.n_children - 1, 0))

    def _prune_by_cost(self, tree: Tree) -> Tree:
        """The tree without the subtrees that cannot pay `ccp_alpha` for each leaf that they add."""
        if self.ccp_alpha == 0:
            return tree
        return cut_back(tree, self._links(tree)[0] <= self.ccp_alpha * (1 + TIE))

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """The rising `ccp_alphas` at which a tree grown on all these rows loses a subtree.

        The first is 0, for the whole tree. `impurities` has the cost :eq:`tree-cost` of the tree
        that is left at each, without the charge for its leaves. The model itself is not fitted.
        """
        model = clone(self).set_params(ccp_alpha=0)
        X, y = model._read(X, y)
        weights = model._weigh(y, sample_weight)
        _, cuts = model._links(model._grow(X, y, weights))
        alphas, lost, _ = np.transpose([(0.0, 0.0, 0), *cuts])
        impurities = model._impurity(y, weights) - lost.sum() + lost.cumsum()
        return Bunch(ccp_alphas=alphas, impurities=impurities.clip(min=0))

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the splits remove; zeros if they remove none."""
        check_fitted(self)
        inner = self.tree_.feature >= 0
        gains = self._gains(self.tree_)[inner]
        removed = np.bincount(self.tree_.feature[inner], gains, self.n_features_in_)
        return removed / (removed.sum() or 1)


@dataclass(eq=False, repr=False, kw_only=True)
class TreeClassifier(BaseTree, Classifier):
    """A tree classifier. A subclass supplies `_grow(X, y, weights)`, which returns a `Tree`."""

    pruning: str | None = choice(None, [None, *PRUNERS])
    validation_fraction: float = number(0.25, above=0, below=1)

    def _tested(self, X: Array) -> Iterator[tuple[slice, Array]]:
        """Blocks of encoded rows, with a column for everything that a node may test."""
        yield slice(None), X

    def _predictions(self) -> Array:
        return self._labels(self.tree_.proba)

    def _class_weights(self, y: Array) -> Array:
        """(N,): the factor on the weights of each class's rows."""
        factors = np.ones(len(self.classes_))
        factors[y] = class_weights(getattr(self, "class_weight", None), self.classes_, y)
        return factors

    def _weigh(self, y: Array, sample_weight: Any) -> Array:
        weights = check_weights(sample_weight, len(y)) * self._class_weights(y)[y]
        return check_weights(weights, len(y), "sample_weight times class_weight")

    def _read(self, X: Any, y: Any) -> tuple[Array, Array]:
        """Record the columns and the classes, and return both encoded."""
        X = encode(self, X, reset=True)
        return X, self._fit_classes(y, len(X))

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, X_val: Any = None, y_val: Any = None
    ) -> Self:
        """Grow the tree, and prune it against (X_val, y_val) or rows split off, if asked to."""
        X, codes = self._read(X, y)
        weights = self._weigh(codes, sample_weight)
        given = X_val is not None or y_val is not None
        if self.pruning is None:
            if given:
                raise ValueError("X_val and y_val are for pruning. Set pruning to 'pre' or 'post'.")
            self.tree_ = self._grow(X, codes, weights)
            return self
        if given:
            validation = self._check_validation(X_val, y_val, self._class_weights(codes))
        else:
            weights, validation = self._split_off(X, codes, weights)
        self.tree_ = self._prune(self._grow(X, codes, weights), *validation)
        return self

    def _split_off(self, X: Array, y: Array, weights: Array) -> tuple[Array, tuple[Array, ...]]:
        """The weights with the validation rows' set to zero, and those rows."""
        rows = np.flatnonzero(weights)
        if len(rows) < 2:
            raise ValueError("Cannot split a validation set off 1 sample. Set pruning=None.")
        _, held = validation_split(len(rows), self.validation_fraction, y[rows], self.random_state)
        held = rows[held]
        training = weights.copy()
        training[held] = 0
        return training, (X[held], y[held], weights[held])

    def _check_validation(self, X_val: Any, y_val: Any, factors: Array) -> tuple[Array, ...]:
        """The given validation rows. One of an unknown class is wrong in any tree: it weighs 0."""
        if X_val is None:
            raise ValueError("y_val was given without X_val. Pass both, or neither.")
        X = encode(self, X_val, reset=False)
        labels = check_column("y_val", y_val, len(X))
        known = self.classes_.tolist()
        y = pd.Index(known, dtype=object).get_indexer(pd.Index(labels.tolist(), dtype=object))
        if y.max() < 0:
            raise ValueError(f"y_val has none of the classes {known}. Label it as y is labelled.")
        return X, np.maximum(y, 0), (y >= 0) * factors[y]

    def _prune(self, tree: Tree, X: Array, y: Array, weights: Array) -> Tree:
        by_class = (y[:, None] == np.arange(len(self.classes_))) * weights[:, None]
        ends = np.zeros(tree.proba.shape)
        for some, tested in self._tested(X):
            ends += tree.carry(by_class[some], tested, to_leaves=True)
        R = right_as_leaf(tree, ends, self._winners(tree.proba))
        return cut_back(tree, PRUNERS[str(self.pruning)](tree.parent, R))

    def predict_proba(self, X: Any) -> Array:
        """(m, N): the classes' shares of the training weight in each row's leaf."""
        blocks = self._tested(encode(self, X, reset=False))
        shares = [self.tree_.predict_proba(tested) for _, tested in blocks]
        return self._settle(np.concatenate(shares))
