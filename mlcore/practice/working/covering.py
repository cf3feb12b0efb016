"""The covering algorithm: each cover's two distances and radius, and the answer to a query."""

from typing import Any

import numpy as np
from sklearn.base import clone

from mlcore.distances import pairwise
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import distance, line, number, stated
from mlcore.practice.working.board import Working, cite, point, quoted, text
from mlcore.practice.working.tables import as_queries, best, numbers, require, row_names, rows, tie
from mlcore.ties import TIE
from mlcore.validation import check_labels


def covers(model: Any, X: Any, y: Any, *, query: Any = None) -> Working:
    require(model, space="euclidean", shuffle=False)
    board = Working(tr("The covering algorithm"), model.fit(X, y))
    if len(model.classes_) < 2:
        raise ValueError("A cover stops at another class, but y has only one. Add rows of another.")
    values, names, codes, found = numbers(model, X), row_names(X), check_labels(y)[1], model.covers_
    d1, d2 = (clone(model).set_params(radius=rule).fit(X, y).radii_ for rule in ("max", "min"))
    board.say(
        tr(
            "The first row that is not yet covered becomes a centre. By {distances}, $d_1$ is its "
            "distance to the nearest row of another class, and $d_2$ that to the farthest of its "
            "own class that is nearer than $d_1$. The radius is by {radius}.",
            distances=cite("cov-distances"),
            radius=cite("cov-radius"),
        ),
    )
    for k, (centre, D) in enumerate(
        zip(model.centers_, pairwise(model.centers_, values), strict=True)
    ):
        board.step(
            tr("Cover {n}", n=k + 1),
            tr(
                "Its centre is row {name}, at {point}, of class {label}. Measure outwards, as far "
                "as another class:",
                name=names[found.rows[k]],
                point=point(centre),
                label=quoted(model.cover_classes_[k]),
            ),
        )
        near = [
            i for i in D.argsort(kind="stable") if D[i] <= d1[k] * (1 + TIE) and i != found.rows[k]
        ]
        board.table(
            [tr("row"), tr("distance"), tr("class")],
            (
                [
                    names[i],
                    line("", distance(values[i], centre), D[i]),
                    text(model.classes_[codes[i]]),
                ]
                for i in near
            ),
        )
        radius = stated(f"r = d_{1 if model.radius == 'max' else 2}", model.radii_[k])
        if model.radius == "mid":
            radius = line("r", (number(d1[k]) + d2[k]) / 2, model.radii_[k])
        own = codes == found.labels[k]
        inside = own & (d2[k] * (1 + TIE) >= D)
        level = own & ~inside & (d1[k] * (1 + TIE) >= D)
        board.say(
            tr(
                "So {d1} and {d2}, and {radius}. It covers {rows}.",
                d1=stated("d_1", d1[k]),
                d2=stated("d_2", d2[k]),
                radius=radius,
                rows=rows(names[inside]),
            ),
            tr("**A tie** with the other class keeps out {rows}.", rows=rows(names[level]))
            * bool(level.any()),
            tr("A row of another class lies on the centre itself, so no cover can part them.")
            * bool(d1[k] == 0),
        )
    if query is not None:
        _answer(board, model, as_queries(query, X))
    return board


def _answer(board: Working, model: Any, queries: Any) -> None:
    points = numbers(model, queries)
    for x, D, k, _, inside in zip(
        points, pairwise(points, model.centers_), *model.covers_.locate(points), strict=True
    ):
        gaps, answer = D - model.radii_, text(model.cover_classes_[k])
        board.step(
            tr("The query"),
            tr(
                "By {equation}, take each radius from the distance of {point} to its centre:",
                equation=cite("cov-decide"),
                point=point(x),
            ),
        )
        board.lines(
            line(f"g_{{{n + 1}}}", distance(x, centre) - model.radii_[n], gaps[n])
            for n, centre in enumerate(model.centers_)
        )
        board.say(
            tie(
                (tr("cover {n}", n=n + 1) for n in best(np.ptp(gaps) + 1 - gaps)),
                tr("cover {n}", n=k + 1),
            ),
            tr(
                "It lies deepest in cover {n}, so the answer is **{answer}**.",
                n=k + 1,
                answer=answer,
            )
            if inside
            else tr(
                "It lies in no cover. The nearest boundary is that of cover {n}, so the answer is "
                "**{answer}**.",
                n=k + 1,
                answer=answer,
            ),
        )
