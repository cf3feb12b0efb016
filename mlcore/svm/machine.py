"""What the primal and the dual classifier share: one machine for each pair of classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from mlcore.base import MarginClassifier
from mlcore.indexing import batches
from mlcore.linear import pair_code_book, vote
from mlcore.reporting import warn_unconverged
from mlcore.validation import Array


class PairFit(NamedTuple):
    """The machine for one pair of classes, and how its solver fared."""

    w: Any  # with a linear kernel only
    bias: float
    n_iter: int
    converged: bool
    history: list
    beta: Any = None  # in the dual only: αᵢyᵢ for the rows of each of the two classes


@dataclass(eq=False, repr=False, kw_only=True)
class Machine(MarginClassifier):
    """A two-class machine, or a vote among one machine for each pair of classes.

    The code book and the vote are those of `OneVsOneClassifier`. The pairs are not estimators of
    their own, so X is checked once, and a prediction computes each kernel value once.
    """

    record: bool = False
    n_jobs: int | None = None

    def _split(self, y: ArrayLike, n_rows: int) -> tuple[Array, list[Array]]:
        """Record the classes, and return each row's class and each class's rows."""
        codes = self._fit_classes(y, n_rows, at_least=2)
        return codes, [np.flatnonzero(codes == c) for c in range(len(self.classes_))]

    def _fit_pairs(self, solve: Callable) -> Iterator[tuple[int, int, PairFit]]:
        """Yield each pair a < b with ``solve(a, b)``, once it is found, so that none is kept."""
        pairs = list(combinations(range(len(self.classes_)), 2))
        parallel = Parallel(self.n_jobs, prefer="threads", return_as="generator")
        self.intercept_ = np.empty(len(pairs))
        self.n_iter_ = 0
        settled = True
        for t, fit in enumerate(parallel(delayed(solve)(a, b) for a, b in pairs)):
            self.intercept_[t] = fit.bias
            self.history_ = fit.history
            self.n_iter_ = max(self.n_iter_, fit.n_iter)
            settled &= fit.converged
            yield *pairs[t], fit
        if not settled:
            warn_unconverged(self, "Standardise X, lower C, or raise max_iter.")

    def _decide(self, X: Any, sums: Callable, width: int = 1) -> Array:
        """The only machine's (m,) values, or the (m, N) votes. `sums` gives f − b for some rows."""
        parts = batches(X.shape[0], 1 + 2**19 // max(width, len(self.intercept_)))
        values = (sums(X[rows]) + self.intercept_ for rows in parts)
        if len(self.classes_) == 2:
            return np.concatenate([f[:, 0] for f in values])
        book = pair_code_book(len(self.classes_), sparse=True)
        return np.concatenate([vote(f, book) for f in values])

    @property
    def code_book_(self) -> Array:
        """(N, N(N−1)/2): −1 and +1 for the two classes of each pair, and 0 for the rest."""
        return pair_code_book(len(self.classes_))
