"""Newton steps of logistic regression, from weights of zero."""

from itertools import combinations_with_replacement, pairwise
from typing import Any

import numpy as np
from scipy.special import expit

from mlcore.linear import logistic_terms, weighted_gram
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import (
    dot,
    inverse,
    line,
    matrix,
    number,
    product,
    sigmoid,
    stated,
    total,
)
from mlcore.practice.working.board import Working, cite, point
from mlcore.practice.working.tables import (
    at_most,
    coding,
    column_names,
    fit_briefly,
    numbers,
    require,
    row_names,
    signs,
)
from mlcore.validation import Array, check_number

BETA = r"\boldsymbol{\beta}"


def newton_steps(model: Any, X: Any, y: Any, *, steps: int = 1) -> Working:
    check_number("steps", steps, at_least=1, at_most=5, integer=True)
    require(model, fit_intercept=True)
    fit_briefly(model, X, y, max_iter=steps, record=True)
    board = Working(tr("Newton's method for logistic regression"), model)
    values, target = numbers(model, X), (signs(model, y) + 1) / 2
    at_most(3, values.shape[1], "columns")
    design = np.column_stack([values, np.ones(len(values))])
    ridge = np.append(np.full(values.shape[1], 1 / model.C), 0)
    if not ridge.any() and np.linalg.matrix_rank(design) < len(ridge):
        raise ValueError(
            "A column is constant or follows from others, so H has no inverse. Drop it."
        )
    board.say(
        coding(model, negative=0),
        tr(
            r"Each $\hat{\boldsymbol{x}}$ is ({columns}, 1), so the last entry of ${beta}$ is the "
            "bias. We start from zero.",
            columns=", ".join(column_names(X)),
            beta=BETA,
        ),
    )
    if ridge.any():
        board.say(
            tr(
                "The model has a penalty, with {C}. It adds $w/C$ to each weight's gradient and "
                "$1/C$ to its place on the Hessian's diagonal. `C=np.inf` leaves it out.",
                C=stated("C", model.C),
            ),
        )
    path = [np.append(*each) for each in model.history_]
    for t, (beta, after) in enumerate(pairwise(path), start=1):
        board.step(
            tr("Step {n}", n=t),
            tr(r"At {point}, each row has $p = \sigma(z)$:", point=point(beta, BETA)),
        )
        terms = logistic_terms(design @ beta, target)
        board.table(
            [tr("row"), r"$\hat{\boldsymbol{x}}$", "$y$", "$z$", "$p$", "$p - y$", "$p(1 - p)$"],
            (
                [name, point(x), label, *_score(beta, x), slope, curvature]
                for name, x, label, slope, curvature in zip(
                    row_names(X), design, target, terms.slope, terms.curvature, strict=True
                )
            ),
        )
        _step(board, design, terms, ridge, beta, after)
    return board


def _score(beta: Array, x: Array) -> list[Any]:
    if not beta.any():
        return [0, 0.5]
    return [
        line("", dot(beta, x), beta @ x),
        line("", sigmoid(beta @ x), number(expit(beta @ x), zero=0)),
    ]


def _step(
    board: Working, design: Array, terms: Any, ridge: Array, beta: Array, after: Array
) -> None:
    bias = len(beta) - 1  # whose column of ones is not worth writing
    gradient = design.T @ terms.slope + ridge * beta
    H = weighted_gram(design, terms.curvature) + np.diag(ridge)
    board.say(
        tr(
            "By {equation}, add up $p - y$ times each column:",
            equation=cite("lin-logistic-gradient"),
        )
    )
    lines = []
    for j, column in enumerate(design.T):
        working = total(terms.slope) if j == bias else dot(terms.slope, column)
        working = working + number(ridge[j]) * beta[j] if ridge[j] * beta[j] else working
        lines.append(line(rf"\partial\ell/\partial\beta_{j + 1}", working, gradient[j]))
    board.lines(lines)
    board.say(
        tr(
            "By {equation}, add up $p(1 - p)$ times each pair of columns:",
            equation=cite("lin-logistic-hessian"),
        )
    )
    lines = []
    for j, k in combinations_with_replacement(range(len(H)), 2):
        factors = [terms.curvature, *(design[:, u] for u in (j, k) if u != bias)]
        working = total(map(product, zip(*factors, strict=True)))
        working = working + ridge[j] if j == k and ridge[j] else working
        lines.append(line(f"H_{{{j + 1}{k + 1}}}", working, H[j, k]))
    board.lines(lines)
    full, taken = np.linalg.solve(H, gradient), beta - after
    halvings = round(np.log2(abs(full).max() / abs(taken).max())) if abs(taken).max() > 1e-12 else 0
    step = inverse(matrix(H)) @ matrix(gradient)
    if halvings:
        board.say(
            tr(
                r"The full step would raise the loss, so it is halved to $\eta = 1/{n}$.",
                n=2**halvings,
            )
        )
        step = number(0.5**halvings) * step
    board.say(
        tr(
            "The Hessian is symmetric. By {equation}, the new weights are:",
            equation=cite("lin-newton"),
        )
    )
    board.lines([line(BETA, matrix(beta) - step, matrix(after))])
