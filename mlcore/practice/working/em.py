"""One round of EM for a mixture of Gaussians."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from sklearn.base import clone

from mlcore.cluster import floored, log_gaussians, m_step
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import (
    TWO_PI,
    Term,
    dot,
    exp,
    gaussian,
    inverse,
    line,
    matrix,
    number,
    share,
    sqrt,
    squared_distance,
    stated,
    total,
)
from mlcore.practice.working.board import Working, cite, point
from mlcore.practice.working.tables import (
    at_most,
    coordinates,
    fit_briefly,
    numbers,
    row_names,
)
from mlcore.validation import Array


def one_round(model: Any, X: Any, y: Any = None) -> Working:
    start = fit_briefly(model, X, max_iter=1, record=True).history_[0]
    at_most(4, model.n_components, "components")
    board = Working(tr("One round of EM"), model)
    values = numbers(model, X)
    at_most(3, values.shape[1], "columns")
    spherical = start.covariances.ndim == 1
    board.say(coordinates(X), tr("The mixture starts as:"))
    board.table(
        [
            "$j$",
            r"$\alpha_j$",
            r"$\boldsymbol{\mu}_j$",
            _spread_name(start.covariances[0], "j").join("$$"),
        ],
        (
            [j + 1, start.weights[j], point(start.means[j]), _spread(start.covariances[j])]
            for j in range(model.n_components)
        ),
    )
    given = {"weights_init": start.weights, "means_init": start.means}
    precisions = 1 / start.covariances if spherical else np.linalg.inv(start.covariances)
    before = (
        clone(model).set_params(max_iter=0, n_init=1, precisions_init=precisions, **given).fit(X)
    )
    gamma = before.predict_proba(X)
    _expect(board, start, values, row_names(X), gamma, np.exp(before.score_samples(X)))
    weights, means, covariances = m_step(values, gamma.T, spherical)
    spread = cite("clu-spherical") if spherical else cite("clu-em-covariance")
    board.step(
        tr("M step"),
        tr(
            r"Each row counts towards component $j$ with the weight $\gamma_{ij}$. By {weight}, "
            "{mean} and {spread}, which uses the new mean:",
            weight=cite("clu-em-weight"),
            mean=cite("clu-em-mean"),
            spread=spread,
        ),
    )
    for j, column in enumerate(gamma.T):
        board.say(tr("Component {n}:", n=j + 1))
        board.lines(_maximise(j + 1, values, column, weights[j], means[j], covariances[j]))
    if not np.allclose(covariances, model.covariances_, rtol=1e-6, atol=1e-12):
        board.say(
            tr("A component has all but collapsed, so the model widens it to its least variance.")
        )
    return board


def _spread(covariance: Array) -> Term:
    return number(covariance.item()) if covariance.size == 1 else matrix(covariance)


def _spread_name(covariance: Array, j: Any) -> str:
    return rf"\sigma_{j}^2" if covariance.size == 1 else rf"\boldsymbol{{\Sigma}}_{j}"


def _density(x: Array, mean: Array, covariance: Array) -> Term:
    if len(x) == 1:
        return gaussian(x[0], mean[0], covariance.item())
    if covariance.size == 1:
        exponent = -(squared_distance(x, mean) / (number(2) * covariance))
        return exp(exponent) / sqrt((TWO_PI * covariance) ** len(x))
    form = matrix([x - mean]) @ inverse(matrix(covariance)) @ matrix(x - mean)
    return exp(-share(1, 2) * form) / sqrt(
        TWO_PI ** len(x) * number(np.linalg.det(covariance), zero=0)
    )


def _expect(
    board: Working, start: Any, values: Array, names: Array, gamma: Array, p: Array
) -> None:
    mixture = floored(start.weights, start.means, start.covariances, np.array(1e-100))
    N = [[number(each, zero=0) for each in row] for row in np.exp(log_gaussians(values, mixture)).T]
    components, evidence = range(len(start.weights)), number(p[0], zero=0)
    board.step(
        tr("E step"),
        tr(
            "By {gaussian}, {mixture} and {posterior}, row {name} has:",
            gaussian=cite("clu-gaussian"),
            mixture=cite("clu-mixture"),
            posterior=cite("clu-posterior"),
            name=names[0],
        ),
    )
    densities = [_density(values[0], start.means[j], start.covariances[j]) for j in components]
    shares = [number(start.weights[j]) * N[0][j] / evidence for j in components]
    board.lines(
        [
            *(line(rf"\mathcal{{N}}_{{1{j + 1}}}", densities[j], N[0][j]) for j in components),
            line(r"p(\boldsymbol{x}_1)", dot(start.weights, N[0]), evidence),
            *(line(rf"\gamma_{{1{j + 1}}}", shares[j], gamma[0, j]) for j in components),
        ]
    )
    board.say(tr("The other rows go the same way:"))
    headings = [
        rf"${symbol}_{{i{j + 1}}}$" for symbol in (r"\mathcal{N}", r"\gamma") for j in components
    ]
    board.table(
        [tr("row"), tr("point"), *headings],
        ([name, point(values[i]), *N[i], *gamma[i]] for i, name in enumerate(names)),
    )


def _maximise(
    j: int, values: Array, gamma: Array, weight: float, mean: Array, covariance: Array
) -> list[str]:
    (m, d), size = values.shape, gamma.sum()
    if size < 1e-6:
        raise ValueError(f"Component {j} is far from every row. Start it nearer, with means_init.")
    lines = [line(f"m_{j}", total(gamma), size), line(rf"\alpha_{j}", number(size) / m, weight)]
    for u, column in enumerate(values.T):
        name = rf"\mu_{j}" if d == 1 else rf"\mu_{{{j},{u + 1}}}"
        lines.append(line(name, dot(gamma, column) / size, mean[u]))
    if covariance.size == 1:
        scatter = dot(gamma, [squared_distance(x, mean) for x in values])
        count = number(size) if d == 1 else number(d) * size
        return [*lines, line(_spread_name(covariance, j), scatter / count, covariance.item())]
    for u, v in combinations_with_replacement(range(d), 2):
        pairs = zip(gamma, values[:, u] - mean[u], values[:, v] - mean[v], strict=True)
        scatter = total(number(g) * a * b for g, a, b in pairs)
        lines.append(line(rf"\Sigma_{{{j},{u + 1}{v + 1}}}", scatter / size, covariance[u, v]))
    return [*lines, stated(_spread_name(covariance, j), matrix(covariance))]
