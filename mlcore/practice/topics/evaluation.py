"""Chapter 2: scores, the ROC curve and the paired t-test."""

import numpy as np

from mlcore import evaluation
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import YES_NO, Question
from mlcore.practice.words import message, tr
from mlcore.practice.working import worked
from mlcore.practice.working.board import table

SPAM, OTHER = message("spam"), message("other")


def scores(draw: Draw) -> Question | None:
    m = draw.choice([20, 24, 25, 30])
    TP, FP, FN = draw.integer(3, 12), draw.integer(1, 7), draw.integer(1, 7)
    TN = m - TP - FP - FN
    if TN < 2 or FP == FN or TP == TN:
        return None
    y = np.repeat([SPAM, OTHER, SPAM, OTHER], [TP, FP, FN, TN])
    called = np.repeat([SPAM, OTHER], [TP + FP, FN + TN])
    P, R, F1 = (
        score(y, called, pos_label=SPAM)
        for score in (evaluation.precision, evaluation.recall, evaluation.f_beta)
    )
    return Question(
        [
            tr(
                "A filter is tried on {m} messages, of which {spam} are spam. It flags {flagged} "
                "messages, and {caught} of these are spam. Spam is the positive class.",
                m=m,
                spam=TP + FN,
                flagged=TP + FP,
                caught=TP,
            )
        ],
        [
            Part(
                tr("What is the accuracy?"),
                evaluation.accuracy(y, called),
                {
                    tr("That is the share of mistakes."): (FP + FN) / m,
                    tr("A message that is rightly let through counts too."): TP / m,
                },
            ),
            Part(
                tr("What is the precision?"),
                P,
                {tr("Precision divides by the messages flagged."): R},
            ),
            Part(
                tr("What is the recall?"),
                R,
                {tr("Recall divides by the messages that are spam."): P},
            ),
            Part(
                tr("What is $F_1$?"),
                F1,
                {tr("F₁ is a harmonic mean, not a plain one."): (P + R) / 2},
            ),
        ],
        lambda: worked(evaluation.confusion_matrix, y, called, pos_label=SPAM),
    )


def roc(draw: Draw) -> Question | None:
    score, y = np.array(draw.sample(range(1, 20), 9)) / 20, draw.integers(0, 1, 9)
    rank = draw.integer(3, 6)
    if y.sum() not in (4, 5) or not 0.52 < (area := evaluation.roc_auc(y, score)) < 0.97:
        return None
    FPR, TPR, threshold = (each[rank] for each in evaluation.roc_curve(y, score))
    called = tr("Divide by all the rows of that true class, not by the rows called positive.")
    return Question(
        [
            tr(
                "A model scores nine rows, of which those with $y = 1$ are positive. A row is "
                "called positive if its score is at or above the threshold."
            ),
            table([tr("row"), tr("score"), "$y$"], zip("123456789", score, y, strict=True)),
        ],
        [
            Part(
                tr(
                    "What is the true positive rate at the threshold {threshold}?",
                    threshold=f"{threshold:g}",
                ),
                TPR,
                {called: y[score >= threshold].mean()},
            ),
            Part(
                tr("What is the false positive rate there?"),
                FPR,
                {
                    called: 1 - y[score >= threshold].mean(),
                    tr("That is for true negatives."): 1 - FPR,
                },
            ),
            Part(
                tr("What is the area under the ROC curve?"),
                area,
                {
                    tr("Lower the threshold from the highest score, and go up for a positive."): 1
                    - area
                },
            ),
        ],
        lambda: worked(evaluation.roc_curve, y, score),
    )


def t_test(draw: Draw) -> Question | None:
    b, gaps = draw.integers(70, 90, 5), draw.integers(-2, 8, 5)
    if gaps.sum() % 5 or gaps.sum() <= 0 or np.ptp(gaps) < 3:
        return None
    a, variance = b + gaps, gaps.var(ddof=1)
    T, p = evaluation.paired_t_test(a, b)
    if abs(T - 2.776) < 0.1:
        return None
    divisor = tr("The variance divides by k − 1, not by k.")
    return Question(
        [
            tr(
                "Learners A and B are trained and tested on five independent data sets. The table "
                "counts their right answers. Test the differences, A minus B, by the paired "
                "t-test."
            ),
            table([tr("data set"), "A", "B"], zip("12345", a, b, strict=True)),
        ],
        [
            Part(tr("What is the mean difference?"), gaps.mean()),
            Part(
                tr("What is the sample variance of the differences?"),
                variance,
                {divisor: gaps.var(), tr("That is the standard deviation."): variance**0.5},
            ),
            Part(
                tr("What is the statistic $T$?"),
                T,
                {divisor: T * 1.25**0.5, tr("The standard error has a factor 1/√k."): T / 5**0.5},
            ),
            Part(
                tr("The critical value is 2.776. Is the difference significant: yes or no?"),
                "yes" if p < 0.05 else "no",
                options=YES_NO,
            ),
        ],
        lambda: worked(evaluation.paired_t_test, a, b),
    )
