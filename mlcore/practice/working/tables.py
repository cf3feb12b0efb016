"""The user's table: whether it is small enough to work by hand, and what its parts are called."""

import warnings
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import distance, line
from mlcore.practice.working.board import listed, quoted, text
from mlcore.ties import TIE
from mlcore.validation import Array, check_features, check_labels

MAX_ROWS = 30
MAX_COLUMNS = 8


def at_most(limit: int, found: int, what: str, remedy: str = "Take fewer.") -> None:
    """Refuse a calculation that is too long for the board."""
    if found > limit:
        raise ValueError(
            f"{found:,} {what} are too many to work by hand: the limit is {limit}. {remedy}"
        )


def check_small(table: Any) -> None:
    """Refuse a table or a column past the limits, before anything is computed from it."""
    shape = getattr(table, "shape", None) or np.array(table, dtype=object).shape
    for limit, found, what in zip(
        (MAX_ROWS, MAX_COLUMNS), shape, ("rows", "columns"), strict=False
    ):
        at_most(limit, found, what)


def column_names(X: Any) -> list[str]:
    """The columns' names as Markdown. Those of an array are $x_1$, $x_2$ and so on."""
    if isinstance(X, pd.DataFrame):
        return [text(name) for name in X.columns]
    return [f"$x_{j + 1}$" for j in range(np.array(X, dtype=object).shape[1])]


def row_names(X: Any) -> Array:
    """The rows' names as Markdown: a table's own index, or if it has none their places from 1."""
    own = isinstance(X, pd.DataFrame | pd.Series) and X.index.is_unique and 0 not in X.index
    return np.array([text(name) for name in (X.index if own else range(1, len(X) + 1))], object)


def rows(names: Iterable[str]) -> str:
    """Some rows in words.

    >>> rows("3"), rows("123457")
    ('row 3', 'rows 1–5 and 7')
    """
    names, words = list(names), []
    for _, group in groupby(
        enumerate(names), lambda x: int(x[1]) - x[0] if x[1].isdecimal() else x
    ):
        run = [name for _, name in group]
        words += [f"{run[0]}–{run[-1]}"] if len(run) > 3 else run
    if len(names) > 1:
        return tr("rows {names}", names=listed(words))
    return tr("row {name}", name=names[0]) if names else tr("no row")


def first_distance(names: Array, values: Array, p: float, D: Array) -> str:
    """A sentence that works one distance in full, before a table of the others."""
    working = line("", distance(values[0], values[1], p), D[0, 1])
    return tr(
        "Rows {first} and {second} are {working} apart, and so on:",
        first=names[0],
        second=names[1],
        working=working,
    )


def coordinates(X: Any) -> str:
    """A sentence on the order of a point's coordinates."""
    return tr("Each point is ({columns}).", columns=", ".join(column_names(X)))


def as_queries(query: Any, X: Any) -> Any:
    """New rows in the form of X. One row may be a list, a dictionary or a Series."""
    if isinstance(query, dict | pd.Series):
        query = pd.DataFrame([dict(query)])
    if not isinstance(query, pd.DataFrame):
        query = pd.DataFrame(np.atleast_2d(np.array(query, dtype=object))).infer_objects()
        if isinstance(X, pd.DataFrame) and query.shape[1] == X.shape[1]:
            query.columns = X.columns
    at_most(5, len(query), "queries")
    if not isinstance(X, pd.DataFrame):
        return query.to_numpy()
    return query[X.columns] if set(query.columns) == set(X.columns) else query


def best(scores: Any) -> Array:
    """The places of the largest score and of those tied with it."""
    scores = np.asarray(scores, dtype=float)
    return np.flatnonzero(scores >= scores.max() - TIE * abs(scores.max()))


def tie(names: Iterable[str], taken: str) -> str:
    """A sentence on the tie between these, or nothing if there is only one."""
    names = list(names)
    if len(names) < 2:
        return ""
    return tr(
        "**A tie** between {names}. We take {taken}; another choice is as right.",
        names=listed(names),
        taken=taken,
    )


def check_scale(values: Array, what: str = "X") -> None:
    """Refuse numbers that need too many digits. Gaps do not count."""
    spread = np.fmax.reduce(values) - np.fmin.reduce(values)
    if np.any(abs(values) > 1e6) or np.any((spread > 1e-12) & (spread < 1e-4)):
        raise ValueError(
            f"To be worked by hand, {what} must lie within ±1,000,000, and a column that varies "
            "must vary by 0.0001 or more. Change the units."
        )


def numbers(model: Any, X: Any) -> Array:
    """X as the fitted model reads it."""
    values = check_features(model, X, reset=False)
    check_scale(values)
    return values


def require(model: Any, **settings: Any) -> None:
    """Refuse a model whose settings take it away from the calculation in the book."""
    for name, value in settings.items():
        if getattr(model, name) != value:
            raise ValueError(f"The working covers only {name}={value!r}. Set it so.")


def signs(model: Any, y: Any) -> Array:
    """+1 for each row of a fitted model's second class, and −1 for each of its first."""
    at_most(2, len(model.classes_), "classes", "Set one class against the rest.")
    return 2.0 * check_labels(y)[1] - 1


def coding(model: Any, negative: int = -1) -> str:
    """A sentence on the numbers that stand for two classes."""
    minus, plus = model.classes_.tolist()
    if (minus, plus) == (negative, 1):
        return ""
    return tr(
        "Write $y = 1$ for {plus} and $y = {negative}$ for {minus}.",
        plus=quoted(plus),
        negative=negative,
        minus=quoted(minus),
    )


def fit_briefly(model: Any, *data: Any, **settings: Any) -> Any:
    """Fit with settings that may stop the model early, which is then no cause for a warning."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.set_params(**settings).fit(*data)
