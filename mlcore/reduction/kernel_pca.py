"""Kernel PCA: principal components in a kernel's feature space."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from mlcore.distances import squared_euclidean
from mlcore.kernels import make_kernel
from mlcore.reduction.mds import Scaling
from mlcore.scaling import check_squares
from mlcore.validation import MAX_SAMPLES, Array


@dataclass(eq=False, repr=False)
class KernelPCA(Scaling):
    """Project the rows' features on their principal axes, using only the kernel's values.

    Each column is turned so that its largest entry is positive. Where the features span fewer
    than `n_components` dimensions, the remaining columns and eigenvalues are 0. The axes lie in
    the feature space, so there is no `inverse_transform`.

    Parameters
    ----------
    n_components : int or None, default=None
        None keeps every axis whose eigenvalue is over 1e-12 of the largest, and at least one.
    kernel : {"linear", "poly", "rbf", "laplacian"}, default="linear"
        As in `mlcore.kernels`. The linear kernel gives ordinary PCA.
    gamma : float, "scale" or None, default=None
        None is 1/d, which suits standardised columns. "scale" follows the spread of X.
    degree : int, default=3
    coef0 : float, default=1.0
        Of the polynomial kernel.
    max_samples : int, default=20000
        More rows than this are refused, since m×m matrices are needed.

    Attributes
    ----------
    embedding_ : ndarray of shape (m, d')
    eigenvalues_ : ndarray of shape (d',)
        Of the centred kernel matrix.
    eigenvectors_ : ndarray of shape (m, d')
        A column is 0 where its eigenvalue is.
    gamma_ : float

    Examples
    --------
    >>> model = KernelPCA(1, kernel="poly", degree=2, coef0=0)  # the one feature is x²
    >>> model.fit_transform([[-1], [1], [2]]).round(3).ravel()
    array([-1., -1.,  2.])
    """

    n_components: int | None = None
    _: KW_ONLY
    kernel: str = "linear"
    gamma: float | str | None = None
    degree: int = 3
    coef0: float = 1.0
    max_samples: int = MAX_SAMPLES

    def fit(self, X: Any, y: Any = None) -> Self:
        """Centre the kernel matrix by :eq:`red-kernel-b`, and factorise it."""
        X = self._samples = self._check_rows(X).copy()
        m = len(X)
        self._set_dimension(m if self.n_components is None else self.n_components, m, X)
        gamma = "auto" if self.gamma is None else self.gamma
        self._kernel = make_kernel(self.kernel, X, gamma, self.degree, self.coef0)
        self.gamma_ = self._kernel.gamma
        table = self._squared_distances(X)  # steps 1 and 2
        check_squares(m**2 * np.ptp(table), X, X[0])
        self._scale(table)  # step 3: classical_scaling
        if self.n_components is None:
            count = max(1, np.sum(self.eigenvalues_ > 1e-12 * self.eigenvalues_[0]))
            self._n_features_out = int(count)
            self.eigenvalues_ = self.eigenvalues_[:count]
            self.embedding_ = self.embedding_[:, :count].copy()
        lengths = np.sqrt(self.eigenvalues_)
        self.eigenvectors_ = self.embedding_ / np.where(lengths > 0, lengths, np.inf)
        return self

    def _squared_distances(self, X: Array) -> Array:
        """−2κ, which centring cannot tell from the features' squared distances."""
        if self.kernel == "linear":  # far from the origin, aᵀb would lose its digits
            return squared_euclidean(X, self._samples)
        return -2 * self._kernel(X, self._samples)  # steps 1 and 2
