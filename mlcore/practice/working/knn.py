"""The vote of the k nearest neighbours."""

from typing import Any

import numpy as np

from mlcore.neighbors import count_votes
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import distance, fraction, line, number, share, total
from mlcore.practice.working.board import Working, cite, labelled, point, text
from mlcore.practice.working.tables import as_queries, best, numbers, row_names, rows, tie
from mlcore.ties import TIE
from mlcore.validation import Array, check_labels

ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def neighbours(model: Any, X: Any, y: Any, *, query: Any = None) -> Working:
    if query is None:
        raise ValueError("kNN does all its work on a new row. Give one as query.")
    if model.fit(X, y).metric_ is not None:
        raise ValueError(f"The working covers only the metrics minkowski, {', '.join(ORDERS)}.")
    k, p = model.n_neighbors, ORDERS.get(model.metric, model.p)
    board = Working(tr("The nearest neighbours, with $k = {k}$", k=k), model)
    values, names, codes = numbers(model, X), row_names(X), check_labels(y)[1]
    queries = as_queries(query, X)
    found = model.predict(queries), *model.kneighbors(queries, len(values))
    for x, answer, distances, order in zip(numbers(model, queries), *found, strict=True):
        board.step(
            tr("Measure"),
            tr("The distances from the query {point}, nearest first:", point=point(x)),
        )
        board.table(
            [tr("row"), tr("distance"), tr("class")],
            (
                [names[i], line("", distance(x, values[i], p), d), text(model.classes_[codes[i]])]
                for i, d in zip(order, distances, strict=True)
            ),
        )
        level = abs(distances - distances[k - 1]) <= TIE * distances[k - 1]
        if level[k:].any():
            board.say(
                tie((rows([name]) for name in names[order[level]]), tr("the earlier rows first"))
            )
        board.step(
            tr("Vote"),
            tr(
                "The vote is that of {rows}. By {equation}:",
                rows=rows(names[order[:k]]),
                equation=cite("red-knn"),
            ),
        )
        _vote(board, model, codes[order[:k]], distances[:k], text(answer))
    return board


def _vote(board: Working, model: Any, labels: Array, distances: Array, answer: str) -> None:
    weights, ballots = np.ones(len(labels)), None
    if model.weights == "distance" and distances[0] == 0:
        board.say(tr("Rows at distance 0 vote alone."))
        weights = 1.0 * (distances == 0)
    elif model.weights == "distance":
        board.say(tr("Each vote weighs 1 over its distance."))
        weights, ballots = 1 / distances, np.array([share(1, number(d)) for d in distances])
    [shares] = count_votes(labels[None], weights[None], len(model.classes_))
    lines = []
    for c in dict.fromkeys(labels):
        if ballots is None:
            working = share(weights[labels == c].sum(), weights.sum())
        else:
            working = total(ballots[labels == c]) / total(ballots)
        lines.append(labelled(text(model.classes_[c]), line("", working, fraction(shares[c]))))
    board.lines(lines)
    tied = tie(
        map(text, model.classes_[best(shares)]),
        tr("{answer}, whose neighbour is nearest or first", answer=answer),
    )
    board.say(tied, tr("The answer is **{answer}**.", answer=answer))
