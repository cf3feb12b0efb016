"""Chapter 5: the perceptron's rule, and one step of back-propagation."""

import numpy as np

from mlcore.neural import Dense, Network, Perceptron, Sigmoid
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import Question, shown
from mlcore.practice.words import tr
from mlcore.practice.working import worked
from mlcore.practice.working.board import point, table


def perceptron(draw: Draw) -> Question | None:
    X, normal = draw.points(4, -3, 3), draw.integers(-2, 2, 2)
    y = np.sign(X @ normal + draw.integer(-2, 2))
    if not y.all() or y.sum():
        return None
    model = Perceptron(shuffle=False, standardize=False, n_iter_no_change=1000, record=True)
    if model.fit(X, y).n_iter_ != 2 or not 3 <= model.n_updates_ <= 5:
        return None
    (w1, w2), b = model.coef_[0], model.intercept_[0]
    start = {tr("The first row scores 0, which counts as a mistake."): model.n_updates_ - 1}
    return Question(
        [
            tr(
                "Train a perceptron from $w_1 = w_2 = b = 0$, with a learning rate of 1. Take "
                "the rows in order, again and again, until a whole pass makes no mistake. A row "
                r"is a mistake if $y(w_1x_1 + w_2x_2 + b) \le 0$."
            ),
            shown(X, y),
        ],
        [
            Part(tr("How many corrections are made?"), model.n_updates_, start),
            Part(tr("What is $w_1$ at the end?"), w1),
            Part(tr("What is $w_2$?"), w2),
            Part(tr("What is $b$?"), b),
        ],
        lambda: worked(model, X, y),
    )


def backprop(draw: Draw) -> Question | None:
    x, y = np.array([draw.sample([-1, 1, 2], 2)]), draw.integers(0, 1, 1, 1)
    V, W = draw.integers(-2, 2, 2, 2) / 2, np.c_[draw.sample([-3, -2, 2, 3], 2)]
    network = Network([Dense(2, 2), Sigmoid(), Dense(2, 1), Sigmoid()])
    network.weights[:] = np.r_[V.ravel(), W.ravel(), 0, 0, 0]
    _, _, hidden, _, output = network.forward(x)
    b, out = hidden[0, 0], output.item()
    step = -network.backpropagate(x, y)[1]  # laid out as the weights are: V, W, then the biases
    change_v, change_w, e, g = step[[0, 4, 6, 8]]
    if min(abs(e), abs(change_w)) < 0.0321 or not V.all():
        return None
    v, w = V[0, 0], W[0, 0]
    slope, uphill = tr("Multiply by the slope of the sigmoid."), tr("Move against the gradient.")
    return Question(
        [
            tr(
                "A network has two inputs, two hidden neurons and one output. Each neuron is a "
                "sigmoid with the threshold 0. Hidden neuron $h$ has the weight $v_{ih}$ from "
                "input $i$, and the weight $w_h$ to the output."
            ),
            table(["$h$", "$v_{1h}$", "$v_{2h}$", "$w_h$"], np.c_[[1, 2], V.T, W]),
            tr(
                "Take one step of back-propagation on the input {x} with the target $y = {y}$, "
                r"the error $E = \frac{1}{2}(\hat y - y)^2$ and the learning rate $\eta = 1$.",
                x=point(x[0]),
                y=y.item(),
            ),
        ],
        [
            Part(tr("What is the output $b_1$ of hidden neuron 1?"), b),
            Part(
                tr(r"What is the output $\hat y$?"),
                out,
                {tr("Apply the sigmoid."): (hidden @ W).item()},
            ),
            Part(
                tr("What is $w_1$ after the step?"),
                w + change_w,
                {
                    slope: w + (y.item() - out) * b,
                    uphill: w - change_w,
                    tr("Multiply by the input that the weight carries."): w + g,
                },
            ),
            Part(
                tr("What is $v_{11}$ after the step?"),
                v + change_v,
                {
                    slope: v + change_v / (b * (1 - b)),
                    uphill: v - change_v,
                    tr("Send the error back through the old weight, not the new one."): (
                        v + change_v * (w + change_w) / w
                    ),
                },
            ),
        ],
        lambda: worked(network, x, y, eta=1),
    )
