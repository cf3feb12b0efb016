"""The paired t-test."""

from typing import Any

from scipy.special import stdtrit

from mlcore.evaluation import paired_t_test
from mlcore.practice.words import tr
from mlcore.practice.working.arithmetic import fraction, line, number, share, sqrt, stated, total
from mlcore.practice.working.board import Working, cite, maths, text
from mlcore.practice.working.tables import check_scale
from mlcore.validation import check_number, check_target


def paired(a: Any, b: Any, *, test_to_train: float = 0.0, alpha: float = 0.05) -> Working:
    check_number("alpha", alpha, above=0, below=1)
    test = paired_t_test(a, b, test_to_train)
    board = Working(tr("The paired t-test"), test)
    A, B = (text(getattr(x, "name", None) or name) for x, name in ((a, "A"), (b, "B")))
    A, B = ("A", "B") if A == B else (A, B)
    a, b = check_target(a), check_target(b)
    delta, k = a - b, len(a)
    check_scale(delta, "a − b")
    board.step(
        tr("Subtract"),
        tr(
            "On each of the $k = {k}$ splits, take the score of {B} from that of {A}.",
            k=k,
            B=B,
            A=A,
        ),
    )
    board.table([tr("split"), A, B, r"$\Delta$"], zip(range(1, k + 1), a, b, delta, strict=True))
    mean, variance = delta.mean(), delta.var(ddof=1)
    board.step(
        tr("Mean and variance"),
        tr("By {equation}, the variance divides by $k - 1$:", equation=cite("eval-t")),
    )
    scatter = total((number(each) - mean) ** 2 for each in delta)
    board.lines(
        [
            line(r"\bar\Delta", total(delta) / k, mean),
            line(r"\hat\sigma_\Delta^2", scatter / (number(k) - 1), variance),
        ]
    )
    if str(number(variance)) == "0":
        board.say(
            tr("The differences do not vary, so there is no spread to measure their mean by.")
        )
        return board
    if test_to_train:
        equation = cite("eval-corrected-t")
        error = sqrt(variance) * sqrt(share(1, k) + fraction(test_to_train))
    else:
        equation, error = cite("eval-paired-t"), sqrt(number(variance) / k)
    board.step(
        tr("The statistic"),
        tr("Divide the mean by its standard error. By {equation}:", equation=equation),
    )
    board.lines([line("T", number(mean) / error, test.statistic)])
    winner, p = A if mean > 0 else B, stated("p", test.pvalue)
    board.step(
        tr("Decide"),
        tr(
            "With $k - 1 = {n}$ degrees of freedom, the two-sided critical value at the level "
            "{alpha} is {critical}.",
            n=k - 1,
            alpha=maths(alpha),
            critical=maths(stdtrit(k - 1, 1 - alpha / 2)),
        ),
        tr(
            r"Here $\lvert T\rvert$ is beyond it, so {winner} scores significantly higher ({p}).",
            winner=winner,
            p=p,
        )
        if test.pvalue < alpha
        else tr(
            r"Here $\lvert T\rvert$ is within it, so the difference could be chance ({p}).", p=p
        ),
    )
    return board
