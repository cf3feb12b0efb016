"""Principal components: centre, find the axes of the scatter matrix, and project."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from sklearn.base import clone

from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import (
    Term,
    dot,
    fraction,
    line,
    matrix,
    number,
    sqrt,
    stated,
    total,
)
from mlcore.practice.working.board import Working, cite, listed, maths, point
from mlcore.practice.working.tables import at_most, column_names, numbers, require, row_names
from mlcore.validation import Array


def components(model: Any, X: Any, y: Any = None) -> Working:
    require(model, whiten=False)
    board = Working(tr("Principal component analysis"), model.fit(X))
    values, names, kept = numbers(model, X), row_names(X), model.n_components_
    m, d = values.shape
    at_most(4, d, "columns")
    eigenvalues = clone(model).set_params(n_components=None).fit(X).singular_values_ ** 2
    if eigenvalues[0] < 1e-12:
        raise ValueError("The rows are all equal, so there is no axis. Give rows that differ.")
    board.step(tr("Centre"), tr("Take each column's mean from it."))
    board.lines(
        tr("the mean of {name}: {working}", name=name, working=line("", total(column) / m, mean))
        for name, column, mean in zip(column_names(X), values.T, model.mean_, strict=True)
    )
    centred = values - model.mean_
    board.table(
        [tr("row"), tr("point"), tr("centred")],
        zip(names, map(point, values), map(point, centred), strict=True),
    )
    S = centred.T @ centred
    board.step(
        tr("The scatter matrix"),
        tr(r"Multiply the centred columns in pairs. $\mathbf{S}$ is symmetric."),
    )
    entries = [
        line(f"S_{{{u + 1}{v + 1}}}", _products(centred, u, v), S[u, v])
        for u, v in combinations_with_replacement(range(d), 2)
    ]
    board.lines([*entries, stated(r"\mathbf{S}", matrix(S))])
    _eigenvalues(board, S, eigenvalues)
    _axes(board, S, eigenvalues, model.components_)
    board.step(
        tr("The share that is kept"),
        tr("The variance along an axis is its eigenvalue over $m - 1 = {n}$.", n=m - 1),
    )
    variances = [
        tr(
            "along axis {n}: {working}",
            n=j + 1,
            working=line("", number(eigenvalues[j]) / (m - 1), variance),
        )
        for j, variance in enumerate(model.explained_variance_)
    ]
    part = fraction(model.explained_variance_ratio_.sum())
    board.lines(
        [
            *variances,
            tr(
                "kept: {working}",
                working=line("", total(eigenvalues[:kept]) / total(eigenvalues), part),
            ),
        ]
    )
    board.step(tr("Project"), tr("Multiply each centred point by each axis."))
    board.table(
        [tr("row"), *(f"$z_{j + 1}$" for j in range(kept))],
        (
            [
                name,
                *(line("", dot(u, x), each) for u, each in zip(model.components_, z, strict=True)),
            ]
            for name, x, z in zip(names, centred, np.asarray(model.transform(X)), strict=True)
        ),
    )
    return board


def _products(centred: Array, u: int, v: int) -> Term:
    if u == v:
        return total(number(each) ** 2 for each in centred[:, u])
    return dot(centred[:, u], centred[:, v])


def _eigenvalues(board: Working, S: Array, eigenvalues: Array) -> None:
    equation = cite("red-pca-eigen")
    if len(S) != 2:
        found = (stated(rf"\lambda_{j + 1}", value) for j, value in enumerate(eigenvalues))
        board.step(
            tr("The eigenvalues"),
            tr(
                r"By {equation}, they solve $\det(\mathbf{S} - \lambda\mathbf{I}) = 0$: {values}.",
                equation=equation,
                values=listed(found),
            ),
        )
        return
    board.step(
        tr("The eigenvalues"),
        tr(
            r"By {equation}, they solve $\det(\mathbf{S} - \lambda\mathbf{I}) = 0$, that is, "
            r"$(S_{11} - \lambda)(S_{22} - \lambda) = S_{12}^2$:",
            equation=equation,
        ),
    )
    trace = number(S[0, 0]) + S[1, 1]
    root = sqrt((number(S[0, 0]) - S[1, 1]) ** 2 + number(4) * number(S[0, 1]) ** 2)
    board.lines(
        [
            line(r"\lambda_1", (trace + root) / 2, eigenvalues[0]),
            line(r"\lambda_2", (trace - root) / 2, eigenvalues[1]),
        ]
    )


def _axes(board: Working, S: Array, eigenvalues: Array, axes: Array) -> None:
    board.step(
        tr("The axes"),
        tr(
            r"Each solves $(\mathbf{S} - \lambda\mathbf{I})\boldsymbol{u} = \boldsymbol{0}$ and "
            "has length 1. We make its largest entry positive; the opposite sign is as right."
        ),
    )
    lines = []
    for j, u in enumerate(axes):
        direction = u / abs(u[abs(u) > 1e-9]).min()
        length = sqrt(total(number(each) ** 2 for each in direction))
        unit = line(rf"\boldsymbol{{u}}_{j + 1}", number(1) / length * matrix(direction), matrix(u))
        shifted = matrix(S - eigenvalues[j] * np.eye(len(S)))
        lines.append(
            tr(
                r"${shifted}\boldsymbol{u} = \boldsymbol{0}$ holds along {point}, so {unit}",
                shifted=shifted,
                point=point(direction),
                unit=unit,
            )
        )
    board.lines(lines)
    level = -np.diff(eigenvalues)[: len(axes)] <= 1e-9 * eigenvalues[0]
    for value in eigenvalues[np.flatnonzero(level)[:1]]:
        board.say(
            tr(
                "**A tie**: the eigenvalue {value} is repeated. Any axes at right angles within "
                "the space of its eigenvectors are as right.",
                value=maths(value),
            ),
        )
