"""Naive Bayes: the prior, a factor for each attribute, and their product."""

from typing import Any

import numpy as np
import pandas as pd

from mlcore.encoding import encode
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import (
    Term,
    fraction,
    gaussian,
    line,
    number,
    product,
    share,
    total,
)
from mlcore.practice.working.board import Working, cite, labelled, listed, maths, text
from mlcore.practice.working.splits import encoded
from mlcore.practice.working.tables import as_queries, at_most, best, column_names, tie
from mlcore.validation import Array, check_labels


def naive_bayes(model: Any, X: Any, y: Any, *, query: Any = None) -> Working:
    model.fit(X, y)
    at_most(8, len(model.classes_), "classes")
    board = Working(
        tr("Naive Bayes, with the Laplace correction")
        if model.alpha
        else tr("Naive Bayes, without the Laplace correction"),
        model,
    )
    classes, names = [text(c) for c in model.classes_], column_names(X)
    if model.alpha:
        rule = tr(
            "By {equation}, add {alpha} to each class's count:",
            equation=cite("bay-laplace"),
            alpha=maths(model.alpha),
        )
    else:
        rule = tr(
            "By {equation}, each is its class's share of the rows:", equation=cite("bay-frequency")
        )
    board.step(tr("The priors"), rule)
    board.lines(
        labelled(
            classes[c], _estimate("P(c)", model.class_count_, c, model.alpha, model.class_prior_)
        )
        for c in model.seen_order_
    )
    values, codes = encoded(model, X), check_labels(y)[1]
    for j in np.flatnonzero(~model.encoding_.discrete).tolist():
        _moments(board, model, j, names[j], values[:, j], codes)
    if query is None:
        for j, categories in enumerate(model.encoding_.categories):
            if categories:
                board.step(
                    tr("The probabilities of {name}", name=names[j]), tr("Count within each class.")
                )
                board.table(
                    [names[j], *(tr("given {label}", label=classes[c]) for c in model.seen_order_)],
                    (
                        [
                            text(value),
                            *(_conditional(model, j, v, c, "") for c in model.seen_order_),
                        ]
                        for v, value in enumerate(categories)
                    ),
                )
        return board
    queries = as_queries(query, X)
    for i in range(len(queries)):
        _classify(board, model, queries[i : i + 1], names, classes)
    return board


def _estimate(name: str, counts: Array, v: int, alpha: float, estimates: Array) -> str:
    if not alpha and not counts.any():
        return tr("no row has a value, so each gets {share}", share=maths(fraction(estimates[v])))
    working = share(counts[v], counts.sum())
    if alpha:
        added = number(len(counts)) if alpha == 1 else number(len(counts)) * alpha
        working = (number(counts[v]) + alpha) / (number(counts.sum()) + added)
    return line(name, working, fraction(estimates[v]))


def _conditional(model: Any, j: int, v: int, c: int, name: str) -> str:
    return _estimate(name, model.category_count_[j][c], v, model.alpha, model.tables_[j][c])


def _moments(board: Working, model: Any, j: int, name: str, column: Array, y: Array) -> None:
    if not model.var_[0, j]:
        board.say(tr("The column {name} is constant, and is left out.", name=name))
        return
    board.step(
        tr("A Gaussian for {name}", name=name),
        tr(
            "As in {equation}, but dividing the variance by $n - 1$:",
            equation=cite("bay-gaussian-mle"),
        ),
    )
    lines = []
    for c in model.seen_order_:
        z, mean, variance = (
            column[(y == c) & ~np.isnan(column)],
            model.theta_[c, j],
            model.var_[c, j],
        )
        if len(set(z)) > 1:
            scatter = total((number(each) - mean) ** 2 for each in z)
            found = [
                line(r"\mu", total(z) / len(z), mean),
                line(r"\sigma^2", scatter / (len(z) - 1), variance),
            ]
        else:
            found = [
                tr(
                    r"its values do not vary, so it borrows from the whole column, with $\mu$ = "
                    r"{mean} and $\sigma^2$ = {variance}",
                    mean=maths(mean),
                    variance=maths(variance),
                )
            ]
        lines += [labelled(text(model.classes_[c]), each) for each in found]
    board.lines(lines)


def _density(model: Any, query: Any, j: int) -> Array:
    """Each class's density of column j: what the model makes of that cell alone, less the prior."""
    alone = pd.DataFrame(query).astype(object)
    alone.iloc[0, np.arange(alone.shape[1]) != j] = None
    log_joint = model.predict_joint_log_proba(
        alone if isinstance(query, pd.DataFrame) else alone.to_numpy()
    )
    return np.exp(log_joint[0]) / model.class_prior_


def _classify(board: Working, model: Any, query: Any, names: list[str], classes: list[str]) -> None:
    [x], [cells] = encode(model, query, reset=False), np.asarray(query, dtype=object)
    facts = [f"{name} = {text(cell)}" for name, cell in zip(names, cells, strict=True)]
    discrete = model.encoding_.discrete
    used = np.flatnonzero(~np.isnan(x) & (discrete | (model.var_[0] > 0))).tolist()
    unknown = [names[j] for j in np.flatnonzero(np.isnan(x))]
    board.step(
        tr("The query"),
        tr("It has {facts}.", facts=listed(facts[j] for j in used)) * bool(len(used)),
        tr("We leave out {names}, where its value is missing or new.", names=listed(unknown))
        * bool(unknown),
        tr(
            "By {equation}, multiply each class's prior by a factor for each attribute.",
            equation=cite("bay-naive"),
        ),
        tr("The correction adds to the count of each of the attribute's values.")
        * bool(model.alpha),
    )
    [log_joint] = model.predict_joint_log_proba(query)
    joint = np.exp(log_joint)
    if -np.inf < log_joint.max() < -500:
        raise ValueError("The query is too far from every class to work by hand. Check its units.")
    for c in model.seen_order_:
        lines, factors = [], [fraction(model.class_prior_[c])]
        for j in used:
            if discrete[j]:
                factor: Term = fraction(model.tables_[j][c, int(x[j])])
                working = _conditional(model, j, int(x[j]), c, r"P(x_j \mid c)")
            else:
                factor = number(_density(model, query, j)[c], zero=0)
                working = line(
                    r"p(x_j \mid c)", gaussian(x[j], model.theta_[c, j], model.var_[c, j]), factor
                )
            lines.append(labelled(facts[j], working))
            factors.append(factor)
        board.say(tr("For class “{label}”:", label=classes[c]))
        board.lines([*lines, line(r"P(c, \boldsymbol{x})", product(factors), fraction(joint[c]))])
    if not joint.any():
        board.say(
            tr(
                "Every product is 0, so there is no answer. The Laplace correction mends a zero "
                "count."
            )
        )
        return
    board.step(
        tr("Decide"),
        tr("By {equation}, divide each product by their sum:", equation=cite("bay-theorem")),
    )
    evidence = total(map(fraction, joint[model.seen_order_]))
    posterior = np.exp(model.predict_log_proba(query)[0])
    board.lines(
        labelled(
            classes[c],
            line(
                r"P(c \mid \boldsymbol{x})", fraction(joint[c]) / evidence, fraction(posterior[c])
            ),
        )
        for c in model.seen_order_
    )
    answer = text(model.predict(query)[0])
    board.say(
        tie((classes[c] for c in best(joint)), answer),
        tr("The answer is **{answer}**.", answer=answer),
        tr("One count of zero has ruled out a class, whatever the other attributes say.")
        * bool(np.isinf(log_joint).any()),
    )
