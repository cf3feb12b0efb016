"""AdaBoost's rounds, with stumps, for two classes."""

from typing import Any

import numpy as np
from sklearn.base import clone

from mlcore.practice.words import tr
from mlcore.practice.working import splits
from mlcore.practice.working.arithmetic import (
    comparable,
    dot,
    fraction,
    line,
    ln,
    number,
    share,
    total,
)
from mlcore.practice.working.board import Working, cite, in_full, labelled, listed, maths, text
from mlcore.practice.working.tables import (
    best,
    coding,
    column_names,
    require,
    row_names,
    rows,
    signs,
    tie,
)
from mlcore.ties import TIE
from mlcore.tree import DecisionTreeClassifier, total_error
from mlcore.validation import Array, check_number

MAX_ROUNDS = 6


def rounds(model: Any, X: Any, y: Any) -> Working:
    require(model, learning_rate=1)
    check_number("n_estimators", model.n_estimators, at_least=1, integer=True)
    if model.estimator is not None:
        if type(model.estimator) is not DecisionTreeClassifier:
            raise ValueError("The working covers stumps. Use DecisionTreeClassifier(max_depth=1).")
        require(model.estimator, max_depth=1, pruning=None)
        splits.check_plain(model.estimator)
    asked, T = model.n_estimators, min(model.n_estimators, MAX_ROUNDS)
    board = Working("AdaBoost", model.set_params(n_estimators=T, record=True).fit(X, y))
    history = clone(model).set_params(n_estimators=T + 1).fit(X, y).history_  # for the last update
    names, y, first = row_names(X), signs(model, y), model.estimators_[0]
    values = splits.encoded(first, X)
    if np.isnan(values).any():
        raise ValueError("The working of AdaBoost needs every cell. Fill in or drop those rows.")
    board.say(
        coding(model),
        tr("Each row starts with the weight {weight}.", weight=maths(share(1, len(y)))),
    )
    votes = np.array(
        [np.where(h.predict(X) == model.classes_[1], 1, -1) for h in model.estimators_]
    )
    for t, stump in enumerate(model.estimators_):
        w, wrong = history[t], votes[t] != y
        error, alpha = model.estimator_errors_[t], model.estimator_weights_[t]
        board.step(
            tr("Round {n}", n=t + 1),
            tr("A stump names the heavier class on each branch. Its error is:"),
        )
        _choose(board, stump, X, values, y, w)
        board.say(tr("It is wrong on {rows}.", rows=rows(names[wrong])))
        if not 0 < error < 0.5 - TIE:
            board.say(
                tr("It is no better than chance, so it gets no say, and the rounds end.")
                if error
                else tr("So it is given more say than all before it together, and the rounds end.")
            )
            break
        odds = (number(1) - fraction(error)) / fraction(error)
        say = line(rf"\alpha_{t + 1}", share(1, 2) * ln(odds), alpha)
        board.lines(
            [
                line(rf"\epsilon_{t + 1}", total(map(fraction, w[wrong])), fraction(error)),
                tr("by {equation}, {working}", equation=cite("ens-alpha"), working=say),
            ]
        )
        if t + 1 < len(history):
            _reweigh(board, names, w, history[t + 1], wrong, error)
        else:
            board.say(tr("With the new weights no stump beats chance, so the rounds end."))
    else:
        board.say(
            tr("We stop after {worked} of the model's {asked} rounds.", worked=T, asked=asked)
            * (len(votes) == T < asked)
        )
    board.step(
        tr("The vote"),
        tr(
            r"By {equation}, add each $\alpha_t$ times its stump's answer:",
            equation=cite("ens-additive"),
        ),
    )
    H, said = model.decision_function(X), model.predict(X)
    board.table(
        [tr("row"), "$y$", r"$H(\boldsymbol{x})$", tr("class")],
        (
            [name, y[i], line("", dot(model.estimator_weights_, votes[:, i]), H[i]), text(said[i])]
            for i, name in enumerate(names)
        ),
    )
    if len(level := names[abs(H) <= TIE]):
        board.say(
            tr(
                "**A tie** in the vote on {rows}. We take the class that the table has first.",
                rows=rows(level),
            )
        )
    board.say(
        tr(
            "The ensemble is wrong on {rows}.",
            rows=rows(names[(said == model.classes_[1]) != (y > 0)]),
        )
    )
    return board


def _choose(board: Working, stump: Any, X: Any, values: Array, y: Array, w: Array) -> None:
    """Write the error of every stump, and say which was taken."""
    tests = {}
    for j, (name, column) in enumerate(zip(column_names(X), values.T, strict=True)):
        if stump.encoding_.discrete[j]:
            tests[j, 0.0] = name, column
        else:
            for cut in splits.thresholds(column):
                tests[j, cut] = (
                    tr("{name} at {threshold}", name=name, threshold=in_full(cut)),
                    splits.sides(column, cut),
                )
    remarks = []
    if (j := stump.tree_.feature[0]) >= 0:
        names, answers = map(list, zip(*tests.values(), strict=True))
        gains = splits.scores(answers, y, w, "error")["gain"].to_numpy()
        errors = (total_error(np.bincount(y > 0, w)) - gains).round(14)
        board.table(
            [tr("test"), tr("weighted error")], zip(names, map(comparable, errors), strict=True)
        )
        taken = list(tests).index((j, np.nan_to_num(stump.tree_.gap[0].mean())))
        leaders = best(1 - errors)
        if taken in leaders:
            remarks.append(tie((names[k] for k in leaders), names[taken]))
        else:
            remarks.append(
                tr(
                    "The least error is that of {names}, but this model's stumps choose by "
                    '`criterion="{criterion}"`. For the least error, give it '
                    '`DecisionTreeClassifier(criterion="error", max_depth=1)`.',
                    names=listed(names[k] for k in leaders),
                    criterion=stump.criterion,
                )
            )
    board.say(*remarks, tr("The stump is:"))
    board.say(splits.outline(stump, X))


def _reweigh(
    board: Working, names: Array, old: Array, new: Array, wrong: Array, error: float
) -> None:
    board.say(
        tr(
            r"With this $\alpha$, {equation} divides a wrong row's weight by $2\epsilon$ and a "
            r"right row's by $2(1 - \epsilon)$, so that each group has half of the total:",
            equation=cite("ens-update"),
        ),
    )
    groups: dict[tuple, list[int]] = {}
    for i, key in enumerate(zip(wrong, old.round(13), strict=True)):
        groups.setdefault(key, []).append(i)
    lines = []
    for (missed, _), alike in groups.items():
        half = fraction(error) if missed else number(1) - fraction(error)
        working = line("w", fraction(old[alike[0]]) / (number(2) * half), fraction(new[alike[0]]))
        which = rows(names[alike])
        lines.append(
            labelled(
                tr("wrong on {rows}", rows=which) if missed else tr("right on {rows}", rows=which),
                working,
            )
        )
    board.lines(lines)
