"""Chapter 3's lab: Newton's method, checked by differences and by a general optimiser."""

from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    same,
    slope,
)
from mlcore.practice.words import tr


def _objective(X: np.ndarray, y: np.ndarray, beta: np.ndarray, lam: float) -> float:
    return np.logaddexp(0, (1 - 2 * y) * (X @ beta)).sum() + lam * beta @ beta / 2


def _problems(draw: Draw, m: int) -> Case:
    X = draw([1.0, 0.0, 2.0, -1.0], m, draw([1, 2, 3]))
    return {"X": X, "y": draw([1, 0], m), "lam": draw([1.0, 0.5, 0.125])}


def _places(draw: Draw, m: int) -> Case:
    X, y, lam = _problems(draw, m).values()
    return {"X": X, "y": y, "beta": draw([0.0, 1.0, -1.0, 0.5], X.shape[1]), "lam": lam}


def _falls(X: np.ndarray, y: np.ndarray, beta: np.ndarray, lam: float, v: np.ndarray) -> np.ndarray:
    """How far the objective falls at each of the 30 step lengths."""
    at = partial(_objective, X, y, lam=lam)
    return at(beta) - np.array([at(beta - v / 2**k) for k in range(30)])


def _directions(draw: Draw, m: int) -> Case | None:
    case = _places(draw, m)
    case["v"] = draw([1.0, -1.0, 4.0, -4.0, 16.0, -16.0], len(case["beta"]))
    return case if abs(_falls(**case)).min() > 1e-12 else None  # rounding must not decide


@checker(_places, range(1, 5))
def gradient(got: Any, X: np.ndarray, y: np.ndarray, beta: np.ndarray, lam: float) -> None:
    """an array with one number for each weight."""
    right = slope(partial(_objective, X, y, lam=lam), beta)
    slips = {
        tr("The penalty's part is missing."): right - lam * beta,
        tr("Check the sign."): -right,
    }
    same(got, right, slips)


@checker(_places, range(1, 5), tries=25)
def hessian(got: Any, X: np.ndarray, y: np.ndarray, beta: np.ndarray, lam: float) -> None:
    """a square array, with a row and a column for each weight."""
    right = slope(partial(slope, partial(_objective, X, y, lam=lam)), beta).round(6)
    bare = right - lam * np.eye(len(beta))
    slips = {
        tr("The penalty's part is missing."): bare,
        tr("lam goes on the diagonal only."): bare + lam,
    }
    same(got, right, slips, within=1e-4)


@checker(_directions, range(1, 4))
def step_length(got: Any, **case: Any) -> None:
    """a number."""
    lower = np.flatnonzero(_falls(**case) > 0)
    same(got, 0.5 ** lower[0] if len(lower) else 0.0, within=1e-12)


@checker(_problems, range(1, 6), tries=10)
def newton(got: Any, X: np.ndarray, y: np.ndarray, lam: float) -> None:
    """an array of weights."""
    least = minimize(partial(_objective, X, y, lam=lam), np.zeros(X.shape[1]))
    same(got, least.x.round(4), within=1e-3)
