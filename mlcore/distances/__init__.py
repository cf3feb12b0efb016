"""Distances between two samples, between two tables of samples, and the search for neighbours."""

from mlcore.distances.definitions import check_metric, mahalanobis, minkov_dm, minkowski, vdm
from mlcore.distances.matrices import blocks, pairwise, squared_euclidean, squared_norms
from mlcore.distances.search import nearest, nearest_prototype, pairs_within

__all__ = ["check_metric", "mahalanobis", "minkov_dm", "minkowski", "vdm"]  # two samples
__all__ += ["blocks", "pairwise", "squared_euclidean", "squared_norms"]  # two tables
__all__ += ["nearest", "nearest_prototype", "pairs_within"]  # searches
