"""Newton's step where the Hessian is too dear to write out and factorise every time."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse

from mlcore.linear.newton_method import (
    ROUNDING,
    Terms,
    damp,
    solve_damped,
    solve_hessian,
    weighted_gram,
)
from mlcore.scaling import TINY
from mlcore.validation import Array

CHEAP = 4e6
"""The most multiplications for which it pays to write H out and factorise it at every step."""

LARGEST = 1000
"""The largest system to factorise at every step."""


def choose_solver(X: Array, beta: Array, direct: Callable) -> Callable:
    """The cheapest `solve` for one run of `newton` on a smooth loss. `direct` writes H out."""
    m, n = X.shape
    if (m + beta.size) * beta.size**2 <= CHEAP:
        return direct
    return TruncatedNewton(X) if n <= min(m, 2 * LARGEST) else solve_any_size


def solve_any_size(X: Any, terms: Terms, ridge: Array, gradient: Array) -> Array:
    """H⁻¹ times the gradient, by the cheapest route. X is a design matrix, and may be sparse."""
    m, n = X.shape
    if gradient.ndim == 1 and not issparse(X):
        if 0 < m < min(n - 50, LARGEST) and ridge[0] > 0 and X[0, -1] == 1:
            return solve_by_rows(X, terms.curvature, ridge[0], gradient)
        if n <= LARGEST:
            return solve_hessian(X, terms, ridge, gradient)
    diagonal = X.T**2 @ terms.curvature + 100 * ridge  # evens out units, where the penalty does not
    flat = diagonal == 0  # with no curvature at all, follow the slope
    # A residual can hide an error larger by the square root of the condition number.
    rtol = min(0.03, np.sqrt(ridge[0] / diagonal.max())) if issparse(X) and ridge[0] else 0.03
    H = hessian_product(X, terms, ridge + flat)
    return conjugate_gradients(H, gradient, partial(np.multiply, 1 / (diagonal + flat)), rtol)[0]


def solve_by_rows(X: Array, curvature: Array, ridge: float, gradient: Array) -> Array:
    """Solve an m×m system in place of the n×n one, by Woodbury's identity.

    Measured from their weighted mean, the rows give separate equations for w and for the bias.
    """
    mean = curvature @ X[:, :-1] / curvature.sum()
    A = X[:, :-1] - mean
    A *= np.sqrt(curvature)[:, None]
    target = gradient[:-1] - gradient[-1] * mean
    step = (target - A.T @ solve_damped(A @ A.T + ridge * np.eye(len(A)), A @ target)) / ridge
    return np.append(step, gradient[-1] / curvature.sum() - mean @ step)


def hessian_product(X: Any, terms: Terms, ridge: Array) -> Callable:
    """The function v ↦ Hv, which needs only products with X and Xᵀ."""
    Xt = X.T  # once, since a sparse transpose takes time
    if terms.coupling is None:
        return lambda v: Xt @ (terms.curvature * (X @ v)) + ridge * v
    p = terms.curvature + terms.coupling**2  # the probabilities, times the sample's weight
    total = p.sum(axis=1) + TINY

    def times(v: Array) -> Array:
        change = v.T @ Xt  # of the scores, a row for each class
        change -= np.einsum("ci,ic->i", change, p) / total
        change *= p.T
        return Xt @ change.T + ridge * v

    return times


def conjugate_gradients(H: Callable, b: Array, guess: Callable, rtol: float) -> tuple[Array, int]:
    """Solve H(s) = b for :eq:`lin-newton`, roughly. Return s, and the rounds taken.

    The rounds end once the residual has shrunk by `rtol`.
    `guess` is the preconditioner: a rough H⁻¹, which also measures the residual.
    """
    s = np.zeros_like(b)
    residual = b
    direction = guess(residual)
    size = first = np.vdot(residual, direction)
    rounds = 0
    while size > rtol**2 * first + 1e-32 and rounds < 500:
        rounds += 1
        image = H(direction)
        eta = size / np.vdot(direction, image)
        s += eta * direction
        residual = residual - eta * image
        guessed = guess(residual)
        before, size = size, np.vdot(residual, guessed)
        direction = guessed + size / before * direction
    return s, rounds


class TruncatedNewton:
    """The steps :eq:`lin-newton` of one run on X, each found roughly by conjugate gradients.

    Their preconditioner is one n×n Hessian for all the classes, which takes care of the columns'
    units and correlations. It is kept until the rounds that it has served cost more than a new one,
    or until it overstates H, as it does once a wild row has lost its curvature.
    """

    def __init__(self, X: Array) -> None:
        self.squared_lengths = np.einsum("ij,ij->i", X, X)
        self.trace = np.inf  # of H, when the preconditioner was made
        self.age = 0

    def __call__(self, X: Array, terms: Terms, ridge: Array, gradient: Array) -> Array:
        curvature = terms.curvature if gradient.ndim == 1 else terms.curvature.mean(axis=1)
        traces = curvature * self.squared_lengths
        # Rows that curve little, beside both the others and the penalty, are left out of H.
        kept = (curvature >= curvature.mean() / 10) | (traces >= ridge.max() / gradient[0].size)
        if np.count_nonzero(kept) < 0.8 * len(X):
            rows = np.flatnonzero(kept)
            X, terms, curvature = X[rows], terms.of_rows(rows), curvature[rows]
        if self.age >= 10 + X.shape[1] / 15 or traces.sum() < self.trace / 10:
            H = weighted_gram(X, curvature) + np.diagflat(ridge)
            self.damping = ROUNDING * H.diagonal().reshape(ridge.shape)  # as in `solve_damped`
            # Inverted by way of its factor, a nearly singular H stays positive definite.
            root = np.linalg.inv(np.linalg.cholesky(damp(H, 1e-11)))
            self.inverse = root.T @ root
            self.trace = traces.sum()
            self.age = 0
        product = hessian_product(X, terms, ridge + self.damping)
        step, rounds = conjugate_gradients(product, gradient, self.guess, rtol=0.2)
        self.age += rounds
        return step

    def guess(self, residual: Array) -> Array:
        """The preconditioner. Adding one number to all N scores changes nothing, so it does not."""
        step = self.inverse @ residual
        return step if step.ndim == 1 else step - step.mean(axis=1, keepdims=True)
