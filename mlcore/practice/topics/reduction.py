"""Chapter 10: nearest neighbours and principal components."""

from math import isqrt

import numpy as np

from mlcore.distances import nearest
from mlcore.neighbors import KNeighborsClassifier
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import CLASS, Question, shown
from mlcore.practice.words import tr
from mlcore.practice.working import Working, worked
from mlcore.practice.working.arithmetic import line, number
from mlcore.practice.working.board import point
from mlcore.reduction import PCA


def knn(draw: Draw) -> Question | None:
    query, X = np.split(draw.points(9, 0, 9), [1])
    y = np.array(draw.sample("AAAABBBB", 8))
    (distances,), (rows,) = nearest(X, query, k=8)
    if np.diff(distances[:6]).min() < 1e-6:
        return None
    model = KNeighborsClassifier(5).fit(X, y)
    slips = {
        tr("That is the squared distance."): distances[4] ** 2,
        tr("That is the Manhattan distance."): abs(X[rows[4]] - query).sum(),
    }
    return Question(
        [
            tr(
                "Classify the query {query} by its five nearest neighbours, with Euclidean "
                "distance and one vote each.",
                query=point(query[0]),
            ),
            shown(X, y, CLASS),
        ],
        [
            Part(tr("Which row is nearest?"), rows[0] + 1),
            Part(tr("How far away is the fifth nearest?"), distances[4], slips),
            Part(tr("What share of the votes does A get?"), model.predict_proba(query)[0, 0]),
            Part(tr("Which class is given: A or B?"), model.predict(query)[0], options=("A", "B")),
        ],
        lambda: worked(model, X, y, query=query),
    )


def pca(draw: Draw) -> Question | None:
    centred = draw.integers(-3, 3, 4, 2)
    centred = np.vstack([centred, -centred.sum(axis=0)])
    (a, b), (_, c) = centred.T @ centred
    square = int((a - c) ** 2 + 4 * b**2)  # its root is the gap between the eigenvalues
    if b == 0 or isqrt(square) ** 2 != square or a * c == b**2 or abs(centred).max() > 4:
        return None
    if len(np.unique(centred, axis=0)) < 5:
        return None
    X = centred + draw.integers(4, 7, 2)
    model = PCA(1).fit(X)
    large = model.singular_values_[0] ** 2
    u = model.components_[0]
    divided = tr("The scatter matrix is a sum: do not divide it by m or m − 1.")

    def working() -> Working:
        board = worked(model, X)
        board.step(tr("The slope"), line("", number(u[1]) / u[0], u[1] / u[0]))
        return board

    return Question(
        [
            tr(
                r"Find the principal axes of these points from their scatter matrix $\mathbf{S} = "
                r"\sum_i (\boldsymbol{x}_i - \bar{\boldsymbol{x}})(\boldsymbol{x}_i - "
                r"\bar{\boldsymbol{x}})^\top$."
            ),
            shown(X),
        ],
        [
            Part(
                tr("What is $S_{12}$?"),
                b,
                {tr("Centre the points."): X[:, 0] @ X[:, 1], divided: b / 4},
            ),
            Part(
                tr(r"What is the larger eigenvalue of $\mathbf{S}$?"),
                large,
                {tr("That is the smaller one."): a + c - large, divided: large / 4},
            ),
            Part(
                tr("What share of the variance does the first axis keep?"),
                model.explained_variance_ratio_[0],
            ),
            Part(
                tr("What is the slope of the first axis: its rise in $x_2$ for a unit of $x_1$?"),
                u[1] / u[0],
                {tr("That is the slope of the second axis."): -u[0] / u[1]},
            ),
        ],
        working,
    )
