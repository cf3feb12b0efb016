"""Dense layers and activations, each with its backward pass beside its forward pass.

A layer turns a batch X into a batch Y. For any array A, ``dA`` is ∂E/∂A and has the shape of A.
Layers remember nothing between calls: the network hands X and Y back to them.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.utils import check_random_state

from mlcore.validation import Array, check_choice, check_widths

Layer = Any
"""Anything with ``forward(X)``, which gives Y, and ``backward(X, Y, dY)``, which gives dX."""


class Dense:
    """Y = XW + 1cᵀ, with X (m, n_in), W (n_in, n_out), c (n_out,): :eq:`nn-dense`."""

    def __init__(self, n_in: int, n_out: int, random_state: Any = None) -> None:
        rng = check_random_state(random_state)
        bound = np.sqrt(3 / n_in)  # a variance of 1 / n_in: :eq:`nn-start`
        self.W = rng.uniform(-bound, bound, (n_in, n_out))
        self.c = rng.uniform(-bound, bound, n_out)

    def forward(self, X: Array) -> Array:
        Y = X @ self.W
        Y += self.c
        return Y

    def backward(self, X: Array, Y: Array, dY: Array) -> Array:
        return dY.dot(self.W.T)  # dY @ Wᵀ, but quicker for a single output

    def gradients(self, X: Array, dY: Array) -> tuple[Array, Array]:
        """dW and dc."""
        return X.T @ dY, np.ones(len(dY)) @ dY


class Sigmoid:
    """Y = σ(X), entry by entry: :eq:`nn-sigmoid-slope` and :eq:`nn-activation`."""

    def forward(self, X: Array) -> Array:
        return expit(X)

    def backward(self, X: Array, Y: Array, dY: Array) -> Array:
        return dY * Y * (1 - Y)


class Tanh:
    """Y = tanh X, entry by entry: :eq:`nn-activation`."""

    def forward(self, X: Array) -> Array:
        return np.tanh(X)

    def backward(self, X: Array, Y: Array, dY: Array) -> Array:
        return dY * (1 - Y**2)


class ReLU:
    """Y = max(X, 0), entry by entry, with slope 0 at 0: :eq:`nn-activation`."""

    def forward(self, X: Array) -> Array:
        return X.clip(0, np.inf)

    def backward(self, X: Array, Y: Array, dY: Array) -> Array:
        return dY * (Y > 0)


ACTIVATIONS = {"logistic": Sigmoid, "tanh": Tanh, "relu": ReLU}


def dense_layers(sizes: Any, activation: str = "relu", random_state: Any = None) -> list[Layer]:
    """Dense layers from ``sizes[0]`` inputs to ``sizes[-1]`` outputs, with activations between.

    >>> [type(layer).__name__ for layer in dense_layers([2, 5, 1], "tanh")]
    ['Dense', 'Tanh', 'Dense']
    """
    check_choice("activation", activation, ACTIVATIONS)
    rng = check_random_state(random_state)
    layers: list[Layer] = []
    for n_in, n_out in pairwise(check_widths("sizes", sizes)):
        layers += [Dense(n_in, n_out, rng), ACTIVATIONS[activation]()]
    return layers[:-1]
