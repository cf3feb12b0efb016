"""DBSCAN: neighbourhoods, core objects, and the clusters that they reach."""

from typing import Any

import numpy as np

from mlcore.distances import pairwise
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import number
from mlcore.practice.working.board import Working, cite, listed, maths, point
from mlcore.practice.working.tables import best, first_distance, numbers, row_names, rows
from mlcore.ties import TIE


def clusters(model: Any, X: Any, y: Any = None) -> Working:
    board = Working("DBSCAN", model.fit(X))
    values, names, labels = numbers(model, X), row_names(X), model.labels_
    D = pairwise(values, p=model.p)
    near = model.eps * (1 + TIE) >= D
    core = np.isin(range(len(values)), model.core_sample_indices_)
    board.step(
        tr("Find the core objects"),
        tr(
            "By {equation}, a row is one if at least {min_samples} rows, itself included, lie "
            r"within $\varepsilon = {eps}$ of it. A distance of exactly $\varepsilon$ counts.",
            equation=cite("clu-core"),
            min_samples=model.min_samples,
            eps=number(model.eps),
        ),
    )
    if len(values) > 1:
        board.say(first_distance(names, values, model.p, D))
    board.table(
        [
            tr("row"),
            tr("point"),
            tr(r"other rows within $\varepsilon$ (distance)"),
            tr("count"),
            tr("core?"),
        ],
        (
            [
                name,
                point(values[i]),
                listed(f"{names[k]} ({maths(D[i, k])})" for k in np.flatnonzero(near[i]) if k != i),
                near[i].sum(),
                tr("yes") if core[i] else tr("no"),
            ]
            for i, name in enumerate(names)
        ),
    )
    board.step(
        tr("Grow the clusters"),
        tr(
            "Start at a core object that has no cluster, and take in its neighbours. Go on from "
            "each of those that is a core object too. The others are the cluster's border."
        ),
    )
    grown = [
        tr(
            "Cluster {n} has {core} as its core, and {border} on its border.",
            n=j + 1,
            core=rows(names[core & (labels == j)]),
            border=rows(names[~core & (labels == j)]),
        )
        for j in range(labels.max() + 1)
    ]
    board.lines([*grown, tr("Noise: {rows}.", rows=rows(names[labels < 0]))])
    for i in np.flatnonzero(~core):
        if len(rivals := np.unique(labels[near[i] & core])) > 1:
            level = len(set(labels[core][best(-D[i, core])])) > 1
            board.say(
                tr(
                    "**A tie** for row {name}, which clusters {clusters} can reach.",
                    name=names[i],
                    clusters=listed(map(str, rivals + 1)),
                ),
                tr(
                    "We give it to cluster {n}, by the order of the rows; another choice is as "
                    "right.",
                    n=labels[i] + 1,
                )
                if level
                else tr(
                    "We give it to cluster {n}, by its nearest core object; another choice is as "
                    "right.",
                    n=labels[i] + 1,
                ),
            )
    return board
