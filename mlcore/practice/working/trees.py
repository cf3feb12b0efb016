"""A decision tree, with the score of every attribute at every node."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from mlcore.practice.words import message, spaced, tr
from mlcore.practice.working import splits
from mlcore.practice.working.arithmetic import (
    Term,
    comparable,
    fraction,
    line,
    log2,
    number,
    share,
    total,
)
from mlcore.practice.working.board import Working, cite, in_full, listed, maths, quoted, text
from mlcore.practice.working.pruning import prune
from mlcore.practice.working.tables import at_most, best, column_names, row_names, rows, tie
from mlcore.ties import TIE
from mlcore.tree import total_entropy, total_error, total_gini
from mlcore.validation import Array, check_labels

SIDES = message("up to {threshold}"), message("above {threshold}")
TITLES = {
    "entropy": message("A decision tree by gain"),
    "gain_ratio": message("A decision tree by gain ratio"),
    "gini": message("A decision tree by Gini index"),
    "error": message("A decision tree by error"),
}


def grow(model: Any, X: Any, y: Any, *, X_val: Any = None, y_val: Any = None) -> Working:
    splits.check_plain(model)
    if model.pruning is not None:
        return prune(model, grow(clone(model).set_params(pruning=None), X, y), X, y, X_val, y_val)
    model.fit(X, y, X_val=X_val, y_val=y_val)
    at_most(8, len(model.classes_), "classes")
    board = Working(tr(TITLES[model.criterion]), model)
    values, codes = splits.encoded(model, X), check_labels(y)[1]
    board.say(*_rule(model.criterion, bool(np.isnan(values).any())))
    reach, paths = splits.reach(model.tree_, values), splits.paths(model, X)
    for s in splits.depth_first(model.tree_):
        node = Node(board, model, values, codes, reach[s], column_names(X))
        here = [
            name
            if abs(u - 1) < TIE
            else tr("{name} (weight {weight})", name=name, weight=maths(fraction(u)))
            for name, u in zip(row_names(X), reach[s], strict=True)
            if u
        ]
        holds = (
            tr("It has {rows}: {census}.", rows=rows(here), census=node.census(reach[s]))
            if here
            else tr("It has no row.")
        )
        is_leaf = model.tree_.feature[s] < 0
        board.step(tr("At {path}", path=paths[s]), holds, node.leaf(s) if is_leaf else "")
        if not is_leaf:
            node.split(s)
    board.step(tr("The tree"))
    board.say(splits.outline(model, X))
    return board


def _rule(criterion: str, gaps: bool) -> list[str]:
    by_gain = tr(
        "At each node we find every attribute's gain, by {entropy} and {gain}.",
        entropy=cite("tree-entropy"),
        gain=cite("tree-gain"),
    )
    rule = {
        "entropy": tr("The largest wins."),
        "gain_ratio": tr(
            "Of those with at least the average gain, the largest ratio wins, by {ratio} and "
            "{c45}.",
            ratio=cite("tree-ratio"),
            c45=cite("tree-c45"),
        ),
        "gini": tr(
            "Each branch has an impurity, by {equation}. An attribute's index is their mean, "
            "weighted by the branches' sizes, and the smallest wins.",
            equation=cite("tree-gini"),
        ),
        "error": tr(
            "Each branch is wrong on all but its largest class. An attribute's index is the share "
            "of the rows that its branches get wrong, and the smallest wins."
        ),
    }[criterion]
    missing = tr(
        "Where cells are missing, by {missing}, the gain is found on the rows that have a value, "
        r"and multiplied by their share $\rho$; the largest gain wins. By {share}, a row with no "
        "value goes down every branch, with part of its weight.",
        missing=cite("tree-missing"),
        share=cite("tree-share"),
    )
    return [by_gain * (criterion in ("entropy", "gain_ratio")), rule, missing * gaps]


def _spread(sizes: Array) -> Term:
    """The entropy of some counts."""
    shares = [share(n, sizes.sum()) for n in sizes[sizes > 0]]
    return -total(p * log2(p) for p in shares)


@dataclass
class Node:
    """The rows at one node, with their weights, and the board on which they are worked."""

    board: Working
    model: Any
    values: Array
    y: Array
    weights: Array
    names: list[str]

    @property
    def by_index(self) -> bool:
        """Whether to compare the impurity that is left. With gaps, only gains are comparable."""
        gaps = np.isnan(self.values[self.weights > 0]).any()
        return self.model.criterion in ("gini", "error") and not gaps

    def counts(self, weights: Array) -> Array:
        return np.bincount(self.y, weights, len(self.model.classes_))

    def census(self, weights: Array) -> str:
        counts = self.counts(weights)
        classes = [c for c in self.model.seen_order_ if counts[c]]
        return listed(
            tr("{count} of {label}", count=maths(counts[c]), label=quoted(self.model.classes_[c]))
            for c in classes
        )

    def leaf(self, s: int) -> str:
        counts, label = self.counts(self.weights), text(self.model.nodes()["label"][s])
        if not counts.any():
            return tr("It is a leaf with its parent's class, **{label}**.", label=label)
        if np.count_nonzero(counts) == 1:
            return tr("It is a leaf, **{label}**.", label=label)
        here = self.values[self.weights > 0]
        if self.model.tree_.depth[s] == self.model.max_depth:
            why = tr(
                "The tree may go no deeper, so it is a leaf with the largest class, **{label}**.",
                label=label,
            )
        elif not any(len(splits.thresholds(column)) for column in here.T):
            why = tr(
                "No attribute tells these rows apart, so it is a leaf with the largest class, "
                "**{label}**.",
                label=label,
            )
        else:
            why = tr(
                "There is too little here to split, so it is a leaf with the largest class, "
                "**{label}**.",
                label=label,
            )
        tied = tie(
            map(text, self.model.classes_[best(counts)]),
            tr("{label}, which the table has first", label=label),
        )
        return spaced([why, tied])

    def impurity(self, weights: Array, name: str = "") -> tuple[str, Term]:
        """The line that finds the impurity of some rows, and its result."""
        counts = self.counts(weights)[self.model.seen_order_]
        n = counts.sum()
        if self.model.criterion == "gini":
            symbol, value = "Gini", fraction(max(total_gini(counts) / n, 0))
            working = number(1) - total(share(each, n) ** 2 for each in counts[counts > 0])
        elif self.model.criterion == "error":
            symbol, value = "Err", fraction(total_error(counts) / n)
            working = number(1) - share(counts.max(), n)
        else:
            symbol, value, working = "Ent", number(total_entropy(counts) / n), _spread(counts)
        name = rf"\operatorname{{{symbol}}}{name}"
        if np.count_nonzero(counts) == 1:
            return f"${name} = 0$", number(0)
        return line(name, working, value), value

    def split(self, s: int) -> None:
        tree, criterion = self.model.tree_, self.model.criterion
        self.board.lines([self.impurity(self.weights, "(D)")[0]])
        chosen, here = tree.feature[s], self.values[self.weights > 0]
        useful = [j for j, column in enumerate(here.T) if len(splits.thresholds(column))]
        cut = tree.gap[s].mean()
        found = [self.attribute(j, cut if j == chosen else None) for j in useful]
        merit, ratio, shown = np.transpose(found)
        names = np.array(self.names, object)[useful]
        summary = [
            [tr("index") if self.by_index else tr("gain"), *map(comparable, shown)],
            [tr("ratio"), *ratio],
        ]
        if len(useful) > 1:
            self.board.table(["", *names], summary[: 1 + (criterion == "gain_ratio")])
        if criterion == "gain_ratio":
            above = merit >= merit.mean() - TIE
            average = line("", total(merit) / len(merit), merit.mean())
            self.board.say(
                tr(
                    "The average gain is {average}, reached by {names}.",
                    average=average,
                    names=listed(names[above]),
                )
            )
            merit = np.where(above, ratio, -1)
        leaders, winner = best(merit + 1), self.names[chosen]
        if useful.index(chosen) in leaders:
            remark = tie(names[leaders], winner)
        else:
            remark = tr(
                "The best score is that of {names}, but a split must give a whole row's weight to "
                "each of two branches.",
                names=listed(names[leaders]),
            )
        self.board.say(remark, tr("So we split on **{winner}**.", winner=winner))

    def attribute(self, j: int, cut: float | None) -> tuple[float, float, float]:
        """Write one attribute's score, and return its gain, its ratio and that score."""
        column, name, criterion = self.values[:, j], self.names[j], self.model.criterion
        if categories := self.model.encoding_.categories[j]:
            self.board.say(tr("Try {name}:", name=name))
            answers = [text(each) for each in categories]
        else:
            cut = self.threshold(j, cut)
            column, answers = (
                splits.sides(column, cut),
                [tr(side, threshold=in_full(cut)) for side in SIDES],
            )
        gain, spread, ratio, _ = splits.scores([column], self.y, self.weights, criterion).iloc[0]
        parts = {v: u for v in range(len(answers)) if (u := self.weights * (column == v)).any()}
        known, sizes = (
            np.sum([*parts.values()], axis=0),
            np.array([u.sum() for u in parts.values()]),
        )
        lines, terms = [], []
        if gaps := sizes.sum() < self.weights.sum() - TIE:
            working, before = self.impurity(known, r"(\tilde D)")
            lines.append(
                tr("with a value, {census}: {working}", census=self.census(known), working=working)
            )
        else:
            before = self.impurity(known)[1]
        for v, u in parts.items():
            working, impurity = self.impurity(u)
            lines.append(
                tr(
                    "{branch}, with {census}: {working}",
                    branch=answers[v],
                    census=self.census(u),
                    working=working,
                )
            )
            terms.append(share(u.sum(), sizes.sum()) * impurity)
        shown = round(before.write(15).value - gain, 14) if self.by_index else gain
        if self.by_index:
            lines.append(line(rf"\text{{{tr('index')}}}", total(terms), fraction(shown)))
        else:
            drop = before - total(terms)
            drop = share(sizes.sum(), self.weights.sum()) * drop if gaps else drop
            lines.append(line(r"\operatorname{Gain}", drop, gain))
        if criterion == "gain_ratio" and spread:
            lines.append(line(r"\operatorname{IV}", _spread(sizes), spread))
            lines.append(line(r"\operatorname{Ratio}", number(gain) / spread, ratio))
        self.board.lines(lines)
        return gain, ratio, shown

    def threshold(self, j: int, cut: float | None) -> float:
        """Write the gain of each threshold on a column, and return the one to take."""
        column = self.values[:, j]
        cuts = splits.thresholds(column[self.weights > 0])
        tests = [splits.sides(column, each) for each in cuts]
        gains = splits.scores(tests, self.y, self.weights, self.model.criterion)["gain"].to_numpy()
        leaders = cuts[best(gains + 1)]
        cut = leaders[0] if cut is None else cut
        self.board.say(
            tr(
                "Try {name}. By {equation}, each midpoint is a candidate, and is scored like an "
                "attribute with two values:",
                name=self.names[j],
                equation=cite("tree-threshold"),
            ),
        )
        shown = self.impurity(self.weights)[1].write(15).value - gains if self.by_index else gains
        headings = [tr("threshold"), tr("index") if self.by_index else tr("gain")]
        self.board.table(headings, zip(map(in_full, cuts), map(comparable, shown), strict=True))
        self.board.say(
            tie(map(in_full, leaders), in_full(cut)), tr("At {threshold}:", threshold=in_full(cut))
        )
        return cut
