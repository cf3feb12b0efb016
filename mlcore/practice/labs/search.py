"""Try a student's function on small inputs, and report the smallest on which it goes wrong."""

import os
import random
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from mlcore.practice.labs.verdicts import Wrong, shown
from mlcore.practice.words import tr

Case = dict[str, Any]
"""The arguments of one call, in order."""


class CheckFailed(AssertionError):
    """A student's function is wrong. A notebook shows the message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class Draw:
    """Choose among options and keep the choices, so that a case can be made again, but plainer.

    List the plainest option first. The choices follow `script` for as long as it lasts.
    """

    def __init__(self, seed: int, script: Sequence[int] = ()) -> None:
        self.random = random.Random(seed).random
        self.script = iter(script)
        self.choices: list[int] = []

    def __call__(self, options: Sequence, *shape: int) -> Any:
        """One option, or an array of them."""
        if shape:
            return np.reshape([self(options) for _ in range(prod(shape))], shape)
        choice = next(self.script, int(self.random() * len(options))) % len(options)
        self.choices.append(choice)
        return options[choice]

    def points(self, m: int, d: int) -> np.ndarray:
        """`m` different points of a small grid."""
        side = 5 if d > 1 else 2 * m + 2
        free = list(np.ndindex(*[side] * d))
        return np.array([free.pop(self(range(len(free)))) for _ in range(m)], dtype=float)


class Failure(NamedTuple):
    choices: list[int]
    report: str

    def rank(self) -> tuple:
        return len(self.choices), self.choices


def _plainer(choices: list[int]) -> Iterator[list[int]]:
    """Lower one choice, alone or with the later ones that equal it, for a fault may need a tie."""
    for place, choice in enumerate(choices):
        before, after = choices[:place], choices[place + 1 :]
        for lower in range(choice):
            yield [*before, lower, *after]
            yield [*before, lower, *(lower if each == choice else each for each in after)]


@contextmanager
def silence() -> Iterator[None]:
    """Hundreds of calls must not each print or warn."""
    with (
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


def _raised(error: Exception, function: Callable) -> str:
    """The error, and the lines of the student's own code that led to it, outermost first."""
    home = getattr(function, "__globals__", None)
    frames = traceback.walk_tb(error.__traceback__)
    own = traceback.StackSummary.extract(each for each in frames if each[0].f_globals is home)
    if own and isinstance(error, NotImplementedError):
        raise CheckFailed(
            tr(
                "✗ {name} is not written yet. Put your code in place of `raise "
                "NotImplementedError()`, and run that cell again.",
                name=own[-1].name,
            )
        ) from None
    lines = dict.fromkeys(
        "    " + tr("in {function}, at: {code}", function=place.name, code=place.line)
        for place in own
    )
    return "\n".join(
        [tr("It raised {kind}: {error}", kind=type(error).__name__, error=error), *lines]
    )


def _listed(case: Case) -> str:
    return "\n".join(f"    {name} = {shown(value, exact=True)}" for name, value in case.items())


@dataclass
class Check:
    """The check of one function.

    `cases(draw, size)` makes an input, or None to pass over this draw. `judge(got, **case)`
    raises `Wrong` unless `got` is a valid answer, and its docstring says what one looks like.
    """

    cases: Callable[[Draw, int], Case | None]
    judge: Callable[..., None]
    sizes: Sequence[int]
    tries: int

    def __call__(self, function: Callable) -> None:
        name = self.judge.__name__
        for size in self.sizes:
            with silence():
                draws = (Draw(1000 * size + n) for n in range(self.tries))
                failures = [found for draw in draws if (found := self._try(function, size, draw))]
                least = failures and self._shrink(function, size, min(failures, key=Failure.rank))
            if least:
                self._try(function, size, Draw(0, least.choices))  # aloud, for the student's prints
                heading = tr("✗ {name} goes wrong. The smallest input found is", name=name)
                raise CheckFailed(f"{heading}\n\n{least.report}")
        print(tr("✓ {name} passes", name=name))

    def _shrink(self, function: Callable, size: int, least: Failure) -> Failure:
        """Take plainer choices for as long as the failure stays."""
        for script in _plainer(least.choices):
            found = self._try(function, size, Draw(0, script))
            if found and found.rank() < least.rank():
                return self._shrink(function, size, found)
        return least

    def _try(self, function: Callable, size: int, draw: Draw) -> Failure | None:
        case = self.cases(draw, size)
        if case is None:
            return None
        try:
            fault = self._fault(function, case)
        except KeyboardInterrupt:
            heading = tr(
                "✗ {name} was interrupted. Does it ever finish on this input?",
                name=self.judge.__name__,
            )
            raise CheckFailed(f"{heading}\n\n{_listed(case)}") from None
        return Failure(draw.choices, f"{_listed(case)}\n\n{fault}") if fault else None

    def _fault(self, function: Callable, case: Case) -> str | None:
        given = deepcopy(case)
        try:
            got = function(*given.values())
        except Exception as error:
            expected = self._verdict(None, case) or tr("Expected None.")
            return f"{_raised(error, function)}\n{expected}"
        if verdict := self._verdict(got, case):
            returned = tr("It returned {value}", value=shown(got))
            if got is None and "None" not in str(self.judge.__doc__):
                returned = tr("It returned None. Is a `return` missing?")
            return f"{returned}\n{verdict}"
        for name in case:
            if repr(given[name]) != repr(case[name]):
                return tr(
                    "It changed its argument {name} to {value}. Work on a copy.",
                    name=name,
                    value=shown(given[name]),
                )
        return None

    def _verdict(self, got: Any, case: Case) -> str | None:
        try:
            self.judge(got, **case)
        except Wrong as wrong:
            return str(wrong)
        except (TypeError, ValueError, LookupError, AttributeError):  # `got` has another form
            return tr("Expected: {form}", form=tr(str(self.judge.__doc__)))
        return None


def checker(
    cases: Callable[[Draw, int], Case | None], sizes: Sequence[int] = range(1, 7), tries: int = 40
) -> Callable[[Callable[..., None]], Check]:
    """Make a judge into a `Check`, which makes `tries` draws of each size, smallest first."""
    return lambda judge: Check(cases, judge, sizes, tries)
