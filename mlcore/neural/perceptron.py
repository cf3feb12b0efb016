"""The perceptron: one threshold neuron, corrected after each mistake."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from mlcore.base import MarginClassifier
from mlcore.neural.scaling import fit_scaling
from mlcore.reporting import progress, warn_unconverged
from mlcore.ties import TIE
from mlcore.validation import Array, check_features, integer


@njit(cache=True)
def perceptron_epoch(w: Array, X: Array, y: Array, order: Array) -> Array:
    """Show each row once, and correct w in place: :eq:`nn-perceptron`.

    Row k of X is (xₖ; 1), and y[k] is ±1. Returns the rows that caused a correction.
    """
    mistakes = []
    for k in order:  # step 1
        score = 0.0
        for i in range(len(w)):  # step 2
            score += w[i] * X[k, i]
        if y[k] * score <= TIE:  # step 3, where TIE is 0 but for rounding
            for i in range(len(w)):
                w[i] += y[k] * X[k, i]
            mistakes.append(k)
    return np.array(mistakes)


class Pocket:
    """One neuron under the pocket algorithm: follow the rule, but keep the best weights met.

    `best` made the `fewest` errors, and `stalled` counts the epochs since. `moves` adds up to `w`
    if the corrections are recorded.
    """

    def __init__(self, y: Array, n_weights: int) -> None:
        self.y = y
        self.w = np.zeros(n_weights)
        self.fewest = len(y) + 1
        self.stalled = 0
        self.moves = [self.w.copy()]

    def run_epoch(self, X: Array, order: Array, record: bool) -> int:
        """Show each row once, judge the weights that result, and count the corrections."""
        wrong = perceptron_epoch(self.w, X, self.y, order)
        if record:
            self.moves.extend(self.y[wrong, None] * X[wrong])
        errors = int(np.count_nonzero(self.y * (X @ self.w) <= TIE))
        self.stalled += 1
        if errors < self.fewest:
            self.best = self.w.copy()
            self.fewest = errors
            self.stalled = 0
        return len(wrong)


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(MarginClassifier):
    """Rosenblatt's perceptron, with one neuron per class if there are more than two.

    Where no hyperplane separates the classes the rule never settles. The fit then warns, and
    keeps the weights that made the fewest training errors at the end of an epoch. There is no
    learning rate: from a start at zero it would only scale the weights.

    Parameters
    ----------
    max_iter : int, default=1000
        The most epochs.
    n_iter_no_change : int or "auto", default="auto"
        Give up after this many epochs in a row without fewer errors. "auto" waits longer the
        nearer it has come: 100 epochs divided by the fewest errors so far, and at least 3.
    shuffle : bool, default=True
        Show the rows in a new order each epoch.
    standardize : bool, default=True
        Train on columns with mean 0 and variance 1, so that units and origin do not matter.
    random_state : int, RandomState or None, default=0
        The seed of the shuffles.
    record : bool, default=False
        Keep `history_`.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d) or (N, d)
        The weights, in the units of X.
    intercept_ : ndarray of shape (1,) or (N,)
        The biases: minus the thresholds.
    n_iter_, n_updates_ : int
        The most epochs that any neuron took, and the corrections made in all.
    history_ : list of ndarray of shape (corrections + 1, d + 1)
        For each neuron, (w; b) at the start and after each correction, on the columns as
        training saw them. Empty without `record`.

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> Perceptron().fit(X, [0, 0, 0, 1]).predict(X)
    array([0, 0, 0, 1])
    """

    max_iter: int = integer(1000)
    n_iter_no_change: Any = integer("auto")
    shuffle: bool = True
    standardize: bool = True
    random_state: Any = 0
    record: bool = False
    verbose: bool = False

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Apply the rule until every row is on its own side."""
        X = check_features(self, X, reset=True)
        codes = self._fit_classes(y, len(X), at_least=2)
        self._scaling = fit_scaling(X, self.standardize)
        X = np.ascontiguousarray(np.column_stack([self._scaling(X), np.ones(len(X))]))
        positives = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        neurons = [Pocket(np.where(codes == k, 1.0, -1.0), X.shape[1]) for k in positives]
        self._train(X, neurons)
        self.history_ = [np.cumsum(each.moves, axis=0) for each in neurons] if self.record else []
        self._weights = np.transpose([each.best for each in neurons])
        W, self.intercept_ = self._scaling.absorb(self._weights[:-1], self._weights[-1])
        self.coef_ = W.T
        if any(each.fewest for each in neurons):
            remedy = "If a hyperplane separates the classes, raise max_iter and n_iter_no_change."
            warn_unconverged(self, f"{remedy} If not, use LogisticRegression or MLPClassifier.")
        return self

    def _train(self, X: Array, neurons: list[Pocket]) -> None:
        """Run the neurons side by side, so that they share each epoch's shuffle."""
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**30))
        self.n_updates_ = 0
        for epoch in progress(range(1, self.max_iter + 1), self.verbose, "Perceptron", "epoch"):
            self.n_iter_ = epoch
            order = rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
            for neuron in neurons:
                self.n_updates_ += neuron.run_epoch(X, order, self.record)
            neurons = [each for each in neurons if each.fewest and self._waits_for(each)]
            if not neurons:
                break

    def _waits_for(self, neuron: Pocket) -> bool:
        auto = max(3, 100 // neuron.fewest)
        return neuron.stalled < (auto if self.n_iter_no_change == "auto" else self.n_iter_no_change)

    def decision_function(self, X: Any) -> Array:
        """wᵀx + b: of shape (m,) and positive for ``classes_[1]``, or (m, N)."""
        X = check_features(self, X, reset=False)
        scores = self._scaling(X) @ self._weights[:-1] + self._weights[-1]
        scores[np.abs(scores) <= TIE] = 0
        return scores[:, 0] if len(self.classes_) == 2 else scores
