"""Expectation–maximisation (EM) for a mixture of Gaussians."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from mlcore.distances import squared_euclidean
from mlcore.validation import Array

TINY = 1e-100
"""The least posterior, so that a component which no sample favours still has a mean."""


class Mixture(NamedTuple):
    """Weights (k,), means (k, d), and lower triangular factors L of the covariances Σ = LLᵀ.

    L is (k, d, d), or (k,) when each is a number times the identity.
    """

    weights: Array
    means: Array
    factors: Array

    @property
    def covariances(self) -> Array:
        """Σ, in the shape of L."""
        L = self.factors
        return L**2 if L.ndim == 1 else L @ L.mT


def em(X: Array, mixture: Mixture, floor: Array, tol: float) -> Iterator[tuple]:
    """Yield the mixture and its LL/m, which never falls: :eq:`clu-em-climbs`."""
    spherical = mixture.factors.ndim == 1  # a number for each component, not a matrix
    previous = -np.inf
    while True:
        gamma, log_density = e_step(X, mixture)  # step 1
        likelihood = log_density.mean()
        yield mixture, likelihood
        weights, means, covariances = m_step(X, gamma, spherical)  # step 2
        mixture = floored(weights, means, covariances, floor)  # step 3
        if abs(likelihood - previous) < tol:  # step 4
            break
        previous = likelihood
    yield mixture, e_step(X, mixture)[1].mean()


def e_step(X: Array, mixture: Mixture) -> tuple[Array, Array]:
    """Posteriors γ (k, m), :eq:`clu-posterior`, and ln p(x), :eq:`clu-mixture`."""
    log_joint = log_gaussians(X, mixture) + np.log(mixture.weights)[:, None]
    largest = log_joint.max(axis=0)  # taken out first, or every term could underflow
    joint = np.exp(np.maximum(log_joint - largest, np.log(TINY)))  # never quite zero
    total = joint.sum(axis=0)
    return joint / total, largest + np.log(total)


def m_step(X: Array, gamma: Array, spherical: bool) -> tuple[Array, Array, Array]:
    """By :eq:`clu-em-weight`, :eq:`clu-em-mean` and :eq:`clu-em-covariance`."""
    m, d = X.shape
    counts = gamma.sum(axis=1)
    shares = gamma / counts[:, None]  # (k, m); each row sums to 1
    means = shares @ X
    if spherical:
        return counts / m, means, np.vecdot(shares, squared_euclidean(means, X)) / d
    covariances = np.empty((len(means), d, d))
    for j, share in enumerate(shares):
        rows = np.flatnonzero(share > 1e-20)  # the rest would be lost in rounding
        offsets = X.T.take(rows, axis=1)  # a column for each of those samples
        offsets -= means[j, :, None]
        offsets *= np.sqrt(share[rows])  # the product then holds each share once
        covariances[j] = offsets @ offsets.T
    return counts / m, means, covariances


def log_gaussians(X: Array, mixture: Mixture) -> Array:
    """ln of :eq:`clu-gaussian`, by :eq:`clu-log-gaussian`, for the rows of X (m, d): (k, m)."""
    _, means, factors = mixture
    d = X.shape[1]
    if factors.ndim == 1:  # spherical
        squares = squared_euclidean(means, X) / factors[:, None] ** 2
        log_dets = d * np.log(factors**2)
    else:
        squares = _squared_mahalanobis(np.require(X.T, float, ["C", "W"]), means, factors)
        log_dets = np.log(factors.diagonal(axis1=1, axis2=2) ** 2).sum(axis=1)
    squares += (log_dets + d * np.log(2 * np.pi))[:, None]
    squares *= -0.5
    return squares


@njit(cache=True, nogil=True)
def _squared_mahalanobis(columns: Array, means: Array, factors: Array) -> Array:
    """Each (x − μ)ᵀΣ⁻¹(x − μ), (k, m), as ‖z‖² where Lz = x − μ. `columns` (d, m) is Xᵀ.

    Forward substitution finds z, for 64 samples at a time. A short last batch leaves old numbers
    at the end of Z, which are worked on but never read.
    """
    d, m = columns.shape
    squares = np.zeros((len(means), m))
    Z = np.zeros((d, 64))
    for j, L in enumerate(factors):
        for first in range(0, m, 64):
            batch = squares[j, first : first + 64]
            for u in range(d):
                x = columns[u, first : first + 64]
                mean = means[j, u]
                for i in range(len(x)):
                    Z[u, i] = x[i] - mean
                for v in range(u):
                    entry = L[u, v]
                    for i in range(64):
                        Z[u, i] -= entry * Z[v, i]
                scale = 1 / L[u, u]
                for i in range(len(x)):
                    Z[u, i] *= scale
                    batch[i] += Z[u, i] ** 2
    return squares


def floored(weights: Array, means: Array, covariances: Array, floor: Array) -> Mixture:
    """The mixture, widened where it is narrower than `floor`: a variance for each column, or one.

    Clipping eigenvalues gives the best covariance that respects the floor, so EM still climbs.
    """
    if covariances.ndim == 1:
        return Mixture(weights, means, np.sqrt(np.maximum(covariances, floor)))
    # No eigenvalue can be found that is far smaller than the largest, whatever the floor.
    unit = np.sqrt(np.maximum(floor, covariances.diagonal(axis1=1, axis2=2) / 1e14))[:, :, None]
    scaled = covariances / (unit * unit.mT)
    try:
        np.linalg.cholesky(scaled - np.eye(means.shape[1]))  # fails if an eigenvalue is below 1
        factors = np.linalg.cholesky(covariances)
    except np.linalg.LinAlgError:
        variances, axes = np.linalg.eigh(scaled)
        axes *= np.sqrt(np.maximum(variances, 1))[:, None, :]
        # Multiplying out before factorising would lose the narrowest directions to rounding.
        upper: Any = np.linalg.qr(axes.mT, mode="r")
        factors = np.ascontiguousarray(unit * upper.mT)
    return Mixture(weights, means, factors)
