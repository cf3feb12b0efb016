"""AdaBoost, and SAMME for more than two classes."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state
from sklearn.utils.validation import has_fit_parameter

from mlcore.encoding import read_whole
from mlcore.ensemble.members import Ensemble, check_learner, fit_member, output
from mlcore.reporting import progress
from mlcore.softmax import softmax
from mlcore.ties import TIE
from mlcore.tree import DecisionTreeClassifier, Presorted
from mlcore.validation import Array, integer, number


def learner_weight(error: float, n_classes: int) -> float:
    """α for the error ε: :eq:`ens-alpha`, or for N classes :eq:`ens-samme`."""
    return 0.5 * (np.log((1 - error) / error) + np.log(n_classes - 1))


def boost(
    train: Callable, m: int, N: int, rounds: Iterable, rate: float, redraw: bool
) -> Iterator[tuple]:
    """Yield each round's member, α, ε and weights, which follow :eq:`ens-update`.

    ``train(weights)`` gives a member, and which of the m samples it gets wrong.
    """
    weights = np.full(m, 1 / m)  # step 1
    total_alpha = 0.0
    for _ in rounds:
        member, wrong = train(weights)  # step 2
        error = weights @ wrong  # step 3
        if error >= 1 - 1 / N - TIE:  # step 4
            if redraw:
                continue
            return
        if error == 0:  # step 5
            yield member, total_alpha + 1, error, weights
            return
        alpha = rate * learner_weight(error, N)  # step 6
        total_alpha += alpha
        yield member, alpha, error, weights
        weights = weights * np.where(wrong, np.exp(alpha), np.exp(-alpha))  # step 7
        weights = np.maximum(weights / weights.sum(), 1e-150)  # never quite 0


@dataclass(eq=False, repr=False)
class AdaBoostClassifier(Ensemble):
    """Learners fitted one after another, each to the rows that the earlier ones find hard.

    A learner that makes no mistake is kept, with more weight than all before it, and ends the
    fit. One that is no better than chance ends it too, and is dropped. A learner that takes no
    `sample_weight` gets a sample drawn by the weights, and a bad draw only costs its round.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The base learner. None means a tree with a single test.
    n_estimators : int, default=50
        The most rounds.
    learning_rate : float, default=1.0
        Multiplies each α. At most 2: beyond that, with two classes, a round raises the loss.
    random_state : int, RandomState or None, default=None
        The seed for drawing samples, and for a random base learner.
    record : bool, default=False
        Keep the sample weights in `history_`.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    estimators_ : list
        The fitted learners.
    estimator_weights_ : ndarray of shape (T,)
        Each learner's α. It has the course's factor ½, so it is half of scikit-learn's.
    estimator_errors_ : ndarray of shape (T,)
        Each learner's weighted error ε.
    history_ : ndarray of shape (T, m)
        With `record`, the weights that each learner was fitted to. Otherwise it is empty.

    Examples
    --------
    >>> X, y = [[1], [2], [3], [4], [5]], ["out", "out", "in", "out", "out"]
    >>> AdaBoostClassifier().fit(X, y).predict([[3], [5]]).tolist()
    ['in', 'out']
    """

    estimator: Any = None
    _: KW_ONLY
    n_estimators: int = integer(50)
    learning_rate: float = number(1.0, above=0, at_most=2)
    random_state: Any = None
    record: bool = False
    verbose: bool = False

    def _learners(self) -> list[Any]:
        stump = DecisionTreeClassifier(max_depth=1)
        return [check_learner("estimator", stump if self.estimator is None else self.estimator)]

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Run the rounds."""
        [learner] = self._learners()
        X = self._table(X, reset=True)
        m = X.shape[0]
        codes = self._fit_classes(y, m, at_least=2)
        self._trees = Presorted.takes(learner)
        redraw = not has_fit_parameter(learner, "sample_weight")
        train = self._trainer(learner, X, self.classes_[codes], redraw)
        steps = progress(range(self.n_estimators), self.verbose, "AdaBoost", "round")
        boosted = boost(train, m, len(self.classes_), steps, self.learning_rate, redraw)
        rounds: list[tuple] = [(*fitted, w if self.record else []) for *fitted, w in boosted]
        if not rounds:
            warnings.warn(
                "No learner beats chance, so every class gets the same score. Use a stronger "
                "estimator, such as a deeper tree.",
                stacklevel=2,
            )
            weights = np.full(m, 1 / m)
            member, wrong = train(weights)
            rounds.append((member, 0.0, weights @ wrong, weights if self.record else []))
        members, *columns = zip(*rounds, strict=True)
        self.estimators_ = list(members)
        self.estimator_weights_, self.estimator_errors_, self.history_ = map(np.array, columns)
        return self

    def _trainer(self, learner: Any, X: Any, y: Array, redraw: bool) -> Callable:
        """A function from sample weights to a fitted learner and the rows that it gets wrong."""
        m = len(y)
        rng = check_random_state(self.random_state)
        table = Presorted(learner, X, y) if self._trees else None
        learner = read_whole(learner, X) if redraw else learner

        def train(weights: Array) -> tuple[Any, Array]:
            seed = rng.randint(2**31 - 1)
            if table:
                member = table.fit(weights, seed)
                return member, table.mistakes(member)
            if redraw:
                member = fit_member(learner, X, y, rng.choice(m, m, p=weights), seed)
            else:  # weights of mean 1 leave a penalty as strong as it was
                member = fit_member(learner, X, y, seed=seed, sample_weight=m * weights)
            return member, member.predict(X) != y

        return train

    def _staged_votes(self, X: Any) -> Iterator[Array]:
        """After each round, the (N, m) sums of α over the learners that name each class."""
        X = self._table(X, reset=False)
        each_class = np.arange(len(self.classes_))[:, None]
        if self._trees:
            outputs = Presorted.outputs(self.estimators_, X)
        else:
            outputs = (output(member, X, self.classes_, soft=False) for member in self.estimators_)
        pairs = zip(self.estimator_weights_, outputs, strict=True)
        return accumulate(alpha * (self._winners(h) == each_class) for alpha, h in pairs)

    def _votes(self, X: Any) -> Array:
        return deque(self._staged_votes(X), maxlen=1).pop().T

    def decision_function(self, X: Any) -> Array:
        """H of :eq:`ens-additive`, (m,), for `classes_[1]`; with more classes, (m, N) sums of α.

        Unlike scikit-learn's, it is not divided by the total of the α.
        """
        votes = self._votes(X)
        return votes[:, 1] - votes[:, 0] if len(self.classes_) == 2 else votes

    def predict_proba(self, X: Any) -> Array:
        """The (m, N) probabilities that :eq:`ens-log-odds` reads from H; often too bold."""
        return self._settle(softmax(2 * self._votes(X)))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """What `predict` would have said after each round."""
        return (self._labels(votes.T) for votes in self._staged_votes(X))
