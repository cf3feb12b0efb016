"""Chapter 5's lab: back-propagation, checked by finite differences."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import expit

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    Wrong,
    close,
    expecting,
    same,
    shown,
    slope,
)
from mlcore.practice.words import tr

NUMBERS = [1.0, 0.0, -1.0, 2.0, 0.5]

Layers = list[tuple[np.ndarray, np.ndarray]]


def _networks(draw: Draw, m: int) -> Case:
    widths = draw([1, 2, 3], 1 + draw(range(1, m + 1)))
    layers = [(draw(NUMBERS, d, n), draw(NUMBERS, n)) for d, n in pairwise(widths)]
    return {"layers": layers, "X": draw(NUMBERS, m, widths[0])}


def _batches(draw: Draw, m: int) -> Case:
    case = _networks(draw, m)
    return case | {"Y": draw([1.0, 0.0], m, len(case["layers"][-1][1]))}


def _outputs(draw: Draw, m: int) -> Case:
    n = draw([1, 2, 3])
    return {"output": draw([0.5, 0.25, 0.75], m, n), "Y": draw([1.0, 0.0], m, n)}


def _single_layers(draw: Draw, m: int) -> Case:
    d, n = draw([1, 2, 3], 2)
    W, before = draw(NUMBERS, d, n), draw(NUMBERS, m, d)
    after = expit(before @ W).round(8)
    return {"W": W, "before": before, "after": after, "gradient": draw(NUMBERS, m, n)}


def _output(layers: Layers, X: np.ndarray) -> np.ndarray:
    return expit(_output(layers[:-1], X) @ layers[-1][0] + layers[-1][1]) if layers else X


def _error(output: np.ndarray, Y: np.ndarray) -> float:
    return np.linalg.norm(output - Y) ** 2 / (2 * len(Y))


@checker(_networks, range(1, 4))
def forward(got: Any, layers: Layers, X: np.ndarray) -> None:
    """a list of arrays."""
    outputs = tuple(_output(layers[:n], X) for n in range(len(layers) + 1))
    if not close(got, outputs):
        raise Wrong(
            tr("Expected X and then each layer's output: {outputs}", outputs=shown(list(outputs)))
        )


@checker(_outputs, range(1, 4))
def loss(got: Any, output: np.ndarray, Y: np.ndarray) -> None:
    """the error and its gradient."""
    E, gradient = _error(output, Y), slope(lambda A: _error(A, Y), output)
    slips = {
        tr("Check the gradient's sign."): (E, -gradient),
        tr("The gradient needs the factor 1/m too."): (E, gradient * len(Y)),
    }
    same(got, (E, gradient), slips)


@checker(_single_layers, range(1, 4), tries=25)
def backward(
    got: Any, W: np.ndarray, before: np.ndarray, after: np.ndarray, gradient: np.ndarray
) -> None:
    """three gradients: of W, of c and of the layer's input."""
    c = np.zeros(after.shape[1])

    def E(W: np.ndarray = W, c: np.ndarray = c, X: np.ndarray = before) -> float:
        return np.sum(gradient * _output([(W, c)], X))

    same(got, (slope(E, W), slope(lambda c: E(c=c), c), slope(lambda X: E(X=X), before)))


@checker(_batches, range(1, 4), tries=15)
def backpropagate(got: Any, layers: Layers, X: np.ndarray, Y: np.ndarray) -> None:
    """the error, and a list with a pair of gradients for each layer."""

    def gradients(n: int) -> tuple:
        def E(W: np.ndarray, c: np.ndarray) -> float:
            return _error(_output([*layers[:n], (W, c), *layers[n + 1 :]], X), Y)

        W, c = layers[n]
        return slope(lambda W: E(W, c), W), slope(lambda c: E(W, c), c)

    E, pairs = _error(_output(layers, X), Y), tuple(map(gradients, range(len(layers))))
    if not close(got, (E, pairs)):
        hint = tr("The first layer comes first.") if close(got, (E, pairs[::-1])) else ""
        raise Wrong(expecting((E, list(pairs))), hint)
