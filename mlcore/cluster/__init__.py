"""Clustering: by prototypes, by density and by hierarchy, and indices that score the result."""

from mlcore.cluster.agnes import AGNES
from mlcore.cluster.dbscan import DBSCAN
from mlcore.cluster.em import floored, log_gaussians, m_step
from mlcore.cluster.indices import (
    davies_bouldin_index,
    dunn_index,
    fowlkes_mallows_index,
    jaccard_index,
    pair_counts,
    rand_index,
)
from mlcore.cluster.kmeans import KMeans
from mlcore.cluster.lvq import LVQ
from mlcore.cluster.mixture import GaussianMixture

__all__ = ["KMeans", "LVQ", "GaussianMixture", "DBSCAN", "AGNES"]
__all__ += ["pair_counts", "jaccard_index", "fowlkes_mallows_index", "rand_index"]
__all__ += ["davies_bouldin_index", "dunn_index", "log_gaussians", "m_step", "floored"]
