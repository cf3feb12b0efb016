"""Locally linear embedding."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, splu

from mlcore.distances import blocks
from mlcore.reduction.base import Embedder
from mlcore.reduction.eigen import lanczos
from mlcore.reduction.graph import connected_graph, neighbour_graph
from mlcore.validation import MAX_SAMPLES, Array, check_features, integer, number


def reconstruction_weights(points: Array, neighbours: Array, reg: float) -> Array:
    """The weights (n, k) that best rebuild each point from its neighbours.

    `points` has shape (n, d) and `neighbours` (n, k, d): :eq:`red-lle-weights`.
    """
    offsets = points[:, None] - neighbours
    C = offsets @ offsets.transpose(0, 2, 1)  # step 1: (k, k) for each point
    trace = np.trace(C, axis1=1, axis2=2)[:, None, None]
    C = C / np.where(trace > 0, trace, 1) + reg * np.eye(C.shape[1])  # step 2
    w = np.linalg.solve(C, np.ones(C.shape[1]))  # step 3
    return w / w.sum(axis=1, keepdims=True)  # step 4


def embed_weights(W: csr_array, n_components: int) -> Array:
    """The centred, orthonormal Z (m, d') that the weights W (m, m) rebuild best.

    Its columns are eigenvectors of K = (I − W)ᵀ(I − W), :eq:`red-lle-eigen`.
    """
    identity = eye_array(W.shape[0], format="csr")
    K = (identity - W).T @ (identity - W)  # step 1
    # step 2: the shift moves no eigenvector, and the symmetric factors need no pivots
    shifted = (K + 1e-13 * K.diagonal().max() * identity).tocsc()
    symmetric = {"SymmetricMode": True}
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=symmetric)

    def inverse(z: Array) -> Array:
        z = factors.solve(z - z.mean())
        return z - z.mean()  # centring shuts out the constant eigenvector

    # step 3
    return lanczos(LinearOperator(K.shape, inverse, dtype=float), n_components)[1]


def _weight_matrix(points: Array, X: Array, graph: csr_array, reg: float) -> csr_array:
    """The graph with weights in place of its lengths. Rows with equally many links go together."""
    W = graph.copy()
    degrees = np.diff(graph.indptr)
    for k in np.unique(degrees):
        alike = np.flatnonzero(degrees == k)
        for part in blocks(len(alike), k * max(k, X.shape[1])):
            links = W.indptr[alike[part], None] + np.arange(k)
            W.data[links] = reconstruction_weights(points[alike[part]], X[W.indices[links]], reg)
    return W


def _closed_groups(graph: csr_array) -> int:
    """How many groups of rows take all their neighbours from among themselves."""
    count, group = connected_components(graph, connection="strong")
    start, end = (group[rows] for rows in graph.nonzero())
    return count - len(np.unique(start[start != end]))


@dataclass(eq=False, repr=False, kw_only=True)
class LocallyLinearEmbedding(Embedder):
    """Embed the samples so that each stays the same weighted mean of its neighbours.

    Repeated rows count once, and get the same coordinates. If two groups of rows each take all
    their neighbours from among themselves, either could be moved at no cost, and the embedding
    would collapse. Every link is then made mutual, which ties the groups together.

    Parameters
    ----------
    n_neighbors : int, default=5
    n_components : int, default=2
    reg : float, default=1e-3
        This share of its trace is added to the diagonal of each local matrix C.
    bridge : bool, default=False
        Join a broken graph's components by their shortest links, instead of refusing it.
    max_samples : int, default=20000
        More rows than this are refused, since the factors of an m×m matrix can be dense.

    Attributes
    ----------
    embedding_ : ndarray of shape (m, d')
        Over the distinct rows, its columns are centred and orthonormal.
    weights_ : sparse array
        The matrix W, with a row and a column for each distinct row, in order of appearance.
    reconstruction_error_ : float
        The squared error with which W rebuilds the embedding.

    Examples
    --------
    >>> t = np.linspace(0, 3, 30) ** 1.2
    >>> arc = np.column_stack([np.cos(t), np.sin(t)])
    >>> z = LocallyLinearEmbedding(n_neighbors=2, n_components=1).fit_transform(arc)
    >>> round(float(np.corrcoef(t, z.ravel())[0, 1]), 2)
    1.0
    """

    n_neighbors: int = integer(5)
    n_components: int = 2
    reg: float = number(1e-3, at_least=1e-12, below=np.inf)
    bridge: bool = False
    max_samples: int = MAX_SAMPLES

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the weights, and then the coordinates that they rebuild best."""
        X = self._check_rows(X)
        distinct, place, graph = connected_graph(X, self.n_neighbors, self.bridge)
        self._samples = X[distinct]
        count = self._set_dimension(self.n_components, len(distinct) - 1, X)
        if _closed_groups(graph) > 1:
            graph = graph.maximum(graph.T)
        self.weights_ = _weight_matrix(self._samples, self._samples, graph, self.reg)
        self._coordinates = Z = embed_weights(self.weights_, count)
        self.embedding_ = Z[place]
        self.reconstruction_error_ = float(np.sum((Z - self.weights_ @ Z) ** 2))
        return self

    def transform(self, X: Any) -> Array:
        """Give each point the weighted mean of its neighbours' coordinates.

        A point that equals a training row gets that row's coordinates.
        """
        X = check_features(self, X, reset=False)
        k = min(self.n_neighbors, len(self._samples))
        graph = neighbour_graph(self._samples, k, X)
        Z = _weight_matrix(X, self._samples, graph, self.reg) @ self._coordinates
        return np.where(graph.data[::k, None] == 0, self._coordinates[graph.indices[::k]], Z)
