"""Chapter 2's lab: the threshold sweep, checked by counting."""

from typing import Any

import numpy as np

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    Wrong,
    close,
    same,
    shown,
)
from mlcore.practice.words import tr


def _scores(draw: Draw, m: int) -> Case:
    return {"scores": draw([1.0, 2.0, 3.0, 0.5, -1.0], m)}


def _classes(draw: Draw, m: int) -> Case:
    return {"positive": draw([True, False], m)}


def _samples(draw: Draw, m: int) -> Case:
    return _scores(draw, m) | _classes(draw, m)


def _counts(scores: np.ndarray, positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    called = scores >= np.unique(scores)[::-1, None]
    return (called & positive).sum(axis=1), (called & ~positive).sum(axis=1)


def _curves(draw: Draw, m: int) -> Case | None:
    tp, fp = _counts(**_samples(draw, m))
    return {"tp": tp, "fp": fp} if tp[-1] and fp[-1] else None


@checker(_scores)
def rank(got: Any, scores: np.ndarray) -> None:
    """an array of indices."""
    order = np.argsort(-scores, kind="stable")
    indices = np.ndim(got) == 1 and np.asarray(got).dtype.kind in "iu"
    if not (indices and close(sorted(got), np.sort(order)) and close(scores[got], scores[order])):
        raise Wrong(
            tr("Expected the indices {order}, with equal scores in any order.", order=shown(order))
        )


@checker(_classes)
def count(got: Any, positive: np.ndarray) -> None:
    """two arrays, TP and FP."""
    tp, fp = _counts(-np.arange(len(positive)), positive)
    same(got, (tp, fp), {tr("TP comes first, then FP."): (fp, tp)})


@checker(_samples)
def sweep(got: Any, scores: np.ndarray, positive: np.ndarray) -> None:
    """two arrays, TP and FP."""
    same(got, _counts(scores, positive))


@checker(_curves, range(2, 8))
def area(got: Any, tp: np.ndarray, fp: np.ndarray) -> None:
    """a number from 0 to 1."""
    places = np.arange(len(tp))
    positives, negatives = (np.repeat(places, np.diff(n, prepend=0)) for n in (tp, fp))
    lead = negatives - positives[:, None]
    auc = np.mean(np.sign(lead) + 1) / 2
    slips = {
        tr("Does your curve start at (0, 0)?"): auc - tp[0] * fp[0] / (2 * lead.size),
        tr("A slanted piece of the curve needs a trapezium."): np.mean(lead >= 0),
        tr("Are the counts turned into rates?"): auc * lead.size,
    }
    same(got, auc, slips)
