"""Pruning a tree against a validation set, node by node."""

from typing import Any

import numpy as np

from mlcore.practice.words import spaced, tr
from mlcore.practice.working import splits
from mlcore.practice.working.arithmetic import fraction, line, number, share, total
from mlcore.practice.working.board import Working, cite, maths, text
from mlcore.practice.working.tables import check_small, row_names, rows
from mlcore.tree import post_prune, pre_prune, right_as_leaf
from mlcore.validation import Array, check_column


def prune(model: Any, growth: Working, X: Any, y: Any, X_val: Any, y_val: Any) -> Working:
    if X_val is None or y_val is None:
        raise ValueError("To work pruning by hand, give the validation rows as X_val and y_val.")
    check_small(X_val)
    model.fit(X, y, X_val=X_val, y_val=y_val)
    pre = model.pruning == "pre"
    board = Working(tr("Pre-pruning") if pre else tr("Post-pruning"), model)
    full = growth.result
    tree, paths, labels = full.tree_, splits.paths(full, X), full.nodes()["label"].to_numpy()
    board.step(tr("The whole tree"), tr("Without pruning, the training rows give:"))
    board.say(splits.outline(full, X))
    if growth.has_tie:
        board.say(
            tr(
                "**A tie** arose in growing it, so another tree is as right. `pruning=None` shows "
                "where."
            )
        )

    truth = check_column("y_val", y_val).astype(object)
    reach = splits.reach(tree, splits.encoded(full, X_val))
    ends = (reach * (tree.feature < 0)[:, None]) @ (truth[:, None] == full.classes_)
    R = right_as_leaf(tree, ends, np.searchsorted(full.classes_, labels))
    board.step(
        tr("Send the validation rows down"),
        tr(
            "As a leaf, a node would name the largest class of its *training* rows. $R$ counts "
            "the validation rows that it would then get right."
        ),
    )
    names = row_names(X_val)
    board.table(
        [tr("node"), tr("as a leaf"), tr("is reached by"), tr("is right on"), "$R$"],
        (
            [
                paths[s],
                text(labels[s]),
                rows(names[here]),
                rows(names[here & (truth == labels[s])]),
                R[s],
            ]
            for s in splits.depth_first(tree)
            for here in [reach[s] > 0]
        ),
    )
    for s in splits.depth_first(tree):
        if tree.weight[s] and np.isclose(tree.proba[s], tree.proba[s].max()).sum() > 1:
            board.say(
                tr(
                    "**A tie** among the training classes at {path}. We take {label}, which the "
                    "table has first; another choice may prune differently.",
                    path=paths[s],
                    label=text(labels[s]),
                ),
            )
    if pre:
        _from_the_top(board, tree, paths, R)
    else:
        _from_the_bottom(board, tree, paths, R, ties=model.pruning == "reduced_error")
    board.step(tr("The pruned tree"))
    board.say(splits.outline(model, X))
    right = (round(each.score(X_val, y_val) * len(truth)) for each in (full, model))
    before, after = (line("", share(n, len(truth)), fraction(n / len(truth))) for n in right)
    board.say(
        tr(
            "The validation accuracy is {before} for the whole tree, and {after} for this one.",
            before=before,
            after=after,
        )
    )
    return board


def _compared(path: str, leaf: float, below: Array, cut: bool) -> str:
    sentences = [
        tr(
            "At {path}, a leaf gets {leaf} right, and the branches get {working}.",
            path=path,
            leaf=maths(leaf),
            working=line("", total(below), number(below.sum())),
        ),
        tr("**A tie**.") * bool(np.isclose(leaf, below.sum())),
        tr("Make it a leaf.") if cut else tr("Keep the split."),
    ]
    return spaced(sentences)


def _from_the_top(board: Working, tree: Any, paths: list[str], R: Array) -> None:
    board.step(
        tr("From the top"),
        tr("By {equation}, a split must get more right than a leaf.", equation=cite("tree-pre")),
    )
    cut, lines, reached = pre_prune(tree.parent, R), [], {0}
    for s in splits.depth_first(tree):
        if s in reached and len(below := splits.children(tree, s)):
            lines.append(_compared(paths[s], R[s], R[below], cut[s]))
            reached.update([] if cut[s] else below)
    board.lines(lines)


def _from_the_bottom(board: Working, tree: Any, paths: list[str], R: Array, ties: bool) -> None:
    board.step(
        tr("From the bottom"),
        tr(
            "By {equation}, a subtree becomes a leaf if the leaf gets as many right or more.",
            equation=cite("tree-post"),
        )
        if ties
        else tr(
            "By {equation}, a subtree becomes a leaf if the leaf gets more right.",
            equation=cite("tree-post"),
        ),
        tr("Each branch counts as it stands after its own pruning."),
    )
    cut, lines, B = post_prune(tree.parent, R, ties), [], R.copy()
    for s in reversed(range(len(R))):
        if len(below := splits.children(tree, s)):
            lines.append(_compared(paths[s], R[s], B[below], cut[s]))
            B[s] = R[s] if cut[s] else B[below].sum()
    board.lines(lines)
