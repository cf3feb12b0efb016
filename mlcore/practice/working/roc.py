"""The ROC curve, point by point, and the area under it."""

from typing import Any

import numpy as np

from mlcore.evaluation import confusion_counts, roc_auc, roc_curve
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import fraction, line, number, share, total
from mlcore.practice.working.board import Working, cite, in_full, quoted
from mlcore.practice.working.tables import row_names, rows
from mlcore.validation import check_target


def roc(y_true: Any, score: Any, *, pos_label: Any = None) -> Working:
    FPR, TPR, thresholds = curve = roc_curve(y_true, score, pos_label)
    board = Working(tr("The ROC curve and its area"), curve)
    m_plus, _, _, m_minus = confusion_counts(y_true, y_true, pos_label)
    FP, TP = np.rint(FPR * m_minus), np.rint(TPR * m_plus)
    names, score = row_names(y_true), check_target(score)
    board.step(
        tr("Lower the threshold"),
        tr(
            "The positive class is {label}, so $m_+ = {m_plus}$ and $m_- = {m_minus}$. The curve "
            "starts at $(0, 0)$. Each row that reaches the threshold is called positive: it moves "
            "the curve up if it is, and right if it is not. By {equation}:",
            label=quoted(1 if pos_label is None else pos_label),
            m_plus=m_plus,
            m_minus=m_minus,
            equation=cite("eval-rates"),
        ),
    )
    board.table(
        [tr("threshold"), tr("newly called positive"), "$TP$", "$FP$", "FPR", "TPR"],
        (
            [in_full(t), rows(names[score == t]), tp, fp, share(fp, m_minus), share(tp, m_plus)]
            for t, tp, fp in zip(thresholds[1:], TP[1:], FP[1:], strict=True)
        ),
    )
    for t in thresholds[1:][(np.diff(TP) > 0) & (np.diff(FP) > 0)]:
        board.say(
            tr(
                "**A tie** at {threshold}: no threshold parts {rows}, which are of both classes. "
                "They enter together, and the curve takes a slanting step.",
                threshold=in_full(t),
                rows=rows(names[score == t]),
            ),
        )
    board.step(
        tr("Add up the area"),
        tr(
            "Each move to the right adds its width times its mean height. By {equation}:",
            equation=cite("eval-auc"),
        ),
    )
    strips = []
    for r in np.flatnonzero(np.diff(FP)):
        before, after = share(TP[r], m_plus), share(TP[r + 1], m_plus)
        height = before if TP[r] == TP[r + 1] else (before + after) / number(2)
        strips.append(share(FP[r + 1] - FP[r], m_minus) * height)
    area = fraction(roc_auc(y_true, score, pos_label))
    board.lines([line(r"\operatorname{AUC}", total(strips), area)])
    return board
