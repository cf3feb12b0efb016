"""What trees, their pruning and boosted stumps have in common: nodes, branches and thresholds."""

from typing import Any

import numpy as np
import pandas as pd

from mlcore.encoding import encode
from mlcore.practice.words import tr
from mlcore.practice.working.board import either, in_full, labelled, text
from mlcore.practice.working.tables import check_scale, column_names, require
from mlcore.tree import attribute_scores
from mlcore.validation import Array


def check_plain(tree: Any) -> None:
    require(tree, min_samples_leaf=1, min_weight_fraction_leaf=0, max_features=None)
    require(tree, class_weight=None, ccp_alpha=0)


def encoded(model: Any, X: Any) -> Array:
    values = encode(model, X, reset=False)
    check_scale(values)
    return values


def thresholds(column: Array) -> Array:
    """The midpoints between a column's neighbouring values."""
    values = np.unique(column[~np.isnan(column)])
    return (values[:-1] + values[1:]) / 2


def sides(column: Array, threshold: float) -> Array:
    """0 at or below the threshold, 1 above it, and NaN for a gap."""
    return np.where(np.isnan(column), np.nan, column > threshold)


def scores(answers: list[Array], y: Array, weights: Array, criterion: str) -> pd.DataFrame:
    """The package's scores for tests that give these answers."""
    table = np.column_stack(answers)
    return attribute_scores(table, y, weights, criterion=criterion, categorical_features="all")


def reach(tree: Any, values: Array) -> Array:
    """(nodes, m): the share of each encoded row that comes to each node."""
    shares = tree.carry(np.eye(len(values)), values, to_leaves=True)
    for node in range(len(shares) - 1, 0, -1):
        shares[tree.parent[node]] += shares[node]
    return shares


def children(tree: Any, node: int) -> Array:
    return np.flatnonzero(tree.parent == node)


def branches(model: Any, X: Any) -> list[str]:
    """For each node, the answer that leads to it, as Markdown."""
    tree, names, found = model.tree_, column_names(X), [""]
    for node, parent in enumerate(tree.parent[1:], start=1):
        j, code = tree.feature[parent], tree.branch[node]
        if values := model.encoding_.categories[j]:
            rest = np.setdiff1d(range(len(values)), tree.branch[children(tree, parent)])
            codes = [code] if code < len(values) else rest
            found.append(f"{names[j]} = {either(text(values[v]) for v in codes)}")
        else:
            found.append(f"{names[j]} {'≤>'[code]} {in_full(tree.gap[parent].mean())}")
    return found


def paths(model: Any, X: Any) -> list[str]:
    """For each node, all the answers that lead to it, as Markdown."""
    found = [tr("the root")]
    for parent, answer in zip(model.tree_.parent[1:], branches(model, X)[1:], strict=True):
        path = tr("{path}, {answer}", path=found[parent], answer=answer)
        found.append(path if parent else answer)
    return found


def depth_first(tree: Any, node: int = 0) -> list[int]:
    return [node, *(each for child in children(tree, node) for each in depth_first(tree, child))]


def outline(model: Any, X: Any) -> str:
    """A tree as a nested list, with each leaf's class in bold."""
    tree, answers, labels = model.tree_, branches(model, X), model.nodes()["label"]
    answers[0] = tr("always")
    for s in np.flatnonzero(tree.feature < 0):
        answers[s] = labelled(answers[s], f"**{text(labels[s])}**")
    items = [f"{'  ' * (tree.depth[s] - 1)}- {answers[s]}" for s in depth_first(tree)[1:]]
    return "\n".join(items) or f"- {answers[0]}"
