"""The kernel support vector machine, solved in the dual."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.scaling import centre
from mlcore.svm.dual import MEGABYTE, Dual
from mlcore.svm.machine import Machine, PairFit
from mlcore.svm.smo import bias
from mlcore.validation import Array, check_features, check_fitted, check_number, class_weights


@dataclass(eq=False, repr=False, kw_only=True)
class SVC(Machine, Dual):
    """The soft-margin machine with a kernel, found by sequential minimal optimisation.

    Memory is linear in the samples. Past 3,000 rows for a pair of classes, the kernel matrix is
    formed only for a working set, and other rows pass through a cache. X must be dense;
    `LinearSVC` takes sparse input. A fit is refused once α times a kernel value passes 10¹⁴, where
    rounding would decide the result.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the hinge loss against ½‖w‖². A large C approaches the hard margin.
    kernel : {"rbf", "linear", "poly", "laplacian"}, default="rbf"
    gamma : float, "scale" or "auto", default="scale"
    degree : int, default=3
    coef0 : float, default=0.0
        The kernel and its parameters: see `mlcore.kernels.make_kernel`.
    tol : float, default=1e-3
        The largest violation of the KKT conditions that is accepted.
    cache_size : float, default=200
        The megabytes of kernel values to keep: those of the pair of classes at hand and, if there
        is room, those within each class, which its pairs share.
    max_iter : int, default=-1
        The most steps; −1 allows 10,000 and another 2,000 for each row.
    newton : bool, default=True
        Whether to move all the free multipliers together now and then. Plain SMO reaches the
        same optimum, but at large C it may need a hundred times as many steps.
    class_weight : dict, "balanced" or None, default=None
        A positive factor on C for each class. "balanced" gives every class the same total weight.
    record : bool, default=False
        Whether to keep `history_`.
    n_jobs : int or None, default=None
        How many pairs of classes to fit at once, in threads.
    verbose : bool, default=False
        Whether to show progress.

    Attributes
    ----------
    support_ : ndarray of shape (s,)
        The indices of the support vectors, in increasing order.
    support_vectors_ : ndarray of shape (s, d)
    n_support_ : ndarray of shape (N,)
        How many of them each class has.
    dual_coef_ : ndarray of shape (N(N−1)/2, s)
        αᵢyᵢ for each pair of classes (0, 1), (0, 2), …, (1, 2), …, where y = +1 marks the second
        of them. With more than two classes this is not scikit-learn's packed layout. Like
        `code_book_`, it is large with many classes, and is built only when asked for.
    intercept_ : ndarray of shape (N(N−1)/2,)
        b for each pair.
    class_weight_ : ndarray of shape (N,)
        Each class's factor on C.
    kernel_ : Kernel
        The kernel, with `gamma` settled.
    n_iter_ : int
        The steps taken, by the slowest pair.
    history_ : list of ndarray of shape (m,)
        α after each step, with two classes and `record`.
    code_book_ : ndarray of shape (N, N(N−1)/2)
        −1 and +1 for the two of each pair, and 0 for the rest.

    Examples
    --------
    >>> xor = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    >>> model = SVC(kernel="poly", degree=2, gamma=1, coef0=1).fit(xor, [0, 1, 1, 0])
    >>> model.predict(xor), model.dual_coef_.round(3)
    (array([0, 1, 1, 0]), array([[-0.125,  0.125,  0.125, -0.125]]))
    """

    class_weight: dict | str | None = None

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the support vectors and their multipliers."""
        X = self._fit_kernel(X)
        codes, members = self._split(y, len(X))
        weights = class_weights(self.class_weight, self.classes_, codes)
        check_number("Every class_weight", weights.min(), above=0)
        self.class_weight_ = weights[[rows[0] for rows in members]]
        betas = np.zeros((len(members), len(X)))  # [c, i]: βᵢ against class c
        self._weights = []
        # A class's own block of K is the same in all its pairs, unless each pair is centred.
        squares = np.bincount(codes) ** 2
        affordable = squares.sum() + 4 * squares.max() <= self.cache_size * MEGABYTE
        shared: dict | None = {} if affordable and self.kernel != "linear" else None
        for a, b, fit in self._fit_pairs(partial(self._solve, X, members, shared)):
            betas[b, members[a]], betas[a, members[b]] = fit.beta
            self._weights.append(fit.w)
        used = np.count_nonzero(betas, axis=0) > 0
        self.support_ = np.flatnonzero(used)
        self.support_vectors_ = X[used]
        self._members = [self.support_.searchsorted(rows[used[rows]]) for rows in members]
        self._betas = [betas[:, self.support_[own]] for own in self._members]
        self.n_support_ = np.array([len(own) for own in self._members])
        return self

    def _solve(self, X: Array, members: list[Array], shared: Any, a: int, b: int) -> PairFit:
        # The class seen first is made +1, so that the solver's path ignores the classes' names.
        sign = 1 if members[b][0] < members[a][0] else -1
        plus, minus = (b, a)[::sign]
        rows = np.concatenate([members[plus], members[minus]])
        n = len(members[plus])
        # A shift moves a plane along with the data, but costs inner products their digits.
        X, origin = centre(X[rows]) if self.kernel == "linear" else (X[rows], np.zeros(X.shape[1]))
        r = np.repeat([1.0, -1.0], [n, len(X) - n])
        beta = np.zeros(len(X))
        bound = self.C * r * self.class_weight_[np.where(r > 0, plus, minus)]
        state = r, beta, np.minimum(bound, 0), np.maximum(bound, 0)
        path: list[Array] = []
        record = self.record and len(members) == 2
        watch = (lambda beta: path.append(np.bincount(rows, np.abs(beta)))) if record else None
        within = {} if shared is None else shared
        matrix = partial(self._matrix, {plus: X[:n], minus: X[n:]}, within)
        taken, converged = self._maximise(X, state, matrix, watch)
        w = sign * beta @ X if self.kernel == "linear" else None
        intercept = sign * bias(*state) - (0 if w is None else float(w @ origin))
        halves = (sign * beta[n:], sign * beta[:n])[::sign]
        return PairFit(w, intercept, taken, converged, path, halves)

    def _matrix(self, pair: dict[int, Array], within: dict[int, Array]) -> Array:
        """The kernel matrix of two classes' rows. `within` keeps each class's own block of it."""
        for c in pair.keys() - within.keys():
            within[c] = self.kernel_(pair[c])
        first, second = pair
        between = self.kernel_(pair[first], pair[second])
        return np.block([[within[first], between], [between.T, within[second]]])

    def _pair_sums(self, K: Array) -> Array:
        """Σᵢ βᵢKᵢ for each pair of classes. K (s, m) has a row for each support vector → (m, L)"""
        sums = np.array([b @ K[own] for b, own in zip(self._betas, self._members, strict=True)])
        first, second = np.triu_indices(len(sums), 1)
        return (sums[first, second] + sums[second, first]).T

    def decision_function(self, X: Any) -> Array:
        """f(x) of :eq:`svm-kernel-model`, positive for `classes_[1]`; or the (m, N) votes."""
        X = check_features(self, X, reset=False)
        if self.kernel_.name == "linear":
            weights = self.coef_
            return self._decide(X, lambda rows: rows @ weights.T)
        S = self.support_vectors_
        return self._decide(X, lambda rows: self._pair_sums(self.kernel_(S, rows)), len(S))

    @property
    def dual_coef_(self) -> Array:
        """αᵢyᵢ for each pair of classes and each support vector."""
        check_fitted(self)
        book = self.code_book_
        coef = np.zeros((len(self.intercept_), len(self.support_)))
        for c, own in enumerate(self._members):
            coef[np.ix_(book[c] != 0, own)] = np.delete(self._betas[c], c, axis=0)
        return coef
