"""Kernel covering (CKCA): cover the samples' vectors of kernel values."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from mlcore.covering.classifier import OneCovering
from mlcore.covering.covers import Covers, build_covers
from mlcore.distances import blocks
from mlcore.kernels import Kernel, make_kernel
from mlcore.validation import MAX_SAMPLES, Array, check_size, integer


def kernel_covers(
    X: Array, y: Array, kernel: Kernel, landmarks: Array, rule: str
) -> tuple[Covers, float]:
    """Cover the vectors :eq:`cov-kernel-map`. Also give the bound :eq:`cov-faint`."""
    # Equal samples are mapped once, so that rounding cannot part them.
    distinct, copies = np.unique(X, axis=0, return_inverse=True)
    psi = kernel(distinct, landmarks)[copies]  # step 1: (m, p)
    covers = build_covers(psi, y, rule)  # step 2
    faint = np.sqrt(np.vecdot(psi, psi).min()) / 2  # step 3
    return covers, faint if kernel.name in ("rbf", "laplacian") else -np.inf


@dataclass(eq=False, repr=False)
class KernelCoveringClassifier(OneCovering):
    """Map each sample to its kernel values with p landmarks, :eq:`cov-kernel-map`, and cover there.

    The Gaussian and Laplacian kernels map every far query to about the zero vector, which a cover
    may hold. So `covered` also rejects a query that is too faint, :eq:`cov-faint`.

    Parameters
    ----------
    kernel : {"rbf", "laplacian", "poly", "linear"}, default="rbf"
        The kernel, with `gamma`, `degree` and `coef0` as for `mlcore.kernels.make_kernel`.
    gamma : float, "scale" or "auto", default="scale"
        The kernel's inverse width. "scale" takes it from the spread of the data.
    degree : int, default=3
        The polynomial kernel's degree.
    coef0 : float, default=0.0
        The polynomial kernel's constant.
    radius : {"mid", "min", "max"}, default="mid"
        As for `CoveringClassifier`.
    n_landmarks : int or None, default=None
        p, if only so many samples, drawn at random, are to be landmarks. None takes them all,
        which needs an m×m matrix and up to m³ operations.
    max_samples : int, default=20000
        The most landmarks that `fit` will take.
    random_state : int, RandomState or None, default=None
        The seed for `n_landmarks`.

    Attributes
    ----------
    landmarks_ : ndarray of shape (p, d)
        The samples to which kernel values are taken.
    kernel_ : callable
        The kernel, with its parameters fixed.
    faint_ : float
        A query is rejected unless its vector of kernel values is longer than this: half the
        shortest of a sample, or −∞ for a kernel that does not fade with distance.
    centers_, radii_, cover_classes_, covers_
        As for `CoveringClassifier`, in the p-dimensional space of kernel values.

    Examples
    --------
    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], ["same", "same", "differ", "differ"]
    >>> model = KernelCoveringClassifier().fit(X, y)
    >>> model.centers_.shape, model.predict([[0.9, 0.1]]).tolist()
    ((4, 4), ['differ'])
    """

    kernel: str = "rbf"
    _: KW_ONLY
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    radius: str = "mid"
    n_landmarks: int | None = integer(None)
    max_samples: int = MAX_SAMPLES
    random_state: Any = None

    def _cover(self, X: Array, y: Array) -> Covers:
        rows = np.arange(len(X))
        if self.n_landmarks is not None:
            rows = check_random_state(self.random_state).permutation(rows)[: self.n_landmarks]
        check_size("Kernel covering without a smaller n_landmarks", len(rows), self.max_samples)
        self.kernel_ = make_kernel(self.kernel, X, self.gamma, self.degree, self.coef0)
        self.landmarks_ = X[rows]
        covers, self.faint_ = kernel_covers(X, y, self.kernel_, self.landmarks_, self.radius)
        return covers

    def _locate(self, X: Array) -> Any:
        answers = []
        for rows in blocks(len(X), len(self.landmarks_) // 4):
            psi = self.kernel_(X[rows], self.landmarks_)
            cover, gap, inside = self.covers_.locate(psi)
            answers.append((cover, gap, inside & (np.linalg.norm(psi, axis=1) > self.faint_)))
        return tuple(map(np.concatenate, zip(*answers, strict=True)))
