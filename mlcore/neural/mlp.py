"""Multi-layer perceptrons, for classes and for numbers."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from mlcore.neural.estimator import NetworkClassifier, NetworkEstimator
from mlcore.neural.network import squared_error
from mlcore.neural.optimisers import SGD, Adam, Optimiser
from mlcore.neural.scaling import SPAN, fit_scaling
from mlcore.neural.training import pretrain
from mlcore.validation import Array, check_features, check_target, choice, integer, number


@dataclass(eq=False, repr=False)
class MLP(NetworkEstimator):
    """The parameters and layers that the classifier and the regressor have in common."""

    hidden_layer_sizes: Any = (100,)
    activation: str = "relu"
    _: KW_ONLY
    solver: str = choice("adam", ("adam", "sgd"))
    learning_rate_init: Any = number("auto", above=0)
    momentum: float = number(0.9, at_least=0, below=1)
    pretrain_iter: int = integer(0, at_least=0)
    standardize: bool = True

    def _shape(self) -> tuple[int, ...]:
        return (self.n_features_in_,)

    def _build(self, X: Array, n_outputs: int, rng: Any) -> tuple[list[Any], Optimiser]:
        layers = self._dense_layers(X.shape[1], n_outputs, rng)
        if self.pretrain_iter:
            how = {"batch_size": self.batch_size, "shuffle": self.shuffle, "verbose": self.verbose}
            how["max_iter"] = self.pretrain_iter
            pretrain(layers, X, lambda: self._optimiser(layers, X), rng, **how)
        return layers, self._optimiser(layers, X)

    def _optimiser(self, layers: list[Any], X: Array) -> Optimiser:
        bounds = [min(0.3 / k.W.size**0.5, 3 / len(k.W)) for k in layers[::2]]
        most = 0.03 if np.abs(X).max() <= SPAN else 0.003
        auto = min(most, *bounds) if self.solver == "adam" else 0.003
        rate = auto if self.learning_rate_init == "auto" else self.learning_rate_init
        return Adam(rate) if self.solver == "adam" else SGD(rate, self.momentum)

    def _publish_weights(self, outputs: Array, shift: float = 0.0) -> None:
        """Set `coefs_` and `intercepts_`, for raw inputs and for scores Z @ outputs + shift."""
        W = [layer.W.copy() for layer in self.network_.learners]
        c = [layer.c.copy() for layer in self.network_.learners]
        W[0], c[0] = self._scaling.absorb(W[0], c[0])
        self.coefs_ = [*W[:-1], W[-1] @ outputs]
        self.intercepts_ = [*c[:-1], c[-1] @ outputs + shift]


class MLPClassifier(NetworkClassifier, MLP):
    """A feed-forward network of dense layers, with one softmax output per class.

    Unlike scikit-learn's it standardises its inputs, has two outputs for two classes, and stops
    early on the validation loss, which moves long before the accuracy on a few rows does. It
    suits its learning rate to its size, and allows more epochs: 200 at 0.001 leave small data
    sets half learnt.

    Parameters
    ----------
    hidden_layer_sizes : int or sequence of int, default=(100,)
        The width of each hidden layer.
    activation : {"relu", "tanh", "logistic"}, default="relu"
        The hidden layers' activation.
    solver : {"adam", "sgd"}, default="adam"
        How a gradient becomes a step.
    alpha : float, default=1e-4
        The weight decay λ, which is divided by the rows in a batch.
    batch_size : int, "auto" or None, default="auto"
        Rows per step: 1 is standard BP, None (all rows) is accumulated BP, and "auto" is 200.
    learning_rate_init : float or "auto", default="auto"
        The learning rate η. If training diverges, `fit` raises a ValueError that names it.
        "auto" is 0.003 for "sgd". Adam moves every weight by about η, so large layers need less:
        "auto" is the least of each layer's 0.3 / √weights and 3 / inputs, and of 0.03, or 0.003
        if some input is wild or not standardised.
    momentum : float, default=0.9
        Nesterov's momentum, for "sgd"; 0 gives plain gradient descent.
    max_iter : int, default=2000
        The most epochs.
    tol : float or None, default=1e-4
        An epoch must lower the error by this much to count. None runs all `max_iter` epochs.
    n_iter_no_change : int or "auto", default="auto"
        Stop after more than this many epochs in a row that do not count. "auto" is 5, or as
        many as make 100 steps: on few rows, 5 epochs are too short to cross a plateau.
    early_stopping : bool or "auto", default="auto"
        True judges the epochs on held-out rows, and keeps the weights that did best on them.
        A few rows are a poor judge, so "auto" first trains until the error has fallen by more
        than their noise. Then it lets them judge, waiting at least as long again, and last it
        trains on all the rows until it fits them as well. With ``tol=None``, or with so few
        rows that the noise exceeds the whole error, "auto" is False.
    validation_fraction : float, default=0.1
        The share of rows to hold out for that.
    pretrain_iter : int, default=0
        First train each hidden layer as an autoencoder, for this many epochs.
    standardize : bool, default=True
        Train on columns with mean 0 and variance 1, and ignore constant ones. Wild values do not
        count, and a column that is nearly always the same gets a smaller variance.
    shuffle : bool, default=True
        Draw new batches each epoch.
    random_state : int, RandomState or None, default=None
        The seed of the first weights, the batches and the held-out rows.
    record : bool, default=False
        Keep `history_`.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    coefs_, intercepts_ : list of ndarray
        A copy of each layer's weights (n_in, n_out) and biases, from the units of X to the
        scores of `classes_`.
    network_ : Network
        The trained network, from scaled inputs to the classes in the order first seen.
    loss_curve_, validation_curve_ : list of float
        The training error in each epoch, and the held-out error in those that were judged by it.
    loss_ : float
        The last training error.
    n_iter_ : int
        The epochs run.
    history_ : list of ndarray
        With `record`, ``network_.weights`` at the start and after each epoch.

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> MLPClassifier(random_state=0).fit(X, [0, 1, 1, 0]).predict(X)
    array([0, 1, 1, 0])
    """

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Train by back-propagation from a random start."""
        self._fit(X, y)
        self._publish_weights(np.eye(len(self.classes_))[self.seen_order_])
        return self


class MLPRegressor(RegressorMixin, MLP):
    """A feed-forward network of dense layers with one linear output, trained on squared error.

    Parameters
    ----------
    hidden_layer_sizes, activation, solver, alpha, batch_size, learning_rate_init, momentum
        As for `MLPClassifier`.
    max_iter, tol, n_iter_no_change, validation_fraction, pretrain_iter
        As for `MLPClassifier`.
    early_stopping, shuffle, random_state, record, verbose
        As for `MLPClassifier`.
    standardize : bool, default=True
        Train on columns and a target with mean 0 and variance 1. The errors in the attributes
        are then those of the standardised target; predictions are always in the units of y.

    Attributes
    ----------
    coefs_, intercepts_ : list of ndarray
        A copy of each layer's weights (n_in, n_out) and biases, in the units of X and y.
    network_, loss_curve_, validation_curve_, loss_, n_iter_, history_
        As for `MLPClassifier`.

    Examples
    --------
    >>> x = np.linspace(-1, 1, 50)[:, None]
    >>> model = MLPRegressor(random_state=0).fit(x, 1000 * x[:, 0] ** 2)
    >>> model.score(x, 1000 * x[:, 0] ** 2) > 0.99
    True
    """

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Train by back-propagation from a random start."""
        X = check_features(self, X, reset=True)
        T = check_target(y, len(X))[:, None]
        scaling = fit_scaling(T, self.standardize, inputs=False)
        self._unit = 1 / scaling.gain[0] if scaling.gain[0] else 0.0
        self._centre = scaling.low[0] + scaling.shift[0] * self._unit
        self._train(X, scaling(T), squared_error, scaling(T).var() / 2)
        self._publish_weights(np.array([[self._unit]]), self._centre)
        return self

    def predict(self, X: Any) -> Array:
        """The network's output, in the units of y."""
        inputs = self._inputs(X)
        return self.network_.predict(inputs)[:, 0] * self._unit + self._centre
