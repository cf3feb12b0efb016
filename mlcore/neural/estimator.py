"""What the estimators that are trained by back-propagation share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr
from sklearn.utils import check_random_state

from mlcore.base import Classifier, Estimator
from mlcore.evaluation import validation_split
from mlcore.neural.layers import Layer, dense_layers
from mlcore.neural.network import Loss, Network, cross_entropy
from mlcore.neural.scaling import fit_scaling
from mlcore.neural.training import Settings, Trainer
from mlcore.reporting import warn_unconverged
from mlcore.softmax import softmax
from mlcore.validation import Array, check_choice, check_features, check_widths, checked, number

NOISE = 1.5
"""The mean error of n held-out rows is uncertain by about NOISE / √n of the error of guessing."""


def _check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        check_choice(f"{name}, if not True or False,", value, ["auto"])


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkEstimator(Settings, Estimator):
    """Scale the inputs, build the layers, train.

    A subclass supplies `standardize`, `hidden_layer_sizes` and `activation`; `_shape()`, the shape
    of one input; and ``_build(X, n_outputs, rng)``, which returns the layers and their optimiser.
    """

    alpha: float = number(1e-4, at_least=0, below=np.inf)
    early_stopping: bool | str = checked("auto", _check_flag)
    validation_fraction: float = number(0.1, above=0, below=1)

    def _train(self, X: Array, T: Array, loss: Loss, guessing: float, strata: Any = None) -> None:
        """Set `network_` and its curves. `guessing` is the loss of the best constant output."""
        goal = guessing * (1 - NOISE / np.sqrt(self.validation_fraction * len(X)))
        useful = self.tol is not None and goal > 0
        holds_out = useful if self.early_stopping == "auto" else self.early_stopping
        rng = check_random_state(self.random_state)
        self._scaling = fit_scaling(X.reshape(-1, self._shape()[-1]), self.standardize)
        X = self._scaling(X.reshape(-1, *self._shape()))
        if holds_out:
            split = validation_split(len(X), self.validation_fraction, strata, rng)
            kept, held = ((X[rows], T[rows]) for rows in split)
        layers, optimiser = self._build(X, T.shape[1], rng)
        self.network_ = Network(layers, loss, self.alpha)
        trainer = Trainer(self.network_, X, T, optimiser, self, rng)
        if not holds_out:
            converged = trainer.run(X, T)
        elif self.early_stopping != "auto":
            converged = trainer.run(*kept, held=held)
        else:
            trainer.run(*kept, goal=goal)
            converged = trainer.run(*kept, held=held)
            trainer.run(X, T, goal=trainer.error)
        if self.tol is not None and not converged:
            warn_unconverged(self, "The error was still falling. Raise max_iter or tol.")
        self.loss_curve_ = trainer.loss_curve
        self.validation_curve_ = trainer.validation_curve
        self.history_ = trainer.history
        self.n_iter_ = len(self.loss_curve_)
        self.loss_ = self.loss_curve_[-1]

    def _dense_layers(self, n_in: int, n_out: int, rng: Any) -> list[Layer]:
        hidden = check_widths("hidden_layer_sizes", self.hidden_layer_sizes)
        return dense_layers([n_in, *hidden, n_out], self.activation, rng)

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
