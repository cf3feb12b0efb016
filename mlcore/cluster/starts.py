"""Where a search for k clusters may start, and the best of several starts."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from mlcore.reporting import progress
from mlcore.ties import first_best
from mlcore.validation import Array


def check_cluster_count(name: str, k: int, X: Array) -> None:
    """Refuse a number of clusters that the distinct rows of X could not fill."""
    # The first few rows nearly always settle it, without sorting every row.
    if len(set(map(tuple, X[: 4 * k].tolist()))) < k and len(np.unique(X, axis=0)) < k:
        found = f"{len(np.unique(X, axis=0))} distinct points (n_samples={len(X)})"
        raise ValueError(f"{name} is {k}, but X has only {found}. Lower {name}.")


def check_start(name: str, values: Any, shape: tuple[int, ...]) -> Array:
    """Return a copy of the starting values that a caller gave, as finite floats of this shape."""
    message = f"{name} must be an array of finite numbers with shape {shape}"
    try:
        start = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{message} ({error}).") from None
    if start.shape != shape or not np.isfinite(start).all():
        raise ValueError(f"{message}; got {start.shape}, {np.isfinite(start).sum()} finite.")
    return start


def best_run(model: Any, runs: Iterable[Iterator[Any]], name: str, sign: int) -> tuple[Any, ...]:
    """Follow each run for `model.max_iter` rounds at most, and choose the one that ends best.

    A run yields tuples that end in a score, and `sign` is 1 if higher is better and −1 if lower.
    The result is that run's tuples (only the last, unless `model.record` is set), its number of
    rounds, and whether it stopped by itself.
    """
    results = []
    for run in runs:
        rounds = progress(islice(run, model.max_iter + 1), model.verbose, name, "round")
        numbers, kept = zip(*deque(enumerate(rounds), None if model.record else 1), strict=True)
        results.append((kept, numbers[-1], next(run, None) is None))
    return results[first_best(np.array([sign * kept[-1][-1] for kept, _, _ in results]))]
