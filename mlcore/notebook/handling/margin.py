"""Move a sample, and watch the widest street and its support vectors."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from mlcore.notebook.handling.board import MAX_STATES, Board, Scene
from mlcore.notebook.handling.marks import Disc, Lines, Mark, Point, Text, sample
from mlcore.notebook.handling.plane import Plane
from mlcore.notebook.style import GREY
from mlcore.notebook.words import shown
from mlcore.svm.smo import bias, smo
from mlcore.validation import Array

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def move_sample(X: ArrayLike, y: ArrayLike, number: int, limits: Point, step: float) -> Board:
    """A hard-margin SVM for `handle`, in which the reader moves one sample.

    Parameters
    ----------
    X : array of shape (m, 2)
        The samples.
    y : array of shape (m,)
        Their labels, −1 or 1.
    number : int
        The sample to move, counting from 1. It starts at the point of the grid nearest to it.
    limits : (float, float)
        The range of both axes.
    step : float
        The spacing of the grid over which it moves.
    """
    X, y = np.array(X, float), np.asarray(y, float)
    if X.shape != (len(y), 2) or set(y) != {-1, 1} or not 1 <= number <= len(y):
        raise ValueError("Give X two columns, y the labels −1 and 1, and a number from 1 to m.")
    if not 0 < 4 * step <= limits[1] - limits[0] <= step * MAX_STATES**0.5:
        raise ValueError(f"Give a step that fits 4 to {MAX_STATES**0.5:.0f} times in the limits.")
    plane, moved = Plane(limits, limits, 420), number - 1
    ticks = np.arange(limits[0] + 2 * step, limits[1] - 1.5 * step, step).round(9) + 0
    grid = list(product(ticks.tolist(), repeat=2))
    places = [(plane.pixel(*at), "({:g}, {:g})".format(*at).replace("-", "−")) for at in grid]
    pixels = [plane.pixel(*x) for x in X]

    def numbered(i: int, at: Point) -> list[Mark]:
        side = (18 if i == moved else 14) * float(y[i])  # clear of the grip
        return [sample(at, int(y[i] > 0), 6), Text((at[0] + side, at[1] - side), str(i + 1))]

    def scene(state: tuple[int]) -> Scene:
        points, (at, name) = X.copy(), places[state[0]]
        points[moved] = grid[state[0]]
        status = [shown("Sample {number} at {place}").format(number=number, place=name)]
        if not _separable(points, y):
            status.append(shown("No line parts the classes."))
            return Scene(numbered(moved, at), status, grips=[at])
        w, b, alpha = _widest(points, y)
        support = np.flatnonzero(alpha > 1e-6 * alpha.max()).tolist()
        status.append(shown("Margin: {width}").format(width=f"{2 / np.hypot(*w):.2f}"))
        status.append(shown("Support vectors:"))
        status += [f"α{str(i + 1).translate(SUBSCRIPTS)} = {alpha[i]:.2f}" for i in support]
        rings = [Disc(at if i == moved else pixels[i], 11, edge="black") for i in support]
        return Scene([*_street(plane, w, b), *rings, *numbered(moved, at)], status, grips=[at])

    others = [mark for i, at in enumerate(pixels) if i != moved for mark in numbered(i, at)]
    return Board(
        plane.size,
        scene,
        start=(int(np.linalg.norm(np.array(grid) - X[moved], axis=1).argmin()),),
        hint=shown("Drag sample {number}, or Tab to it and use the arrow keys.").format(
            number=number
        ),
        fixed=[*plane.frame("x₁", "x₂"), *others],
        grips=[shown("Sample {number}").format(number=number)],
        places=places,
    )


def _separable(X: Array, y: Array) -> bool:
    """Whether all the arrows from a negative sample to a positive one point into a half-plane."""
    points = X[:, 0] + 1j * X[:, 1]
    arrows = (points[y > 0, None] - points[y < 0]).ravel()
    angles = np.sort(np.angle(arrows))
    widest_gap = np.diff(angles, append=angles[0] + 2 * np.pi).max()
    return bool(arrows.all() and widest_gap > np.pi + 1e-9)


def _widest(X: Array, y: Array) -> tuple[Array, float, Array]:
    """w, b and α, by SMO with no ceiling on the multipliers."""
    r, beta = y.copy(), np.zeros(len(y))
    low, high = np.where(y > 0, 0, -np.inf), np.where(y > 0, np.inf, 0)
    smo(X @ X.T, r, beta, low, high, 1e-9, 10**7)
    return beta @ X, bias(r, beta, low, high), beta * y


def _street(plane: Plane, w: Array, b: float) -> list[Mark]:
    """The line f = 0, its kerbs, and a tint beyond each. They reach past the axes."""
    norm, middle, reach = float(np.hypot(*w)), sum(plane.xlim) / 2, plane.xlim[1] - plane.xlim[0]
    u, v = (w / norm).tolist()
    offset = float(middle * w.sum() + b) / norm

    def line(distance: float) -> tuple[Point, ...]:
        x, y = middle + (distance - offset) * u, middle + (distance - offset) * v
        return tuple(plane.pixel(x + along * v, y - along * u) for along in (-reach, reach))

    near, far = line(-1 / norm), line(1 / norm)
    return [
        Lines((near + line(-2 * reach)[::-1],), fill="#dcebf4"),
        Lines((far + line(2 * reach)[::-1],), fill="#f9e6d8"),
        Lines((near, far), GREY, 1.1, dashed=True),
        Lines((line(0),), "black", 1.9),
    ]
