"""Ways to divide the rows into a training set and a test set. All work as ``cv=`` in scikit-learn.

Unlike scikit-learn's, they shuffle, stratify and are seeded by default. A table sorted by class
then gives an honest estimate, and two learners scored one after the other meet the same splits,
which a paired test relies on. Given `groups`, they divide whole groups in place of rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from mlcore.validation import Array, check_column, check_fields, check_number, integer

Split = tuple[Array, Array]


def line_up(order: Array, y: Array | None) -> Array:
    """Reorder the rows `order` so that each class of `y` stands together.

    Every k-th row of the line is a stratified fold for :eq:`eval-cross-validation`.
    """
    if y is None:
        return order
    classes, _ = pd.factorize(y[order])  # 0 for the class met first, and so on
    return order[np.argsort(classes, kind="stable")]


def hold_out(m: int, n_test: int, y: Array | None, rng: Any) -> Split:
    """Rows to train on, and `n_test` others on which to measure the error.

    That is :eq:`eval-empirical-error`. Without the classes `y`, nothing is stratified.
    """
    line = line_up(rng.permutation(m), y)  # step 1
    places = (np.arange(n_test) * m + rng.randint(m)) // n_test  # step 2
    return np.delete(np.arange(m), line[places]), np.sort(line[places])  # step 3


def k_fold(order: Array, k: int, y: Array | None) -> Iterator[Split]:
    """The k splits of :eq:`eval-cross-validation`, from rows in shuffled `order`."""
    line = line_up(order, y)  # step 1
    # step 2: with no classes to share out, cutting the line does as well as dealing
    folds = np.array_split(line, k) if y is None else [line[t::k] for t in range(k)]
    for fold in folds:
        yield np.delete(np.arange(len(line)), fold), np.sort(fold)  # step 3


def bootstrap(m: int, rng: Any) -> Split:
    """m rows drawn with replacement, and those never drawn, :eq:`eval-bootstrap`."""
    train = rng.randint(m, size=m)  # step 1
    test = np.delete(np.arange(m), train)  # step 2
    return (train, test) if len(test) else bootstrap(m, rng)  # step 3


def _check_divisible(m: int) -> None:
    if m < 2:
        raise ValueError(f"Cannot split {m} sample(s): a split needs 2 or more. Add rows.")


def _number_groups(X: Any, groups: Any) -> Array:
    """Each row's group, numbered from 0. Without `groups`, each row is a group."""
    m = X.shape[0] if hasattr(X, "shape") else len(X)
    group = np.arange(m) if groups is None else pd.factorize(check_column("groups", groups, m))[0]
    _check_divisible(m)
    if not group.any():
        raise ValueError("A split needs 2 or more groups, and all rows are in one. Check `groups`.")
    return group


class Splitter:
    """scikit-learn's protocol for ``cv=``, on top of each method's own `_splits`."""

    _splits: Any

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Yield the row positions (train, test) of each split.

        Rows with the same entry in `groups`, such as one patient's, stay on one side. Sizes then
        count groups, and a group is stratified by the class of its first row.
        """
        check_fields(self)
        group = _number_groups(X, groups)
        _, first = np.unique(group, return_index=True)
        stratified = y is not None and getattr(self, "stratify", False)
        classes = check_column("y", y, len(group))[first] if stratified else None

        def rows(chosen: Array) -> Array:  # each as often as its group was chosen
            return np.arange(len(group)).repeat(np.bincount(chosen, minlength=len(first))[group])

        splits = self._splits(len(first), classes)
        return splits if groups is None else ((rows(train), rows(test)) for train, test in splits)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """How many splits `split` yields."""
        return getattr(self, "n_splits", 1) * getattr(self, "n_repeats", 1)


@dataclass
class HoldOut(Splitter):
    """Keep a random share of the rows back for testing.

    Parameters
    ----------
    test_size : float, default=0.25
        The share to keep back, rounded up to whole rows.
    n_repeats : int, default=1
        How many independent splits to draw.
    stratify : bool, default=True
        Give each class its share of the test set, to within one row.
    random_state : int, RandomState or None, default=0
        The seed.

    Examples
    --------
    >>> y = np.array(list("aaaaaaaabbbb"))
    >>> train, test = next(HoldOut(test_size=0.25).split(y, y))
    >>> y[test].tolist()
    ['a', 'a', 'b']
    """

    test_size: float = 0.25
    n_repeats: int = integer(1)
    stratify: bool = True
    random_state: Any = 0

    def _splits(self, m: int, y: Array | None) -> Iterator[Split]:
        check_number("test_size", self.test_size, above=0, at_most=(m - 1) / m)
        n_test = max(1, int(np.ceil(round(self.test_size * m, 9))))
        rng = check_random_state(self.random_state)
        return (hold_out(m, n_test, y, rng) for _ in range(self.n_repeats))


@dataclass
class KFold(Splitter):
    """Divide the rows into k folds, and test on each in turn.

    Parameters
    ----------
    n_splits : int, default=5
        The number of folds k.
    n_repeats : int, default=1
        How many times to do so, with a new shuffle each time.
    shuffle : bool, default=True
        Shuffle the rows first.
    stratify : bool, default=True
        Give each fold its share of each class, to within one row. With neither this nor
        `shuffle`, the folds are consecutive blocks, as in scikit-learn.
    random_state : int, RandomState or None, default=0
        The seed.

    Examples
    --------
    >>> y = np.array(list("aaaaaabbb"))
    >>> ["".join(y[test]) for train, test in KFold(3).split(y, y)]
    ['aab', 'aab', 'aab']
    """

    n_splits: int = 5
    n_repeats: int = integer(1)
    shuffle: bool = True
    stratify: bool = True
    random_state: Any = 0

    def _splits(self, m: int, y: Array | None) -> Iterator[Split]:
        check_number("n_splits", self.n_splits, at_least=2, at_most=m, integer=True)
        if self.n_repeats > 1 and not self.shuffle:
            raise ValueError("n_repeats would only repeat the same folds. Set shuffle=True.")
        rng = check_random_state(self.random_state)
        for _ in range(self.n_repeats):
            order = rng.permutation(m) if self.shuffle else np.arange(m)
            yield from k_fold(order, self.n_splits, y)


@dataclass
class LeaveOneOut(Splitter):
    """Test on each row in turn, after training on all the others.

    Examples
    --------
    >>> [train.tolist() for train, test in LeaveOneOut().split(range(3))]
    [[1, 2], [0, 2], [0, 1]]
    """

    def _splits(self, m: int, y: Array | None) -> Iterator[Split]:
        return ((np.delete(np.arange(m), i), np.array([i])) for i in range(m))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of rows of X, or of groups."""
        if X is None:
            raise ValueError("LeaveOneOut has one split per row. Pass X to count them.")
        return int(_number_groups(X, groups).max()) + 1


@dataclass
class Bootstrap(Splitter):
    """Train on m rows drawn with replacement, and test on the rows never drawn.

    About 36.8% are never drawn, by :eq:`eval-bootstrap`. A draw that leaves none is made again.

    Parameters
    ----------
    n_splits : int, default=100
        How many draws to make.
    random_state : int, RandomState or None, default=0
        The seed.

    Examples
    --------
    >>> train, test = next(Bootstrap().split(range(1000)))
    >>> len(train), len(set(train)) + len(test)
    (1000, 1000)
    """

    n_splits: int = integer(100)
    random_state: Any = 0

    def _splits(self, m: int, y: Array | None) -> Iterator[Split]:
        rng = check_random_state(self.random_state)
        return (bootstrap(m, rng) for _ in range(self.n_splits))


def validation_split(m: int, fraction: float, strata: Array | None, random_state: Any) -> Split:
    """The rows to train on, and those that an estimator's `validation_fraction` keeps back."""
    _check_divisible(m)
    check_number("validation_fraction", fraction, above=0, at_most=(m - 1) / m)
    return next(HoldOut(fraction, random_state=random_state).split(range(m), strata))
