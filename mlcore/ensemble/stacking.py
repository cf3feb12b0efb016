"""Stacking: a learner learns how to combine the others."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.metaestimators import available_if
from sklearn.utils.parallel import Parallel, delayed

from mlcore.encoding import read_whole
from mlcore.ensemble.members import Committee, check_learner, fit_member, output
from mlcore.evaluation import splits_of
from mlcore.indexing import take
from mlcore.linear import LogisticRegression
from mlcore.validation import Array


def out_of_fold(learner: Any, X: Any, y: Array, folds: list, classes: Array) -> Array:
    """(m, N): each row's output from a copy fitted without it, :eq:`ens-stack`."""
    outputs = np.empty((len(y), len(classes)))
    for train, test in folds:
        member = fit_member(learner, X, y, rows=train)
        outputs[test] = output(member, take(X, test), classes)
    return outputs


def side_by_side(outputs: list[Array]) -> Array:
    """The attributes z of :eq:`ens-stack`. Of two classes, the second tells all."""
    return np.hstack([each[:, 1:] if each.shape[1] == 2 else each for each in outputs])


def stack(
    learners: list, final: Any, X: Any, y: Array, folds: list, n_jobs: int | None = None
) -> tuple[list, Any]:
    """The members, and the final learner fitted to their outputs :eq:`ens-stack`."""
    classes = np.unique(y)
    parallel = Parallel(n_jobs)
    jobs = (delayed(out_of_fold)(each, X, y, folds, classes) for each in learners)
    Z = side_by_side(parallel(jobs))  # step 1
    combiner = fit_member(final, Z, y)  # step 2
    members = parallel(delayed(fit_member)(each, X, y) for each in learners)  # step 3
    return members, combiner


@dataclass(eq=False, repr=False)
class StackingClassifier(Committee):
    """A final learner, fitted to the outputs of other learners on rows that they did not see.

    An output is a member's probabilities or, if it has none, a 1 for the class that it names.

    Parameters
    ----------
    estimators : list of (str, classifier)
        The first-level learners, with names.
    final_estimator : classifier or None, default=None
        The learner that combines them. None means `LogisticRegression`.
    cv : int, splitter or iterable of (train, test), default=5
        The folds, as for `cross_validate`. They must test every row exactly once.
    n_jobs : int or None, default=None
        How many learners joblib fits at once. It changes no result.

    Attributes
    ----------
    estimators_ : list
        The first-level learners, fitted again to all the rows.
    final_estimator_ : classifier
        The fitted final learner. It has a column for each member and class, or with two classes
        one column for each member, for `classes_[1]`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from mlcore.bayes import NaiveBayes
    >>> from mlcore.tree import DecisionTreeClassifier
    >>> stack = StackingClassifier([("bayes", NaiveBayes()), ("tree", DecisionTreeClassifier())])
    >>> stack.fit(*load_iris(return_X_y=True)).final_estimator_.coef_.shape
    (3, 6)
    """

    estimators: Any
    final_estimator: Any = None
    _: KW_ONLY
    cv: Any = 5
    n_jobs: int | None = None

    def _final(self) -> Any:
        return LogisticRegression() if self.final_estimator is None else self.final_estimator

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Fit the final learner to out-of-fold outputs, and the others to all the rows."""
        learners = self._learners()
        final = check_learner("final_estimator", self._final())
        X = self._table(X, reset=True)
        codes = self._fit_classes(y, X.shape[0], at_least=2)
        y = self.classes_[codes]
        folds = list(splits_of(self.cv, X, y))
        tested = np.sort(np.concatenate([[], *(test for _, test in folds)]))
        if not np.array_equal(tested, np.arange(len(y))):
            raise ValueError("cv must test every row exactly once. Use KFold or LeaveOneOut.")
        learners = [read_whole(each, X) for each in learners]
        self.estimators_, self.final_estimator_ = stack(learners, final, X, y, folds, self.n_jobs)
        return self

    def _second_level(self, X: Any) -> Array:
        X = self._table(X, reset=False)
        return side_by_side([output(each, X, self.classes_) for each in self.estimators_])

    def predict(self, X: Any) -> Array:
        """The final learner's answer."""
        outputs = self._second_level(X)
        return self.final_estimator_.predict(outputs)

    @available_if(lambda self: hasattr(self._final(), "predict_proba"))
    def predict_proba(self, X: Any) -> Array:
        """The final learner's (m, N) probabilities."""
        outputs = self._second_level(X)
        return self.final_estimator_.predict_proba(outputs)
