"""Logistic regression by Newton's method, for two classes or more."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from mlcore.base import Classifier
from mlcore.indexing import batches
from mlcore.linear.design import Design
from mlcore.linear.newton_method import Terms, newton, solve_damped, solve_hessian, weighted_gram
from mlcore.linear.wide import choose_solver
from mlcore.reporting import warn_unconverged
from mlcore.softmax import log_softmax, softmax
from mlcore.validation import Array, check_features, class_weights, integer, number

SEPARATED = (
    "The classes show separation: a plane parts them, wholly or partly, so the likelihood has no "
    "maximum and the size of the weights means nothing. Use a finite C."
)


def logistic_terms(z: Array, y: Array) -> Terms:
    """Each loss in :eq:`lin-logistic-loss`, its slope p − y and curvature p(1 − p).

    z (m,) scores, y (m,) of 0 and 1
    """
    odds = np.exp(-np.abs(z))  # of the less likely class, so that nothing overflows
    doubt = odds / (1 + odds)  # its probability: the smaller of p and 1 − p
    error: Array = (z > 0) - y  # p − y, if there were no doubt
    slope = error + np.where(z > 0, -doubt, doubt)
    return Terms(error * z + np.log1p(odds), slope, doubt * (1 - doubt))


def softmax_terms(z: Array, y: Array) -> Terms:
    """Minus the log-likelihood of :eq:`lin-softmax`, with its derivatives.

    z (m, N) scores, y (m, N) with a 1 for each sample's class
    `coupling` keeps p, since two classes' scores have the mixed derivative −p_c p_k.
    """
    log_p = log_softmax(z)
    p = np.exp(log_p)
    return Terms(-y * log_p, p - y, p * (1 - p), coupling=p)


def weighted_terms(z: Array, y: Array, plain: Callable, a: Array) -> Terms:
    """The loss :eq:`lin-weighted`: the `plain` one, with sample i counted aᵢ times.

    a is (m,), or (m, 1) for the softmax. Only the softmax has a coupling p: to multiply
    its mixed derivative −p_c p_k by a, we multiply p by √a.
    """
    losses, slope, curvature, p = plain(z, y)
    coupling = None if p is None else np.sqrt(a) * p
    return Terms(a * losses, a * slope, a * curvature, coupling)  # step 2


def solve_softmax(X: Array, terms: Terms, ridge: Array, gradient: Array) -> Array:
    """H⁻¹ times the (n, N) gradient of :eq:`lin-softmax`. H has a block for each two classes."""
    n, N = gradient.shape
    H = np.zeros((N * n, N * n))
    for rows in batches(len(X), 1000):
        A = (terms.coupling[rows].T[:, None] * X[rows].T).reshape(N * n, -1)
        H -= A @ A.T
    for c, own in enumerate(batches(N * n, n)):
        H[own, own] = weighted_gram(X, terms.curvature[:, c]) + np.diagflat(ridge)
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
        The most Newton steps.
    record : bool, default=False
        Whether to keep every step in `history_`.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d) or (N, d)
        The weights: one row, for `classes_[1]`, if there are two classes.
    intercept_ : ndarray of shape (1,) or (N,)
        The biases.
    n_iter_ : int
        The Newton steps taken.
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
        # The weights' mean goes into C, so that the loss keeps its usual size.
        design = Design(X, self.fit_intercept, self.C * weights.mean())
        a = weights / weights.mean()
        loss: Callable
        if len(self.classes_) == 2:
            target = codes.astype(float)
            loss, direct, ridge = logistic_terms, solve_hessian, design.ridge
        else:
            target = np.equal.outer(range(len(self.classes_)), codes).T.astype(float)
            loss, direct, ridge = softmax_terms, solve_softmax, design.ridge[:, None]
            a = a[:, None]
        if np.ptp(a) > 0:
            loss = partial(weighted_terms, plain=loss, a=a)
        path = [np.zeros(design.ridge.shape + target.shape[1:])]
        solve = choose_solver(design.X, path[0], direct)
        steps = newton(design.X, partial(loss, y=target), ridge, path[0], self.tol, solve)
        separated = False
        for point in islice(steps, self.max_iter):
            path.append(point.beta)
            separated |= point.move > 0.5 and abs(point.gain) < 1e-10  # level, yet still moving
        self.coef_, self.intercept_ = _model(path[-1], design)
        self.history_ = [_model(beta, design) for beta in path if self.record]
        self.n_iter_ = len(path) - 1
        if next(steps, None):
            warn_unconverged(self)
        elif separated and np.inf == self.C:
            warn_unconverged(self, SEPARATED)
        return self


def _model(beta: Array, design: Design) -> tuple[Array, Array]:
    """`coef_` and `intercept_`. Those of many classes are made to sum to zero."""
    beta = beta[:, None] if beta.ndim == 1 else beta - beta.mean(axis=1, keepdims=True)
    return design.weights_and_bias(beta)
