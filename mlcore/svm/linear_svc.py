"""The linear support vector machine, solved in the primal."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from mlcore.linear import Design
from mlcore.reporting import progress
from mlcore.svm.machine import Machine, PairFit
from mlcore.svm.primal import hinge, squared_hinge
from mlcore.validation import Array, check_features, choice, integer, number

SOLVERS = {"squared_hinge": squared_hinge, "hinge": hinge}


@dataclass(eq=False, repr=False)
class LinearSVC(Machine):
    """The soft-margin plane, found by Newton's method on w and b. X may be sparse.

    Two things differ from scikit-learn's `LinearSVC`, so that this agrees with `SVC`: the bias
    is not penalised, which makes the result independent of the origin, and more than two classes
    are split one-vs-one.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the loss against ½‖w‖². A large C approaches the hard margin.
    loss : {"squared_hinge", "hinge"}, default="squared_hinge"
        "hinge" is the problem that ``SVC(kernel="linear")`` solves in the dual.
    tol : float, default=1e-4
        The fit ends when the margins y f(x) are settled to within this.
    max_iter : int, default=1000
        The most Newton steps.
    record : bool, default=False
        Whether to keep `history_`.
    n_jobs : int or None, default=None
        How many pairs of classes to fit at once, in threads.
    verbose : bool, default=False
        Whether to show progress.

    Attributes
    ----------
    coef_ : ndarray of shape (N(N−1)/2, d)
        w for each pair of classes (0, 1), (0, 2), …, (1, 2), …, pointing to the second of them.
    intercept_ : ndarray of shape (N(N−1)/2,)
        b for each pair.
    n_iter_ : int
        The Newton steps taken, by the slowest pair.
    history_ : list of (w, b)
        The plane after each step, with two classes and `record`.
    code_book_ : ndarray of shape (N, N(N−1)/2)
        −1 and +1 for the two of each pair, and 0 for the rest.

    Examples
    --------
    >>> model = LinearSVC(C=100, loss="hinge").fit([[0], [1], [3], [5]], ["no", "no", "yes", "yes"])
    >>> model.coef_.round(3), model.intercept_.round(3)
    (array([[1.]]), array([-2.]))
    """

    C: float = number(1.0, above=0, below=np.inf)
    _: KW_ONLY
    loss: str = choice("squared_hinge", SOLVERS)
    tol: float = number(1e-4, above=0, below=1)
    max_iter: int = integer(1000)
    verbose: bool = False

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the plane between each pair of classes."""
        X = check_features(self, X, reset=True, accept_sparse=True)
        solve = partial(self._solve, X, self._split(y, X.shape[0])[1])
        self.coef_ = np.array([fit.w for _, _, fit in self._fit_pairs(solve)])
        return self

    def _solve(self, X: Any, members: list[Array], a: int, b: int) -> PairFit:
        design = Design(X[np.concatenate([members[a], members[b]])], C=self.C)
        y = np.repeat([-1.0, 1.0], [len(members[a]), len(members[b])])
        steps = SOLVERS[self.loss](design.X, y, design.ridge, self.tol)
        path = list(progress(islice(steps, self.max_iter), self.verbose, "LinearSVC", "step"))
        record = self.record and len(members) == 2
        history = [design.weights_and_bias(plane) for plane in path if record]
        w, bias = design.weights_and_bias(path[-1])
        return PairFit(w, bias, len(path), next(steps, None) is None, history)

    def decision_function(self, X: Any) -> Array:
        """f(x) = wᵀx + b, positive for `classes_[1]`; with more classes, their (m, N) votes."""
        X = check_features(self, X, reset=False, accept_sparse=True)
        return self._decide(X, lambda rows: rows @ self.coef_.T)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
