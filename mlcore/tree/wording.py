"""A tree in words: its tests, the answers on its branches, and its rules."""

from math import floor, log10
from typing import Any

import numpy as np
from sklearn.base import is_regressor

from mlcore.tree.grower import OTHERS
from mlcore.validation import Array


def one_line(text: Any) -> str:
    """A name with a space in place of each line break."""
    return " ".join(str(text).splitlines())


def figures(value: float, within: float) -> str:
    """A number with just the digits that place it to a hundredth of `within`."""
    rounded = round(float(value), 2 - floor(log10(min(within, 1e308))))
    return repr(rounded + 0.0).removesuffix(".0").replace("-", "−")


def category_answers(names: list[Any], branches: Array) -> list[str]:
    """What leads down each branch of a test on a column whose categories are `names`."""
    seen = branches[branches != OTHERS]
    answers = [f"= {one_line(names[code])}" for code in seen]
    if len(names) - len(seen) > 3:
        answers.append("= any other")
    elif len(names) > len(seen):
        others = np.setdiff1d(np.arange(len(names)), seen)
        answers.append("= " + " or ".join(one_line(names[code]) for code in others))
    return answers


def label_texts(model: Any) -> list[str]:
    """What each node predicts. Means get the digits that tell a typical one from the root's."""
    labels = model._predictions()
    if not is_regressor(model):
        return [one_line(label) for label in labels]
    apart = np.abs(labels - labels[0])
    within = np.quantile(apart, 0.5) or apart.max() or abs(labels[0]) or 1
    return [figures(label, min(within, abs(label) or 1)) for label in labels]


def write_rules(table: Any, tree: Any, labels: list[str]) -> str:
    """A line for each leaf, from the table of a tree's nodes."""
    nodes = list(table.itertuples())
    first = tree.first_child
    lines = []
    waiting = [(0, "")]
    while waiting:
        n, path = waiting.pop()
        children = range(first[n], first[n] + tree.n_children[n])
        start = f"{path} and" if n else "if"
        waiting += [(c, f"{start} {nodes[n].test} {nodes[c].answer}") for c in children[::-1]]
        if not children:
            lines.append(f"{path or 'always'}: {labels[n]} ({nodes[n].weight:.6g})")
    return "\n".join(lines)
