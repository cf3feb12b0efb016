"""Linear discriminant analysis: the directions along which the classes stand furthest apart."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import eye_array
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from mlcore.linear.logistic import LinearClassifier
from mlcore.scaling import centre, column_ranges
from mlcore.ties import first_best
from mlcore.validation import Array, check_features, check_number, number


def fisher_directions(within: Array, between: Array, tol: float) -> tuple[Array, Array]:
    """Solve :eq:`lin-lda-eigen`: the directions, as columns, and their ratios.

    within (m, d): each sample less its class's mean
    between (N, d): each class's mean less the overall mean, times √(its share)
    """
    S_w = within.T @ within / len(within)  # step 1
    variances, axes = np.linalg.eigh(S_w)  # step 2
    T = axes / np.sqrt(np.maximum(variances, tol**2))  # step 3
    _, roots, U = np.linalg.svd(between @ T, full_matrices=False)  # step 4
    return T @ U.T, roots**2  # step 5


def _directions(within: Array, between: Array, tol: float) -> tuple[Array, Array]:
    """`fisher_directions`, within the span of the samples if the columns outnumber them."""
    if within.shape[1] <= len(within):
        return fisher_directions(within, between, tol)
    Q = np.linalg.qr(np.vstack([within, between]).T)[0]
    W, ratios = fisher_directions(within @ Q, between @ Q, tol)
    return Q @ W, ratios


@dataclass(eq=False, repr=False, kw_only=True)
class LinearDiscriminantAnalysis(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, LinearClassifier
):
    """Project onto the directions of largest Fisher's ratio, and classify by the means there.

    The probabilities are those of Gaussian classes with one covariance. Constant and dependent
    columns do no harm. A direction that parts the classes and has no spread within them counts
    most, where scikit-learn drops it. With more columns than rows there usually is one, so the
    training rows are fitted exactly, and the probabilities are all near 0 or 1.

    Parameters
    ----------
    n_components : int or None, default=None
        How many directions `transform` keeps. None keeps all min(N − 1, d), as `predict` does.
    tol : float, default=1e-4
        The least spread within the classes that a direction is taken to have, relative to the
        columns' own.

    Attributes
    ----------
    scalings_ : ndarray of shape (d, min(N − 1, d))
        The directions, best first. Along each, the variance within the classes is 1, and the
        class furthest from `xbar_` is on the positive side.
    explained_variance_ratio_ : ndarray of shape (n_components,)
        Each kept direction's share of the sum of the ratios.
    means_, priors_, xbar_ : ndarrays of shapes (N, d), (N,) and (d,)
        The classes' means, their shares of the rows, and the mean row.
    coef_, intercept_ : ndarrays of shapes (N, d) and (N,)
        The logarithms of :eq:`lin-lda-rule`, less what they all share. Two classes have one row,
        for the log odds of `classes_[1]`.

    Examples
    --------
    >>> model = LinearDiscriminantAnalysis().fit([[0], [2], [6], [8]], ["a", "a", "b", "b"])
    >>> model.predict([[3], [5]]).tolist(), model.transform([[1]]).round(6).tolist()
    (['a', 'b'], [[3.0]])
    """

    n_components: int | None = None
    tol: float = number(1e-4, at_least=1e-7, below=1)

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the directions, and the class means along them."""
        X = check_features(self, X, reset=True)
        codes = self._fit_classes(y, len(X), at_least=2)
        most = min(len(self.classes_) - 1, X.shape[1])
        self._n_features_out = most if self.n_components is None else self.n_components
        check_number("n_components", self._n_features_out, at_least=1, at_most=most, integer=True)
        self.priors_ = np.bincount(codes) / len(X)

        span = column_ranges(X)[1]
        X, self.xbar_ = centre(X)
        means = eye_array(len(self.classes_)).tocsr()[codes].T @ X / np.bincount(codes)[:, None]
        self.means_ = self.xbar_ + means
        within = (X - means[codes]) / span  # so that no square overflows or vanishes
        spread = np.sqrt(np.einsum("ij,ij->j", within, within) / len(X))
        unit = np.where(spread > self.tol, spread, 1)
        between = np.sqrt(self.priors_)[:, None] * means / span
        W, ratios = _directions(within / unit, between / unit, self.tol)
        W = W[:, :most] / (span * unit)[:, None]
        seen = means[self.seen_order_] @ W
        self.scalings_ = W * np.copysign(1, seen[first_best(np.abs(seen.T)), range(most)])
        self.explained_variance_ratio_ = ratios[: self._n_features_out] / (ratios.sum() or 1)

        self.coef_ = means @ W @ W.T
        self.intercept_ = np.log(self.priors_) - np.sum(self.coef_ * (self.xbar_ + means / 2), 1)
        if len(self.classes_) == 2:
            self.coef_, self.intercept_ = np.diff(self.coef_, axis=0), np.diff(self.intercept_)
        return self

    def transform(self, X: Any) -> Array:
        """(m, n_components): each row's place along the best directions."""
        X = check_features(self, X, reset=False)
        return (X - self.xbar_) @ self.scalings_[:, : self._n_features_out]
