"""Standardising, without which a gradient method's result would depend on the units."""

from typing import NamedTuple

import numpy as np

from mlcore.distances import squared_norms
from mlcore.scaling import column_ranges, sorted_sample
from mlcore.validation import Array

WILD = 30
"""A value further from its column's median than this many widths of the middle 80% is wild."""

SPAN = 10
"""The widest range of a standardised input. A bell-shaped column needs less."""


class Scaling(NamedTuple):
    """The map x → (x − low) · gain − shift. A constant column has gain 0, and so is ignored."""

    low: Array
    gain: Array
    shift: Array

    def __call__(self, X: Array) -> Array:
        return (X - self.low) * self.gain - self.shift

    def absorb(self, W: Array, c: Array) -> tuple[Array, Array]:
        """The weights (d, n) and biases (n,) that do to raw rows what W and c do to scaled ones."""
        return self.gain[:, None] * W, c - (self.low * self.gain + self.shift) @ W


def fit_scaling(X: Array, standardize: bool = True, *, inputs: bool = True) -> Scaling:
    """The map that gives each column of X mean 0 and variance 1, or else the identity.

    Two kinds of column would make poor `inputs`. A wild value, such as 99999, would flatten the
    rest, so it counts as the median. A column that is nearly always the same, such as a pixel at
    the border, would have its few other values magnified, so no range is stretched beyond SPAN.
    """
    if not standardize:
        return Scaling(np.zeros(X.shape[1]), np.ones(X.shape[1]), np.zeros(X.shape[1]))
    if inputs:
        few = sorted_sample(X, 256)
        low, median, high = few[[len(few) // 10, len(few) // 2, -1 - len(few) // 10]]
        reach = np.where(high > low, WILD * (high - low), np.inf)
        X = np.where((median - reach > X) | (median + reach < X), median, X)
    low, span = column_ranges(X)
    unit = X - low
    unit /= span  # within [0, 1], so that squares neither overflow nor cancel
    mean = np.ones(len(X)) @ unit / len(X)
    variance = squared_norms(unit.T) / len(X) - mean**2
    spread = np.maximum(np.sqrt(variance), 1 / SPAN if inputs else 1 / len(X))
    return Scaling(low, 1 / (span * spread), mean / spread)
