"""Place the centres of k-means, and step through Lloyd's rounds."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, islice
from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlcore.cluster.kmeans import lloyd
from mlcore.notebook.handling.board import MAX_STATES, Board, Button, Scene
from mlcore.notebook.handling.marks import Disc, Lines, Mark, Point, Text, around
from mlcore.notebook.handling.plane import Plane
from mlcore.notebook.style import COLORS
from mlcore.notebook.words import shown

ARM = np.array([(0, 0.5), (0.5, 1), (1, 0.5)])
CROSS = np.vstack([ARM, ARM[:, ::-1] * (1, -1), -ARM, ARM[:, ::-1] * (-1, 1)]).tolist()


class Moved(NamedTuple):
    """The state after a round. Before the first, it is the rows on which the centres stand."""

    centers: tuple[Point, ...]


State = tuple[int, ...] | Moved


def place_centers(X: pd.DataFrame, start: Sequence, xlim: Point, ylim: Point) -> Board:
    """k-means for `handle`: the reader starts each centre on a sample, and steps.

    Parameters
    ----------
    X : DataFrame with two columns
        The samples, which are named by its index.
    start : sequence
        The names of the samples on which the centres stand at first.
    xlim, ylim : (float, float)
        The ranges of the axes.
    """
    k, first = len(start), set(X.index.get_indexer(start).tolist())
    if X.shape[1] != 2 or X.isna().any(axis=None) or len(first - {-1}) != k:
        raise ValueError("Give X two columns with no gaps, and different samples from its index.")
    if comb(len(X), k) > MAX_STATES:
        raise ValueError(f"There are {comb(len(X), k):,} starts. Give fewer samples or centres.")
    points, plane = np.ascontiguousarray(X, float), Plane(xlim, ylim, 480)
    pixels, names = [plane.pixel(*x) for x in points], [str(name) for name in X.index]

    @cache
    def step(state: State) -> tuple[list, list[int], float, Moved | None]:
        """The centres, labels and error, and the next state unless no centre moves."""
        centers = np.array(state.centers) if isinstance(state, Moved) else points[list(state)]
        now, then = islice(lloyd(points, centers), 2)
        before, after = centers.tolist(), then.centers.tolist()
        following = None if after == before else Moved(tuple(map(tuple, after)))
        return before, now.labels.tolist(), now.inertia, following

    @cache
    def end(state: State) -> State:
        following = step(state)[3]
        return state if following is None else end(following)

    lowest = min(step(end(rows))[2] for rows in combinations(range(len(X)), k))

    @cache
    def cluster(j: int, x: float, y: float, members: tuple[int, ...]) -> tuple[Point, Mark, Mark]:
        at = plane.pixel(x, y)
        ties = Lines(tuple((at, pixels[i]) for i in members), COLORS[j], 0.7)
        return at, ties, Lines((around(at, CROSS, 8.5),), "black", 1.2, COLORS[j])

    dots = [[Disc(at, 4.2, COLORS[j]) for at in pixels] for j in range(k)]

    def scene(state: State) -> Scene:
        centers, labels, error, following = step(state)
        grips, ties, crosses = zip(
            *(
                cluster(j, x, y, tuple([i for i, z in enumerate(labels) if z == j]))
                for j, (x, y) in enumerate(centers)
            ),
            strict=True,
        )
        status = [shown("Squared error: {error}").format(error=f"{error:.4f}")]
        if not isinstance(state, Moved):
            chosen = ", ".join(names[i] for i in state)
            status.append(shown("Starting from {samples}").format(samples=chosen))
        if following is None:
            status.append(shown("No centre moves."))
            best = error <= lowest * (1 + 1e-9)
            status.append(shown("No start does better." if best else "Another start does better."))
        buttons = [
            Button(shown("One round"), following),
            Button(shown("Run to the end"), following and end(state)),
        ]
        marks = [*ties, *(dots[z][i] for i, z in enumerate(labels)), *crosses]
        return Scene(marks, status, buttons, grips)

    numbers = [
        Text((x + 10, y - 9), name, 10.5, "#333333")
        for (x, y), name in zip(pixels, names, strict=True)
    ]
    return Board(
        plane.size,
        scene,
        start=tuple(sorted(first)),
        hint=shown("Drag each cross to a sample, or Tab to it and use the arrow keys."),
        fixed=[*plane.frame(*(shown(str(name)) for name in X.columns)), *numbers],
        grips=[shown("Centre {number}").format(number=j + 1) for j in range(k)],
        places=[
            (at, shown("Sample {number}").format(number=name))
            for at, name in zip(pixels, names, strict=True)
        ],
    )
