"""Chapter 8: two rounds of AdaBoost."""

import numpy as np

from mlcore.ensemble import AdaBoostClassifier
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import Question, shown
from mlcore.practice.words import tr
from mlcore.practice.working import worked
from mlcore.tree import DecisionTreeClassifier
from mlcore.validation import Array


def _one_best_stump(y: Array, weights: Array) -> bool:
    """Whether one stump beats all others, and a constant too, without being perfect."""
    left = np.cumsum(weights * y)
    edges = abs(left[-1] - 2 * left)  # 1 − 2ε for a cut after each row; the last is a constant
    second, first = np.sort(edges)[-2:]
    return second + 1e-6 < first < 1 - 1e-6 and edges.argmax() < len(y) - 1


def adaboost(draw: Draw) -> Question | None:
    m = draw.integer(8, 12)
    X, y = np.c_[sorted(draw.sample(range(1, 21), m))], 2 * draw.integers(0, 1, m) - 1
    if not _one_best_stump(y, np.full(m, 1 / m)):
        return None
    stump = DecisionTreeClassifier(criterion="error", max_depth=1)
    model = AdaBoostClassifier(stump, n_estimators=2, record=True).fit(X, y)
    if len(model.history_) < 2 or not _one_best_stump(y, model.history_[1]):
        return None
    (first, second), alpha = model.estimator_errors_, model.estimator_weights_[0]
    if abs(first - second) < 1e-6:  # the two stumps' votes would tie
        return None
    answers = model.estimators_[1].predict(X)
    cut = np.flatnonzero(np.diff(answers))[0]
    slips = {
        tr("In this course α has the factor ½."): 2 * alpha,
        tr("Take the natural logarithm, not that to base 2."): alpha / np.log(2),
        tr("Take the natural logarithm, not that to base 10."): alpha / np.log(10),
    }
    return Question(
        [
            tr(
                "Run two rounds of AdaBoost from equal weights that sum to 1. A stump answers "
                "$+1$ on one side of a threshold and $-1$ on the other, either way round. Each "
                "round takes the stump of least weighted error."
            ),
            shown(X, y),
        ],
        [
            Part(tr("What is the error of the first stump?"), first),
            Part(tr(r"What is its weight $\alpha_1$?"), alpha, slips),
            Part(
                tr("What weight has a row that it gets wrong, at the start of round 2?"),
                model.history_[1].max(),
                {
                    tr("Divide the weights by their sum."): np.exp(alpha) / m,
                    tr("It is the mistakes that gain weight."): model.history_[1].min(),
                },
            ),
            Part(
                tr("What is the weighted error of the second stump?"),
                second,
                {tr("Add up the mistakes' weights."): np.mean(answers != y)},
            ),
            Part(tr("What is its threshold, midway between two rows?"), X[cut : cut + 2].mean()),
        ],
        lambda: worked(model, X, y),
    )
