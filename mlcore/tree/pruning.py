"""Pruning, against a validation set or by a price on leaves: which nodes to turn into leaves."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from mlcore.ties import TIE
from mlcore.tree.structure import Tree
from mlcore.validation import Array


def right_as_leaf(tree: Tree, ends: Array, label: Array) -> Array:
    """R: the validation weight that each node's label gets right, of the rows that reach it.

    ends (nodes, N) the validation weight of each class at each leaf, label (nodes,) → (nodes,)
    """
    reach = ends.copy()
    parent = tree.parent
    for s in range(len(parent) - 1, 0, -1):
        reach[parent[s]] += reach[s]
    return reach[np.arange(len(label)), label]


def pre_prune(parent: Array, R: Array) -> Array:
    """Which nodes fail :eq:`tree-pre`. parent, R (nodes,) → (nodes,) mask"""
    as_split = np.zeros(len(R))
    for s in range(1, len(R)):  # step 1; node 0 is the root
        as_split[parent[s]] += R[s]
    return as_split <= R * (1 + TIE)  # step 2


def post_prune(parent: Array, R: Array, ties: bool = False) -> Array:
    """Which nodes :eq:`tree-post` makes leaves. With `ties`, it cuts at a draw too.

    parent, R (nodes,), with parents before their children → (nodes,) mask
    """
    as_subtree = np.zeros(len(R))
    for s in range(len(R) - 1, 0, -1):  # from the bottom up
        B = max(R[s], as_subtree[s])  # step 1
        as_subtree[parent[s]] += B  # step 2
    if ties:
        return as_subtree * (1 - TIE) <= R
    return as_subtree * (1 + TIE) < R  # step 3


PRUNERS: dict[str, Callable[[Array, Array], Array]] = {
    "pre": pre_prune,
    "post": post_prune,
    "reduced_error": partial(post_prune, ties=True),
}


def weakest_links(parent: Array, gain: Array, added: Array) -> tuple[Array, list]:
    """The price :eq:`tree-link` that makes each node a leaf, and the cuts in order.

    A node's split removes `gain` of the impurity and makes `added` more leaves.
    A cut is a tuple: its price, and the gain and the leaves that it gives up.
    """
    price = np.full(len(parent), np.inf)
    cuts: dict[int, list] = defaultdict(list)
    for s in np.flatnonzero(added)[::-1]:  # children before their parents
        G, L = gain[s], added[s]  # step 1
        below = sorted(cuts.pop(s, []))
        while below and below[-1][0] >= G / L:  # step 2
            _, more_gain, more_leaves = below.pop()
            G += more_gain
            L += more_leaves
        price[s] = G / L  # step 3
        cuts[parent[s]] += [*below, (price[s], G, L)]
    return price, cuts[-1]  # the root's parent is −1


def cut_back(tree: Tree, cut: Array) -> Tree:
    """The tree with the `cut` nodes as leaves."""
    alive = np.ones(len(cut), dtype=bool)
    for s, parent in enumerate(tree.parent[1:], start=1):
        alive[s] = alive[parent] and not cut[parent]
    tree = Tree(*[each[alive] for each in tree])
    tree.feature[cut[alive]] = -1
    tree.gap[cut[alive]] = np.nan
    tree.n_children[cut[alive]] = 0
    return tree
