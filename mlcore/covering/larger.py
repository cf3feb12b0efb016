"""Two ways to fewer, larger covers, whose centres need not be samples."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np

from mlcore.cluster import KMeans
from mlcore.covering.classifier import OneCovering
from mlcore.covering.covers import Ball, Covers, balls_about, build_covers, cover_class
from mlcore.distances import nearest
from mlcore.validation import Array, check_count, integer


def fuse(own: Array, others: Array, n_neighbors: int) -> list[Ball]:
    """Cover one class, and fuse its balls for as long as :eq:`cov-fusion` holds."""
    waiting = cover_class(own, others)  # step 1
    finished = []
    while len(waiting) > 1:
        ball = waiting.pop(0)  # step 2
        centres = np.array([other.centre for other in waiting])
        near = nearest(centres, ball.centre[None], min(n_neighbors, len(waiting)))[1][0]
        unions = [np.union1d(ball.members, waiting[k].members) for k in near]
        means = np.array([own[M].mean(axis=0) for M in unions])
        trials = balls_about(means, own, others)  # step 3
        for k, M, trial in zip(near, unions, trials, strict=True):
            if trial.d1 > 0 and np.isin(M, trial.members).all():  # step 4
                del waiting[k]
                waiting.insert(0, trial)
                break
        else:
            finished.append(ball)  # step 5
    return finished + waiting


@dataclass(eq=False, repr=False)
class FusedCoveringClassifier(OneCovering):
    """Cover as usual, and then fuse covers of one class.

    Two covers fuse if all their samples are strictly nearer to the samples' mean than any sample
    of another class is. The new cover is the usual one about that mean.

    Parameters
    ----------
    radius : {"mid", "min", "max"}, default="mid"
        As for `CoveringClassifier`.
    n_neighbors : int, default=5
        How many of its nearest covers each cover tries to fuse with.

    Attributes
    ----------
    centers_, radii_, cover_classes_, covers_
        As for `CoveringClassifier`. A centre need not be a sample.

    Examples
    --------
    >>> X, y = [[1], [2], [4], [5], [0]], ["a", "a", "a", "a", "b"]
    >>> FusedCoveringClassifier().fit(X, y).centers_.ravel().tolist()
    [3.0, 0.0]
    """

    radius: str = "mid"
    _: KW_ONLY
    n_neighbors: int = integer(5)

    def _cover(self, X: Array, y: Array) -> Covers:
        return build_covers(X, y, self.radius, partial(fuse, n_neighbors=self.n_neighbors))


def cluster_first(own: Array, others: Array, k: int | None, seed: Any) -> list[Ball]:
    """Cover one class, with balls :eq:`cov-distances` about k cluster centres first."""
    n_distinct = len(np.unique(own, axis=0))
    k = int(np.ceil(n_distinct**0.5 / 2)) if k is None else k
    check_count("n_clusters", k)
    balls = []
    uncovered = np.ones(len(own), dtype=bool)
    if k < n_distinct:  # or the clusters would be the samples themselves
        centres = KMeans(k, random_state=seed).fit(own).cluster_centers_  # step 1
        trials = balls_about(centres, own, others)  # step 2
        for ball in sorted(trials, key=lambda ball: -len(ball.members)):  # step 3
            if uncovered[ball.members].any():
                balls.append(ball)
                uncovered[ball.members] = False
    return balls + cover_class(own, others, uncovered)  # step 4


@dataclass(eq=False, repr=False)
class ClusterCoveringClassifier(OneCovering):
    """Cluster each class by k-means, cover from the cluster centres, and then cover what is left.

    Parameters
    ----------
    n_clusters : int or None, default=None
        Clusters for each class, but no more than it has distinct samples. None means half the
        square root of that number, rounded up.
    radius : {"mid", "min", "max"}, default="mid"
        As for `CoveringClassifier`.
    random_state : int, RandomState or None, default=None
        The seed for k-means.

    Attributes
    ----------
    centers_, radii_, cover_classes_, covers_
        As for `CoveringClassifier`. A centre need not be a sample.

    Examples
    --------
    >>> X, y = [[1], [2], [4], [5], [0]], ["a", "a", "a", "a", "b"]
    >>> ClusterCoveringClassifier(n_clusters=1).fit(X, y).centers_.ravel().tolist()
    [3.0, 0.0]
    """

    n_clusters: int | None = None
    _: KW_ONLY
    radius: str = "mid"
    random_state: Any = None

    def _cover(self, X: Array, y: Array) -> Covers:
        place = partial(cluster_first, k=self.n_clusters, seed=self.random_state)
        return build_covers(X, y, self.radius, place)
