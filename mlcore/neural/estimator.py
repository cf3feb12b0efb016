"""What the estimators that are trained by back-propagation share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr
from sklearn.utils import check_random_state

from mlcore.base import Classifier, Estimator
from mlcore.evaluation import validation_split
from mlcore.neural.network import Loss, Network, cross_entropy
from mlcore.neural.scaling import fit_scaling
from mlcore.neural.training import Trainer
from mlcore.reporting import warn_unconverged
from mlcore.softmax import softmax
from mlcore.validation import Array, check_choice, check_features, number

NOISE = 1.5
"""The mean error of n held-out rows is uncertain by about NOISE / √n of the error of guessing."""


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkEstimator(Trainer, Estimator):
    """Scale the inputs, build the layers, train.

    A subclass supplies `standardize`; `_shape()`, the shape of one input; and
    ``_build(X, n_outputs, rng)``, which returns the layers and their optimiser.
    """

    alpha: float = 1e-4
    early_stopping: bool | str = "auto"
    validation_fraction: float = number(0.1, above=0, below=1)

    def _train(self, X: Array, T: Array, loss: Loss, guessing: float, strata: Any = None) -> None:
        """Set `network_` and its curves. `guessing` is the loss of the best constant output."""
        if not isinstance(self.early_stopping, bool | np.bool_):
            check_choice("early_stopping, if not True or False,", self.early_stopping, ["auto"])
        goal = guessing * (1 - NOISE / np.sqrt(self.validation_fraction * len(X)))
        useful = self.tol is not None and goal > 0
        holds_out = useful if self.early_stopping == "auto" else self.early_stopping
        rng = check_random_state(self.random_state)
        if holds_out:
            kept, held = validation_split(len(X), self.validation_fraction, strata, rng)
        self._scaling = fit_scaling(X.reshape(-1, self._shape()[-1]), self.standardize)
        X = self._scaling(X.reshape(-1, *self._shape()))
        layers, optimiser = self._build(X, T.shape[1], rng)
        self._begin(Network(layers, loss, self.alpha), X, T, optimiser, rng)
        if not holds_out:
            converged = self._run(X, T)
        elif self.early_stopping != "auto":
            converged = self._run(X[kept], T[kept], (X[held], T[held]))
        else:
            self._run(X[kept], T[kept], goal=goal)
            converged = self._run(X[kept], T[kept], (X[held], T[held]))
            self._run(X, T, goal=self.network_.error(X[kept], T[kept]))
        del self._rule, self._rng
        self.n_iter_ = len(self.loss_curve_)
        self.loss_ = self.loss_curve_[-1]
        if self.tol is not None and not converged:
            warn_unconverged(self, "The error was still falling. Raise max_iter or tol.")

    def _inputs(self, X: Any) -> Array:
        X = check_features(self, X, reset=False)
        return self._scaling(X.reshape(-1, *self._shape()))

    def layer_outputs(self, X: Any) -> list[Array]:
        """The scaled input, and then the output of each layer of `network_`."""
        inputs = self._inputs(X)  # first, so that an unfitted model says so
        return self.network_.forward(inputs)


class NetworkClassifier(Classifier, NetworkEstimator):
    """A network with one softmax output per class, trained on the cross-entropy.

    The outputs stand in the order in which training met the classes, so that the random start,
    and with it the result, does not depend on what the classes are called.
    """

    def _fit(self, X: Any, y: ArrayLike) -> None:
        X = check_features(self, X, reset=True)
        codes = self._fit_classes(y, len(X))
        T = (codes[:, None] == self.seen_order_).astype(float)
        self._train(X, T, cross_entropy, entr(T.mean(axis=0)).sum(), codes)

    def predict_proba(self, X: Any) -> Array:
        """Each class's probability, of shape (m, N), in the order of `classes_`."""
        inputs = self._inputs(X)
        return self._settle(softmax(self.network_.predict(inputs))[:, np.argsort(self.seen_order_)])
