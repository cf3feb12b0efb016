"""Checks of the table X, and of its columns against those seen in `fit`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from mlcore.validation.arguments import Array, plain_value
from mlcore.validation.cells import as_numbers


def check_fitted(estimator: Any) -> None:
    """Refuse an estimator whose `fit` has not been called."""
    if not hasattr(estimator, "n_features_in_"):
        raise NotFittedError(f"This {type(estimator).__name__} is not fitted yet. Call fit first.")


def check_table(estimator: Any, X: Any, *, reset: bool, accept_sparse: bool = False) -> Any:
    """Return X as a DataFrame, an array or a CSR matrix, whose cells may hold anything.

    `fit` passes ``reset=True`` to record the columns. Every other method passes ``reset=False``
    to compare with that record, which also refuses an estimator that is not fitted.
    """
    if not reset:
        check_fitted(estimator)
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # or one word would turn every number into text
        if X.ndim == 1 and any(map(pd.api.types.is_list_like, X)):
            raise ValueError("The rows of X differ in length. Write None for a missing cell.")
    if isinstance(X, pd.DataFrame) and X.empty:
        X = X.to_numpy()  # to be refused
    cells = {"dtype": None, "ensure_all_finite": False, "accept_sparse": accept_sparse and "csr"}
    X = validate_data(
        estimator, X, reset=reset, skip_check_array=isinstance(X, pd.DataFrame), **cells
    )
    # scikit-learn compares only names that are text, and `header=None` gives integers.
    names = X.columns.tolist() if isinstance(X, pd.DataFrame) else []
    if reset:
        estimator._column_names = names
    fitted = getattr(estimator, "_column_names", names)
    if names != fitted and set(names) == set(fitted):
        raise ValueError(f"Put the columns of X in the order of fit: {fitted}.")
    return X


def check_features(estimator: Any, X: Any, *, reset: bool, accept_sparse: bool = False) -> Any:
    """Like `check_table`, but return finite float64 numbers, which the caller must not modify."""
    if isinstance(X, pd.DataFrame):
        return _numeric_table(check_table(estimator, X, reset=reset), reset)
    if reset:
        estimator._column_names = []
    else:
        check_fitted(estimator)
    sparse = accept_sparse and "csr"
    return validate_data(estimator, X, reset=reset, dtype=np.float64, accept_sparse=sparse)


def _numeric_table(table: pd.DataFrame, reset: bool) -> Array:
    """The table's cells as floats, or an error that names the first column at fault."""
    if all(dtype.kind in "biuf" for dtype in table.dtypes):
        values = table.to_numpy(np.float64, na_value=np.nan)
    else:
        remedy = "encode it (pandas.get_dummies), or use a tree or a Bayes classifier"
        columns = [as_numbers(cells, plain_value(name), remedy) for name, cells in table.items()]
        values = np.transpose(columns)
    finite = np.isfinite(values).all(axis=0)
    if not finite.all():
        raise ValueError(
            f"Column {plain_value(table.columns[finite.argmin()])!r} contains NaN or infinity. "
            "Fill in or drop those rows, or use a tree or a Bayes classifier, which take gaps."
        )
    if reset:
        warn_of_row_numbers(values, table.columns)
    return values


def warn_of_row_numbers(X: Array, names: Any, skip: Any = False) -> None:
    """Name each column of whole numbers that never repeat, though chance would have them do so.

    In a table sorted by class, a learner would read the class off the row's number. Among m
    numbers drawn from a span of s, about m²/2s pairs are equal: five or more if m² ≥ 10s.
    """
    m, d = X.shape
    for j in np.flatnonzero(np.where(skip, False, (X[:10] % 1 == 0).all(axis=0) & (d > 1))):
        column = X[:, j]
        if m <= np.ptp(column) + 1 <= m**2 / 10 and len(pd.unique(column // 1)) == m:
            message = f"Column {plain_value(names[j])!r} looks like row numbers, which say nothing"
            warnings.warn(f"{message} of a new row. If it is, drop it.", stacklevel=4)
