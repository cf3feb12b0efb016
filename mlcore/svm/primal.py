"""The primal problem, as a loss for the Newton's method of `mlcore.linear`.

X is an (m, n) design matrix, dense or sparse, and y holds ±1. The objective is divided by C, so
`ridge` is 1/C for each weight, and a multiplier α is a share of C.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from mlcore.linear import Terms, newton, solve_any_size
from mlcore.validation import Array


def squared_hinge_terms(f: Array, y: Array) -> Terms:
    """The loss of :eq:`svm-squared`, with the slope of :eq:`svm-squared-gradient`."""
    violation = np.maximum(0, 1 - y * f)
    return Terms(violation**2, -2 * y * violation, curvature=2.0 * (violation > 0))


def solve_active(X: Any, terms: Terms, ridge: Array, gradient: Array) -> Array:
    """Solve :eq:`svm-newton`, whose matrix is a sum over the active set A alone."""
    A = np.flatnonzero(terms.curvature > 0)
    return solve_any_size(X[A], terms.of_rows(A), ridge, gradient)


def squared_hinge(X: Any, y: Array, ridge: Array, tol: float) -> Iterator[Array]:
    """Minimise :eq:`svm-squared`, and yield (w; b) after each step."""
    loss = partial(squared_hinge_terms, y=y)
    plane = between_means(X, y)  # step 1
    m, n = X.shape
    factor = 4 * stiffness(X, ridge) * min(n / m, 1)  # step 2
    while factor > 3:  # step 3
        plane = next(newton(X, loss, factor * ridge, plane, tol, solve_active)).beta
        yield plane
        factor /= 3
    for point in newton(X, loss, ridge, plane, tol**2, solve_active):  # step 4
        yield point.beta


def stiffness(X: Any, ridge: Array) -> float:
    """How stiff the springs of :eq:`svm-squared` are: C times the mean of ‖x‖²."""
    C = 1 / (ridge[0] or 1.0)
    return C * (X**2).sum() / X.shape[0]


def between_means(X: Any, y: Array) -> Array:
    """A start for :eq:`svm-squared`: the least-squares (w; b), with w along the means' line."""
    share = y.mean()
    w = (y - share) @ X
    w /= np.abs(w).max() or 1.0  # so that the squares below do not overflow
    f = X @ w
    centre = f.mean()
    f -= centre
    slope = f @ y / (f @ f or 1.0)
    return np.append(slope * w[:-1], share + slope * (w[-1] - centre))


def augmented_terms(f: Array, y: Array, multipliers: Array, rho: float) -> Terms:
    """The augmented Lagrangian's loss :eq:`svm-rounded`, without its constant."""
    peak = multipliers + rho * (1 - y * f)
    alpha = peak.clip(0, 1)  # the force; where it is clipped, the loss is straight
    losses = alpha * (peak - alpha / 2) / rho
    return Terms(losses, -alpha * y, curvature=rho * (alpha == peak))


def hinge(X: Any, y: Array, ridge: Array, tol: float) -> Iterator[Array]:
    """Minimise :eq:`svm-hinge` by the method of multipliers, yielding each (w; b)."""
    plane = np.zeros(X.shape[1])
    alpha = np.zeros(len(y))
    rho = min(1.0, 200 / stiffness(X, ridge))  # soft at first
    while True:
        loss = partial(augmented_terms, y=y, multipliers=alpha, rho=rho)  # step 1
        for point in newton(X, loss, ridge, plane, tol**2, solve_active):
            plane = point.beta
            yield plane
        before, alpha = alpha, -y * point.terms.slope  # step 2: the slope is −αy
        if np.abs(alpha - before).max() <= rho * tol:  # step 3
            return
        rho = min(5 * rho, 1 / tol)  # step 4
