"""What one-vs-one, one-vs-rest and output codes share: a code book, and a learner per column."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.utils import get_tags, indexable
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from mlcore.base import MarginClassifier, Wrapper
from mlcore.encoding import as_part, read_whole
from mlcore.indexing import take
from mlcore.ties import TIE
from mlcore.validation import Array


def fit_column(estimator: Any, X: Any, signs: Array, pairwise: bool) -> Any:
    """Train one learner of :eq:`lin-vote`, to tell the rows marked +1 from −1."""
    rows = np.flatnonzero(signs)  # step 1
    if len(rows) < len(signs):
        X = take(X, rows)
        X = take(X, rows, axis=1) if pairwise else X  # X is a kernel matrix
    return clone(estimator).fit(X, (signs[rows] > 0).astype(int))  # step 2


def confidence(learner: Any, X: Any) -> Array:
    """A binary learner's confidence in each row: above zero for class 1, below for class 0."""
    if hasattr(learner, "decision_function"):
        return np.ravel(learner.decision_function(X))
    if hasattr(learner, "predict_proba"):
        return learner.predict_proba(X) @ [-1.0, 1.0]
    return 2.0 * learner.predict(X) - 1


def vote(confidences: Array, code_book: Any) -> Array:
    """Each class's wins, plus a tie-break below a third: :eq:`lin-vote`.

    confidences (m, L), code_book (N, L), dense or sparse → (m, N)
    """
    verdicts = np.sign(confidences) * (np.abs(confidences) > TIE)  # step 3
    games = abs(code_book).sum(axis=1)
    wins = (games + (code_book @ verdicts.T).T) / 2  # step 4
    total = (code_book @ confidences.T).T  # step 5
    return wins + total / (3 * (np.abs(total) + 1))


@dataclass(eq=False, repr=False)
class Decomposition(Wrapper, MarginClassifier):
    """A classifier made of binary ones. Subclasses write the code book and read the answers."""

    estimator: Any
    _: KW_ONLY
    n_jobs: int | None = None

    def _code_book(self, n_classes: int) -> Array:
        """(N, L): the side, +1 or −1, that each class takes in each problem, or 0 for neither."""
        raise NotImplementedError

    def _decode(self, confidences: Array) -> Array:
        """(m, N) scores of the classes, from the (m, L) confidences of the learners."""
        return vote(confidences, self.code_book_)

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Fit one copy of the estimator per column of the code book. It is they that check X."""
        if isinstance(self.estimator, type) or not hasattr(self.estimator, "fit"):
            raise ValueError(
                f"estimator must be an object such as LogisticRegression(), got {self.estimator!r}."
            )
        (X,) = indexable(X) if issparse(X) or not hasattr(X, "shape") else (X,)
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        codes = self._fit_classes(y, n_rows, at_least=2)
        self.code_book_ = self._code_book(len(self.classes_))
        pairwise = get_tags(self.estimator).input_tags.pairwise
        self._kernel_codes = codes if pairwise else None
        learner = read_whole(self.estimator, X)
        fitted = Parallel(self.n_jobs)(
            delayed(fit_column)(learner, X, column[codes], pairwise) for column in self.code_book_.T
        )
        self.estimators_ = [as_part(each, learner) for each in fitted]
        return self

    def confidences(self, X: Any) -> Array:
        """(m, L): each binary learner's confidence that a row is on its +1 side."""
        check_is_fitted(self, "estimators_")
        answers = []
        for learner, column in zip(self.estimators_, self.code_book_.T, strict=True):
            seen = X if self._kernel_codes is None else X[:, column[self._kernel_codes] != 0]
            answers.append(confidence(learner, seen))
        return np.array(answers).T

    def decision_function(self, X: Any) -> Array:
        """(m, N) scores of the classes; for two classes, (m,) confidences in `classes_[1]`."""
        confidences = self.confidences(X)
        if len(self.classes_) == 2:
            return confidences[:, 0] * self.code_book_[1, 0]
        return self._decode(confidences)

    def _fitted_copy(self) -> Any:
        return self.estimators_[0]

    @property
    def n_features_in_(self) -> int:
        """The number of columns seen in `fit`. A precomputed kernel has one for each row."""
        return super().n_features_in_ if self._kernel_codes is None else len(self._kernel_codes)
