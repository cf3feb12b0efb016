"""Chapter 10's lab: PCA. An axis may point either way, and tied axes may turn in their plane."""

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


def _samples(draw: Draw, m: int) -> Case:
    return {"X": draw([0.0, 1.0, 2.0, 4.0], m, draw([1, 2, 3]))}


def _centred(draw: Draw, m: int) -> Case:
    X = _samples(draw, m - 1)["X"]
    return {"X": np.vstack([X, 0 - X.sum(axis=0)])}


def _matrices(draw: Draw, d: int) -> Case:
    X = draw([0.0, 1.0, -1.0, 2.0], d, d)
    return {"S": X.T @ X, "n": draw(range(1, d + 1))}


def _problems(draw: Draw, m: int) -> Case:
    case = _samples(draw, m)
    return case | {"n": draw(range(1, min(case["X"].shape) + 1))}


def _less_mean(X: np.ndarray) -> np.ndarray:
    return (np.eye(len(X)) - 1 / len(X)) @ X


@checker(_samples, range(1, 5))
def centre(got: Any, X: np.ndarray) -> None:
    """an array in the shape of X."""
    slips = {
        tr("Each column has a mean of its own."): X - X.mean(),
        tr("A sample is a row, so the mean runs down the columns."): _less_mean(X.T).T,
    }
    same(got, _less_mean(X), slips)


@checker(_centred, range(2, 5))
def scatter(got: Any, X: np.ndarray) -> None:
    """a square array, with a row and a column for each attribute."""
    S = sum(np.outer(x, x) for x in X)
    slips = {
        tr("The scatter is a sum: do not divide by m."): S / len(X),
        tr("The scatter is a sum: do not divide by m - 1."): S / (len(X) - 1),
    }
    same(got, S, slips)


@checker(_matrices, range(1, 5))
def axes(got: Any, S: np.ndarray, n: int) -> None:
    """the n eigenvalues, and an array with n columns."""
    example, spectrum, _ = np.linalg.svd(S)
    expected = tr(
        "Expected {answer}, or other such axes.", answer=shown((spectrum[:n], example[:, :n]))
    )
    if got is None or len(got) != 2 or not close(got[0], spectrum[:n]):
        raise Wrong(expected, tr("First come the n largest eigenvalues, in falling order."))
    U = np.asarray(got[1])
    if U.shape != (len(S), n) or not close(U.T @ U, np.eye(n)):
        raise Wrong(expected, tr("The axes are n columns, of length 1 and at right angles."))
    if not close(S @ U, U * spectrum[:n]):
        raise Wrong(expected, tr("Column j must be an eigenvector, with eigenvalue j."))


@checker(_problems, range(2, 7))
def pca(got: Any, X: np.ndarray, n: int) -> None:
    """an array with a row for each sample, and n columns."""
    centred = _less_mean(X)
    left, lengths, _ = np.linalg.svd(centred)
    Z, spread = np.asarray(got), lengths[:n] ** 2
    if not (
        Z.shape == (len(X), n)
        and close(Z.T @ Z, np.diag(spread))
        and close(centred @ centred.T @ Z, Z * spread)
    ):
        raise Wrong(
            tr(
                "Expected {answer}, with either sign in a column.",
                answer=shown(left[:, :n] * lengths[:n]),
            )
        )
