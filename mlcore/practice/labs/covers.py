"""Chapter 11's lab: covering. Any sample that is not yet covered may be the next centre."""

from math import dist
from typing import Any

import numpy as np

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    TIE,
    Wrong,
    best,
    close,
    either,
    one_of,
    same,
    shown,
)
from mlcore.practice.words import tr


def _classes(draw: Draw, m: int) -> Case:
    X, n = draw.points(m, draw([1, 2])), draw(range(1, m))
    return {"own": X[:n], "others": X[n:]}


def _centres(draw: Draw, m: int) -> Case:
    case = _classes(draw, m)
    return {"centre": draw(case["own"]).copy()} | case


def _balls(draw: Draw, m: int) -> Case:
    d = draw([1, 2])
    return {"centre": draw.points(1, d)[0], "radius": draw([1.0, 2.0, 2.5]), "X": draw.points(m, d)}


def _queries(draw: Draw, n: int) -> Case:
    d = draw([1, 2])
    covers = [(centre, draw([1.0, 0.5, 2.0, 3.0])) for centre in draw.points(n, d)]
    return {"covers": covers, "x": draw.points(1, d)[0]}


def _ring(centre: np.ndarray, own: np.ndarray, others: np.ndarray) -> tuple[float, float]:
    """The outer and inner radius of the empty ring that ends at the rival."""
    rival = min(dist(centre, x) for x in others)
    return rival, max(d for x in own if (d := dist(centre, x)) < rival - TIE)


@checker(_centres, range(2, 7), tries=80)
def measure(got: Any, centre: np.ndarray, own: np.ndarray, others: np.ndarray) -> None:
    """two distances, d1 and d2."""
    d1, d2 = _ring(centre, own, others)
    slips = {
        tr("A sample that is as far as the rival stays out."): (d1, d1),
        tr("These are the squares of the distances."): (d1**2, d2**2),
        tr("d1 comes first."): (d2, d1),
    }
    same(got, (d1, d2), slips)


@checker(_balls, range(1, 5))
def inside(got: Any, centre: np.ndarray, radius: float, X: np.ndarray) -> None:
    """an array with True or False for each sample."""
    lengths = np.array([dist(centre, x) for x in X])
    same(got, lengths <= radius, {tr("The ball includes its boundary."): lengths < radius})


@checker(_classes, range(2, 8))
def cover(got: Any, own: np.ndarray, others: np.ndarray) -> None:
    """a list of pairs (centre, radius)."""
    waiting = list(own)
    for n, (centre, radius) in enumerate(got or []):
        if not waiting:
            raise Wrong(tr("Expected only the first {n}, which leave no sample uncovered.", n=n))
        if not any(close(centre, x) for x in waiting):
            raise Wrong(
                tr(
                    "Expected an uncovered sample as centre of cover {n}: {options}",
                    n=n,
                    options=either(waiting),
                )
            )
        d1, d2 = _ring(centre, own, others)
        if not close(radius, (d1 + d2) / 2):
            raise Wrong(
                tr(
                    "Expected the radius {radius} about {centre}: against all samples, covered or "
                    "not, d1 = {d1} and d2 = {d2}.",
                    radius=shown((d1 + d2) / 2),
                    centre=shown(centre),
                    d1=shown(d1),
                    d2=shown(d2),
                )
            )
        waiting = [x for x in waiting if dist(centre, x) > radius]
    if waiting:
        raise Wrong(
            tr("Expected a further cover, for {sample} is in none.", sample=shown(waiting[0]))
        )


@checker(_queries, range(1, 5), tries=80)
def answer(got: Any, covers: list, x: np.ndarray) -> None:
    """the index of a cover."""
    gaps = [dist(x, centre) - radius for centre, radius in covers]
    one_of(
        got,
        best({k: -gap for k, gap in enumerate(gaps)}),
        tr("the gaps are {gaps}", gaps=shown(gaps)),
    )
