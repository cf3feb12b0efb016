"""AGNES, with the table of distances after every merge."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.base import clone

from mlcore.distances import pairwise
from mlcore.practice.words import message, tr
from mlcore.practice.working.arithmetic import extreme, line, total
from mlcore.practice.working.board import Working, cite, listed, maths
from mlcore.practice.working.tables import at_most, best, first_distance, numbers, row_names, tie

TITLES = {
    "single": message("AGNES with single linkage"),
    "complete": message("AGNES with complete linkage"),
    "average": message("AGNES with average linkage"),
}
RULES = {
    "single": message(
        "By {equation}, the distance between two clusters is the least of the distances between "
        "their rows."
    ),
    "complete": message(
        "By {equation}, the distance between two clusters is the greatest of the distances "
        "between their rows."
    ),
    "average": message(
        "By {equation}, the distance between two clusters is the mean of the distances between "
        "their rows."
    ),
}


def merges(model: Any, X: Any, y: Any = None) -> Working:
    board = Working(tr(TITLES[model.fit(X).linkage]), model)
    values, names = numbers(model, X), row_names(X)
    at_most(12, len(values), "rows")
    if len(values) < 2:
        raise ValueError("There is nothing to merge. Give 2 or more rows.")
    D = pairwise(values, p=model.p)

    def name(cluster: Any) -> str:
        return rf"\{{{', '.join(names[list(cluster)])}\}}"

    @cache
    def apart(a: tuple, b: tuple) -> float:
        """The height at which two clusters would merge if there were no others."""
        return clone(model).set_params(n_clusters=1).fit(values[sorted(a + b)]).distances_[-1]

    board.step(
        tr("Start"),
        tr("Each row is a cluster."),
        tr(RULES[model.linkage], equation=cite("clu-linkage")),
        first_distance(names, values, model.p, D),
    )
    nodes: list[tuple] = [(i,) for i in range(len(values))]
    clusters = list(nodes)
    for t, (children, height) in enumerate(
        zip(model.children_, model.distances_, strict=True), start=1
    ):
        board.table(
            ["", *map(name, clusters[:-1])],
            (
                [name(b), *(apart(a, b) if a < b else "" for a in clusters[:-1])]
                for b in clusters[1:]
            ),
        )
        pairs = list(combinations(clusters, 2))
        nearest = [pairs[k] for k in best([-apart(*pair) for pair in pairs])]
        a, b = sorted(nodes[child] for child in children)
        board.step(
            tr("Merge {n}", n=t),
            tr(
                "The nearest are {first} and {second}, at {height}.",
                first=name(a),
                second=name(b),
                height=maths(height),
            ),
            tie(
                (tr("{first} with {second}", first=name(u), second=name(v)) for u, v in nearest),
                tr("the pair with the earliest rows"),
            ),
        )
        nodes.append(new := tuple(sorted(a + b)))
        clusters = [each for each in clusters if each not in (a, b)]
        lines = []
        for other in clusters:
            between = D[np.ix_(new, other)].ravel()
            if model.linkage == "average":
                working = total(between) / len(between)
            else:
                working = extreme("min" if model.linkage == "single" else "max", between)
            between_them = line("", working, apart(*sorted([new, other])))
            lines.append(
                tr(
                    "{first} to {second}: {working}",
                    first=name(new),
                    second=name(other),
                    working=between_them,
                )
            )
        board.lines(lines)
        clusters = sorted([*clusters, new])
    cut = (name(np.flatnonzero(model.labels_ == j)) for j in range(model.n_clusters))
    board.step(
        tr("Result"),
        tr("Stopping at $k = {k}$ leaves {clusters}.", k=model.n_clusters, clusters=listed(cut)),
    )
    return board
