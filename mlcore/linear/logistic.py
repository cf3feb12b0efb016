"""Logistic regression by Newton's method, for two classes or more."""

from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from mlcore.base import Classifier
from mlcore.indexing import batches
from mlcore.linear.fitting import homogeneous, warm_start, weights_and_bias
from mlcore.linear.newton_method import Point, Terms, newton, solve_damped, weighted_gram
from mlcore.linear.wide import LARGEST, LBFGS, solve_any_size
from mlcore.reporting import warn_unconverged
from mlcore.softmax import log_softmax, softmax
from mlcore.validation import Array, check_features, class_weights, integer, number

WIDE = 200
"""With more unknowns than this, writing out the Hessian at every step does not pay."""

SEPARATED = (
    "The classes show separation: a plane parts them, wholly or partly, so the likelihood has no "
    "maximum and the size of the weights means nothing. Use a finite C."
)


def logistic_terms(z: Array, y: Array) -> Terms:
    """The loss :eq:`lin-logistic-loss`, its slope p − y and its curvature p(1 − p).

    z (m,) scores, y (m,) of 0 and 1
    """
    odds = np.exp(-np.abs(z))  # of the less likely class, so that nothing overflows
    doubt = odds / (1 + odds)  # its probability: the smaller of p and 1 − p
    error: Array = (z > 0) - y  # p − y, if there were no doubt
    loss = error @ z + np.log1p(odds).sum()
    return Terms(loss, error + np.where(z > 0, -doubt, doubt), doubt * (1 - doubt))


def softmax_terms(z: Array, y: Array) -> Terms:
    """Minus the log-likelihood of :eq:`lin-softmax`, with its derivatives.

    z (m, N) scores, y (m, N) with a 1 for each sample's class
    """
    log_p = log_softmax(z)
    p = np.exp(log_p)
    return Terms(-np.sum(y * log_p), p - y, p * (1 - p), coupling=p)


def weighted_terms(z: Array, y: Array, weights: Array) -> Terms:
    """The loss :eq:`lin-weighted`, with its slope and curvature.

    z (m,) scores, y (m,) of 0 and 1, weights (2,) of the classes
    """
    a = np.where(y == 1, weights[1], weights[0])  # step 1
    losses = np.logaddexp(0, np.where(y == 1, -z, z))  # −ln p or −ln(1 − p)
    plain = logistic_terms(z, y)
    return Terms(a @ losses, a * plain.slope, a * plain.curvature)  # step 2


def weighted_softmax_terms(z: Array, y: Array, weights: Array) -> Terms:
    """`softmax_terms`, with each sample counted by its class's weight. weights (N,)"""
    a = (y @ weights)[:, None]
    _, slope, curvature, p = softmax_terms(z, y)
    return Terms(-np.sum(a * y * log_softmax(z)), a * slope, a * curvature, np.sqrt(a) * p)


def solve_softmax(X: Array, here: Point, ridge: Array, gradient: Array) -> Array:
    """H⁻¹ times the (n, N) gradient, where H has an n×n block for each pair of classes."""
    n, N = gradient.shape
    if n * N > WIDE:
        return solve_any_size(X, here, ridge, gradient)
    H = np.zeros((N * n, N * n))
    for rows in batches(len(X), 1000):
        A = (here.terms.coupling[rows].T[:, None] * X[rows].T).reshape(N * n, -1)
        H -= A @ A.T
    for c, own in enumerate(batches(N * n, n)):
        H[own, own] = weighted_gram(X, here.terms.curvature[:, c]) + np.diagflat(ridge)
    # Adding one number to all N scores changes nothing. Curvature that way makes H invertible,
    # and leaves the step as it is, since the gradient has no part that way.
    H += np.tile(np.diag(H.diagonal().reshape(N, n).mean(axis=0)), (N, N)) / N
    return solve_damped(H, gradient.T.ravel()).reshape(N, n).T


class LinearClassifier(Classifier):
    """A classifier whose log odds are linear. A subclass's `fit` finds the weights."""

    coef_: Array
    intercept_: Array

    def decision_function(self, X: Any) -> Array:
        """(m,) log odds of `classes_[1]` for two classes, else (m, N) scores: :eq:`lin-model`."""
        X = check_features(self, X, reset=False)
        scores = self.coef_ @ X.T + self.intercept_[:, None]
        return scores[0] if len(scores) == 1 else scores.T

    def predict_proba(self, X: Any) -> Array:
        """(m, N) probabilities of the classes."""
        z = self.decision_function(X)
        return self._settle(expit([-z, z]).T if z.ndim == 1 else softmax(z))


@dataclass(eq=False, repr=False, kw_only=True)
class LogisticRegression(LinearClassifier):
    """Model the log odds as a linear function, fitted by penalised maximum likelihood.

    It minimises the negative log-likelihood plus ‖w‖²/(2C); the intercept is not penalised.
    Three or more classes share one multinomial (softmax) model, as in scikit-learn. Columns need
    no scaling for the solver's sake, though their units do decide what the penalty means.

    Parameters
    ----------
    C : float, default=1.0
        The weight of the loss against the penalty. ``numpy.inf`` means no penalty. Then, if a
        plane separates a class, no maximum exists: the fit ends with finite weights and a warning.
    fit_intercept : bool, default=True
        Whether the model has a bias b.
    class_weight : dict, "balanced" or None, default=None
        How many times a row of each class counts in the loss; 1 for a class that a dict omits.
        "balanced" gives every class the same total. The probabilities are then those of a world
        in which the classes are that common.
    tol : float, default=1e-4
        Stop when the next step is forecast to change no training row's score by more than this.
    max_iter : int, default=100
        The most Newton steps. With over 200 weights and a moderate C, each may be replaced by
        ten quasi-Newton steps, which count as one here, in `n_iter_` and in `history_`.
    record : bool, default=False
        Whether to keep every step in `history_`.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d) or (N, d)
        The weights: one row, for `classes_[1]`, if there are two classes.
    intercept_ : ndarray of shape (1,) or (N,)
        The biases.
    n_iter_ : int
        The Newton steps taken on all the rows.
    history_ : list of (coef, intercept)
        The start and each step after it, if `record`.

    Examples
    --------
    >>> from mlcore.datasets import load_watermelon
    >>> model = LogisticRegression(C=np.inf).fit(*load_watermelon("3.0a"))
    >>> model.coef_.round(3).tolist(), model.intercept_.round(3).tolist()
    ([[3.158, 12.521]], [-4.429])
    """

    C: float = number(1.0, above=0)
    fit_intercept: bool = True
    class_weight: dict | str | None = None
    tol: float = number(1e-4, at_least=0)
    max_iter: int = integer(100)
    record: bool = False

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the weights by Newton's method."""
        X = check_features(self, X, reset=True)
        codes = self._fit_classes(y, len(X), at_least=2)
        weights = class_weights(self.class_weight, self.classes_, codes)
        if self.class_weight is not None and np.ptp(codes[weights > 0]) == 0:
            raise ValueError("class_weight leaves one class. Give two or more a positive weight.")
        C = self.C * weights.mean()  # so that the loss can have weights of mean 1
        X, ridge, origin = homogeneous(X, self.fit_intercept, C)
        if len(self.classes_) == 2:
            target = codes.astype(float)
            loss, solve = logistic_terms, solve_any_size
        else:
            target = np.equal.outer(range(len(self.classes_)), codes).T
            loss, solve = softmax_terms, solve_softmax
            ridge = ridge[:, None]
        if np.ptp(weights) > 0:
            by_class = np.bincount(codes, weights) / np.bincount(codes)
            weighted = weighted_terms if target.ndim == 1 else weighted_softmax_terms
            loss = partial(weighted, weights=by_class / weights.mean())
        start = warm_start(X, target, loss, ridge, np.zeros(X.shape[1:] + target.shape[1:]), solve)
        quasi = start.size > WIDE and len(start) <= min(len(X), 2 * LARGEST)
        # Under a faint penalty the objective is so level that L-BFGS would stop too soon.
        quasi = quasi and np.vdot(X, X) / len(X) < 1e7 / C
        solver = LBFGS() if quasi else solve
        steps = newton(X, partial(loss, y=target), ridge, start, self.tol, solver)
        path = [start]
        separated = False
        for _ in range(self.max_iter):
            points = list(islice(steps, 10 if quasi else 1))
            if not points:
                break
            point = points[-1]
            path.append(point.beta)
            separated |= point.move > 0.5 and abs(point.gain) < 1e-10  # level, yet still moving
        self.coef_, self.intercept_ = _model(path[-1], origin)
        self.history_ = [_model(beta, origin) for beta in path if self.record]
        self.n_iter_ = len(path) - 1
        if next(steps, None):
            warn_unconverged(self)
        elif separated and np.inf == self.C:
            warn_unconverged(self, SEPARATED)
        return self


def _model(beta: Array, origin: Array) -> tuple[Array, Array]:
    """`coef_` and `intercept_`. Those of many classes are made to sum to zero."""
    beta = beta[:, None] if beta.ndim == 1 else beta - beta.mean(axis=1, keepdims=True)
    return weights_and_bias(beta, origin)
