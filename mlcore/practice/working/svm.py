"""A small support vector machine: its multipliers, its plane, and the proof that they are right."""

from typing import Any

import numpy as np

from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import (
    dot,
    fraction,
    line,
    matrix,
    number,
    sqrt,
    stated,
    total,
)
from mlcore.practice.working.board import Working, cite, listed, maths, point
from mlcore.practice.working.tables import at_most, coding, numbers, row_names, signs
from mlcore.validation import Array

KERNELS = {
    "linear": r"\boldsymbol{x}^\top\boldsymbol{x}'",
    "poly": r"(GAMMA\,\boldsymbol{x}^\top\boldsymbol{x}' + COEF)^{DEGREE}",
    "rbf": r"\exp(-GAMMA\,\lVert\boldsymbol{x} - \boldsymbol{x}'\rVert^2)",
    "laplacian": r"\exp(-GAMMA\,\lVert\boldsymbol{x} - \boldsymbol{x}'\rVert)",
}


def machine(model: Any, X: Any, y: Any) -> Working:
    board = Working(tr("A support vector machine"), model.set_params(tol=1e-12).fit(X, y))
    values, y, support = numbers(model, X), signs(model, y), model.support_
    at_most(8, len(support), "support vectors", "Take fewer rows, or raise C.")
    alpha = np.zeros(len(y))
    alpha[support] = abs(model.dual_coef_[0])
    free = support[alpha[support] < model.C * (1 - 1e-9)]
    K, f = model.kernel_(values), model.decision_function(X)
    board.say(
        coding(model),
        tr(
            r"We want the multipliers $\alpha_i$ of {equation}, with {C}.",
            equation=cite("svm-soft-dual"),
            C=stated("C", model.C),
        ),
    )
    places = [
        name if name == str(i) else tr("{i} (row {name})", i=i, name=name)
        for i, name in enumerate(row_names(X), 1)
    ]
    board.table(
        ["$i$", r"$\boldsymbol{x}_i$", "$y_i$"], zip(places, map(point, values), y, strict=True)
    )
    _support(board, model, K)
    _multipliers(board, model.C, K * y, y, alpha, free)
    if model.kernel == "linear":
        _plane(board, model.coef_[0], values[support], alpha[support], y[support])
    [b] = model.intercept_
    if len(free):
        k = free[0]
        board.step(
            tr("The bias"),
            tr(
                "By {equation}, with the free support vector $k = {n}$:",
                equation=cite("svm-bias"),
                n=k + 1,
            ),
        )
        board.lines([line("b", number(y[k]) - _sum(alpha, y, K[k]), b)])
    else:
        board.step(
            tr("The bias"),
            tr(
                "No support vector is free, so any $b$ that passes the check below is as right. "
                "We take the middle of those, {b}.",
                b=stated("b", b),
            ),
        )
    board.step(
        tr("Check the guess"),
        tr(
            r"By {equation}, the answer is the optimum if $y_if(\boldsymbol{x}_i)$ is at least 1 "
            r"where $\alpha_i = 0$, is 1 where $0 < \alpha_i < C$, and is at most 1 where "
            r"$\alpha_i = C$.",
            equation=cite("svm-three"),
        ),
    )
    linear = model.kernel == "linear"
    sums = [dot(model.coef_[0], x) for x in values] if linear else [_sum(alpha, y, k) for k in K]
    board.table(
        ["$i$", r"$\alpha_i$", r"$f(\boldsymbol{x}_i)$", r"$y_if(\boldsymbol{x}_i)$"],
        (
            [i + 1, fraction(alpha[i]), line("", sums[i] + b, f[i]), y[i] * f[i]]
            for i in range(len(y))
        ),
    )
    kerb = np.flatnonzero(abs(y * f - 1) < 1e-8)
    if len(free) and np.linalg.matrix_rank(np.vstack([K[:, kerb], np.ones(len(kerb))])) < len(kerb):
        board.say(
            tr(
                "**A tie** is possible: samples {names} all lie on a kerb, which is more than it "
                "takes to fix $f$. Any other multipliers that give the same $f$ are as right.",
                names=listed(map(str, kerb + 1)),
            ),
        )
    return board


def _support(board: Working, model: Any, K: Array) -> None:
    support, kernel = model.support_, model.kernel_
    formula = KERNELS[kernel.name].replace("DEGREE", str(kernel.degree))
    formula = formula.replace("GAMMA", str(number(kernel.gamma)))
    formula = formula.replace("COEF", str(number(kernel.coef0)))
    board.step(
        tr("Guess the support vectors"),
        tr(
            "By hand, one tries the samples nearest to the other class, and checks the guess at "
            "the end. The right guess is $i$ = {names}; every other multiplier is 0. Their "
            r"values of $\kappa(\boldsymbol{x}, \boldsymbol{x}') = {formula}$ are:",
            names=listed(map(str, support + 1)),
            formula=formula,
        ),
    )
    board.table([r"$\kappa$", *map(maths, support + 1)], ([i + 1, *K[i, support]] for i in support))


def _multipliers(
    board: Working, C: float, signed: Array, y: Array, alpha: Array, free: Array
) -> None:
    support = np.flatnonzero(alpha)

    def combination(factors: Array) -> str:
        sizes = [number(abs(factors[i])).write(5).tex for i in support]  # solving loses digits
        terms = [
            rf"{'-' if factors[i] < 0 else '+'} {size * (size != '1')}\alpha_{{{i + 1}}}"
            for i, size in zip(support, sizes, strict=True)
            if size != "0"
        ]
        return " ".join(terms).removeprefix("+ ") or "0"

    board.step(
        tr("Solve for the multipliers"),
        tr(
            r"Here $f(\boldsymbol{x}) = \sum_i\alpha_iy_i\kappa(\boldsymbol{x}_i, \boldsymbol{x}) "
            r"+ b$. A free support vector lies on its kerb, where $f(\boldsymbol{x}_k) = "
            r"y_k$, and {equation} adds $\sum_i\alpha_iy_i = 0$:",
            equation=cite("svm-stationary"),
        ),
    )
    exact = matrix(signed[np.ix_(support, support)]).write(5).exact
    sign = "=" if exact else r"\approx"
    equations = [
        tr(
            "sample {n}: ${terms} + b {sign} {y}$",
            n=k + 1,
            terms=combination(signed[k]),
            sign=sign,
            y=f"{y[k]:.0f}",
        )
        if k in free
        else tr(r"sample {n} is at the bound: $\alpha_{{n}} = C$", n=k + 1)
        for k in support
    ]
    board.lines([*equations, tr("the constraint: ${terms} = 0$", terms=combination(y))])
    solution = (stated(rf"\alpha_{{{i + 1}}}", fraction(alpha[i])) for i in support)
    board.say(tr("These are solved by {values}.", values=listed(solution)))


def _sum(alpha: Array, y: Array, column: Array) -> Any:
    return total(fraction(alpha[i]) * y[i] * column[i] for i in np.flatnonzero(alpha))


def _plane(board: Working, w: Array, vectors: Array, alpha: Array, y: Array) -> None:
    board.step(
        tr("The plane"),
        tr(
            "By {stationary} and {margin}:",
            stationary=cite("svm-stationary"),
            margin=cite("svm-margin"),
        ),
    )
    lines = [line(f"w_{j + 1}", _sum(alpha, y, column), w[j]) for j, column in enumerate(vectors.T)]
    if abs(w).max() > 1e-9:
        width = number(2) / sqrt(total(number(each) ** 2 for each in w))
        lines.append(line(rf"\text{{{tr('margin')}}}", width, 2 / np.linalg.norm(w)))
    board.lines(lines)
