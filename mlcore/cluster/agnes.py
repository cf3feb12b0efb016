"""AGNES: agglomerative clustering, by merging the two nearest clusters again and again.

Row a of the table D belongs to the cluster whose first sample is a. A cluster that has been
absorbed has size 0.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numba import njit
from sklearn.base import ClusterMixin

from mlcore.base import Estimator
from mlcore.cluster.starts import check_cluster_count
from mlcore.distances import pairwise
from mlcore.ties import TIE
from mlcore.validation import (
    MAX_SAMPLES,
    Array,
    check_features,
    check_fitted,
    check_number,
    check_size,
    choice,
    integer,
    number,
)

LINKAGES = ["single", "complete", "average"]


@njit(cache=True)
def agnes(D: Array, linkage: int) -> Array:
    """Merge m samples by :eq:`clu-linkage`, overwriting their distances D (m, m).

    `linkage` is 0 for single, 1 for complete and 2 for average.
    Row t of the result holds two nodes and the height at which they make node m + t.
    D is kept up to date by :eq:`clu-lance-williams`.
    """
    m = len(D)
    nodes = np.arange(m)  # step 1
    sizes = np.ones(m)
    bounds = np.zeros(m)  # closest_pair's memory
    merges = np.empty((m - 1, 3))
    for t in range(m - 1):
        a, b = closest_pair(D, sizes, bounds)  # step 2
        merges[t] = float(nodes[a]), float(nodes[b]), D[a, b]  # step 3
        nodes[a] = m + t
        share = sizes[a] / (sizes[a] + sizes[b])  # step 4
        sizes[a] += sizes[b]
        sizes[b] = 0
        bounds[b] = np.inf
        for c in range(m):
            if sizes[c]:
                single = min(D[a, c], D[b, c])
                complete = max(D[a, c], D[b, c])
                average = share * D[a, c] + (1 - share) * D[b, c]
                D[a, c] = D[c, a] = (single, complete, average)[linkage]
    return merges


@njit(cache=True)
def closest_pair(D: Array, sizes: Array, bounds: Array) -> tuple[int, int]:
    """The nearest clusters a < b. No later cluster is nearer to a than `bounds[a]`.

    By :eq:`clu-reducible`, a merge leaves that true.
    """
    while True:
        a, bound = first_least(bounds, sizes)
        offset, distance = first_least(D[a, a + 1 :], sizes[a + 1 :])
        if distance <= bound * (1 + TIE):
            return a, a + 1 + offset
        bounds[a] = distance


@njit(cache=True)
def first_least(values: Array, sizes: Array) -> tuple[int, float]:
    """Of the clusters that are left, the first whose value is least, and that value."""
    best = 0
    least = np.inf
    for i in range(len(values)):
        if values[i] < least * (1 - TIE) and sizes[i]:
            best = i
            least = values[i]
    return best, least


@dataclass(eq=False, repr=False)
class AGNES(ClusterMixin, Estimator):
    """Merge the two nearest clusters again and again, starting from single samples.

    Its memory grows as m², and so as a rule does its time. Of pairs that tie, the one with the
    earliest rows merges first. Clusters are numbered in the order of their first rows.

    Parameters
    ----------
    n_clusters : int, default=2
        Where to cut the tree for `labels_`. It may not exceed the number of distinct rows.
    linkage : {"average", "single", "complete"}, default="average"
        The distance between clusters: the mean, least or greatest between their samples. It is
        kept up to date by :eq:`clu-lance-williams`.
    p : float, default=2
        The order of the Minkowski distance between samples.
    max_samples : int, default=20000
        More rows than this are refused.

    Attributes
    ----------
    labels_ : ndarray of shape (m,)
        Each sample's cluster.
    children_ : ndarray of shape (m − 1, 2)
        The nodes joined by each merge. Nodes below m are rows; merge t makes node m + t.
    distances_ : ndarray of shape (m − 1,)
        The height of each merge, in rising order.

    Examples
    --------
    >>> model = AGNES(2, "complete").fit([[0], [1], [10], [12]])
    >>> model.labels_.tolist(), model.distances_.tolist(), model.cut(3).tolist()
    ([0, 0, 1, 1], [1.0, 2.0, 12.0], [0, 0, 1, 2])
    """

    n_clusters: int = integer(2)
    linkage: str = choice("average", LINKAGES)
    _: KW_ONLY
    p: float = number(2, at_least=1)
    max_samples: int = MAX_SAMPLES

    def fit(self, X: Any, y: Any = None) -> Self:
        """Build the whole tree on the rows of X, and cut it; y is ignored."""
        X = check_features(self, X, reset=True)
        check_size("AGNES", len(X), self.max_samples)
        check_cluster_count("n_clusters", self.n_clusters, X)
        if not np.isfinite(pairwise(X.min(axis=0)[None], X.max(axis=0)[None], self.p)):
            raise ValueError("The distances overflow. Rescale X, or lower p.")
        merges = agnes(pairwise(X, p=self.p), LINKAGES.index(self.linkage))
        self.children_ = np.sort(merges[:, :2]).astype(np.intp)
        self.distances_ = np.maximum.accumulate(merges[:, 2])  # rounding may disorder ties
        self.labels_ = self.cut(self.n_clusters)
        return self

    def cut(self, n_clusters: int) -> Array:
        """Each training sample's cluster when the merging stops at `n_clusters`."""
        check_fitted(self)
        m = len(self.children_) + 1
        distinct = int(np.count_nonzero(self.distances_)) + 1
        check_number("n_clusters", n_clusters, at_least=1, at_most=distinct, integer=True)
        root = list(range(2 * m - 1))
        for t, (a, b) in reversed(list(enumerate(self.children_[: m - n_clusters].tolist()))):
            root[a] = root[b] = root[m + t]
        return pd.factorize(np.array(root[:m]))[0]
