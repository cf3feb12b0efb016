"""The rounds of k-means."""

from typing import Any

import numpy as np

from mlcore.distances import squared_euclidean
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import line, squared_distance, total
from mlcore.practice.working.board import Working, cite, listed, point
from mlcore.practice.working.tables import (
    at_most,
    best,
    coordinates,
    fit_briefly,
    numbers,
    row_names,
    rows,
    tie,
)
from mlcore.validation import Array, check_number

MAX_ROUNDS = 10


def _mu(j: int) -> str:
    return rf"$\boldsymbol{{\mu}}_{j + 1}$"


def rounds(model: Any, X: Any, y: Any = None) -> Working:
    check_number("max_iter", model.max_iter, at_least=1, integer=True)
    fit_briefly(model, X, max_iter=min(model.max_iter, MAX_ROUNDS), tol=0, record=True)
    at_most(8, model.n_clusters, "clusters")
    board = Working(tr("k-means"), model)
    values, names, history = numbers(model, X), row_names(X), model.history_
    starts = (point(centre, _mu(j).strip("$")) for j, centre in enumerate(history[0].centers))
    board.say(coordinates(X), tr("The centres start at {centres}.", centres=listed(starts)))
    for t, (centres, labels, _) in enumerate(history):
        board.step(
            tr("Round {n}", n=t + 1),
            tr("By {equation}, each row joins its nearest centre.", equation=cite("clu-assign")),
            tr("Squared distances will do.") * (t == 0),
        )
        squares = _assign(board, values, names, centres, labels, in_full=t == 0)
        if t and np.array_equal(labels, history[t - 1].labels):
            board.say(
                tr("No row has changed its cluster, so the centres stay, and we have finished.")
            )
            break
        if t + 1 == len(history):
            board.say(tr("We stop here, though the centres may not have settled."))
            break
        board.say(
            tr(
                "By {equation}, each centre moves to the mean of its rows:",
                equation=cite("clu-mean"),
            )
        )
        board.lines(
            _move(j, values[labels == j], names[labels == j], centre)
            for j, centre in enumerate(history[t + 1].centers)
        )
    board.step(
        tr("Result"),
        tr(
            "By {equation}, $E$ adds each row's least squared distance.",
            equation=cite("clu-kmeans"),
        ),
    )
    clusters = [
        tr(
            "{centre}, with {rows}",
            centre=point(c, _mu(j).strip("$")),
            rows=rows(names[labels == j]),
        )
        for j, c in enumerate(centres)
    ]
    board.lines([*clusters, line("E", total(squares.min(axis=1)), history[t].inertia)])
    return board


def _assign(
    board: Working, values: Array, names: Array, centres: Array, labels: Array, in_full: bool
) -> Array:
    squares = squared_euclidean(values, centres)
    if in_full:
        board.lines(
            tr(
                "row {name} to {centre}: {working}",
                name=names[0],
                centre=_mu(j),
                working=line("", squared_distance(values[0], centre), squares[0, j]),
            )
            for j, centre in enumerate(centres)
        )
    board.table(
        [
            tr("row"),
            tr("point"),
            *(tr("to {centre}", centre=_mu(j)) for j in range(len(centres))),
            tr("joins"),
        ],
        ([name, point(values[i]), *squares[i], _mu(labels[i])] for i, name in enumerate(names)),
    )
    for name, row, j in zip(names, squares, labels, strict=True):
        if tied := tie(map(_mu, best(-row)), _mu(j)):
            board.say(tr("For row {name}:", name=name), tied)
    return squares


def _move(j: int, members: Array, names: Array, centre: Array) -> str:
    if not len(members):
        return tr(
            "{centre} has no row, so it starts again at the worst-served one, {point}",
            centre=_mu(j),
            point=point(centre),
        )
    means = [
        line("", total(column) / len(column), x)
        for column, x in zip(members.T, centre, strict=True)
    ]
    return tr(
        "{centre}, from {rows}: {means}", centre=_mu(j), rows=rows(names), means=listed(means)
    )
