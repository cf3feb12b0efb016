"""Chapter 6: the choice of an attribute, by gain, by gain ratio and by the Gini index."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.stats import entropy

from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import RIPE, Question, melons, shown
from mlcore.practice.words import message, tr
from mlcore.practice.working import worked
from mlcore.tree import DecisionTreeClassifier, attribute_scores
from mlcore.validation import Array

WEIGHTS = message("Weight each branch by its share of the rows.")
CLEAR = 0.0234
"""Two scores differ by this much at least, so that rounding cannot change the choice."""


def _entropy(y: Array) -> float:
    return entropy(np.unique(y, return_counts=True)[1], base=2)


def _gini(y: Array) -> float:
    return 1 - ((np.unique(y, return_counts=True)[1] / len(y)) ** 2).sum()


def _unweighted(impurity: Callable, column: pd.Series, y: Array) -> float:
    """The branches' plain mean, which a student gets who forgets their weights."""
    return float(np.mean([impurity(y[column == value]) for value in column.unique()]))


def _is_unclear(scores: pd.Series, X: pd.DataFrame, y: Array) -> bool:
    """Whether a score is near 0 or near the other, or the winner has an evenly split branch."""
    balance = pd.Series(np.where(y == "yes", 1, -1)).groupby(X[scores.idxmax()]).sum()
    return min(*scores, np.ptp(scores)) < CLEAR or not balance.all()


def _bases(bits: float) -> dict[str, float]:
    return {
        tr("Take logarithms to base 2, not natural ones."): bits * np.log(2),
        tr("Take logarithms to base 2, not to base 10."): bits * np.log10(2),
    }


def _choice(asks: str, scores: pd.Series) -> Part:
    return Part(asks, scores.idxmax(), options=tuple(scores.index))


def _question(criterion: str, X: pd.DataFrame, y: Array, parts: list[Part]) -> Question:
    scene = tr("A tree is to tell whether a melon is ripe. Its root has a branch for each value.")
    stump = DecisionTreeClassifier(criterion=criterion, max_depth=1)
    return Question([scene, shown(X, y, RIPE)], parts, lambda: worked(stump, X, y))


def gain(draw: Draw) -> Question | None:
    X, y = melons(draw, draw.integer(8, 12))
    gains = attribute_scores(X, y)["gain"]
    if _is_unclear(gains, X, y):
        return None
    whole = _entropy(y)
    parts = [Part(tr("What is the entropy of the whole table, in bits?"), whole, _bases(whole))]
    for name, value in gains.items():
        slips = {
            tr(WEIGHTS): whole - _unweighted(_entropy, X[name], y),
            tr("That is the entropy left after the split. The gain is the fall."): whole - value,
        }
        parts += [
            Part(
                tr("What is the information gain of {name}?", name=tr(name)),
                value,
                _bases(value) | slips,
            )
        ]
    choice = tr("Which attribute does the gain choose: colour or sound?")
    return _question("entropy", X, y, [*parts, _choice(choice, gains)])


def gain_ratio(draw: Draw) -> Question | None:
    X, y = melons(draw, draw.integer(8, 11))
    scores = attribute_scores(X, y)
    if _is_unclear(scores["gain"], X, y):
        return None
    parts = []
    for name, (gained, spread, ratio, _) in scores.iterrows():
        slips = {
            tr("That is the gain. Divide it by the intrinsic value."): gained,
            tr(WEIGHTS): (_entropy(y) - _unweighted(_entropy, X[name], y)) / spread,
        }
        parts += [
            Part(
                tr("What is the intrinsic value of {name}, in bits?", name=tr(name)),
                spread,
                _bases(spread),
            ),
            Part(tr("What is the gain ratio of {name}?", name=tr(name)), ratio, slips),
        ]
    return _question("gain_ratio", X, y, parts)


def gini(draw: Draw) -> Question | None:
    X, y = melons(draw, draw.integer(9, 12))
    falls = attribute_scores(X, y, criterion="gini")["gain"]
    if _is_unclear(falls, X, y):
        return None
    whole = _gini(y)
    squares = {tr("Take the sum of the squared shares from 1."): 1 - whole}
    parts = [Part(tr("What is the Gini value of the whole table?"), whole, squares)]
    for name, fall in falls.items():
        slips = {
            tr(WEIGHTS): _unweighted(_gini, X[name], y),
            tr("That is the fall. Give the impurity that is left."): fall,
        }
        asks = tr(
            "What is the Gini index of {name}: the impurity left after a split on it?",
            name=tr(name),
        )
        parts += [Part(asks, whole - fall, slips)]
    choice = tr("Which attribute does the Gini index choose: colour or sound?")
    return _question("gini", X, y, [*parts, _choice(choice, falls)])
