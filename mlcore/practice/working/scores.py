"""The confusion matrix, and the scores that are read from it."""

from typing import Any

import numpy as np

from mlcore import evaluation
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import fraction, line, number, total
from mlcore.practice.working.board import Working, cite, quoted, text
from mlcore.practice.working.tables import MAX_COLUMNS, at_most


def confusion(y_true: Any, y_pred: Any, *, pos_label: Any = None) -> Working:
    counts = evaluation.confusion_matrix(y_true, y_pred)
    at_most(MAX_COLUMNS, len(counts), "classes")
    board = Working(tr("Scores from the confusion matrix"), counts)
    classes, cells = counts.index.tolist(), counts.to_numpy()
    board.step(
        tr("Count"), tr("Each sample goes in the row of its true class, under its prediction.")
    )
    board.table(
        ["", *(tr("predicted {label}", label=text(c)) for c in classes)],
        ([tr("truly {label}", label=text(c)), *row] for c, row in zip(classes, cells, strict=True)),
    )
    board.step(
        tr("Accuracy"),
        tr("The right answers are on the diagonal. By {equation}:", equation=cite("eval-accuracy")),
    )
    accuracy = fraction(evaluation.accuracy(y_true, y_pred))
    board.lines([line(r"\operatorname{acc}", total(cells.diagonal()) / cells.sum(), accuracy)])
    if pos_label is None and (set(classes) <= {0, 1} or set(classes) <= {-1, 1}):
        pos_label = 1
    if pos_label is not None:
        _one_class(board, y_true, y_pred, pos_label)
        return board
    scores = [_one_class(board, y_true, y_pred, c) for c in classes]
    board.step(
        tr("Over all classes"),
        tr("By {equation}, each class counts alike:", equation=cite("eval-macro")),
    )
    averages = []
    for (name, score), each in zip(SCORES.items(), np.transpose(scores), strict=True):
        if not np.isnan(each).any():
            mean = fraction(score(y_true, y_pred, average="macro"))
            name = rf"{name}_{{\text{{macro}}}}".replace("_1_{", "_{1,")
            averages.append(line(name, total(map(fraction, each)) / len(each), mean))
    board.lines(averages)
    board.say(
        tr(
            "Pooling the counts, as in {equation}, makes each score the accuracy.",
            equation=cite("eval-micro"),
        )
    )
    return board


SCORES: dict[str, Any] = {
    "P": evaluation.precision,
    "R": evaluation.recall,
    "F_1": evaluation.f_beta,
}


def _one_class(board: Working, y_true: Any, y_pred: Any, positive: Any) -> list[float]:
    """Write the three scores of one class, and return them, with NaN for 0/0."""
    TP, FP, FN, TN = evaluation.confusion_counts(y_true, y_pred, positive)
    board.step(
        tr("With {label} as the positive class", label=quoted(positive)),
        tr(
            "$TP = {TP}$, $FP = {FP}$, $FN = {FN}$ and $TN = {TN}$. By {precision_recall} and "
            "{f1}:",
            TP=TP,
            FP=FP,
            FN=FN,
            TN=TN,
            precision_recall=cite("eval-precision-recall"),
            f1=cite("eval-f1"),
        ),
    )
    hits = number(2) * TP
    formulas = [
        (r"\dfrac{TP}{TP + FP}", number(TP) / (number(TP) + FP), TP + FP),
        (r"\dfrac{TP}{TP + FN}", number(TP) / (number(TP) + FN), TP + FN),
        (r"\dfrac{2\,TP}{2\,TP + FP + FN}", hits / (hits + FP + FN), TP + FP + FN),
    ]
    lines, values = [], []
    for (name, score), (formula, working, n) in zip(SCORES.items(), formulas, strict=True):
        values.append(score(y_true, y_pred, pos_label=positive) if n else np.nan)
        undefined = tr("${name}$ has no value, since its denominator is 0.", name=name)
        lines.append(line(f"{name} = {formula}", working, fraction(values[-1])) if n else undefined)
    board.lines(lines)
    return values
