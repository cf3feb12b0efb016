"""What the kernel classifier and the kernel regressor share: running SMO to the optimum."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np

from mlcore.base import Estimator
from mlcore.distances import squared_norms
from mlcore.kernels import make_kernel
from mlcore.reporting import progress
from mlcore.svm.free_set import alternate
from mlcore.svm.smo import bias_range
from mlcore.svm.working_set import working_sets
from mlcore.validation import Array, check_features, check_fitted, integer, number

WHOLE = 3000
"""The most multipliers for which it pays to compute the whole kernel matrix."""

MEGABYTE = 2**17
"""How many numbers a megabyte holds."""


@dataclass(eq=False, repr=False)
class Dual(Estimator):
    """An estimator that solves :eq:`svm-signed-dual`, with any linear term and any bounds."""

    C: float = number(1.0, above=0, below=np.inf)
    _: KW_ONLY
    kernel: str = "rbf"
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    tol: float = number(1e-3, above=0, below=1)
    cache_size: float = number(200, at_least=0)
    max_iter: int = integer(-1, at_least=-1)
    newton: bool = True
    verbose: bool = False

    def _fit_kernel(self, X: Any) -> Array:
        """Check the solver's parameters, settle the kernel, and return X as an array."""
        X = check_features(self, X, reset=True)
        self.kernel_ = make_kernel(self.kernel, X, self.gamma, self.degree, self.coef0)
        return X

    def _maximise(self, X: Array, state: tuple, matrix: Any, watch: Any = None) -> tuple[int, bool]:
        """Solve for `state` = (r, β, low, high) in place. Return the steps, and if they sufficed.

        The multipliers run through the rows of X once or more. ``matrix()`` gives their whole
        kernel matrix; with None, it is not formed. ``watch(β)`` is called after every step.
        """
        beta = state[1]
        capacity = self.cache_size * MEGABYTE
        budget = 10_000 + 2000 * len(beta) if self.max_iter == -1 else self.max_iter
        burst = 1 if watch else 10_000
        taken = 0
        solve = partial(alternate, newton=self.newton, burst=lambda: min(burst, budget - taken))
        if not matrix or len(beta) > WHOLE or len(beta) ** 2 > capacity:
            steps = working_sets(self.kernel_, X, state, self.tol, solve, capacity)
        else:
            steps = solve(matrix(), state, self.tol)
        largest = self.kernel_(X[[squared_norms(X).argmax()]]).item()
        for count in progress(steps if budget else [], self.verbose, type(self).__name__, "round"):
            if largest * np.abs(beta).max() > 1e14:
                raise ValueError(
                    f"Kernel values up to {largest:.0e} leave the dual too few digits at this C. "
                    'Standardise X or lower C; to classify by a plane, use LinearSVC(loss="hinge").'
                )
            if watch:
                watch(beta)
            taken += count
            if taken == budget:
                break
        return taken, np.subtract(*bias_range(*state)) <= self.tol

    @property
    def coef_(self) -> Array:
        """w = Σ βᵢxᵢ of :eq:`svm-stationary`, a row for each machine. Linear kernel only."""
        check_fitted(self)
        if self.kernel_.name != "linear":
            raise AttributeError('coef_ exists only with kernel="linear".')
        return np.array(self._weights)
