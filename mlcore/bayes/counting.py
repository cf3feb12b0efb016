"""Tables of counts, and the probabilities that they estimate. The code −1 is a missing cell."""

from collections.abc import Sequence
from math import prod

import numpy as np

from mlcore.validation import Array

MAX_CELLS = 20_000_000
"""The default number of table entries (160 MB) past which a model refuses."""


def as_codes(column: Array, cuts: Array | None = None) -> Array:
    """An encoded column as integers: its categories, or its bins. A number on a cut falls below."""
    codes = column if cuts is None else np.searchsorted(cuts, column)
    return np.where(np.isnan(column), -1, codes).astype(np.intp)


def count(columns: Sequence[Array], sizes: Sequence[int]) -> Array:
    """How many rows hold each combination of codes: one axis per column, missing cells left out."""
    shape = [size + 1 for size in sizes]  # place 0 on each axis takes the missing cells
    cell = columns[0] + 1
    for column, size in zip(columns[1:], shape[1:], strict=True):
        cell = cell * size + column + 1
    return np.bincount(cell, minlength=prod(shape)).reshape(shape)[(slice(1, None),) * len(shape)]


def laplace(counts: Array, alpha: float) -> Array:
    """Probabilities along the last axis, from corrected counts: :eq:`bay-laplace`."""
    padded = counts + float(alpha)
    if alpha == 0:
        padded[padded.sum(axis=-1) == 0] = 1  # 0/0, whose limit is uniform
    return padded / padded.sum(axis=-1, keepdims=True)


def cut_points(column: Array, n_bins: int) -> Array:
    """Cuts that share a numeric column among at most n_bins bins, as evenly as its ties allow."""
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    cuts = values[:-1] / 2 + values[1:] / 2
    if len(values) <= n_bins:
        return cuts
    below = np.cumsum(counts)[:-1]
    wanted = np.arange(1, n_bins) * counts.sum() / n_bins
    nearest = np.searchsorted((below[:-1] + below[1:]) / 2, wanted)
    return cuts[np.unique(nearest)]


def check_cells(what: str, n_cells: int, max_cells: int, remedy: str) -> None:
    """Refuse, before it is made, a table that is too large."""
    if n_cells > max_cells:
        raise ValueError(
            f"{what} would take {n_cells:,} table entries, and max_cells is {max_cells:,}. "
            f"{remedy}, or raise max_cells."
        )
