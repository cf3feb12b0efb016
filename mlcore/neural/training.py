"""Training by epochs of mini-batches: of a whole network, or of one layer at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_random_state

from mlcore.indexing import batches
from mlcore.neural.layers import Dense, Layer
from mlcore.neural.network import Network
from mlcore.neural.optimisers import Adam, Optimiser
from mlcore.reporting import progress
from mlcore.validation import Array, check_fields, integer, number

RUNAWAY, WORSE = 100, 2
"""Training has diverged if the error reaches RUNAWAY times its start, or ends at WORSE times."""


def run_epoch(net: Network, X: Array, T: Array, rule: Optimiser, size: int) -> float:
    """Step once for every `size` rows, :eq:`nn-descent`, and return the mean error."""
    total = 0.0
    for B in batches(len(X), size):  # step 1
        E, gradient = net.backpropagate(X[B], T[B])  # step 2
        rule.step(net.weights, gradient)  # step 3
        total += E * len(X[B])
    return total / len(X)


def refuse_divergence(error: float, limit: float, rate: float) -> None:
    """Stop a descent whose error has passed the limit, and name its learning rate."""
    if not error < limit:  # NaN fails this too
        advice = f"Try {rate / 10:g} (in an estimator, learning_rate_init), on standardised data."
        raise ValueError(f"Training diverged: the learning rate {rate:g} is too large. {advice}")


@dataclass(eq=False, repr=False, kw_only=True)
class Settings:
    """The arguments that `train` and every network estimator take, as `MLPClassifier` explains."""

    batch_size: Any = integer("auto", also=[None])
    max_iter: int = integer(2000)
    tol: float | None = number(1e-4, at_least=0, also=[None])
    n_iter_no_change: Any = integer("auto")
    shuffle: bool = True
    random_state: Any = None
    record: bool = False
    verbose: bool = False


class Training(NamedTuple):
    """What a run of `train` went through."""

    loss_curve: list[float]
    """Each epoch's mean batch error, with weight decay."""
    validation_curve: list[float]
    """The error on the validation rows after each epoch, if there are any."""
    history: list[Array]
    """The weights at the start and after each epoch, if they were recorded."""
    converged: bool
    """Whether the error stopped improving before the epochs ran out."""


class Trainer:
    """The loop that repeats :eq:`nn-descent` on one network, and keeps the curves of a `Training`.

    After a `run`, `error` is that on its training rows, with the weights that it left.
    """

    def __init__(
        self, net: Network, X: Array, T: Array, rule: Optimiser, settings: Settings, rng: Any
    ) -> None:
        self.net = net
        self.rule = rule
        self.settings = settings
        self.rng = rng
        self.size = {"auto": 200, None: len(X)}.get(settings.batch_size, settings.batch_size)
        self.start = max(net.error(X, T), 1)  # the floor lets a network that is good wobble
        self.limit = RUNAWAY * (self.start + net.alpha * net.weights.dot(net.weights))
        self.loss_curve: list[float] = []
        self.validation_curve: list[float] = []
        self.history = [net.weights.copy()] if settings.record else []

    def epochs(self, X: Array, T: Array) -> Iterator[float]:
        """Run the epochs that are left, and yield each one's error."""
        left = range(len(self.loss_curve), self.settings.max_iter)
        for _ in progress(left, self.settings.verbose, "BP", "epoch"):
            if self.settings.shuffle and self.size < len(X):  # step 1
                order = self.rng.permutation(len(X))
                X, T = X.take(order, axis=0), T.take(order, axis=0)
            error = run_epoch(self.net, X, T, self.rule, self.size)  # step 2
            refuse_divergence(error, self.limit, self.rule.rate)
            self.loss_curve.append(error)
            if self.settings.record:
                self.history.append(self.net.weights.copy())
            yield error

    @np.errstate(over="ignore", invalid="ignore")  # refused as divergence
    def run(self, X: Array, T: Array, held: Any = None, goal: float = -np.inf) -> bool:
        """Go on training, and say whether it stopped before the epochs ran out."""
        patience = self._patience(len(X), held)
        best, best_weights = np.inf, self.net.weights.copy()
        stalled = 0
        for error in self.epochs(X, T):  # steps 1 and 2
            if held:  # step 3
                error = self.net.error(*held)
                self.validation_curve.append(error)
            # step 4
            better = self.settings.tol is None or error <= best - self.settings.tol
            stalled = 0 if better else stalled + 1
            if error < best:
                best, best_weights = error, self.net.weights.copy()
            if stalled > patience or best <= goal:  # step 5
                break
        if held:  # step 6
            self.net.weights[:] = best_weights
        self.error = self.net.error(X, T)
        refuse_divergence(self.error, WORSE * self.start, self.rule.rate)
        return bool(stalled > patience or best <= goal)

    def _patience(self, m: int, held: Any) -> int:
        """By default 5 epochs or 100 steps; for held-out rows, at least the epochs so far."""
        auto = max(5, 100 * min(self.size, m) // m, len(self.loss_curve) if held else 0)
        return auto if self.settings.n_iter_no_change == "auto" else self.settings.n_iter_no_change


def train(network: Network, X: Array, T: Array, optimiser: Optimiser, **settings: Any) -> Training:
    """Train a network in place on inputs X and targets T. Divergence raises ValueError.

    The `settings` are these, and `shuffle`, `random_state`, `record` and `verbose` as for
    `MLPClassifier`.

    Parameters
    ----------
    max_iter : int, default=200
        The most epochs.
    batch_size : int or None, default=None
        Rows per step. None takes all rows at once.
    validation : (X, T) or None, default=None
        Rows on which to judge each epoch. The network ends with the weights that did best there.
    tol : float or None, default=None
        An epoch must better the best error by this much to count. None runs every epoch.
    n_iter_no_change : int, default=10
        Stop after more than this many epochs in a row that do not count.

    Examples
    --------
    >>> from mlcore.neural import SGD, Dense
    >>> line, x = Network([Dense(1, 1, 0)]), np.array([[-1.0], [1.0]])
    >>> train(line, x, 3 * x + 2, SGD(0.5), tol=1e-12).converged, line.weights.round(3)
    (True, array([3., 2.]))
    """
    held = settings.pop("validation", None)
    usual: Any = {"max_iter": 200, "batch_size": None, "tol": None, "n_iter_no_change": 10}
    chosen = Settings(**usual | settings)
    check_fields(chosen)
    trainer = Trainer(network, X, T, optimiser, chosen, check_random_state(chosen.random_state))
    converged = trainer.run(X, T, held)
    return Training(trainer.loss_curve, trainer.validation_curve, trainer.history, converged)


def pretrain(
    layers: list[Layer],
    X: Array,
    new_optimiser: Callable[[], Optimiser] = Adam,
    random_state: Any = None,
    **settings: Any,
) -> list[Training]:
    """Teach each hidden layer in turn to rebuild its input: :eq:`nn-autoencoder`.

    `layers` come from `dense_layers` and change in place, so build the `Network`
    afterwards. X is (m, d), and `settings` go to `train`.
    """
    rng = check_random_state(random_state)
    runs = []
    for dense, activation in zip(layers[:-1:2], layers[1::2], strict=True):
        decoder = Dense(dense.forward(X[:1]).size, X.shape[1], rng)  # step 1
        coder = Network([dense, activation, decoder])
        # step 2
        runs.append(train(coder, X, X, new_optimiser(), random_state=rng, **settings))
        X = activation.forward(dense.forward(X))  # step 3
    return runs
