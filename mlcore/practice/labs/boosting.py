"""Chapter 8's lab: AdaBoost. Each round is judged on the student's own earlier stumps."""

from typing import Any

import numpy as np

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    TIE,
    Wrong,
    close,
    same,
    shown,
)
from mlcore.practice.words import spaced, tr

Stump = tuple[int, float, int]


def _samples(draw: Draw, m: int) -> Case:
    return {"X": draw([0.0, 1.0, 2.0, 3.0], m, draw([1, 2])), "y": draw([1, -1], m)}


def _weights(draw: Draw, m: int) -> np.ndarray:
    """Sixteenths that add up to 1."""
    return (1 + np.bincount(draw(range(m), 16 - m), minlength=m)) / 16


def _weighted(draw: Draw, m: int) -> Case:
    return _samples(draw, m) | {"w": _weights(draw, m)}


def _errors(draw: Draw, size: int) -> Case:
    return {"error": draw([0.25, 0.1, 0.4, 0.01])}


def _rounds(draw: Draw, m: int) -> Case:
    w, y, h = _weights(draw, m), draw([1, -1], m), draw([1, -1], m)
    return {"w": w, "y": y, "h": h, "alpha": draw([1.0, 0.5])}


def _runs(draw: Draw, m: int) -> Case:
    return _samples(draw, m) | {"rounds": draw([1, 2, 3, 4])}


def _margins(stump: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    j, threshold, sign = stump
    if sign not in (1, -1):
        raise ValueError("A sign is 1 or -1.")
    return y * np.where(X[:, j] > threshold, sign, -sign)


def _least(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> tuple[float, Stump]:
    cuts = (-0.5, 0.5, 1.5, 2.5)  # every way to cut the grid of `_samples`
    stumps = [(j, cut, sign) for j in range(X.shape[1]) for cut in cuts for sign in (1, -1)]
    return min((w @ (_margins(stump, X, y) < 0), stump) for stump in stumps)


def _judge(stump: Any, X: np.ndarray, y: np.ndarray, w: np.ndarray, t: int | None = None) -> None:
    """Demand a stump of least error, on its own or as that of round t."""
    least, example = _least(X, y, w)
    error = None if stump is None else w @ (_margins(stump, X, y) < 0)
    if error is None or error > least + TIE:
        expected = (
            tr(
                "Expected a stump of weighted error {least}, such as {example}.",
                least=shown(least),
                example=shown(example),
            )
            if t is None
            else tr(
                "Expected, in round {t}, with the weights {weights}, a stump of weighted error "
                "{least}, such as {example}.",
                t=t,
                weights=shown(w),
                least=shown(least),
                example=shown(example),
            )
        )
        raise Wrong(
            expected
            if error is None
            else spaced([expected, tr("Yours has {error}.", error=shown(error))])
        )


@checker(_weighted)
def best_stump(got: Any, X: np.ndarray, y: np.ndarray, w: np.ndarray) -> None:
    """a stump (column, threshold, sign), with a sign of 1 or -1."""
    _judge(got, X, y, w)


@checker(_errors, [1])
def vote(got: Any, error: float) -> None:
    """a number."""
    alpha = np.arctanh(1 - 2 * error)
    slips = {
        tr("The factor 1/2 is missing."): 2 * alpha,
        tr("The fraction is upside down."): -alpha,
        tr("Use the natural logarithm."): alpha / np.log(2),
    }
    same(got, alpha, slips)


@checker(_rounds, range(2, 5))
def reweight(got: Any, w: np.ndarray, y: np.ndarray, h: np.ndarray, alpha: float) -> None:
    """an array of weights."""
    new, swapped = (w * np.exp(alpha * np.where(y == h, -way, way)) for way in (1, -1))
    slips = {
        tr("The weights must add up to 1."): new,
        tr("It is the mistakes that gain weight."): swapped / swapped.sum(),
    }
    same(got, new / new.sum(), slips)


@checker(_runs, tries=30)
def adaboost(got: Any, X: np.ndarray, y: np.ndarray, rounds: int) -> None:
    """a list of pairs (stump, vote)."""
    members, margins = list(got), np.zeros(len(y))
    for t in range(1, rounds + 1):
        w = np.exp(-margins) / np.exp(-margins).sum()
        error, _ = _least(X, y, w)
        if error > 0.5 - TIE and not members:
            return
        stump, alpha = members.pop(0) if members else (None, 0)
        if error == 0.5 and t == 1 and len(y) in (2, 4):  # exact, so rounding is no excuse
            raise Wrong(tr("Expected []: no stump has an error below 1/2."))
        _judge(stump, X, y, w, t)
        if error == 0:
            if members or not 0 < alpha < np.inf:
                raise Wrong(tr("Expected one faultless stump, with a positive and finite vote."))
            return
        if not close(alpha, right := np.arctanh(1 - 2 * error)):
            if error > 0.5 - TIE:
                raise Wrong(
                    tr(
                        "Expected, in round {t}, with the weights {weights}, the loop to end: no "
                        "stump has an error below 1/2.",
                        t=t,
                        weights=shown(w),
                    )
                )
            raise Wrong(
                tr(
                    "Expected, in round {t}, with the weights {weights}, the vote {vote}, for the "
                    "error {error}.",
                    t=t,
                    weights=shown(w),
                    vote=shown(right),
                    error=shown(error),
                )
            )
        margins += right * _margins(stump, X, y)
    if members:
        raise Wrong(tr("Expected no more than {rounds} of them.", rounds=rounds))
