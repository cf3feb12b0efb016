"""Chapter 4's lab: SMO, checked against the conditions that an optimum meets."""

from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, minimize

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    TIE,
    Wrong,
    best,
    close,
    one_of,
    same,
    shown,
)
from mlcore.practice.words import tr

TOLERANCE = 1e-3


def _problems(draw: Draw, m: int) -> Case:
    X = draw.points(m, draw([1, 2]))
    y = np.array([1.0, -1.0, *draw([1.0, -1.0], m - 2)])
    return {"K": X @ X.T, "y": y, "C": draw([1.0, 0.25, 4.0])}


def _box(y: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    return np.minimum(0, C * y), np.maximum(0, C * y)


def _state(draw: Draw, m: int, *names: str) -> Case:
    """The named parts of a state that the method could be in."""
    K, y, C = _problems(draw, m).values()
    low, high = _box(y, C)
    beta = low + C * abs((y < 0) - draw([0.0, 1.0, 0.5, 0.25], m))
    state = {"K": K, "beta": beta, "r": draw([0.0, 1.0, -1.0, 2.0, 2.0005], m)}
    state |= {"low": low, "high": high, "i": draw(range(m)), "j": draw(range(m))}
    return {name: state[name] for name in names}


def _firsts(draw: Draw, m: int) -> Case | None:
    case = _state(draw, m, "beta", "r", "high")
    return case if any(case["beta"] < case["high"]) else None


def _seconds(draw: Draw, m: int) -> Case:
    return _state(draw, m, "K", "beta", "r", "low", "i")


def _pairs(draw: Draw, m: int) -> Case | None:
    case = _state(draw, m, "K", "beta", "r", "low", "high", "i", "j")
    return case if case["r"][case["i"]] > case["r"][case["j"]] else None


def _peak(K: np.ndarray, r: np.ndarray, i: int, j: int) -> float:
    e = np.eye(len(r))[i] - np.eye(len(r))[j]
    return (e @ r) / (e @ K @ e)


@checker(_firsts, range(2, 6))
def first(got: Any, beta: np.ndarray, r: np.ndarray, high: np.ndarray) -> None:
    """an index."""
    rising = {i: r[i] for i in range(len(r)) if beta[i] < high[i]}
    one_of(got, best(rising), tr("the index of the largest residual among those that can rise"))


@checker(_seconds, range(2, 8), tries=150)
def second(
    got: Any, K: np.ndarray, beta: np.ndarray, r: np.ndarray, low: np.ndarray, i: int
) -> None:
    """an index, or None."""
    allowed = np.flatnonzero((beta > low) & (r < r[i] - TOLERANCE)).tolist()
    if gains := {j: (r[i] - r[j]) * _peak(K, r, i, j) for j in allowed}:
        one_of(
            got,
            best(gains),
            tr("of the candidates {candidates}, it promises most", candidates=shown(list(gains))),
        )
    elif got is not None:
        raise Wrong(
            tr("Expected None: none can fall and has a residual over TOLERANCE below r[i].")
        )


@checker(_pairs, range(2, 5), tries=150)
def step(got: Any, **case: Any) -> None:
    """a number."""
    K, beta, r, low, high, i, j = case.values()
    peak, up, down = _peak(K, r, i, j), high[i] - beta[i], beta[j] - low[j]
    slips = {
        tr("That would take beta[j] below its bound."): min(peak, up),
        tr("That would take beta[i] above its bound."): min(peak, down),
        tr("That would take both multipliers past their bounds."): peak,
    }
    same(got, min(peak, up, down), slips)


def _flaw(beta: Any, K: np.ndarray, y: np.ndarray, C: float) -> str | None:
    low, high = _box(y, C)
    if np.shape(beta) != y.shape:
        return tr("There must be one multiplier for each sample.")
    if not close(beta, np.clip(beta, low, high)):
        return tr("A multiplier is outside its bounds.")
    if not close(np.sum(beta), 0):
        return tr("The multipliers must add up to 0.")
    r = y - K @ beta
    rising = np.where(beta < high - TIE, r, -np.inf)
    falling = np.where(beta > low + TIE, r, np.inf)
    if rising.max() > falling.min() + 2 * TOLERANCE:
        return (
            tr(
                "The pair i = {i}, j = {j} can still gain: for your answer, y - K @ beta is {r}.",
                i=rising.argmax(),
                j=falling.argmin(),
                r=shown(r),
            )
            + "\n"
            + tr(
                "Does your r end equal to that? Do you stop only when j is None, and not when it "
                "is 0?"
            )
        )
    return None


@checker(_problems, range(2, 6), tries=15)
def smo(got: Any, K: np.ndarray, y: np.ndarray, C: float) -> None:
    """an array with one multiplier for each sample."""
    if flaw := _flaw(got, K, y, C):
        optimum = minimize(
            lambda beta: beta @ K @ beta / 2 - y @ beta,
            np.zeros(len(y)),
            bounds=Bounds(*_box(y, C)),
            constraints=LinearConstraint(np.ones(len(y)), 0, 0),
        )
        raise Wrong(
            tr("Expected {answer}, or another optimum.", answer=shown(optimum.x.round(3))), flaw
        )
