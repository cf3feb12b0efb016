"""Chapter 7's lab: naive Bayes with the Laplace correction and missing values."""

from math import log, prod
from typing import Any

import numpy as np
from scipy.special import softmax

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    Wrong,
    expecting,
    same,
)
from mlcore.practice.words import tr

MISSING = -1
CHANCES = [[0.5, 0.5], [0.25, 0.75], [0.9, 0.1]]


def _samples(draw: Draw, m: int) -> Case:
    N, V = draw([2, 3]), draw([2, 3])
    X = draw([*range(V), MISSING], m, draw([1, 2]))
    return {"X": X, "y": draw(range(N), m), "n_classes": N, "n_values": V}


def _counts(draw: Draw, m: int) -> Case:
    shape = draw([(m,), (2, 1, m), (2, 3, m)])
    return {"counts": draw([0.0, 1.0, 2.0, 5.0], *shape), "alpha": draw([1.0, 0.5, 2.0])}


def _queries(draw: Draw, d: int) -> Case:
    tables = np.array([[draw(CHANCES) for _ in range(d)] for _ in range(2)])
    return {"prior": np.array(draw(CHANCES)), "tables": tables, "x": draw([0, 1, MISSING], d)}


def _scores(draw: Draw, n: int) -> Case:
    return {"s": draw([0.0, -1000.0]) + draw([-1.0, -2.0, -3.0, -900.0], n)}


@checker(_samples, range(1, 5))
def count(got: Any, X: np.ndarray, y: np.ndarray, n_classes: int, n_values: int) -> None:
    """an array of counts, by class, attribute and value."""

    def counted(X: np.ndarray) -> np.ndarray:
        return np.tensordot(np.eye(n_classes)[y].T, X[..., None] == np.arange(n_values), 1)

    same(
        got,
        counted(X),
        {tr("A missing value was counted: -1 indexes the last."): counted(X % n_values)},
    )


@checker(_counts, range(2, 5))
def laplace(got: Any, counts: np.ndarray, alpha: float) -> None:
    """an array of probabilities, in the shape of the counts."""
    right = np.apply_along_axis(lambda row: row / sum(row), -1, counts + alpha)
    short = (counts + alpha) / (counts.sum(axis=-1, keepdims=True) + alpha)
    same(got, right, {tr("The denominator gains alpha once for each value."): short})


@checker(_queries, range(1, 5))
def scores(got: Any, prior: np.ndarray, tables: np.ndarray, x: np.ndarray) -> None:
    """an array with one score for each class."""
    known = [(j, value) for j, value in enumerate(x) if value != MISSING]
    joint = np.array([p * prod(tables[c][cell] for cell in known) for c, p in enumerate(prior)])
    slips = {
        tr("The prior is missing."): np.log(joint / prior),
        tr("Use the natural logarithm."): np.log(joint) / log(2),
        tr("A missing value was looked up: -1 indexes the last."): np.log(
            prior * tables[:, range(len(x)), x].prod(axis=1)
        ),
    }
    same(got, np.log(joint), slips)


@checker(_scores, range(2, 5))
def posterior(got: Any, s: np.ndarray) -> None:
    """an array of probabilities."""
    if np.shape(got) == s.shape and np.isnan(got).any():
        raise Wrong(expecting(softmax(s)), tr("Did you subtract the largest score first?"))
    same(got, softmax(s))
