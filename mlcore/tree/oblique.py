"""Multivariate trees, whose nodes may test a weighted sum of the continuous columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlcore.distances import blocks
from mlcore.tree.base import TreeClassifier
from mlcore.tree.grower import MIN_SHARE
from mlcore.tree.ranked import RankedTable, rank_columns
from mlcore.tree.structure import Tree
from mlcore.tree.wording import figures, one_line
from mlcore.validation import Array, choice, number


def directions(X: Array, targets: Array, weight: Array, alpha: float) -> Array:
    """Ridge regression of each target on standardised columns, :eq:`tree-direction`.

    X (n, d) the rows at a node, targets (n, K) of 0 and 1, weight (n,) → (d, K)
    """
    p = weight / weight.sum()
    X = X - X[0]  # step 1, in a way that makes a constant column exactly zero
    X = X - p @ X
    scale = np.hypot.reduce(np.sqrt(p)[:, None] * X, initial=0)  # √(Σ p x²)
    scale[scale == 0] = 1
    Z = X / scale
    gram = (Z.T * p) @ Z + alpha * np.eye(len(scale))
    beta = np.linalg.solve(gram, (Z.T * p) @ targets)  # step 2
    return beta / scale[:, None]  # step 3


@dataclass(eq=False, repr=False, kw_only=True)
class ObliqueTreeClassifier(TreeClassifier):
    """A decision tree that may also cut along a slanting plane.

    At each node a ridge regression finds, for each class, the direction that best tells it from
    the rest. The projections on those directions then compete with the columns themselves, which
    win ties. Only continuous columns enter a plane, a missing cell counting there as its column's
    mean. All else is as in `DecisionTreeClassifier`.

    Parameters
    ----------
    criterion : {"gini", "entropy", "gain_ratio"}, default="gini"
        How splits are compared.
    alpha : float, default=0.01
        The ridge penalty, against a mean squared error on standardised columns.
    max_depth : int or None, default=None
        The most tests on a path.
    min_samples_split : int, default=2
        The fewest rows at a node that may be split.
    min_samples_leaf : int, default=1
        At least two branches of a split must get this many rows.
    pruning : {None, "pre", "post", "reduced_error"}, default=None
        Whether and when to prune against a validation set.
    validation_fraction : float, default=0.25
        The share of the rows kept back for pruning, unless `fit` is given `X_val` and `y_val`.
    categorical_features : list of names or positions, mask, "all" or None, default=None
        Columns to treat as discrete although they hold numbers.
    random_state : int, RandomState or None, default=None
        The seed for the rows kept back.

    Attributes
    ----------
    tree_ : Tree
        The nodes. One with ``feature == d + p`` tests ``(x - origin_) @ planes_[p]``.
    planes_ : list of ndarray of shape (d,)
        The normals of the planes, with zeros for the discrete columns.
    origin_ : ndarray of shape (d,)
        The columns' means.

    Examples
    --------
    >>> X = [[0, 1], [1, 2], [2, 3], [1, 0], [2, 1], [3, 2]]
    >>> model = ObliqueTreeClassifier().fit(X, ["above"] * 3 + ["below"] * 3)
    >>> model.get_n_leaves(), model.predict([[10, 9]]).tolist()
    (2, ['below'])
    """

    criterion: str = choice("gini", ["entropy", "gain_ratio", "gini"])
    alpha: float = number(0.01, at_least=1e-12)

    def _grow(self, X: Array, y: Array, weights: Array) -> Tree:
        """Grow on a table with a spare column for each class, which every node fills anew."""
        known = np.maximum(weights @ ~np.isnan(X), 1e-300)
        self.origin_ = weights @ np.nan_to_num(X) / known
        self.origin_ += weights @ np.nan_to_num(X - self.origin_) / known  # the last digits
        self._largest = np.abs(np.nan_to_num(X)).max(axis=0)
        centred = self._centred(X)
        d = X.shape[1]
        targets = y[:, None] == self.seen_order_[: 1 if len(self.classes_) == 2 else None]
        sizes = np.pad(self.encoding_.sizes, (0, targets.shape[1]))
        ranked = RankedTable(self, np.hstack([X, targets]), sizes)
        W = np.zeros((d, targets.shape[1]))

        def project(samples: Array) -> None:
            kept = samples[samples["share"] >= MIN_SHARE]
            if len(kept) and np.ptp(samples["label"]):
                rows = kept["row"]
                W[:] = directions(centred[rows], targets[rows], kept["u"], self.alpha)
                projections = (centred[rows] @ W).round(9)  # rounding alone must part no rows
                ranks, values = rank_columns(projections)
                ranked.table.ranks[d:, rows] = ranks
                ranked.table.values[d:, : len(rows) + 1] = values

        visited = []
        self.planes_ = []
        for [node] in ranked.visit(y, weights, 0, project):
            if node[2] >= d:  # the column that it tests
                self.planes_.append(W[:, int(node[2]) - d].copy())
                node[2] = d + len(self.planes_) - 1
            visited.append(node)
        return Tree.of(np.array(visited))

    def _centred(self, X: Array) -> Array:
        """X − origin; exactly 0 for a category, a gap, and a value that is the mean to rounding."""
        centred = X - self.origin_
        counts = (np.abs(centred) > 1e-15 * self._largest) & ~self.encoding_.discrete
        return np.where(counts, centred, 0)

    def _tested(self, X: Array) -> Iterator[tuple[slice, Array]]:
        planes = np.reshape(self.planes_, (-1, X.shape[1])).T
        for block in blocks(len(X), sum(planes.shape)):
            yield block, np.hstack([X[block], self._centred(X[block]) @ planes])

    def _test(self, feature: int, within: float) -> tuple[str, float]:
        names = self.encoding_.names
        if feature < len(names):
            return super()._test(feature, within)
        w = self.planes_[feature - len(names)]
        names = [name if isinstance(name, str) else f"(column {name})" for name in names]
        terms = [f"{figures(w[j], within / self._largest[j])} {names[j]}" for j in w.nonzero()[0]]
        return one_line(" + ".join(terms).replace(" + −", " − ")), w @ self.origin_
