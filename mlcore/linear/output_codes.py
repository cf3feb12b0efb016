"""Error-correcting output codes: many classes against many, several times over."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from mlcore.linear.decomposition import Decomposition, vote
from mlcore.validation import Array, check_number, choice, number


def make_code_book(n_classes: int, n_bits: int, random_state: Any = None) -> Array:
    """An (N, L) book of ±1, with rows far apart by :eq:`lin-code-distance`.

    The rows are distinct, and no column is constant.
    """
    check_number("n_classes", n_classes, at_least=2, integer=True)
    rng = check_random_state(random_state)
    fewest = int(np.ceil(np.log2(n_classes)))
    if n_bits < fewest:
        raise ValueError(
            f"{n_classes} classes need {fewest} bits to get distinct code words, but "
            f"the code has {n_bits}. Raise code_size, the number of bits per class."
        )
    digits = rng.permutation(n_classes)[:, None] // 2 ** np.arange(fewest) % 2
    book = 2 * digits - 1  # step 1
    for length in range(fewest, n_bits):
        distance = (length - book @ book.T) / 2  # step 2
        np.fill_diagonal(distance, np.inf)
        closeness = 0.25 ** (distance - distance.min())
        splits = rng.choice([-1, 1], (64, n_classes))  # step 3
        splits = splits[np.abs(splits.sum(axis=1)) < n_classes]
        repeats = (np.abs(splits @ book) == n_classes).sum(axis=1)  # step 4
        left_together = (splits @ closeness * splits).sum(axis=1)
        best = np.lexsort([left_together, repeats])[0]
        book = np.column_stack([book, splits[best]])
    return book


@dataclass(eq=False, repr=False, kw_only=True)
class OutputCodeClassifier(Decomposition):
    """Give each class a code word, learn each bit, and predict the class with the nearest word.

    Unlike scikit-learn's purely random book, this one never gives two classes the same word.

    Parameters
    ----------
    estimator : estimator
        Any binary classifier. It receives X in the form that it came in, with labels 0 and 1.
    code_size : float, default=1.5
        Bits per class: the words have ⌊N · code_size⌋ bits. Two classes always get one bit.
    decoding : {"euclidean", "hamming"}, default="euclidean"
        Compare the words with the learners' confidences, or with their signs alone. Equal
        Hamming distances are settled by the confidences.
    random_state : int, RandomState or None, default=None
        Seeds the code book.
    n_jobs : int or None, default=None
        How many learners to fit at once.

    Attributes
    ----------
    code_book_ : ndarray of shape (N, L)
        Each class's word, of −1 and +1.
    estimators_ : list of L estimators
        One for each bit.

    Examples
    --------
    >>> from mlcore.linear import LogisticRegression
    >>> X, y = [[0, 0], [5, 0], [0, 5]], ["a", "b", "c"]
    >>> model = OutputCodeClassifier(LogisticRegression(), code_size=1, random_state=0).fit(X, y)
    >>> model.code_book_.shape, model.predict([[4, 1]]).tolist()
    ((3, 3), ['b'])
    """

    code_size: float = number(1.5, above=0, below=np.inf)
    decoding: str = choice("euclidean", ["euclidean", "hamming"])
    random_state: Any = None

    def _code_book(self, n_classes: int) -> Array:
        n_bits = 1 if n_classes == 2 else int(round(n_classes * self.code_size, 9))
        book = make_code_book(n_classes, n_bits, self.random_state)
        return book[np.argsort(self.seen_order_)]  # so that a class's name does not pick its word

    def _decode(self, confidences: Array) -> Array:
        if self.decoding == "hamming":
            return vote(confidences, self.code_book_)
        return confidences @ self.code_book_.T  # all words are equally long: nearest is most alike
