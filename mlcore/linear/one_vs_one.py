"""One binary learner for each pair of classes, and a vote."""

from typing import Any

import numpy as np
from scipy.sparse import csc_array

from mlcore.linear.decomposition import Decomposition
from mlcore.validation import Array


def pair_code_book(n_classes: int, *, sparse: bool = False) -> Any:
    """(N, N(N−1)/2): a column for each pair, with −1 for its first class and +1 its second."""
    pairs = np.argwhere(np.tri(n_classes, k=-1, dtype=bool).T)  # (0, 1), (0, 2), …
    signs = np.tile([-1, 1], len(pairs))
    book = csc_array((signs, pairs.ravel(), np.arange(0, pairs.size + 1, 2)))
    return book if sparse else book.toarray()


class OneVsOneClassifier(Decomposition):
    """Train a binary learner on each pair of classes, and predict the class with most wins.

    Equal numbers of wins are settled by the sum of the confidences, as in scikit-learn. A
    learner with no preference gives each of its two classes half a win.

    Parameters
    ----------
    estimator : estimator
        Any binary classifier. It receives the rows of X in the form that they came in (array,
        sparse matrix or DataFrame), with labels 0 and 1.
    n_jobs : int or None, default=None
        How many learners to fit at once.

    Attributes
    ----------
    estimators_ : list of N(N−1)/2 estimators
        For the pairs (0, 1), (0, 2), …, (1, 2), … of `classes_`. The second of a pair has label 1.
    code_book_ : ndarray of shape (N, N(N−1)/2)
        −1 and +1 for the two classes of each pair, and 0 for the rest.

    Examples
    --------
    >>> from mlcore.linear import LogisticRegression
    >>> model = OneVsOneClassifier(LogisticRegression()).fit([[0], [5], [10]], ["a", "b", "c"])
    >>> model.predict([[1], [6]]).tolist()
    ['a', 'b']
    """

    def _code_book(self, n_classes: int) -> Array:
        return pair_code_book(n_classes)
