"""Newton's method for any loss that depends on the weights only through the scores z = Xβ.

X is the (m, n) design matrix. β and its penalties `ridge` are (n,), and z is (m,). With a score for
each of N classes, β is (n, N), `ridge` is (n, 1) and z is (m, N).
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.blas import dtrsv

from mlcore.validation import Array

ROUNDING = 1e-13
"""A change this small, relative to a sum over the samples, is lost in the sum's rounding."""


class Terms(NamedTuple):
    """Each sample's loss, and its first and second derivatives with respect to each score."""

    losses: Array
    slope: Array
    curvature: Array
    coupling: Any = None  # the softmax's p: scores a and b have the mixed derivative −p_a p_b

    @property
    def loss(self) -> float:
        """The total over the samples."""
        return self.losses.sum()

    def of_rows(self, rows: Array) -> "Terms":
        """The terms of the samples at these positions."""
        return Terms(*(each.T.take(rows, axis=-1).T for each in self if each is not None))


class Point(NamedTuple):
    """Weights, what the loss is like there, and how the step that led there went."""

    beta: Array
    z: Array
    terms: Terms
    objective: float  # the loss plus the penalty
    move: float = np.inf  # the most that the full step would change a score
    gain: float = np.inf  # the share by which the objective fell, per unit of η


def newton(
    X: Any, loss: Callable, ridge: Array, beta: Array, tol: float, solve: Callable
) -> Iterator[Point]:
    """Minimise loss(Xβ) + ½ Σ ridgeⱼ βⱼ² by :eq:`lin-newton`. Yield each point."""
    here = evaluate(loss, ridge, beta, X @ beta)
    while True:
        gradient = X.T @ here.terms.slope + ridge * here.beta  # step 1
        step = solve(X, here.terms, ridge, gradient)  # step 2
        there = line_search(X, loss, ridge, here, step)  # step 3
        yield there
        if converged(here, there, tol):  # step 4
            return
        here = there


def solve_hessian(X: Array, terms: Terms, ridge: Array, gradient: Array) -> Array:
    """H⁻¹ times the gradient, with H as in :eq:`lin-logistic-hessian`."""
    H = weighted_gram(X, terms.curvature) + np.diag(ridge)
    return solve_damped(H, gradient)


def line_search(X: Any, loss: Any, ridge: Array, here: Point, step: Array) -> Point:
    """The point of :eq:`lin-newton`, with η halved from 1 until it is downhill."""
    change = X @ step
    size = abs(here.objective) + (0 if ridge.any() else 1)  # unpenalised, it may be 0
    for halvings in range(100):
        eta = 0.5**halvings
        there = evaluate(loss, ridge, here.beta - eta * step, here.z - eta * change)
        gain = (here.objective - there.objective) / size
        if gain >= -ROUNDING:
            break
    return there._replace(move=np.abs(change).max(), gain=gain / eta)


def evaluate(loss: Callable, ridge: Array, beta: Array, z: Array) -> Point:
    """The point with weights β, whose scores are z."""
    terms = loss(z)
    return Point(beta, z, terms, terms.loss + np.vdot(beta, ridge * beta) / 2)


def converged(here: Point, there: Point, tol: float) -> bool:
    """Whether the next step should move no score by over `tol`, or gain nothing."""
    rate = min(there.move / min(here.move, 1), 1)  # at which the steps are shrinking
    return there.move * rate <= tol or abs(there.gain) <= ROUNDING


def weighted_gram(X: Array, weights: Array) -> Array:
    """Σᵢ weightsᵢ xᵢxᵢᵀ. X (m, n), weights (m,) not negative → (n, n)"""
    A = X * np.sqrt(weights)[:, None]
    return A.T @ A


def damp(H: Array, share: float = ROUNDING) -> Array:
    """Make a positive semi-definite H invertible, in place.

    Its diagonal is raised by a `share` of itself, and a zero there becomes 1.
    """
    diagonal = H.diagonal()
    H.flat[:: len(H) + 1] = diagonal * (1 + share) + (diagonal == 0)
    return H


def solve_damped(H: Array, b: Array) -> Array:
    """Solve Hs = b by Cholesky's method, for a positive semi-definite H, which is changed.

    NumPy and SciPy each have a pool of threads, which spin while they wait, so a loop that wakes
    both is many times slower. NumPy made H, so it factorises H too. `dtrsv` uses no threads.
    """
    try:
        R = np.linalg.cholesky(damp(H).T).T
    except np.linalg.LinAlgError:  # rounding made H indefinite
        return np.linalg.lstsq(H, b)[0]
    return dtrsv(R, dtrsv(R, b, trans=True))
