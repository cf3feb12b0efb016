"""Support vector regression: the classifier's dual, on two copies of each sample."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from mlcore.distances import blocks
from mlcore.reporting import warn_unconverged
from mlcore.scaling import centre
from mlcore.svm.dual import Dual
from mlcore.svm.smo import bias
from mlcore.validation import Array, check_features, check_target, number


def fit_tube(y: Array, C: float, epsilon: float, solve: Callable) -> tuple[Array, float]:
    """Minimise :eq:`svm-tube` by its dual. Return each sample's coefficient, and b.

    ``solve(r, beta, low, high)`` runs SMO in place, on two copies of the samples.
    """
    m = len(y)
    r = np.concatenate([y - epsilon, y + epsilon])  # step 1
    low = np.repeat([0.0, -C], m)  # step 2
    high = np.repeat([C, 0.0], m)
    beta = np.zeros(2 * m)  # step 3
    solve(r, beta, low, high)
    return beta[:m] + beta[m:], bias(r, beta, low, high)  # step 4


@dataclass(eq=False, repr=False, kw_only=True)
class SVR(RegressorMixin, Dual):
    """Regression with a kernel, in which errors up to `epsilon` are free, and the rest linear.

    `C` and `epsilon` are in the units of y, and their defaults suit a y whose spread is about 1.
    As for `SVC`, memory is linear in the rows, and X must be dense.

    Parameters
    ----------
    kernel : {"rbf", "linear", "poly", "laplacian"}, default="rbf"
    degree : int, default=3
    gamma : float, "scale" or "auto", default="scale"
    coef0 : float, default=0.0
        The kernel and its parameters: see `mlcore.kernels.make_kernel`.
    tol : float, default=1e-3
        The largest violation of the KKT conditions that is accepted. If y lies on average less
        than 1 from its median, it shrinks with that distance.
    C : float, default=1.0
        The weight of the loss against ½‖w‖².
    epsilon : float, default=0.1
        The largest error that costs nothing.
    cache_size : float, default=200
        The megabytes of kernel values to keep.
    max_iter : int, default=-1
        The most steps; −1 allows 10,000 and another 4,000 for each row.
    newton : bool, default=True
        Whether to move all the free multipliers together now and then, as `SVC` does.
    verbose : bool, default=False
        Whether to show progress.

    Attributes
    ----------
    support_ : ndarray of shape (s,)
        The indices of the support vectors, which lie on the tube's walls or outside it.
    support_vectors_ : ndarray of shape (s, d)
    dual_coef_ : ndarray of shape (1, s)
        Their coefficients, between −C and C.
    coef_ : ndarray of shape (1, d)
        w, with the linear kernel only.
    intercept_ : ndarray of shape (1,)
    kernel_ : Kernel
        The kernel, with `gamma` settled.
    n_iter_ : int
        The steps taken.

    Examples
    --------
    >>> model = SVR(kernel="linear", C=10, epsilon=0.5).fit([[0], [1], [2]], [0, 2, 4])
    >>> model.predict([[0], [1], [2]]).round(3), model.support_
    (array([0.5, 2. , 3.5]), array([0, 2]))
    """

    epsilon: float = number(0.1, at_least=0, below=np.inf)

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the support vectors and their coefficients."""
        X = self._fit_kernel(X)
        y = check_target(y, len(X))
        # A shift moves a plane along with the data, but costs inner products their digits.
        Z, origin = centre(X) if self.kernel == "linear" else (X, np.zeros(X.shape[1]))

        def solve(*state: Array) -> None:
            # Past a few hundred rows, too few are support vectors to repay the whole matrix.
            matrix = (lambda: np.tile(self.kernel_(Z), (2, 2))) if len(Z) <= 500 else None
            self.n_iter_, done = self._maximise(Z, state, matrix)
            if not done:
                warn_unconverged(self, "Standardise X, lower C, or raise max_iter.")

        middle = np.median(y)
        # A small y is enlarged, or tol would swamp it. A power of two does that without rounding.
        unit = 2.0 ** min(np.frexp(np.abs(y - middle).mean())[1], 0)
        coef, b = fit_tube((y - middle) / unit, self.C / unit, self.epsilon / unit, solve)
        self.support_ = np.flatnonzero(coef)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = unit * coef[None, self.support_]
        self._weights = self.dual_coef_ @ Z[self.support_]
        self.intercept_ = middle + unit * b - self._weights @ origin
        return self

    def predict(self, X: Any) -> Array:
        """f(x), the middle of the tube, for each row of X."""
        X = check_features(self, X, reset=False)
        S, coef = self.support_vectors_, self.dual_coef_[0]
        if self.kernel_.name == "linear" or not len(S):
            return X @ self._weights[0] + self.intercept_
        sums = [self.kernel_(X[rows], S) @ coef for rows in blocks(len(X), len(S))]
        return np.concatenate(sums) + self.intercept_
