"""Newton's step where the Hessian is too large to write out."""

from collections import deque
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator, cg

from mlcore.linear.newton_method import Point, damp, solve_damped, solve_hessian, weighted_gram
from mlcore.validation import Array

LARGEST = 1000
"""The largest system to factorise."""


def solve_any_size(X: Any, here: Point, ridge: Array, gradient: Array) -> Array:
    """H⁻¹ times the gradient, by the cheapest route. X is a design matrix, and may be sparse."""
    m, n = X.shape
    X = X.toarray() if issparse(X) and n <= 100 else X
    if gradient.ndim == 1 and not issparse(X):
        if 0 < m < min(n - 50, LARGEST) and ridge[0] > 0 and X[0, -1] == 1:
            return solve_by_rows(X, here.terms.curvature, ridge[0], gradient)
        if n <= LARGEST:
            return solve_hessian(X, here, ridge, gradient)
    return conjugate_gradients(X, here, ridge, gradient)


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


def conjugate_gradients(X: Any, here: Point, ridge: Array, gradient: Array) -> Array:
    """Approach H⁻¹ times the gradient by products with X and Xᵀ alone."""
    Xt = X.T  # once, since a sparse transpose takes time
    _, _, curvature, p = here.terms
    diagonal = Xt**2 @ curvature + 100 * ridge  # evens out units, where the penalty does not
    flat = diagonal == 0  # with no curvature at all, follow the slope
    scale = (diagonal + flat) ** -0.5

    def times_hessian(vector: Array) -> Array:
        v = scale * vector.reshape(scale.shape)
        dz = X @ v
        weighted = curvature * dz
        if p is not None:  # the softmax's mixed derivatives
            weighted -= p * ((p * dz).sum(axis=1)[:, None] - p * dz)
        return (scale * (Xt @ weighted + (ridge + flat) * v)).ravel()

    H = LinearOperator((scale.size, scale.size), times_hessian, dtype=float)
    # A residual can hide an error larger by the square root of the condition number.
    rtol = min(0.03, np.sqrt(ridge[0] / diagonal.max())) if issparse(X) and ridge[0] else 0.03
    solution = cg(H, (scale * gradient).ravel(), rtol=rtol, atol=1e-16, maxiter=500)[0]
    return scale * solution.reshape(scale.shape)


class LBFGS:
    """A quasi-Newton step for one run: H⁻¹ is guessed from how the last steps changed the gradient.

    The guess starts from one n×n Hessian for all the classes, which takes care of the columns'
    units and correlations, and is renewed more and more rarely.
    """

    def __init__(self) -> None:
        self.visited: deque[Array] = deque(maxlen=13)
        self.calls = 0

    def __call__(self, X: Array, here: Point, ridge: Array, gradient: Array) -> Array:
        if self.calls in (0, 8, 64, 512):
            H = weighted_gram(X, here.terms.curvature.reshape(len(X), -1).mean(axis=1))
            self.inverse = np.linalg.inv(damp(H + np.diagflat(ridge)))
        self.calls += 1
        self.visited.append(np.array([here.beta, gradient]))
        changes = np.diff(self.visited, axis=0)  # each step s changed the gradient by u
        shares = []
        for s, u in changes[::-1]:
            shares.append(np.vdot(s, gradient) / np.vdot(s, u))
            gradient = gradient - shares[-1] * u
        step = self.inverse @ gradient
        for s, u in changes[-1:]:
            step *= np.vdot(s, u) / np.vdot(u, self.inverse @ u)
        for s, u in changes:
            step += (shares.pop() - np.vdot(u, step) / np.vdot(s, u)) * s
        return step
