"""A convolutional network for small images."""

from dataclasses import KW_ONLY, dataclass
from math import isqrt, prod
from typing import Any, Self

from numpy.typing import ArrayLike

from mlcore.neural.convolution import Convolution, Flatten, MaxPool
from mlcore.neural.estimator import NetworkClassifier
from mlcore.neural.layers import ReLU
from mlcore.neural.optimisers import Adam
from mlcore.validation import Array, check_widths, integer, number


@dataclass(eq=False, repr=False)
class ConvNetClassifier(NetworkClassifier):
    """Blocks of convolution, max pooling and ReLU, then dense layers and a softmax.

    Each row of X is one image, read row by row. Each channel is standardised as a whole, since
    a filter must meet the same scale at every pixel.

    Parameters
    ----------
    image_shape : (height, width), (height, width, channels) or None, default=None
        None reads a square image if the number of columns is a square, or else a single line.
    n_filters : int or sequence of int, default=(16,)
        The number of filters in each block.
    kernel_size, pool_size : int, default=3 and 2
        The side of a filter, and of a pooling window.
    hidden_layer_sizes : int or sequence of int, default=(64,)
        The widths of the dense hidden layers.
    alpha, batch_size, learning_rate_init, max_iter, tol, n_iter_no_change
        As for `MLPClassifier`. The optimiser is Adam, and its rate must be a number.
    early_stopping, validation_fraction, shuffle, random_state, record, verbose
        As for `MLPClassifier`.

    Attributes
    ----------
    image_shape_ : (height, width, channels)
        How the rows were read.
    filters_ : list of ndarray of shape (filters, kernel_size, kernel_size, channels)
        Each block's filters.
    network_, loss_curve_, validation_curve_, loss_, n_iter_, history_
        As for `MLPClassifier`.

    Examples
    --------
    >>> bars = [[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]]
    >>> model = ConvNetClassifier((2, 2), random_state=0).fit(bars, ["—", "—", "|", "|"])
    >>> model.predict(bars).tolist()
    ['—', '—', '|', '|']
    """

    image_shape: tuple[int, ...] | None = None
    n_filters: Any = (16,)
    _: KW_ONLY
    kernel_size: int = integer(3)
    pool_size: int = integer(2)
    hidden_layer_sizes: Any = (64,)
    batch_size: Any = integer(32, also=["auto", None])
    learning_rate_init: float = number(3e-3, above=0)
    max_iter: int = integer(1000)
    tol: float | None = number(1e-3, at_least=0, also=[None])
    standardize = True
    activation = "relu"

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Train by back-propagation from a random start."""
        if getattr(X, "ndim", 2) > 2:
            raise ValueError("X needs one row per image: X.reshape(len(X), -1). Give image_shape.")
        self._fit(X, y)
        self.image_shape_ = self._shape()
        blocks = [k for k in self.network_.layers if isinstance(k, Convolution)]
        self.filters_ = [k.W.T.reshape(len(k.c), k.size, k.size, -1) for k in blocks]
        return self

    def _shape(self) -> tuple[int, ...]:
        d = self.n_features_in_
        guess = [isqrt(d)] * 2 if isqrt(d) ** 2 == d else [1, d]
        shape = guess if self.image_shape is None else check_widths("image_shape", self.image_shape)
        if len(shape) not in (2, 3) or prod(shape) != d:
            wanted = f"(height, width) or (height, width, channels), with product {d}"
            raise ValueError(f"X has {d} columns, so image_shape must be {wanted}, not {shape}.")
        return (*shape, 1)[:3]

    def _build(self, X: Array, n_outputs: int, rng: Any) -> tuple[list[Any], Adam]:
        pool = MaxPool(self.pool_size)
        layers: list[Any] = []
        image = X[:1]
        for n_filters in check_widths("n_filters", self.n_filters):
            convolution = Convolution(image.shape[3], n_filters, self.kernel_size, rng)
            layers += [convolution, pool, ReLU()]  # the two maxima commute, and this is cheaper
            image = pool.forward(convolution.forward(image))
        layers += [Flatten(), *self._dense_layers(image.size, n_outputs, rng)]
        return layers, Adam(self.learning_rate_init)
