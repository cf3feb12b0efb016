"""Mixed tables as one matrix of floats, for the trees, the Bayes classifiers and ensembles."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_integer, is_list_like
from sklearn.base import clone
from sklearn.utils import Tags

from mlcore import validation
from mlcore.validation import Array, plain_spelling, plain_value

_BLANK = {"", "nan", "NaN", "<NA>"}  # the last three are what `astype(str)` makes of a gap
_NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "complex"}
_TIMES = (date, time, timedelta, pd.Period)
_DECLARE = "list it in categorical_features, or give it pandas' category type"


@dataclass(eq=False)
class Encoding:
    """What `encode` has learnt about the columns of a table.

    Attributes
    ----------
    names : list
        Each column's label in a DataFrame; otherwise "x0", "x1" and so on.
    discrete : ndarray of shape (d,)
        True for a discrete column, False for a continuous one.
    categories : list of lists
        Code v in column j stands for ``categories[j][v]``. A continuous column has none.
    whole : list of lists, or None
        For a model that an ensemble fitted to part of a table: the categories in all of it.
    """

    names: list[Any]
    discrete: Array
    categories: list[list[Any]]
    whole: list[list[Any]] | None = None

    @property
    def sizes(self) -> Array:
        """The number of categories in each column."""
        return np.array([len(each) for each in self.categories])


class TakesTables:
    """Tells scikit-learn that an estimator takes missing cells. List it first among the bases."""

    encoding_: Encoding

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = True
        return tags


def encode(estimator: Any, X: Any, *, reset: bool, grow: bool = False) -> Array:
    """Return a mixed table as a float64 matrix, which the caller must not modify.

    Numbers stay as they are. Categories become 0, 1, … in order of first appearance, without
    the spaces round them. Missing cells, blank cells and unseen categories become NaN.

    Numeric columns are continuous and all others discrete, and so is a column with no value at
    all. Two rules keep out text that would only pass for categories:

    - Text is a measurement if most of its values start with a figure, and they are more than 12
      or include a fraction. It is read as numbers, or refused if some of it cannot be ("?",
      "1,5", "3 kg", "2024-01-31").
    - Text with many values and hardly any rows of each, such as names, is refused.

    So are dates, and categories that differ only in capitals. None of this applies to a column of
    pandas' category type, or to one in the estimator's `categorical_features`: a list of names, a
    list of positions, a Boolean mask, or "all". Those are discrete whatever they hold.

    After `fit`, "Green" finds the category "green", and 2.0 finds "2". A column of 20 or more
    cells whose values repeat, but were none of them seen in `fit`, is refused.

    Parameters
    ----------
    estimator : estimator
        Keeps the record: `encoding_` (an `Encoding`), `n_features_in_`, `feature_names_in_`.
    X : DataFrame, array or list of rows
        The table.
    reset : bool
        True in `fit`, to make the record. False elsewhere, to compare with it.
    grow : bool, default=False
        Add unseen categories to the record, as `partial_fit` needs. Old codes do not change.

    Examples
    --------
    A bare estimator will do, to see how a table is read or why it is refused.

    >>> from sklearn.base import BaseEstimator
    >>> model = BaseEstimator()
    >>> encode(model, [["green", 0.7], ["dark", None], [" green", 0.2]], reset=True).tolist()
    [[0.0, 0.7], [1.0, nan], [0.0, 0.2]]
    >>> model.encoding_.discrete.tolist(), model.encoding_.categories
    ([True, False], [['green', 'dark'], []])
    >>> encode(model, [["light", "0.5"]], reset=False).tolist()
    [[nan, 0.5]]
    """
    table = validation.check_table(estimator, X, reset=reset)
    framed = isinstance(table, pd.DataFrame)
    d = table.shape[1]
    if reset:
        names = [*map(plain_value, table.columns)] if framed else [f"x{j}" for j in range(d)]
        estimator.encoding_ = Encoding(names, np.ones(d, dtype=bool), [[]] * d)
    record = estimator.encoding_
    grow = grow or reset
    declared = undecided = np.zeros(d, dtype=bool)
    if grow:
        declared = _declared(getattr(estimator, "categorical_features", None), record.names)
        undecided = record.discrete & (record.sizes == 0) & ~declared
        copies = [list(each) for each in record.categories]
        record = estimator.encoding_ = Encoding(record.names, record.discrete & ~undecided, copies)

    kinds = {dtype.kind for dtype in table.dtypes} if framed else {table.dtype.kind}
    numeric = kinds <= set("iuf")
    numbers = table.to_numpy(np.float64, na_value=np.nan) if numeric and framed else table
    if numeric and not record.discrete.any() and np.isfinite(numbers).all():
        matrix = numbers.astype(np.float64, copy=False)
    else:
        matrix = np.empty(table.shape, order="F")
        columns = [column.values for _, column in table.items()] if framed else table.T
        for j, cells in enumerate(columns):
            matrix[:, j] = _encode_column(cells, record, j, undecided[j], grow, declared[j])
            if np.isinf(matrix[:, j]).any():
                raise ValueError(f"Column {record.names[j]!r} contains infinity. Use NaN for gaps.")
    if reset and framed:
        validation.warn_of_row_numbers(matrix, record.names, skip=record.discrete)
    return matrix


def read_whole(learner: Any, X: Any) -> Any:
    """A learner whose copies are for parts of X. It has judged the columns by all the rows."""
    if not isinstance(learner, TakesTables):
        return learner
    reader = clone(learner)
    encode(reader, X, reset=True)
    return reader.set_params(categorical_features=reader.encoding_.discrete)


def as_part(member: Any, reader: Any) -> Any:
    """Tell a fitted copy of `read_whole`'s learner of the other categories. To it they are gaps."""
    if isinstance(member, TakesTables) and hasattr(reader, "encoding_"):
        member.encoding_.whole = reader.encoding_.categories
    return member


def category_code(value: Any, categories: list[Any]) -> float:
    """The code that `encode` would give one cell: its place among `categories`, or NaN."""
    return _codes([_tidy(value)], categories, grow=False)[0]


def column_position(argument: str, column: Any, names: list[Any]) -> int:
    """The position of the column that `argument` gives.

    An integer is a position, unless the columns have integers as their names.
    """
    if column in names:
        return names.index(column)
    d = len(names)
    if is_integer(column) and -d <= column < d and not any(map(is_integer, names)):
        return int(column) % d
    raise ValueError(f"{argument} has {plain_value(column)!r}, which is not a column of {names}.")


def _declared(features: Any, names: list[Any]) -> Array:
    """`categorical_features` as a mask."""
    if features is None or (isinstance(features, str) and features == "all"):
        return np.full(len(names), features is not None)
    listed = list(features) if is_list_like(features) else None
    if listed is not None and infer_dtype(listed) != "boolean":
        positions = [column_position("categorical_features", each, names) for each in listed]
        return np.isin(np.arange(len(names)), positions)
    if listed is None or len(listed) != len(names):
        raise ValueError(
            "categorical_features must be a list of names, a list of positions, 'all', or a mask "
            f"with {len(names)} entries, one for each column; got {features!r}."
        )
    return np.array(listed)


def _encode_column(
    cells: Any, record: Encoding, j: int, undecided: bool, grow: bool, declared: bool
) -> Array:
    """Column j as floats. If its kind is still undecided, settle that in `record`."""
    name = record.names[j]
    categories = record.categories[j]
    declared = declared or isinstance(cells, pd.Categorical)
    if not record.discrete[j] and cells.dtype.kind in "iuf":
        if undecided:
            record.discrete[j] = pd.isna(cells).all()
        return np.asarray(cells.astype(np.float64, copy=False))
    try:
        rows, distinct = pd.factorize(cells)  # a missing cell has the row code −1
    except TypeError as error:
        message = f"In column {name!r}, each argument must be a string or a number ({error})."
        raise TypeError(message) from None
    distinct = (pd.Index(distinct) if distinct.dtype.kind in "mM" else distinct).tolist()
    values = [_tidy(value) for value in distinct]
    if undecided:
        record.discrete[j] = declared or not _is_measurement(distinct)
    if not record.discrete[j]:
        cells = [plain_spelling(value) if isinstance(value, str) else value for value in values]
        return validation.as_numbers([*cells, None], name, _DECLARE)[rows]
    codes = np.array([*_codes(values, categories, grow), np.nan])[rows]
    filled = np.array([*(value is not None for value in values), False])[rows].sum()
    if undecided and not declared and validation.scattered(len(categories), filled):
        raise ValueError(
            f"Column {name!r} has {len(categories):,} different values in {filled:,} rows, such as "
            f"{categories[0]!r}: too few of each to learn from. Drop it if it names the rows, turn "
            f"it into numbers if it measures them, or group its values. To keep it, {_DECLARE}."
        )
    if grow and not declared:
        validation.check_spelling(f"Column {name!r}", categories, _DECLARE)
    known = record.whole[j] if record.whole else categories
    long = filled >= max(20, 2 * len(values))
    if known and long and np.isnan(codes).all() and np.isnan(_codes(values, known, False)).all():
        raise ValueError(
            f"Column {name!r} has values such as {values[0]!r}, and none of those seen in fit, "
            f"such as {known[0]!r}. Write them as in fit, or set the column to None."
        )
    return codes


def _is_measurement(values: list[Any]) -> bool:
    """Whether a column's distinct values are numbers, dates or times, however they are written."""
    values = [value for value in values if _tidy(value) is not None]
    if infer_dtype(values) in _NUMBERS or any(isinstance(value, _TIMES) for value in values):
        return True
    texts = [str(value) for value in values]
    figures = [text for text in texts if next(filter(str.isalnum, text), "").isdecimal()]
    read = [_meaning(text.replace(",", ".")) for text in figures]
    fraction = any(isinstance(number, float) and number % 1 for number in read)
    return 2 * len(figures) >= len(texts) and (fraction or len(figures) > validation.FEW)


def _tidy(value: Any) -> Any:
    """A cell without the spaces round it, a date as text, and None for a blank."""
    if isinstance(value, str):
        return None if value.strip() in _BLANK else value.strip()
    return str(value).removesuffix(" 00:00:00") if isinstance(value, _TIMES) else value


def _spelling(value: Any) -> str:
    """A category as text, so that "2", 2 and 2.0 are one."""
    return plain_spelling(value) if isinstance(value, str) else str(value).removesuffix(".0")


def _meaning(value: Any) -> float | str:
    """The number or truth value that a cell spells, or else its text without capitals."""
    text = _spelling(value).casefold()
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text


def _codes(values: list[Any], categories: list[Any], grow: bool) -> list[Any]:
    """Each value's place in `categories`. With `grow`, a new value is added to them."""
    places = {_spelling(each): v for v, each in enumerate(categories)}
    for value in values if grow else []:
        if value is not None and _spelling(value) not in places:
            places[_spelling(value)] = len(categories)
            categories.append(value)
    codes = [np.nan if value is None else places.get(_spelling(value)) for value in values]
    if None not in codes:
        return codes
    alike: dict[Any, float] = {}  # for a value that is typed in another way than in `fit`
    for v, meaning in enumerate(map(_meaning, categories)):
        alike[meaning] = np.nan if meaning in alike else v
    pairs = zip(values, codes, strict=True)
    return [alike.get(_meaning(value), np.nan) if code is None else code for value, code in pairs]
