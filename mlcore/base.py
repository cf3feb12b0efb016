"""The classes that every estimator derives from."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.utils import Tags, get_tags

from mlcore.ties import TIE, first_best
from mlcore.validation import Array, check_fields, check_labels


def _all_or_nothing(fit: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(fit)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        check_fields(self)
        before = dict(vars(self))
        try:
            return fit(self, *args, **kwargs)
        except BaseException:  # Ctrl-C too
            self.__dict__ = before
            raise

    return guarded


class Estimator(BaseEstimator):
    """An estimator that a refused or interrupted fit leaves as it was: the old model, or none.

    For this, `fit` and `partial_fit` give attributes new values, and never change old ones in
    place. Before either begins, each argument is held to the range that its field declares.
    """

    def __init_subclass__(cls, **kwargs: Any) -> None:
        for name in {"fit", "partial_fit"} & set(vars(cls)):
            setattr(cls, name, _all_or_nothing(vars(cls)[name]))
        super().__init_subclass__(**kwargs)


class Classifier(ClassifierMixin, Estimator):
    """A classifier whose last-resort ties go to the class seen first in training.

    A subclass supplies `predict_proba`, or else a `predict` of its own, as `MarginClassifier` does.

    Attributes
    ----------
    classes_ : ndarray of shape (N,)
        The classes, sorted. Columns of scores and probabilities follow this order.
    seen_order_ : ndarray of shape (N,)
        Indices into `classes_`, in the order that training met them. Unlike the sorted order,
        it does not depend on what the classes are called.
    """

    def predict(self, X: Any) -> Array:
        """Each row's most probable class."""
        return self._labels(self.predict_proba(X))

    def _fit_classes(self, y: ArrayLike | None, n_rows: int, *, at_least: int = 1) -> Array:
        """Record the classes, and return each row's index into `classes_`."""
        self.classes_, codes, self.seen_order_ = check_labels(y, n_rows)
        if len(self.classes_) < at_least:
            raise ValueError(
                f"{type(self).__name__} needs {at_least} or more classes, but y has "
                f"{len(self.classes_)} class: {self.classes_.tolist()}. Add rows of another."
            )
        return codes

    def _winners(self, scores: Array) -> Array:
        """Each row's best class index, from (m, N) scores or (m,) margins for `classes_[1]`."""
        if scores.ndim == 1:
            return np.where(np.abs(scores) <= TIE, self.seen_order_[0], scores > 0)
        return self.seen_order_[first_best(scores.T[self.seen_order_].T)]

    def _labels(self, scores: Array) -> Array:
        """Each row's best class, as `predict` returns it."""
        winners = self._winners(scores)
        return self.classes_[winners]

    def _settle(self, proba: Array) -> Array:
        """Give the winner of each tie a tiny bonus, in place, so that `argmax` is `predict`."""
        winners = self._winners(proba)
        tied = np.flatnonzero(winners != proba.argmax(axis=1))
        proba[tied, winners[tied]] *= 1 + 2 * TIE
        proba[tied] /= proba[tied].sum(axis=1, keepdims=True)
        return proba


class MarginClassifier(Classifier):
    """A classifier that predicts by its `decision_function`, and need have no probabilities."""

    def predict(self, X: Any) -> Array:
        """Each row's class of highest score; of two classes, that on whose side it lies."""
        return self._labels(self.decision_function(X))


class Wrapper(MetaEstimatorMixin, Classifier):
    """A classifier that hands X, unchecked, to copies of `estimator`, and takes what they take."""

    estimator: Any

    def _fitted_copy(self) -> Any:
        raise NotImplementedError

    @property
    def n_features_in_(self) -> int:
        """The number of columns seen in `fit`."""
        return self._fitted_copy().n_features_in_

    @property
    def feature_names_in_(self) -> Array:
        """The names of the columns seen in `fit`, if they had any."""
        return self._fitted_copy().feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags
