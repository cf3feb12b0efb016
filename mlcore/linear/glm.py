"""Generalised linear models: a linear score, bent by the inverse of a link function."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.base import RegressorMixin
from sklearn.utils import Tags

from mlcore.base import Estimator
from mlcore.linear.design import Design
from mlcore.linear.newton_method import Terms, newton, solve_hessian
from mlcore.linear.wide import choose_solver
from mlcore.reporting import warn_unconverged
from mlcore.validation import Array, check_features, check_target, choice, integer, number


class Link(NamedTuple):
    """A link g, its inverse μ(z), the functions μ ↦ μ′ and μ ↦ μ″/μ′, and the range of μ."""

    g: Callable
    inverse: Callable
    slope: Callable
    bend: Callable
    means: tuple[float, float]


LINKS = {
    "identity": Link(np.positive, np.positive, np.ones_like, lambda _: 0, (-np.inf, np.inf)),
    "log": Link(np.log, np.exp, np.positive, lambda _: 1, (0, np.inf)),
    "logit": Link(logit, expit, lambda mu: mu * (1 - mu), lambda mu: 1 - 2 * mu, (0, 1)),
}


def squared_terms(z: Array, y: Array, link: Link, unit: float) -> Terms:
    """Each loss ½ (g⁻¹(z) − y)², its slope :eq:`lin-glm-gradient` and its curvature.

    z (m,) scores, y (m,). Errors are in multiples of `unit`, which moves no minimum.
    """
    mean = link.inverse(z)
    error = (mean - y) / unit
    rate = link.slope(mean) / unit
    slope = error * rate
    square = rate**2
    curvature = np.maximum(square + slope * link.bend(mean), square / 10)
    return Terms(error**2 / 2, slope, curvature)


@dataclass(eq=False, repr=False)
class GeneralizedLinearModel(RegressorMixin, Estimator):
    """Fit y ≈ g⁻¹(wᵀx + b) by least squares on the scale of y itself (the Gaussian family).

    The link applies to the mean of y, not to each y: a log link takes zeros and negative values,
    and is not the same as fitting ln y. Dependent columns get one of the equally good answers.

    Parameters
    ----------
    link : {"log", "logit", "identity"}, default="log"
        The function g. The mean of y must be positive for "log", and in (0, 1) for "logit".
    tol : float, default=1e-4
        Stop when the next step is forecast to change no training row's score by more than this.
    max_iter : int, default=1000
        The most Newton steps. Ten are usual, but a y with a few huge values can need a hundred.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The weights.
    intercept_ : float
        The bias.
    n_iter_ : int
        The steps taken.

    Examples
    --------
    >>> model = GeneralizedLinearModel(link="log").fit([[0], [1], [2]], [3, 6, 12])
    >>> model.predict([[3]]).round(4).tolist()
    [24.0]
    """

    link: str = choice("log", LINKS)
    _: KW_ONLY
    tol: float = number(1e-4, at_least=0)
    max_iter: int = integer(1000)

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the weights, starting from the model that predicts the mean of y everywhere."""
        X = check_features(self, X, reset=True)
        target = check_target(y, len(X))
        link = LINKS[self.link]
        if not link.means[0] < target.mean() < link.means[1]:
            raise ValueError(
                f"The {self.link} link predicts values in {link.means}, but the mean of y is "
                f"{target.mean():.4g}. Rescale y, or choose another link."
            )
        design = Design(X)
        start = np.append(np.zeros(len(design.used)), link.g(target.mean()))
        unit = np.abs(target - target.mean()).mean() or 1.0
        loss = partial(squared_terms, y=target, link=link, unit=unit)
        solve = choose_solver(design.X, start, solve_hessian)
        steps = newton(design.X, loss, design.ridge, start, self.tol, solve)
        with np.errstate(over="ignore"):  # a step that overflows is halved like any other bad one
            path = [point.beta for point in islice(steps, self.max_iter)]
            if next(steps, None):
                warn_unconverged(self)
        self.coef_, self.intercept_ = design.weights_and_bias(path[-1])
        self.n_iter_ = len(path)
        return self

    def predict(self, X: Any) -> Array:
        """g⁻¹(wᵀx + b) for each row: :eq:`lin-glm`."""
        scores = check_features(self, X, reset=False) @ self.coef_ + self.intercept_
        return LINKS[self.link].inverse(scores)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.link != "identity"
        return tags
