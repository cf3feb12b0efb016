"""From a table as it was read to the X and y of a project, with an account of what was done."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_integer
from sklearn.base import BaseEstimator

from mlcore.encoding import encode
from mlcore.notebook import words
from mlcore.validation import check_labels

FEWEST_ROWS = 10


def prepare_table(
    data: pd.DataFrame, label: Any, ignore: Any = ()
) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame]:
    """Part a table into attributes X and classes y, and describe each column in a third table.

    Rows with no label are dropped, and labels become text. Each column of X holds floats or
    pandas' categories, just as `encoding.encode` reads it, so that scikit-learn's transformers
    read it alike. A column with the number 3 for a name is called "column 3".

    Left out are the columns in `ignore`, empty ones, and those that only number the rows. Columns
    that `encode` refuses raise one ValueError, which names them all.

    A Chinese notebook never translates the names and values of a table that is given here.
    """
    words.keep([*data.columns, *(f"column {name}" for name in data.columns if is_integer(name))])
    try:
        X, y, account = _prepare(data, label, ignore)
    except ValueError as error:
        error.args = (words.lines_shown(str(error), "error"),)
        raise
    words.keep(y.unique())
    for _, column in X.select_dtypes("category").items():
        words.keep(column.cat.categories)
    return X, y, account


def _prepare(
    data: pd.DataFrame, label: Any, ignore: Any
) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame]:
    ignore = [ignore] if isinstance(ignore, str | int) else list(ignore or [])
    for argument, name in [("label", label), *(("ignore", each) for each in ignore)]:
        if name not in list(data.columns):
            raise ValueError(
                f"`{argument}` has {name!r}, but the columns are {data.columns.tolist()}. If "
                "those look wrong, set sep, header or encoding in `options`."
            )
    data = data if data.index.is_unique else data.reset_index(drop=True)
    y = _labels(data[label])
    columns, kinds, refusals = {}, {}, {}
    for name, cells in data.loc[y.index].drop(columns=[label]).items():
        title = f"column {name}" if is_integer(name) else str(name)
        try:
            kinds[title], column = ("left out: in ignore", None) if name in ignore else _read(cells)
        except ValueError as error:
            refusals[name] = str(error)
            continue
        if column is not None:
            columns[title] = column
    if refusals:
        remedy = f"Mend that in `options`, or put it in `ignore`: ignore = {[*ignore, *refusals]}"
        raise ValueError("\n".join([*refusals.values(), remedy]))
    if not columns:
        raise ValueError(f"No column is left to learn from: {kinds}. Check `ignore` and `options`.")
    X = pd.DataFrame(columns, index=y.index)
    account = {"read as": kinds, "different values": X.nunique(), "gaps": X.isna().sum()}
    return X, y, pd.DataFrame(account, index=list(kinds)).convert_dtypes()


def _labels(cells: pd.Series) -> pd.Series:
    """The labels that are there, as text, if there are enough of them to compare learners."""
    cells = cells.dropna().convert_dtypes()  # a gap has made 1.0 of the label 1
    y = cells.astype(str).str.strip()
    y = y[y != ""]
    sizes = y.value_counts()
    if len(y) < FEWEST_ROWS or (sizes >= 3).sum() < 2:
        raise ValueError(
            f"A comparison needs {FEWEST_ROWS} rows, and two classes with 3 rows each. The "
            f"commonest in {cells.name!r} are {sizes.head().to_dict()}. Check `label`, or add rows."
        )
    try:
        check_labels(cells.tolist() if cells.dtype.kind in "iuf" else y)
    except ValueError as error:
        raise ValueError(f"`label` is {cells.name!r}, which must hold classes. {error}") from None
    return y


def _read(cells: pd.Series) -> tuple[str, Any]:
    """What kind of column this is, and its values; or why it is left out, and None."""
    reader = BaseEstimator()
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*looks like row numbers")
        try:  # `encode` suspects row numbers only where there is another column to learn from
            pair = pd.DataFrame({str(cells.name): cells, f"beside {cells.name}": 0.0})
            codes = encode(reader, pair, reset=True)[:, 0]
        except UserWarning:
            return "left out: looks like row numbers", None
    if np.isnan(codes).all():
        return "left out: empty", None
    if not reader.encoding_.discrete[0]:
        return "numbers", codes
    names = reader.encoding_.categories[0]
    names = [*map(str, names)] if infer_dtype(names).startswith("mixed") else names
    return "categories", pd.Categorical.from_codes(np.nan_to_num(codes, nan=-1).astype(int), names)


def group_copies(X: pd.DataFrame) -> pd.Series:
    """A number for each row, shared by rows that are copies of each other, to pass as `groups`.

    In a table of a few categories rows are equal by chance, as new rows will be too. So equal rows
    count as copies only if chance, drawing each column on its own, would give that row in fewer
    than one such table in ten, and they make up at most a fifth of the table.

    >>> X = pd.DataFrame({"a": [*range(99), 0], "b": [*range(99), 0]})
    >>> group_copies(X).iloc[[0, 1, 99]].tolist()
    [0, 1, 0]
    """
    m = len(X)
    codes = np.column_stack([pd.factorize(X[name], use_na_sentinel=False)[0] for name in X])
    log_chance = sum(np.log(np.bincount(column)[column] / m) for column in codes.T)
    _, first, row, count = np.unique(
        codes, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    copied = (log_chance < np.log(0.1 / m)) & (count[row.ravel()] <= m / 5)
    return pd.Series(np.where(copied, first[row.ravel()], np.arange(m)), index=X.index)


def thin_out(y: pd.Series, about: int) -> pd.Index:
    """The index of `about` so many random rows, in which each class has its share, or 10.

    >>> y = pd.Series(["common"] * 996 + ["rare"] * 4)
    >>> y[thin_out(y, 100)].value_counts().to_dict()
    {'common': 100, 'rare': 4}
    """
    classes = y.sample(frac=1, random_state=0).groupby(y)
    wanted = (classes.transform("size") * about / len(y)).clip(lower=10)
    return y.index[(classes.cumcount() < wanted)[y.index]]
