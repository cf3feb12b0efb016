"""Least squares and ridge: the normal equations where they are safe, and QR where they are not."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr
from scipy.linalg.lapack import dpocon, dpotrs
from sklearn.base import RegressorMixin

from mlcore.base import Estimator
from mlcore.linear.ill_conditioned import careful_least_squares
from mlcore.scaling import TINY, column_means
from mlcore.validation import Array, check_features, check_target, number


def normal_equations(X: Array, y: Array, alpha: float) -> Array | None:
    """Solve (XᵀX + αI)w = Xᵀy, :eq:`lin-ridge`, or return None if that loses digits.

    With α = 0 these are the normal equations, :eq:`lin-normal`.
    X (m, d), y (m,) → (d,)
    """
    factor = cholesky(X.T @ X + alpha * np.eye(X.shape[1]))  # step 1
    if factor is None:  # step 2
        return None
    w, _ = dpotrs(factor, X.T @ y)  # step 3: LAPACK's two triangular solves
    correction, _ = dpotrs(factor, X.T @ (y - X @ w) - alpha * w)  # step 4
    return w + correction


def cholesky(A: Array) -> Array | None:
    """The triangular R with RᵀR = A, or None if refinement could not make up for A's condition.

    The condition number is that of A scaled to a unit diagonal, so units do not count.
    """
    scale = np.sqrt(A.diagonal())
    if not TINY < scale.min() <= scale.max() < np.inf:
        return None
    try:
        R = np.linalg.cholesky(A).T  # NumPy made A: see `solve_damped`
    except np.linalg.LinAlgError:
        return None
    size = (np.abs(A) @ (1 / scale) / scale).max()
    return R if dpocon(R / scale, size)[0] > 1e-8 else None


def least_squares(raw: Array, y: Array, alpha: float, means: Array) -> tuple[Array, int]:
    """Minimise ‖Xw − y‖² + α‖w‖² by the fastest safe route. Return w and the problem's rank.

    X is `raw` (m, d) less `means` (d,); y (m,)
    """
    X = raw - means
    m, d = X.shape
    if alpha > 0 and d > m:  # w lies in the span of the rows, which leaves m unknowns
        factor = cholesky(X @ X.T + alpha * np.eye(m))
        if factor is not None:
            return X.T @ dpotrs(factor, y)[0], d
        Q, R = qr(X.T, mode="economic")
        return Q @ least_squares(R.T, y, alpha, np.zeros(m))[0], d
    spread = np.abs(X[:32]).max(axis=0) + np.sqrt(alpha / m)
    varied = (spread >= 1e-7 * np.abs(means)).all()  # or else rounding could pass for variation
    w = normal_equations(X, y, alpha) if varied and d <= m else None
    return careful_least_squares(raw, y, alpha, means) if w is None else (w, d)


class LinearRegressor(RegressorMixin, Estimator):
    """What least squares and ridge share."""

    fit_intercept: bool

    def _fit(self, X: Any, y: ArrayLike, alpha: float) -> int:
        X = check_features(self, X, reset=True)
        target = check_target(y, len(X))
        x_mean, y_mean = np.zeros(X.shape[1]), 0.0
        if self.fit_intercept:
            x_mean, y_mean = column_means(X), target.mean()
        with np.errstate(over="ignore", invalid="ignore"):  # if XᵀX overflows, QR takes over
            self.coef_, rank = least_squares(X, target - y_mean, alpha, x_mean)
        self.intercept_ = float(y_mean - x_mean @ self.coef_)
        return rank

    def predict(self, X: Any) -> Array:
        """wᵀx + b for each row: :eq:`lin-model`."""
        return check_features(self, X, reset=False) @ self.coef_ + self.intercept_


@dataclass(eq=False, repr=False, kw_only=True)
class LinearRegression(LinearRegressor):
    """Ordinary least squares for one target, accurate on unscaled and nearly dependent columns.

    If the columns are dependent, or outnumber the rows, many weights fit equally well. The answer
    is then the one with the least ‖w‖ (the intercept does not count), which is the limit of ridge
    as its penalty vanishes: copies of a column share its weight, and a constant column gets 0.
    Columns count as dependent only to within rounding, about 14 digits, whatever their units.

    Parameters
    ----------
    fit_intercept : bool, default=True
        Whether the model has a bias b.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The weights.
    intercept_ : float
        The bias.
    rank_ : int
        The rank of the centred X. Below d, the data do not determine the weights.

    Examples
    --------
    >>> model = LinearRegression().fit([[0, 0], [1, 1], [2, 2]], [1, 3, 5])
    >>> model.coef_.round(6).tolist(), round(model.intercept_, 6), model.rank_
    ([1.0, 1.0], 1.0, 1)
    """

    fit_intercept: bool = True

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Minimise ‖Xw + b − y‖²."""
        self.rank_ = self._fit(X, y, alpha=0.0)
        return self


@dataclass(eq=False, repr=False)
class Ridge(LinearRegressor):
    """Least squares for one target, with the penalty α‖w‖². The intercept is not penalised.

    Parameters
    ----------
    alpha : float, default=1.0
        The weight of the penalty, λ in the chapter. 0 gives `LinearRegression`.
    fit_intercept : bool, default=True
        Whether the model has a bias b.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The weights.
    intercept_ : float
        The bias.

    Examples
    --------
    >>> Ridge(alpha=2).fit([[0], [1], [2]], [1, 3, 5]).coef_.round(6).tolist()
    [1.0]
    """

    alpha: float = number(1.0, at_least=0, below=np.inf)
    _: KW_ONLY
    fit_intercept: bool = True

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Minimise ‖Xw + b − y‖² + α‖w‖²."""
        self._fit(X, y, self.alpha)
        return self
