"""Neighbourhood components analysis: a Mahalanobis metric learned for nearest neighbours."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dgemm
from scipy.optimize import minimize
from sklearn.utils import Tags
from tqdm import tqdm

from mlcore.distances import blocks, squared_norms
from mlcore.reduction.base import Reducer
from mlcore.reduction.pca import principal_axes
from mlcore.reporting import warn_unconverged
from mlcore.scaling import centre, column_spreads
from mlcore.validation import MAX_SAMPLES, Array, check_features, check_labels, integer, number

SPREAD = 3.0
"""The rows' starting distance from their mean: near enough that several neighbours compete."""


def matmul(A: Array, B: Array) -> Array:
    """A @ B, on the threads that SciPy's L-BFGS uses. NumPy has others, and the two would fight."""
    return dgemm(1, B.T, A.T).T


def pick_probabilities(Z: Array, norms: Array, rows: slice) -> Array:
    """The p_ij of :eq:`red-nca-f`, for i in `rows` and every j. `norms` holds ‖z_j‖²."""
    scores = matmul(2 * Z[rows], Z.T)
    scores -= norms  # now −e_ij, but for the term ‖z_i‖²
    np.fill_diagonal(scores[:, rows], -np.inf)  # no sample picks itself
    scores -= scores.max(axis=1, keepdims=True)  # changes no p_ij, and keeps a term at 1
    P = np.exp(scores.clip(-100, 0))  # exp is slow where it underflows
    P *= 1 / P.sum(axis=1, keepdims=True)
    return P


def nca_objective(L: Array, X: Array, y: Array) -> tuple[float, Array]:
    """J and its gradient (d', d), by :eq:`red-nca-f` and :eq:`red-nca-matrix`.

    L has shape (d', d), X (m, d) and y (m,).
    """
    m = len(X)
    X = X - X.mean(axis=0)  # changes no distance, and keeps the products small
    Z = matmul(L, X.T).T  # step 1: row i is z_i = L x_i
    norms = squared_norms(Z)
    p = np.empty(m)
    AX = np.empty(X.shape)
    gamma = np.zeros(m)  # the column sums of A: the diagonal of Γ
    for rows in blocks(m, 4 * m):  # a few rows i at a time, to save memory
        P = pick_probabilities(Z, norms, rows)
        Y = y[rows, None] == y  # step 2
        p[rows] = np.vecdot(P, Y)
        A = P * (p[rows, None] - Y)  # step 3
        AX[rows] = matmul(A, X)
        gamma += A.sum(axis=0)
    XAX = matmul(X.T, AX)
    gradient = 2 / m * matmul(L, matmul(X.T * gamma, X) - XAX - XAX.T)
    return float(p.mean()), gradient


def maximise(L: Array, X: Array, y: Array, options: dict, callback: Any) -> Any:
    """Maximise :eq:`red-nca-f` from the start L. SciPy minimises, and takes L flat."""

    def loss(flat: Array) -> tuple[float, Array]:
        value, gradient = nca_objective(flat.reshape(L.shape), X, y)
        return -value, -gradient.ravel()

    return minimize(  # step 4
        loss, L.ravel(), method="L-BFGS-B", jac=True, options=options, callback=callback
    )


def _starting_map(X: Array, y: Array, n_components: int) -> Array:
    """The identity, or if columns must go, the directions that mostly separate the class means."""
    L = np.eye(X.shape[1])
    if n_components < len(L):
        means = np.array([X[y == c].mean(axis=0) for c in range(y.max() + 1)])[y]
        L = principal_axes(means + 0.1 * (X - means), np.zeros(len(L)), n_components)[1].T
    return L * SPREAD / (np.sqrt(squared_norms(matmul(X, L.T)).mean()) or 1)


@dataclass(eq=False, repr=False)
class NCA(Reducer):
    """Learn a linear map L after which a sample's neighbours tend to share its class.

    The search runs on standardised columns, so the learned distances do not depend on the
    columns' units or origins. (On raw columns the first probabilities can all be 0 or 1, and the
    gradient vanishes.) A constant column gets the weight 0.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of rows of L. None keeps all d.
    max_iter : int, default=200
        The most steps of L-BFGS. (scikit-learn's 50 sometimes stops short.)
    tol : float, default=1e-5
        Stop when a step raises the objective, which lies between 0 and 1, by less than this.
    max_samples : int, default=20000
        More rows than this are refused, since each step visits all m×m pairs, a block at a time.
    record : bool, default=False
        Keep every step in `history_`.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    components_ : ndarray of shape (d', d)
        L, in the units of X. The Mahalanobis matrix is LᵀL.
    mean_ : ndarray of shape (d,)
        `transform` subtracts it first, which changes no distance.
    objective_ : float
    n_iter_ : int
    history_ : list of dict
        With `record`: the "components" and "objective" at the start and after each step.

    Examples
    --------
    >>> X = [[0, 0], [0, 5], [0, 10], [1, 1], [1, 6], [1, 11]]
    >>> round(NCA().fit(X, [0, 0, 0, 1, 1, 1]).objective_, 2)
    1.0
    """

    n_components: int | None = None
    _: KW_ONLY
    max_iter: int = integer(200)
    tol: float = number(1e-5, at_least=0)
    max_samples: int = MAX_SAMPLES
    record: bool = False
    verbose: bool = False

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Maximise the objective from a start that treats all standardised columns alike."""
        X = self._check_rows(X)
        d = X.shape[1]
        classes, codes, _ = check_labels(y, len(X))
        if len(classes) < 2:
            raise ValueError("NCA needs 2 or more classes, but y has 1 class. Add rows of another.")
        codes = codes.astype(np.min_scalar_type(len(classes)))  # narrow numbers compare faster
        count = self._set_dimension(d if self.n_components is None else self.n_components, d, X)
        offsets, self.mean_ = centre(X)
        unit = column_spreads(offsets)
        standard = offsets / unit
        start = _starting_map(standard, codes, count)

        def report(flat: Array, steps: int = 1) -> None:
            bar.update(steps)
            if self.record:
                L = flat.reshape(count, d)
                value = nca_objective(L, standard, codes)[0]
                self.history_.append({"components": L / unit, "objective": value})

        self.history_: list[dict[str, Any]] = []
        options = {"maxiter": self.max_iter, "ftol": self.tol, "gtol": 1e-9}
        with tqdm(total=self.max_iter, disable=not self.verbose, desc="NCA") as bar:
            report(start, steps=0)
            found = maximise(start, standard, codes, options, report)
        if found.status == 1:
            warn_unconverged(self)
        self.components_ = found.x.reshape(count, d) / unit
        self.objective_ = -float(found.fun)
        self.n_iter_ = max(found.nit, 1)
        return self

    def transform(self, X: Any) -> Array:
        """The (n, d') points L(x − mean), whose Euclidean distances are the learned ones."""
        return (check_features(self, X, reset=False) - self.mean_) @ self.components_.T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
