"""Chapter 9's lab: k-means. An answer is right if some way of breaking the ties leads to it."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

import numpy as np

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    TIE,
    Wrong,
    best,
    close,
    expecting,
    one_of,
    same,
    shown,
)
from mlcore.practice.words import tr


def _starts(draw: Draw, m: int) -> Case:
    d, k = draw([1, 2]), draw(range(1, min(m, 3) + 1))
    return {"X": draw.points(m, d), "centres": draw.points(k, d)}


def _partitions(draw: Draw, m: int) -> Case:
    X, centres = _starts(draw, m).values()
    return {"X": X, "labels": draw(range(len(centres)), m), "k": len(centres)}


def _clusterings(draw: Draw, m: int) -> Case:
    case = _starts(draw, m)
    return case | {"labels": draw(range(len(case["centres"])), m)}


def _nearest(X: np.ndarray, centres: np.ndarray) -> list[list[int]]:
    """For each sample, every centre that it may be given to."""
    return [best({c: -np.dot(x - at, x - at) for c, at in enumerate(centres)}) for x in X]


def _moves(X: np.ndarray, labels: np.ndarray, k: int) -> Iterator[np.ndarray]:
    """Every set of centres that may follow from these clusters."""
    members = np.eye(k)[labels].T
    sizes = members.sum(axis=1)
    means = members @ X / np.maximum(sizes, 1)[:, None]
    errors = np.linalg.norm(X - means[labels], axis=1)
    for chosen in map(list, permutations(range(len(X)), int(sum(sizes == 0)))):
        if errors[chosen].sum() >= np.sort(errors)[::-1][: len(chosen)].sum() - TIE:
            centres = means.copy()
            centres[sizes == 0] = X[chosen]
            yield centres


def _ends(X: np.ndarray, start: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Every place where the method may stop."""
    waiting, seen = [start], {start.tobytes()}
    while waiting:
        centres = waiting.pop()
        for labels in map(np.array, product(*_nearest(X, centres))):
            for moved in _moves(X, labels, len(centres)):
                if close(moved, centres):
                    yield centres, labels
                elif moved.tobytes() not in seen:
                    seen.add(moved.tobytes())
                    waiting.append(moved)


@checker(_starts)
def assign(got: Any, X: np.ndarray, centres: np.ndarray) -> None:
    """an array with the index of a centre for each sample."""
    nearest = _nearest(X, centres)
    if np.shape(got) != (len(X),):
        raise Wrong(
            tr(
                "Expected one label for each sample: {labels}",
                labels=shown([each[0] for each in nearest]),
            )
        )
    for i, options in enumerate(nearest):
        one_of(
            got[i], options, tr("the index, as an integer, of the centre nearest to X[{i}]", i=i)
        )


@checker(_clusterings, range(1, 5))
def error(got: Any, X: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> None:
    """a number."""
    lengths = np.linalg.norm(X - centres[labels], axis=1)
    slips = {
        tr("Square the distances."): sum(lengths),
        tr("Add, do not average."): np.mean(lengths**2),
    }
    same(got, lengths @ lengths, slips)


@checker(_partitions)
def move(got: Any, X: np.ndarray, labels: np.ndarray, k: int) -> None:
    """an array with a row for each centre."""
    options = list(_moves(X, labels, k))
    if not any(close(got, centres) for centres in options):
        empty = (tr("Cluster {c} is empty.", c=c) for c in range(k) if c not in labels)
        raise Wrong(expecting(*options), *empty)


@checker(_starts, tries=25)
def kmeans(got: Any, X: np.ndarray, centres: np.ndarray) -> None:
    """the centres and the labels."""
    if not any(close(got, end) for end in _ends(X, centres)):
        end = next(_ends(X, centres))
        raise Wrong(
            tr("Expected {end}, or what another way of breaking ties leads to.", end=shown(end))
        )
