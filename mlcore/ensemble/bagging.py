"""Bagging, with the out-of-bag estimate, random subspaces and flipped labels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state
from sklearn.utils.parallel import Parallel, delayed

from mlcore.encoding import read_whole
from mlcore.ensemble.members import Ensemble, check_learner, output
from mlcore.ensemble.perturbing import draw_columns, fit_perturbed, subspace
from mlcore.indexing import batches
from mlcore.reporting import progress
from mlcore.tree import DecisionTreeClassifier, Presorted
from mlcore.validation import Array, check_share, integer, number


def draw_bag(seed: int, m: int, size: int, bootstrap: bool) -> Array:
    """A member's rows: the bag B of :eq:`ens-oob`."""
    return np.random.default_rng(seed).choice(m, size, replace=bootstrap)


def bag(train: Callable, seeds: list, m: int, size: int, bootstrap: bool) -> list:
    """The members of :eq:`ens-variance`. ``train(rows, seed)`` fits one."""
    members = []
    for seed in seeds:
        rows = draw_bag(seed, m, size, bootstrap)  # step 1
        members.append(train(rows, seed))  # step 2
    return members


def out_of_bag(outputs: Iterable, bags: Iterable, m: int) -> tuple[Array, Array]:
    """The rows that some bag lacks, and those members' mean output, :eq:`ens-oob`.

    For each member: its (m, N) output on the training rows, and the rows in its bag.
    """
    total: Any = 0
    voters = np.zeros(m)
    for proba, seen in zip(outputs, bags, strict=True):
        unseen = np.bincount(seen, minlength=m) == 0
        total = total + proba * unseen[:, None]
        voters += unseen
    rows = np.flatnonzero(voters)  # a row that is in every bag has no honest vote
    return rows, total[rows] / voters[rows, None]


@dataclass(eq=False, repr=False, kw_only=True)
class Bagged(Ensemble):
    """What bagging and the random forest share: everything but the choice of the learner."""

    max_samples: float = 1.0
    bootstrap: bool = True
    oob_score: bool = False
    n_jobs: int | None = None
    random_state: Any = None
    verbose: bool = False

    def _perturbations(self, d: int) -> tuple[int, float]:
        """How many columns a member gets, and the chance of a flipped label."""
        return d, 0.0

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Draw the samples and fit the members."""
        [learner] = self._learners()
        X = self._table(X, reset=True)
        m, d = X.shape
        codes = self._fit_classes(y, m)
        self._n_columns, flip = self._perturbations(d)
        self._bags = m, check_share("max_samples", self.max_samples, m), self.bootstrap
        rng = check_random_state(self.random_state)
        self._seeds = rng.randint(2**31 - 1, size=self.n_estimators).tolist()
        self._trees = Presorted.takes(learner) and self._n_columns == d and not flip
        train = self._trainer(learner, X, self.classes_[codes], flip)
        per_job = 1 + 2**14 // m if self._trees else 1
        work = progress(batches(self.n_estimators, per_job), self.verbose, "Bagging", "batch")
        parallel = Parallel(self.n_jobs, prefer="threads" if self._trees else None)
        fitted = parallel(delayed(bag)(train, self._seeds[some], *self._bags) for some in work)
        self.estimators_ = [member for batch in fitted for member in batch]
        if self.oob_score:
            self._score_out_of_bag(X, codes)
        return self

    def _trainer(self, learner: Any, X: Any, y: Array, flip: float) -> Callable:
        """A function from a bag and a seed to a fitted member."""
        if self._trees:
            table = Presorted(learner, X, y)
            if not table.factors.all():  # a bag could then weigh nothing
                raise ValueError("A class_weight is 0. Make it positive, or drop that class.")
            return lambda rows, seed: table.fit(np.bincount(rows, minlength=len(y)), seed)
        classes = self.classes_[self.seen_order_]
        return partial(fit_perturbed, read_whole(learner, X), X, y, classes, self._n_columns, flip)

    def _score_out_of_bag(self, X: Any, codes: Array) -> None:
        bags = (draw_bag(seed, *self._bags) for seed in self._seeds)
        rows, proba = out_of_bag(self._outputs(X), bags, len(codes))
        if not len(rows):
            raise ValueError(
                "oob_score needs rows that some member did not see, and there are none. Set "
                "bootstrap=True, lower max_samples or raise n_estimators."
            )
        self.oob_rows_ = rows
        self.oob_score_ = float(np.mean(self._winners(proba) == codes[rows]))
        self.oob_decision_function_ = np.zeros((len(codes), len(self.classes_)))
        self.oob_decision_function_[rows] = self._settle(proba)

    def _outputs(self, X: Any) -> Iterator[Array]:
        if self._trees:
            return Presorted.outputs(self.estimators_, X)
        views = (subspace(X, seed, self._n_columns) for seed in self._seeds)
        return (output(*each, self.classes_) for each in zip(self.estimators_, views, strict=True))

    def predict_proba(self, X: Any) -> Array:
        """The (m, N) mean of the members' outputs."""
        total = sum(self._outputs(self._table(X, reset=False)))  # step 3
        return self._settle(np.divide(total, len(self.estimators_)))

    def member_predictions(self, X: Any) -> Array:
        """(T, m): the class that each member names for each row."""
        outputs = self._outputs(self._table(X, reset=False))
        return np.array([self._labels(each) for each in outputs])

    @property
    def estimators_samples_(self) -> list[Array]:
        """The rows in each member's bag."""
        return [draw_bag(seed, *self._bags) for seed in self._seeds]

    @property
    def estimators_features_(self) -> list[Array]:
        """The columns that each member sees."""
        return [draw_columns(seed, self.n_features_in_, self._n_columns) for seed in self._seeds]


@dataclass(eq=False, repr=False)
class BaggingClassifier(Bagged):
    """The average output of learners that each saw their own random sample.

    Members' probabilities are averaged; a member that has none votes for one class.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The base learner. None means a tree grown in full.
    n_estimators : int, default=10
        The number of members.
    max_samples : int or float, default=1.0
        How many rows each member draws, or what share of them.
    max_features : int or float, default=1.0
        How many columns each member gets, or what share of them: a random subspace.
    bootstrap : bool, default=True
        Draw the rows with replacement.
    flip_labels : float, default=0.0
        The chance that a member sees a row's label replaced by a class drawn at random.
    oob_score : bool, default=False
        Score each training row by the members that did not see it.
    n_jobs : int or None, default=None
        How many jobs joblib runs at once: threads, for trees. It changes no result.
    random_state : int, RandomState or None, default=None
        The seed.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    estimators_ : list
        The fitted members.
    oob_score_ : float
        With `oob_score`, the accuracy on the rows `oob_rows_`, which some bag lacks.
    oob_decision_function_ : ndarray of shape (m, N)
        With `oob_score`, those rows' probabilities; zeros for a row that is in every bag.

    Examples
    --------
    >>> from mlcore.datasets import load_watermelon
    >>> X, y = load_watermelon("3.0")
    >>> BaggingClassifier(n_estimators=50, random_state=0).fit(X, y).score(X, y)
    1.0
    """

    estimator: Any = None
    n_estimators: int = integer(10)
    _: KW_ONLY
    max_features: Any = 1.0
    flip_labels: float = number(0.0, at_least=0, below=1)

    def _learners(self) -> list[Any]:
        tree = DecisionTreeClassifier()
        return [check_learner("estimator", tree if self.estimator is None else self.estimator)]

    def _perturbations(self, d: int) -> tuple[int, float]:
        return check_share("max_features", self.max_features, d), self.flip_labels
