"""A short cut through a round of k-means: measure only the samples that might change sides."""

from collections import namedtuple

import numpy as np
from numba import njit

from mlcore.distances import blocks, squared_euclidean, squared_norms
from mlcore.ties import TIE
from mlcore.validation import Array

Totals = namedtuple("Totals", ["sums", "sizes", "errors", "peaks"])
"""Each cluster's sum (k, d), and its size, its error and that error's largest term (k,)."""


@njit(cache=True)
def in_doubt(leads: Array, labels: Array, steps: Array) -> Array:
    """The rows that may have changed sides, after centre j has moved by `steps[j]`.

    Every rival was at least `leads[i]` farther from row i than its own centre was.
    The leads are lowered in place, by :eq:`clu-lead`, so that this stays true.
    """
    longest = max(steps)
    for i in range(len(leads)):
        leads[i] -= steps[labels[i]] + longest
    return np.flatnonzero(leads <= 0)


class Hamerly:
    """As `two_halves`, for the rounds of one run: each call's centres are the last call's means.

    It keeps running totals, so a sample that is not `in_doubt` (:eq:`clu-lead`) is not even read.
    """

    def __init__(self, m: int, centers: Array) -> None:
        self._forget(m, centers)

    def __call__(self, X: Array, centers: Array) -> tuple[Array, Array, Array, float]:
        means, error, cancelled = self._round(X, centers)
        if cancelled:
            self._forget(len(X), centers)
            means, error, _ = self._round(X, centers)
        return self.labels.copy(), means, self.totals.sizes, error

    def _forget(self, m: int, centers: Array) -> None:
        self.centers = centers
        self.labels = np.full(m, -1)
        self.leads = np.zeros(m)
        self.totals = Totals(np.zeros(centers.shape), *np.zeros((3, len(centers))))

    def _round(self, X: Array, centers: Array) -> tuple[Array, float, bool]:
        steps = np.sqrt(squared_norms(centers - self.centers))
        self.centers = centers
        rows = in_doubt(self.leads, self.labels, steps)
        for part in blocks(len(rows), 2 * max(centers.shape)):
            D = squared_euclidean(centers, X.take(rows[part], axis=0))
            _reassign(X, rows[part], D, self.labels, self.leads, *self.totals[:3])
        return _move(centers, *self.totals)


@njit(cache=True)
def _reassign(X: Array, rows: Array, D: Array, labels: Array, leads: Array, *totals: Array) -> None:
    """Give each of n rows to the first of its nearest centres, by the squares D (k, n)."""
    sums, sizes, errors = totals
    for n, i in enumerate(rows):
        best = 0
        least = second = np.inf
        for j in range(len(D)):
            second = min(second, max(least, D[j, n]))
            best = j if D[j, n] < least * (1 - TIE) else best
            least = min(least, D[j, n])
        leads[i] = np.sqrt(second) * (1 - TIE) - np.sqrt(least)
        if best == labels[i]:
            continue
        for j, sign in (labels[i], -1), (best, 1):  # leave one cluster, if any, and join another
            if j >= 0:
                sizes[j] += sign
                errors[j] += sign * D[j, n]
                for u in range(X.shape[1]):
                    sums[j, u] += sign * X[i, u]
        labels[i] = best


@njit(cache=True)
def _move(centers: Array, sums: Array, sizes: Array, errors: Array, peaks: Array) -> tuple:
    """The means, the error about `centers`, and whether rounding may have spoilt the totals.

    It may if an error is four digits below one of its terms, as when a wild row has left.
    `errors` become those about the means, by :eq:`clu-why-mean`.
    """
    means = np.empty(centers.shape)
    error = errors.sum()
    cancelled = False
    for j, size in enumerate(sizes):
        peaks[j] = max(peaks[j], errors[j])
        for u in range(centers.shape[1]):
            means[j, u] = sums[j, u] / max(size, 1)
            step = means[j, u] - centers[j, u]
            errors[j] -= size * step**2
            peaks[j] = max(peaks[j], abs(size * step * means[j, u]))  # a far mean is rounded
        cancelled |= errors[j] < 1e-4 * peaks[j]
    return means, error, cancelled
