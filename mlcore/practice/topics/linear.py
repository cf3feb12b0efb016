"""Chapter 3: the least-squares line, and the first Newton step of logistic regression."""

import numpy as np

from mlcore.linear import LinearRegression, LogisticRegression
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import Question, shown
from mlcore.practice.words import tr
from mlcore.practice.working import worked


def least_squares(draw: Draw) -> Question | None:
    x = np.sort(draw.sample(range(10), 5))
    y = draw.choice([-2, -1, 1, 2]) * x + draw.integers(-2, 2, 5)
    y += draw.integer(1, 4) - y.min()
    if x.sum() % 5 or y.sum() % 5:
        return None
    across, up = x - x.sum() // 5, y - y.sum() // 5
    xx, xy, yy = across @ across, across @ up, up @ up
    if 20 * xy % xx or xy**2 in (0, xx * yy):  # a slope in twentieths, neither level nor perfect
        return None
    X = np.c_[x]
    model = LinearRegression().fit(X, y)
    w, b = model.coef_[0], model.intercept_
    squares = ((y - model.predict(X)) ** 2).sum()
    return Question(
        [tr("Fit the line $f(x) = wx + b$ to these points by least squares."), shown(X, y)],
        [
            Part(
                tr("What is $w$?"),
                w,
                {
                    tr("That line goes through the origin. Subtract the means."): x @ y / (x @ x),
                    tr("Divide by the scatter of x, not by that of y."): xy / yy,
                },
            ),
            Part(
                tr("What is $b$?"),
                b,
                {tr("Check the sign of w times the mean of x."): 2 * y.mean() - b},
            ),
            Part(
                tr("What is the sum of the squared residuals?"),
                squares,
                {tr("Give the sum, not the mean."): squares / 5},
            ),
        ],
        lambda: worked(model, X, y),
    )


def logistic(draw: Draw) -> Question | None:
    x, y = np.sort(draw.sample(range(-4, 6), 5)), draw.integers(0, 1, 5)
    if np.count_nonzero(np.diff(y)) < 2 or x.sum() not in (-5, 5) or x @ (2 * y - 1) == 0:
        return None
    if 5 * x @ y == x.sum() * y.sum():  # w would stay 0
        return None
    X = np.c_[x]
    w, b = LogisticRegression(C=np.inf, record=True).fit(X, y).history_[1]
    gradient, curvature = x @ (0.5 - y), x @ x / 4
    factor = tr("Each term of the Hessian has the factor p(1 − p).")
    return Question(
        [
            tr(
                r"A model has $p = \sigma(wx + b)$ for the probability that $y = 1$. Its loss "
                r"$\ell$ is minus the log-likelihood, summed over the rows, with no penalty. Take "
                "one full Newton step from $w = b = 0$."
            ),
            shown(X, y),
        ],
        [
            Part(tr(r"What is $\partial\ell/\partial w$ at the start?"), gradient),
            Part(tr(r"What is $\partial^2\ell/\partial w^2$ there?"), curvature, {factor: x @ x}),
            Part(
                tr("What is $w$ after the step?"),
                w.item(),
                {
                    factor: w.item() / 4,
                    tr("Invert the whole Hessian, which links w with b."): -gradient / curvature,
                },
            ),
            Part(tr("What is $b$ after the step?"), b.item(), {factor: b.item() / 4}),
        ],
        lambda: worked(LogisticRegression(C=np.inf), X, y, steps=1),
    )
