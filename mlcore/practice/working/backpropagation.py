"""One step of back-propagation, on one sample, through one hidden layer."""

from copy import deepcopy
from typing import Any

import numpy as np

from mlcore.neural import Dense, Network, Sigmoid, squared_error
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import (
    dot,
    line,
    matrix,
    number,
    share,
    sigmoid,
    squared_distance,
)
from mlcore.practice.working.board import Working, cite, maths, point
from mlcore.practice.working.tables import at_most, check_scale, require
from mlcore.validation import Array, check_number, check_target


def one_step(network: Network, X: Any, y: Any, *, eta: float = 1.0) -> Working:
    check_number("eta", eta, above=0, below=np.inf)
    x, y = _sample(network, X, y)
    after = deepcopy(network)
    board = Working(tr("One step of back-propagation"), after)
    error, gradient = network.backpropagate(x[None], y[None])
    after.weights -= eta * gradient
    _, _, b, _, y_hat = (each[0] for each in network.forward(x[None]))
    hidden, output = network.learners
    e, g = np.split(-gradient[-len(b) - len(y) :], [len(b)])  # minus the slopes in the biases

    board.say(
        tr(
            r"The sample is {x}, with the target {y}, and the learning rate is $\eta = {eta}$. A "
            "neuron's threshold is minus its bias. We start from:",
            x=point(x, "x"),
            y=point(y, "y"),
            eta=number(eta),
        ),
    )
    start = {"v_{ih}": hidden.W, r"\gamma_h": -hidden.c, "w_{hj}": output.W, r"\theta_j": -output.c}
    board.table((f"${name}$" for name in start), [map(matrix, start.values())])
    board.step(tr("Forward"), tr("By {equation}:", equation=cite("nn-forward")))
    board.lines(
        [
            *_forward(hidden, x, b, r"\alpha", "b", r"\gamma"),
            *_forward(output, b, y_hat, r"\beta", r"\hat y", r"\theta"),
            line("E", share(1, 2) * squared_distance(y_hat, y), error),
        ]
    )
    board.step(
        tr("Back to the outputs"),
        tr(
            r"By {equation}, $g_j = \hat y_j(1 - \hat y_j)(y_j - \hat y_j)$:", equation=cite("nn-g")
        ),
    )
    board.lines(
        line(f"g_{j + 1}", number(p) * (number(1) - p) * (number(y[j]) - p), g[j])
        for j, p in enumerate(y_hat)
    )
    board.step(
        tr("Back to the hidden layer"),
        tr(
            r"By {equation}, $e_h = b_h(1 - b_h)\sum_jw_{hj}g_j$, with the old weights:",
            equation=cite("nn-e"),
        ),
    )
    board.lines(
        line(f"e_{h + 1}", number(p) * (number(1) - p) * dot(output.W[h], g), e[h])
        for h, p in enumerate(b)
    )
    board.step(
        tr("Update"),
        tr(
            r"By {equation}, $w_{hj}$ gains $\eta g_jb_h$ and $\theta_j$ loses $\eta g_j$; "
            r"$v_{ih}$ gains $\eta e_hx_i$ and $\gamma_h$ loses $\eta e_h$. The new values are:",
            equation=cite("nn-updates"),
        ),
    )
    board.lines(
        [
            *_update(output, after.learners[1], eta, g, b, "w", r"\theta"),
            *_update(hidden, after.learners[0], eta, e, x, "v", r"\gamma"),
        ]
    )
    board.say(
        tr(
            "The error goes from {before} to {after}.",
            before=maths(error),
            after=maths(after.error(x[None], y[None])),
        )
    )
    return board


def _sample(network: Network, X: Any, y: Any) -> tuple[Array, Array]:
    """The inputs and the targets, once the network is known to be the chapter's."""
    require(network, alpha=0)
    if [*map(type, network.layers)] != [Dense, Sigmoid] * 2 or network.loss is not squared_error:
        raise ValueError("Give the layers Dense, Sigmoid, Dense, Sigmoid, with the squared error.")
    (d, q), (_, n_outputs) = (layer.W.shape for layer in network.learners)
    at_most(4, max(d, q, n_outputs), "neurons in a layer")
    if (np.size(X), np.size(y)) != (d, n_outputs):
        raise ValueError(f"Give one sample: {d} numbers in X, and {n_outputs} in y.")
    x, y = check_target(np.ravel(X), name="X"), check_target(np.ravel(y))
    check_scale(np.append(x, y)[None])
    return x, y


def _forward(
    layer: Dense, inputs: Array, outputs: Array, net: str, out: str, threshold: str
) -> list[str]:
    lines = []
    for n, (weights, c, value) in enumerate(zip(layer.W.T, layer.c, outputs, strict=True), start=1):
        name = rf"{out}_{n} = \sigma({net}_{n} - {threshold}_{n})"
        lines.append(
            line(f"{net}_{n} - {threshold}_{n}", dot(weights, inputs) - -c, weights @ inputs + c)
        )
        lines.append(line(name, sigmoid(weights @ inputs + c), value))
    return lines


def _update(
    old: Dense, new: Dense, eta: float, blame: Array, inputs: Array, weight: str, threshold: str
) -> list[str]:
    steps = [number(eta) * each for each in blame]
    weights = [
        line(f"{weight}_{{{i + 1}{n + 1}}}", number(value) + steps[n] * inputs[i], new.W[i, n])
        for (i, n), value in np.ndenumerate(old.W)
    ]
    return weights + [
        line(f"{threshold}_{n + 1}", number(-c) - steps[n], -new.c[n]) for n, c in enumerate(old.c)
    ]
