"""Drawings of a classifier's test results, which stay legible with many classes or columns."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlcore.evaluation import confusion_matrix, roc_auc, roc_curve
from mlcore.notebook.plots import heatmap, legend_of, short_names
from mlcore.notebook.style import COLORS, GREY
from mlcore.notebook.words import final


def draw_bars(ax: Axes, values: pd.Series, errors: pd.Series, *, most: int = 15) -> None:
    """Draw the `most` largest of some named values as bars, each with its error to either side."""
    top = values.nlargest(most)
    ax.barh(range(len(top)), top, xerr=errors[top.index], color=COLORS[5], ecolor=GREY)
    ax.set_yticks(range(len(top)), short_names(top.index, 40))
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set(ylim=(len(top) - 0.4, -0.6))


def draw_confusion(ax: Axes, y_true: ArrayLike, y_pred: ArrayLike, *, most: int = 15) -> None:
    """Draw the confusion matrix of the `most` commonest classes, each row shaded by its shares.

    Predictions of any further classes share a last column.
    """
    counts = confusion_matrix(y_true, y_pred)
    sizes = counts.sum(axis=1)
    names = sorted(sizes.nlargest(most).index, key=_as_people_sort)
    shown = counts.loc[names, names]
    columns = short_names(names, 20)
    if len(counts) > most:
        shown = pd.concat([shown, sizes[names] - shown.sum(axis=1)], axis=1)
        columns.append("all others")
    heatmap(ax, shown.div(sizes[names].clip(lower=1), axis=0), "", vmin=0, vmax=1.6)
    for (i, j), count in np.ndenumerate(shown):
        ax.text(j, i, str(count or ""), ha="center", va="center", size=9)
    slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(columns)), columns, **slanted if len("".join(columns)) > 30 else {})
    ax.set_yticks(range(len(names)), columns[: len(names)])
    ax.set(xlabel="predicted class", ylabel="true class")


def draw_roc(ax: Axes, y_true: ArrayLike, scores: pd.DataFrame, *, most: int = 8) -> None:
    """Draw the ROC curve of each class against the rest, for the `most` commonest classes.

    `scores` has a column for each class, as `evaluation.class_scores` gives. A class has no curve
    if it has no column, or if none or all of the rows belong to it.
    """
    y = pd.Series(np.asarray(y_true))
    sizes = y.value_counts().sort_index()
    sizes = sizes[sizes.index.isin(scores.columns) & (sizes < len(y))]
    names = sorted(sizes.nlargest(most).index, key=_as_people_sort)
    curves, labels = [], short_names(names, 24)
    for k, name in enumerate(names):
        ranking = y == name, scores.iloc[:, scores.columns.get_loc(name)]
        dashes = ("-", "--", "-.", ":")[k % 4]
        curves += ax.plot(*roc_curve(*ranking)[:2], dashes, color=COLORS[k % len(COLORS)])
        labels[k] = final(f"{labels[k]}: {roc_auc(*ranking):.3f}")
    ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    if curves:
        legend_of(ax, curves, labels, title="class: area", loc="upper left", bbox_to_anchor=(1, 1))
    else:
        ax.set(title="no curve: that takes rows of two classes")


def _as_people_sort(name: Any) -> Any:
    """A key that puts the text "2" before "10"."""
    return name.zfill(20) if isinstance(name, str) and name.isdecimal() else name
