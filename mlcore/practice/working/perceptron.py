"""The perceptron's corrections, row by row."""

from typing import Any

import numpy as np

from mlcore.neural import perceptron_epoch
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import dot, line, number, stated
from mlcore.practice.working.board import Working, cite, point
from mlcore.practice.working.tables import (
    coding,
    column_names,
    fit_briefly,
    numbers,
    row_names,
    signs,
)
from mlcore.validation import check_number

MAX_EPOCHS = 12
WEIGHTS = r"\boldsymbol{w}"
W, X_HAT = r"\hat{\boldsymbol{w}}", r"\hat{\boldsymbol{x}}"


def corrections(model: Any, X: Any, y: Any) -> Working:
    check_number("max_iter", model.max_iter, at_least=1, integer=True)
    epochs = min(model.max_iter, MAX_EPOCHS)
    as_given = {"shuffle": False, "standardize": False, "record": True}
    fit_briefly(model, X, y, max_iter=epochs, n_iter_no_change=epochs, **as_given)
    board = Working(tr("The perceptron"), model)
    values, y = numbers(model, X), signs(model, y)
    design = np.ascontiguousarray(np.column_stack([values, np.ones(len(y))]))
    board.say(
        coding(model),
        tr(
            "Each ${x}$ is ({columns}, 1), so the last weight is the bias. We start from zero, "
            "and take the rows in order and unscaled. By {equation}, a row with "
            r"$y\,{w}^\top{x} \le 0$ adds $y\,{x}$ to the weights. A score of exactly 0 counts as "
            "a mistake.",
            x=X_HAT,
            columns=", ".join(column_names(X)),
            equation=cite("nn-perceptron"),
            w=W,
        ),
    )
    w = np.zeros(design.shape[1])
    for epoch in range(1, epochs + 1):
        table, mistakes = [], 0
        for k, (name, x) in enumerate(zip(row_names(X), design, strict=True)):
            score = line("", number(y[k]) * dot(w, x), y[k] * (w @ x))
            wrong = len(perceptron_epoch(w, design, y, np.array([k])))
            mistakes += wrong
            table.append([name, point(x), y[k], score, point(w) if wrong else tr("no change")])
        board.step(tr("Epoch {n}", n=epoch))
        board.table(
            [tr("row"), f"${X_HAT}$", "$y$", rf"$y\,{W}^\top{X_HAT}$", tr("new ${w}$", w=W)], table
        )
        if not mistakes:
            break
    weights, bias = point(w[:-1], WEIGHTS), stated("b", w[-1])
    board.step(
        tr("Result"),
        tr(
            "We stop here, at epoch {n}, with {weights} and {bias}. The rule settles only if a "
            "plane separates the classes.",
            n=epoch,
            weights=weights,
            bias=bias,
        )
        if mistakes
        else tr(
            "A whole epoch made no mistake, with {weights} and {bias}.", weights=weights, bias=bias
        ),
    )
    if not np.allclose(w, kept := np.append(model.coef_, model.intercept_)):
        board.say(
            tr(
                "The fitted model keeps {weights}, from the epoch that left fewest errors.",
                weights=point(kept, W),
            )
        )
    return board
