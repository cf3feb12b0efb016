"""The least-squares line, and the normal equations for several attributes."""

from typing import Any

import numpy as np

from mlcore.practice.words import in_turn, tr
from mlcore.practice.working.arithmetic import dot, inverse, line, matrix, number, total
from mlcore.practice.working.board import Working, cite
from mlcore.practice.working.tables import at_most, check_scale, column_names, numbers, row_names
from mlcore.validation import Array, check_target


def least_squares(model: Any, X: Any, y: Any) -> Working:
    board = Working(tr("Least squares"), model.fit(X, y))
    values, target = numbers(model, X), check_target(y)
    check_scale(target, "y")
    at_most(3, values.shape[1], "columns")
    if model.rank_ < values.shape[1]:
        raise ValueError("A column is constant or follows from others, so many fits tie. Drop it.")
    if values.shape[1] == 1 and model.fit_intercept:
        _line(board, model, values[:, 0], target, X)
    else:
        _normal_equations(board, model, values, target, X)
    fitted = model.predict(X)
    board.step(tr("What is left"), tr("The residuals are the targets less the fitted values."))
    board.table(
        [tr("row"), "$y$", r"$\hat y$", r"$y - \hat y$"],
        zip(row_names(X), target, fitted, target - fitted, strict=True),
    )
    squares = total(number(each) ** 2 for each in target - fitted)
    board.lines([line(r"\sum_i (y_i - \hat y_i)^2", squares, np.sum((target - fitted) ** 2))])
    return board


def _line(board: Working, model: Any, x: Array, y: Array, X: Any) -> None:
    [name], [w], m = column_names(X), model.coef_, len(x)
    board.step(tr("The means"), tr("The line passes through them. Here $x$ is {name}.", name=name))
    board.lines([line(r"\bar x", total(x) / m, x.mean()), line(r"\bar y", total(y) / m, y.mean())])
    dx, dy = x - x.mean(), y - y.mean()
    board.step(tr("Measure from the means"))
    board.table(
        [tr("row"), "$x$", "$y$", r"$x - \bar x$", r"$y - \bar y$"],
        zip(row_names(X), x, y, dx, dy, strict=True),
    )
    board.lines(
        [
            line(r"\sum_i (x_i - \bar x)(y_i - \bar y)", dot(dx, dy), dx @ dy),
            line(r"\sum_i (x_i - \bar x)^2", total(number(each) ** 2 for each in dx), dx @ dx),
        ]
    )
    board.step(tr("Slope and intercept"), tr("By {equation}:", equation=cite("lin-line")))
    bias = number(y.mean()) - number(w) * x.mean()
    board.lines(
        [
            line("w^*", number(dx @ dy) / (dx @ dx), w),
            line(r"b^* = \bar y - w^*\bar x", bias, model.intercept_),
        ]
    )


def _normal_equations(board: Working, model: Any, values: Array, y: Array, X: Any) -> None:
    n = values.shape[1] + model.fit_intercept
    design = np.column_stack([values, np.ones(len(y))])[:, :n]
    beta = np.append(model.coef_, model.intercept_)[:n]
    columns = in_turn(column_names(X))
    board.step(
        tr("Multiply out"),
        tr(
            r"The columns of $\hat{\mathbf{X}}$ are {columns}, and ones for the bias.",
            columns=columns,
        )
        if model.fit_intercept
        else tr(r"The columns of $\hat{\mathbf{X}}$ are {columns}.", columns=columns),
    )
    gram, moments = matrix(design.T @ design), matrix(design.T @ y)
    board.lines(
        [
            line(r"\hat{\mathbf{X}}^\top\hat{\mathbf{X}}", matrix(design.T) @ matrix(design), gram),
            line(r"\hat{\mathbf{X}}^\top\boldsymbol{y}", matrix(design.T) @ matrix(y), moments),
        ]
    )
    board.step(
        tr("Solve"),
        tr("By {equation}, the weights in that order are:", equation=cite("lin-normal")),
    )
    board.lines([line(r"\boldsymbol{\beta}^*", inverse(gram) @ moments, matrix(beta))])
