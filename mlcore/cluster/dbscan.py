"""DBSCAN: a cluster is all that a core object can reach."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree
from sklearn.base import ClusterMixin

from mlcore.base import Estimator
from mlcore.cluster.stored_pairs import grow_from_pairs, pairs_fit
from mlcore.distances import nearest, pairs_within
from mlcore.scaling import centre_on_middle
from mlcore.ties import TIE
from mlcore.validation import Array, check_features, integer, number


def grow(X: Array, eps: float, min_samples: int, p: float) -> tuple[Array, Array]:
    """Each row's cluster, or −1 for noise, and whether it is core: :eq:`clu-core`."""
    neighbours = partial(KDTree(X).query_ball_point, r=eps * (1 + TIE), p=p)
    core = neighbours(X, return_length=True) >= min_samples  # step 1
    labels = np.full(len(X), -1)
    unreached = set(range(len(X)))
    cluster = 0
    for seed in np.flatnonzero(core).tolist():  # step 2
        if seed in unreached:
            unreached.remove(seed)
            members = [seed]
            for i in members:  # step 3: the list grows as it is read
                if core[i]:
                    new = unreached.intersection(neighbours(X[i]))
                    unreached -= new
                    members += new
            labels[members] = cluster  # step 4
            cluster += 1
    return labels, core


def dbscan(X: Array, eps: float, min_samples: int, p: float = 2) -> tuple[Array, Array]:
    """As `grow`, but a border goes to its nearest core object (:eq:`clu-core`)."""
    if pairs_fit(X, eps, p):
        labels, core = grow_from_pairs(pairs_within(X, eps, p), len(X), min_samples)
    else:
        labels, core = grow(X, eps, min_samples, p)
    border = ~core & (labels >= 0)  # step 5
    if border.any():
        labels[border] = labels[core][nearest(X[core], X[border], p=p)[1][:, 0]]
    return labels, core


@dataclass(eq=False, repr=False)
class DBSCAN(ClusterMixin, Estimator):
    """Find clusters of any shape as dense regions, and mark the other samples as noise.

    A sample on the border of two clusters joins that of its nearest core object, so the order of
    the rows matters only in an exact tie. (scikit-learn gives it to the cluster found first.)
    Time grows with the number of neighbouring pairs, but memory only with the number of rows.

    Parameters
    ----------
    eps : float, default=0.5
        ε, the radius of a neighbourhood, in the units of X.
    min_samples : int, default=5
        MinPts: a core object has this many samples within ε, counting itself.
    p : float, default=2
        The order of the Minkowski distance.

    Attributes
    ----------
    labels_ : ndarray of shape (m,)
        Each sample's cluster, numbered in the order of their first core objects; −1 is noise.
    core_sample_indices_ : ndarray
        The rows that are core objects.

    Examples
    --------
    >>> model = DBSCAN(eps=1, min_samples=3).fit([[0], [1], [2], [9]])
    >>> model.labels_.tolist(), model.core_sample_indices_.tolist()
    ([0, 0, 0, -1], [1])
    """

    eps: float = number(0.5, above=0)
    _: KW_ONLY
    min_samples: int = integer(5)
    p: float = number(2, at_least=1)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of X; y is ignored."""
        X, _ = centre_on_middle(check_features(self, X, reset=True))
        self.labels_, core = dbscan(X, self.eps, int(min(self.min_samples, len(X) + 1)), self.p)
        self.core_sample_indices_ = np.flatnonzero(core)
        return self
