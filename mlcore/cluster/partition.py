"""A partition to start EM from, which a column that says nothing does not mislead.

The columns of X run from 0 to 1, and `gaps` (d,) are the least gaps between their values.
"""

from collections import deque
from itertools import islice
from typing import Any

import numpy as np

from mlcore.cluster.em import TINY, m_step
from mlcore.cluster.hamerly import Hamerly
from mlcore.cluster.kmeans import kmeans_plus_plus, lloyd
from mlcore.ties import first_best
from mlcore.validation import Array


def partition(X: Array, k: int, gaps: Array, rng: Any) -> Array:
    """k-means labels (m,), from the scaling of the columns whose clusters fill least volume.

    k-means would cut along a column of coin tosses or of even noise, for those spread widest. So it
    runs on X; then with the columns shrunk that have few values or a flat histogram; and then also
    those whose histogram has no valley. The first partition stands unless another saves a tenth: a
    smaller difference does not foretell where EM will end.
    """
    # By chance, the root of a count varies by about ½, and so hardly ever by 3.
    heights = np.sqrt([np.bincount(bins, minlength=20) for bins in (X.T * 19.99999).astype(int)]).T
    rims = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    flat = (gaps > 1 / 20) | (np.ptp(heights, axis=0) < 3)
    smooth = flat | (np.max(rims - heights, axis=0) < 3)
    varies = X.any(axis=0)
    units = [1, *(np.where(idle, 10, 1) for idle in (flat, smooth) if len(set(idle[varies])) > 1)]
    found = [rough_kmeans(X / unit, k, rng) for unit in units]
    volumes = np.array([log_volume(X, labels, k, gaps) for labels in found])
    volumes[0] += np.log(0.9)
    return found[first_best(-volumes)]


def rough_kmeans(X: Array, k: int, rng: Any, start: Array | None = None) -> Array:
    """The labels (m,) from one run of k-means, on any X, stopped early since EM goes on."""
    if start is None:
        start = kmeans_plus_plus(X, k, rng, draws=2 + int(np.log(k)))
    rounds = islice(lloyd(X, start, 1e-2, Hamerly(len(X), start)), 300)
    return deque(rounds, maxlen=1).pop().labels


def log_volume(X: Array, labels: Array, k: int, gaps: Array) -> float:
    """The logarithm of the volume that k clusters fill, up to a constant.

    It is their entropy as Gaussians: what −ln α − ln N, by :eq:`clu-log-gaussian`, averages to.
    Each value is taken to fill its gap, so that parting the 0s from the 1s saves nothing.
    """
    weights, _, covariances = m_step(X, np.eye(k)[:, labels] + TINY, spherical=False)
    # A cluster with few samples for its dimension would seem flat, so it borrows from the rest.
    borrowed = np.tensordot(weights, covariances, 1) * (X.shape[1] / len(X))
    widened = covariances + borrowed / weights[:, None, None] + np.diag(gaps**2 / 12)
    return weights @ (np.linalg.slogdet(widened)[1] / 2 - np.log(weights))
