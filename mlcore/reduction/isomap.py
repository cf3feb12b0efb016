"""Isomap: multidimensional scaling of the distances along a manifold."""

from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any, Self

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from mlcore.distances import nearest
from mlcore.reduction.graph import connected_graph
from mlcore.reduction.mds import Scaling
from mlcore.validation import MAX_SAMPLES, Array, integer


def geodesic_distances(graph: csr_array) -> Array:
    """The (m, m) lengths of the shortest paths through a graph, :eq:`red-geodesic`."""
    if graph.min() < 0:
        raise ValueError("A link cannot have a negative length. Pass distances.")
    links = graph.maximum(graph.T).tocsr().astype(float)  # links go both ways
    first, ends = links.indptr.astype(np.intp), links.indices.astype(np.intp)
    D = np.full(graph.shape, np.inf)  # for step 2a
    full = np.zeros(len(D), bool)
    for start in np.argsort(-np.diff(first), kind="stable"):  # step 2: most links first
        dijkstra((first, ends, links.data), start, D, full)
        full[start] = True
    return D


@njit(cache=True, nogil=True)
def dijkstra(links: tuple[Array, ...], start: int, D: Array, full: Array) -> None:
    """Fill row `start` of D by :eq:`red-geodesic`, helped by the rows that are `full`.

    The links of sample i are numbered from first[i] to first[i + 1] − 1. Each leads to
    the sample ends[link], and has the length steps[link].
    """
    first, ends, steps = links
    best = D[start]
    best[start] = 0.0  # step 2a
    waiting = [(0.0, start)]
    while waiting:  # step 2e
        length, i = heappop(waiting)  # step 2b
        if length > best[i]:
            continue  # a shorter way to i was found while this route waited
        if full[i]:  # step 2c
            for j in range(len(D)):
                best[j] = min(best[j], length + D[i, j])
        else:  # step 2d
            for link in range(first[i], first[i + 1]):
                j = ends[link]
                if length + steps[link] < best[j]:
                    best[j] = length + steps[link]
                    heappush(waiting, (best[j], j))


@dataclass(eq=False, repr=False, kw_only=True)
class Isomap(Scaling):
    """Embed the samples so that straight lines stand for paths through the neighbour graph.

    Repeated rows are one vertex of the graph, and get the same coordinates.

    Parameters
    ----------
    n_neighbors : int, default=5
    n_components : int, default=2
    bridge : bool, default=False
        Join a broken graph's components by their shortest links, instead of refusing it.
    max_samples : int, default=20000
        More rows than this are refused, since three m×m matrices are needed.

    Attributes
    ----------
    embedding_ : ndarray of shape (m, d')
    eigenvalues_ : ndarray of shape (d',)
    dist_matrix_ : ndarray of shape (m, m)
        The lengths of the shortest paths.

    Examples
    --------
    >>> corner = [[0, 0], [1, 0], [3, 0], [3, 3]]
    >>> Isomap(n_neighbors=1, n_components=1).fit_transform(corner).round(3).ravel()
    array([-2.5, -1.5,  0.5,  3.5])
    """

    n_neighbors: int = integer(5)
    n_components: int = 2
    bridge: bool = False
    max_samples: int = MAX_SAMPLES

    def fit(self, X: Any, y: Any = None) -> Self:
        """Build the graph, find its shortest paths, and scale them."""
        X = self._check_rows(X)
        self._set_dimension(self.n_components, len(X), X)
        # step 1, in which the copies of a row share one place in the graph
        self._kept, place, graph = connected_graph(X, self.n_neighbors, self.bridge)
        self._samples = X[self._kept]
        D = geodesic_distances(graph)  # step 2
        self.dist_matrix_ = D if len(D) == len(X) else D[np.ix_(place, place)]
        self._scale(self.dist_matrix_**2)  # step 3
        return self

    def _squared_distances(self, X: Array) -> Array:
        """A new point's paths start with a step to one of its neighbours."""
        steps, indices = nearest(self._samples, X, min(self.n_neighbors, len(self._samples)))
        D = np.full((len(X), len(self.dist_matrix_)), np.inf)
        for step, row in zip(steps.T, self._kept[indices].T, strict=True):
            np.minimum(D, step[:, None] + self.dist_matrix_[row], out=D)
        return D**2
