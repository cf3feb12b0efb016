"""The neighbour graph on which Isomap and LLE both stand."""

import numpy as np
from scipy.sparse import csr_array, dok_array
from scipy.sparse.csgraph import connected_components

from mlcore.distances import nearest
from mlcore.scaling import check_squares
from mlcore.ties import first_best
from mlcore.validation import Array


def neighbour_graph(X: Array, n_neighbors: int, queries: Array | None = None) -> csr_array:
    """The sparse matrix whose row i holds the distances from query i to its nearest rows of X.

    Without `queries`, each row of X asks for the others. The rows should then be distinct, since
    sparse arithmetic drops a link of length 0.
    """
    distances, indices = nearest(X, queries, n_neighbors)
    starts = np.arange(0, indices.size + 1, n_neighbors)
    return csr_array((distances.ravel(), indices.ravel(), starts), (len(indices), len(X)))


def connected_graph(X: Array, n_neighbors: int, bridge: bool) -> tuple[Array, Array, csr_array]:
    """The indices of the distinct rows, each row's place among them, and their graph, unbroken."""
    first: dict[bytes, int] = {}  # copies of a row would use up one another's neighbours
    originals = [first.setdefault(row.tobytes(), i) for i, row in enumerate(X + 0.0)]  # −0 is 0
    kept, place = np.unique(originals, return_inverse=True)
    if n_neighbors < len(X):  # more than that is for the search to refuse
        if len(kept) == 1:
            raise ValueError("All the rows of X are equal. Pass two or more distinct rows.")
        n_neighbors = min(n_neighbors, len(kept) - 1)
    graph = neighbour_graph(X[kept], n_neighbors)
    check_squares(graph.data @ graph.data, X, X[0])
    graph.data = graph.data.clip(np.finfo(float).tiny)  # a link that rounds to 0 is still a link
    count, piece = connected_components(graph, directed=False)
    if count > 1 and not bridge:
        raise ValueError(
            f"With n_neighbors={n_neighbors} the neighbour graph has {count} connected components, "
            "and nothing says how they lie to one another. Use more neighbours, or pass "
            "bridge=True to join the components by their shortest links."
        )
    return kept, place, graph + _bridges(X[kept], piece) if count > 1 else graph


def _bridges(X: Array, piece: Array) -> csr_array:
    """Links, in both directions, that join the pieces at the least total length."""
    links = dok_array((len(X), len(X)))
    for label in range(piece.max()):
        inside, outside = np.flatnonzero(piece == label), np.flatnonzero(piece != label)
        distances, indices = nearest(X[outside], X[inside])
        best = first_best(-distances[:, 0])
        i, j = inside[best], outside[indices[best, 0]]
        links[i, j] = links[j, i] = distances[best, 0]
        piece = np.where(piece == label, piece[j], piece)
    return links.tocsr()
