"""Tree-augmented naive Bayes."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import rel_entr

from mlcore.bayes.counting import MAX_CELLS, count
from mlcore.bayes.one_dependent import OneDependent, Parents
from mlcore.encoding import column_position
from mlcore.ties import TIE, first_best
from mlcore.validation import Array, integer, number


def conditional_mutual_information(counts: Array) -> float:
    """I(xⱼ; xₖ | c) in nats, :eq:`bay-cmi`, from counts of (c, xⱼ, xₖ)."""
    counts = counts[counts.any(axis=(1, 2))]  # a class with no rows has no weight
    size = counts.sum(axis=(1, 2), keepdims=True)
    joint = counts / size  # P(u, v | c)
    apart = joint.sum(axis=2, keepdims=True) * joint.sum(axis=1, keepdims=True)
    terms = rel_entr(joint, apart)  # p ln(p / q), with q = P(u | c) P(v | c)
    return float(np.sum(size / size.sum() * terms))


def pair_weights(codes: Array, y: Array, N: int, V: Array) -> Array:
    """What each edge would add to :eq:`bay-tan`, as (d, d). codes[j] is attribute j."""
    d, m = codes.shape
    weights = np.zeros((d, d))
    for j, k in combinations(range(d), 2):  # step 1
        counts = count([y, codes[j], codes[k]], [N, V[j], V[k]])
        weights[j, k] = counts.sum() / m * conditional_mutual_information(counts)
    return weights + weights.T


def maximum_spanning_tree(weights: Array, root: int = 0) -> Parents:
    """Prim's algorithm on symmetric weights: each node's parent, in the order added."""
    parents: Parents = {root: None}  # step 2
    heaviest = weights[root].astype(float)  # each node's best edge into the tree
    link = np.full(len(weights), root)  # and the other end of that edge
    while len(parents) < len(weights):  # step 5
        heaviest[list(parents)] = -np.inf
        new = int(first_best(1 + heaviest))  # step 3; with the 1, 1e-17 ties with 0
        parents[new] = int(link[new])
        better = weights[new] > heaviest + TIE  # step 4
        heaviest[better] = weights[new, better]
        link[better] = new
    return parents


@dataclass(eq=False, repr=False)
class TAN(OneDependent):
    """Naive Bayes plus the tree of attributes that maximises the likelihood, :eq:`bay-tan`.

    Numeric columns are cut into bins. Missing cells and unseen categories are summed out.

    Parameters
    ----------
    root : name or position, default=0
        The attribute that the arrows point away from.
    alpha, n_bins, categorical_features, max_cells
        As for `SPODE`.

    Attributes
    ----------
    mutual_information_ : ndarray of shape (d, d)
        The weights I(xⱼ; xₖ | c), each times the share of rows in which both cells are known.
    edges_ : list of (parent, child)
        The arrows between attributes. The class is a parent of them all.
    cuts_ : dict of ndarray
        The boundaries between bins, for the position of each numeric column.

    Examples
    --------
    >>> from mlcore.datasets import load_watermelon
    >>> X, y = load_watermelon("2.0")
    >>> TAN().fit(X[["root", "sound", "navel"]], y).edges_
    [('root', 'navel'), ('root', 'sound')]
    """

    root: Any = 0
    alpha: float = number(1.0, at_least=0, below=np.inf)
    n_bins: int = integer(5, at_least=2)
    categorical_features: Any = None
    max_cells: int = number(MAX_CELLS, at_least=1)

    def _learn(self, codes: Array, y: Array) -> None:
        names = self.encoding_.names
        first = self.root == 0 and 0 not in names  # the default, whatever the columns are called
        root = 0 if first else column_position("root", self.root, names)
        self.mutual_information_ = pair_weights(codes, y, len(self.classes_), self.sizes_)
        parents = maximum_spanning_tree(self.mutual_information_, root)
        self.tree_ = self._fit_tree(parents, codes, y)
        self.edges_ = self._edges(parents)
