"""Fit and score a learner on each split, and several learners on the same splits."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import get_tags, indexable
from sklearn.utils.parallel import Parallel, delayed

from mlcore.evaluation.comparison import paired_t_test
from mlcore.evaluation.scoring import named_scorers, sign
from mlcore.evaluation.splitters import KFold, Split
from mlcore.indexing import take
from mlcore.validation import Array, check_column, check_number


def splits_of(cv: Any, X: Any, y: Any, groups: Any = None) -> list[Split]:
    """The splits that an argument `cv` stands for: a number of folds, a splitter or a list."""
    if isinstance(cv, int | np.integer):
        check_number("cv", cv, at_least=2, integer=True)
        cv = KFold(int(cv))
    if isinstance(cv, str) or not (hasattr(cv, "split") or np.iterable(cv)):
        raise ValueError(f"cv must be a number of folds or a splitter such as KFold(), got {cv!r}.")
    splits = list(cv.split(X, y, groups) if hasattr(cv, "split") else cv)
    if not splits:
        raise ValueError("cv gave no splits. A generator can be used only once: make it a list.")
    if groups is not None:
        group, _ = pd.factorize(check_column("groups", groups))
        if any(np.isin(group[test], group[train]).any() for train, test in splits):
            raise ValueError("cv cuts through groups. Use a number of folds, or mlcore's KFold.")
    return splits


def cross_validate(
    estimator: Any,
    X: Any,
    y: Any = None,
    *,
    cv: Any = 5,
    groups: Any = None,
    scoring: Any = None,
    n_jobs: int | None = None,
    return_train_score: bool = False,
) -> dict[str, Array]:
    """Fit a fresh copy of `estimator` on each training set, and score it on the test set.

    The mean of the scores is the estimate :eq:`eval-cross-validation`.

    Parameters
    ----------
    estimator : estimator
        Ours or scikit-learn's. It is not modified.
    X, y : array-like
        The data, in any form that the estimator takes.
    cv : int, splitter or iterable of (train, test), default=5
        An integer k means ``KFold(k)``: shuffled, stratified, and the same at every call.
    groups : array-like of shape (m,), default=None
        Rows with the same entry, such as one patient's, are never on both sides of a split.
    scoring : None, str, callable, list or dict, default=None
        None uses the estimator's own `score`. Otherwise a metric of this package or its name
        ("f1" for `f_beta`), or a function ``(model, X, y)``; or a list or dict of these. To
        give a metric its options, pass ``functools.partial(recall, pos_label="yes")``.
        `average` and `costs` are given so too. Of many classes, "roc_auc" is the macro average.
        Wrap a metric of scikit-learn in its `make_scorer`.
    n_jobs : int or None, default=None
        How many splits joblib runs at once. It changes no result.
    return_train_score : bool, default=False
        Score the training sets too.

    Returns
    -------
    dict
        One score per split under "test_score", or under "test_<name>" for a list or dict;
        the training scores likewise, with "train" for "test".

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> cross_validate(DummyClassifier(), np.zeros((8, 1)), list("aaaaaabb"), cv=2)
    {'test_score': array([0.75, 0.75])}
    """
    X, y = indexable(X, y)
    scorers = named_scorers(scoring)
    rows = Parallel(n_jobs)(
        delayed(_fit_and_score)(clone(estimator), X, y, split, scorers, return_train_score)
        for split in splits_of(cv, X, y, groups)
    )
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def _fit_and_score(model: Any, X: Any, y: Any, split: Split, scorers: dict, both: bool) -> dict:
    if get_tags(model).input_tags.pairwise:  # the columns are samples too
        X = take(X, split[0], axis=1)
    train, test = ((take(X, rows), None if y is None else take(y, rows)) for rows in split)
    model.fit(*train)
    parts = {"test": test, "train": train} if both else {"test": test}
    return {f"{p}_{name}": scorers[name](model, *parts[p]) for p in parts for name in scorers}


def compare_learners(
    learners: dict[Any, Any],
    X: Any,
    y: Any,
    *,
    cv: Any = None,
    groups: Any = None,
    scoring: Any = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Score learners on the same splits, and test each against the best.

    `learners` maps names to estimators, and `cv` is ``KFold(5, n_repeats=3)`` unless
    given. `scoring` is one score: the higher the better, but for this package's three
    errors. All else is as in `cross_validate`. The table has a row for each learner,
    best first: the `mean` and `std` of its scores, and the `pvalue` of
    :eq:`eval-corrected-t`, which is for that one pair.
    """
    if not learners or isinstance(scoring, list | tuple | dict):
        raise ValueError("Give a dict of one or more learners, and one scoring.")
    # step 1
    splits = splits_of(KFold(5, n_repeats=3) if cv is None else cv, X, y, groups)
    # step 2
    run = partial(cross_validate, X=X, y=y, cv=splits, scoring=scoring, n_jobs=n_jobs)
    scores = {name: run(learner)["test_score"] for name, learner in learners.items()}
    # step 3
    names = sorted(scores, key=lambda n: -sign(scoring) * scores[n].mean())
    # step 4: test rows over distinct training rows
    ratio = sum(len(b) for _, b in splits) / sum(len(set(a)) for a, _ in splits)
    p = [paired_t_test(scores[names[0]], scores[n], ratio).pvalue for n in names]
    return pd.DataFrame(scores)[names].agg(["mean", "std"]).T.assign(pvalue=p)
