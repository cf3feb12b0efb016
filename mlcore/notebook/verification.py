"""Test an equation as it is typeset on the page."""

import re
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import fields
from hashlib import sha256
from io import StringIO
from typing import Any

import numpy as np

from mlcore.notebook import page
from mlcore.notebook.checks import CheckError, check
from mlcore.notebook.tex import claims, report
from mlcore.notebook.tex.errors import MeaninglessError, NotationError
from mlcore.notebook.tex.expressions import evaluate
from mlcore.notebook.tex.scope import Sample, Scope, keyed, plain
from mlcore.notebook.tex.syntax import Node, join_letters, parse
from mlcore.notebook.words import print_shown

SETTINGS = {each.name for each in fields(Sample) if each.init}
LABEL = re.compile(r"[\w:.-]+")
NO_FILE = "? {}: not checked, because its notebook is not saved in the working folder"


def verify(equation: str, /, *samples: Mapping[str, Any], **values: Any) -> None:
    r"""Evaluate every line of an equation at sample values, and test each typeset relation.

    A false or ill-shaped step raises `CheckError`. TeX that cannot be read, or a symbol with no
    value, raises `NotationError`. A formula may have 4,000 characters, in brackets 20 deep, and
    take three million steps. :doc:`/lectures/verify` has the notation, with examples.

    Parameters
    ----------
    equation : str
        The label of an equation in this notebook, as it was last saved; or else TeX.
    *samples : dict
        Values and settings for one test each. Without any, there is one test.
    **values
        Values and settings for all the tests. A symbol is named in Python (``w``, ``x_hat``,
        ``lambda_``) or in TeX, and stands for a number, an array, a collection or a function.
        The names below are the settings.

    Other Parameters
    ----------------
    over : dict
        What an index or a free symbol runs over, where no array shows it.
    world : dict
        For probabilities and expectations: each random symbol's value in every outcome.
    weights : array-like
        The outcomes' probabilities, if they are not equal.
    after : dict
        For an assignment: the symbol's new value.
    optimum : float
        For an optimisation problem: its best value. Bind its variables to the solution.
    holds : bool or function
        For a condition, which is not always true: whether it should be.
    steps : list of int
        The steps that this sample tests, from 1, if later ones assume more than it meets.
    rtol, atol, approx : float
        Sides this close are equal: 1e-7 and 1e-9, and 0.01 of their size for ≈ and →.

    Examples
    --------
    >>> verify(r"(a+b)^2 = (a+b)a + (a+b)b = a^2 + 2ab + b^2", a=0.7, b=-1.9)
    ✓ 2 steps hold
    """
    merged = [{**values, **sample} for sample in samples or [{}]]
    if not LABEL.fullmatch(equation):
        print_shown(f"✓ {_count(check_formula(equation.strip().strip('$'), merged))}")
    elif found := page.find(equation):
        n_steps = check_formula(found.tex, merged, f"Equation ({equation})")
        file = found.among_versions and f" in {found.among_versions}"
        print(f"✓ {equation}: {_count(n_steps)} as typeset{file}")
    else:
        print(NO_FILE.format(equation))


def _count(n_steps: int) -> str:
    return "1 step holds" if n_steps == 1 else f"{n_steps} steps hold"


def check_formula(
    tex: str, samples: Iterable[Mapping[str, Any]], title: str = "The formula"
) -> int:
    """Test the TeX at each sample, and return how many steps it has."""
    try:
        tested: set[int] = set()
        for sample in samples:
            scope = new_scope(sample)
            formula = read(tex, scope)
            steps = claims.steps(formula, as_problem=scope.sample.optimum is not None)
            with np.errstate(all="ignore"):
                tested |= _test_steps(formula, steps, scope, tex, title)
        if untested := set(range(1, len(steps) + 1)) - tested or (not steps and {1}):
            raise CheckError(f"{title}: step {min(untested)} applies to none of the samples.")
    except NotationError as error:
        place = [] if error.position is None else report.pointer(tex, error.position)
        raise NotationError("\n".join([f"{title}: {error}", *place]), error.position) from None
    return len(steps)


def new_scope(sample: Mapping[str, Any]) -> Scope:
    settings = {name: plain(value) for name, value in sample.items() if name in SETTINGS}
    for name in ("over", "world", "after"):
        settings[name] = keyed(dict(sample.get(name, {})))
    settings["over"].setdefault("pm", [1, -1])
    values = keyed({name: value for name, value in sample.items() if name not in SETTINGS})
    return Scope(values, Sample(**settings), evaluate)


def read(tex: str, scope: Scope) -> Node:
    """The formula's tree, in which a bound name such as TP is one symbol."""
    names = {*scope.values, *scope.sample.world, *scope.sample.over}
    words = frozenset(name for name in names if re.fullmatch("[A-Z]{2}|Delta_[a-zA-Z]+", name))
    for word in words:
        if set(word) <= names:
            raise NotationError(f"{word} is a product of two symbols, and cannot be bound.")
    return join_letters(parse(tex), words) if words else parse(tex)


def _test_steps(
    formula: Node, steps: list[claims.Step], scope: Scope, tex: str, title: str
) -> set[int]:
    """Raise at the first step that fails. Return the numbers of those that were tested."""
    tested, wanted = set(), scope.sample.steps
    for number, step in enumerate(steps, start=1):
        where = f"{title}, step {number} of {len(steps)}," if len(steps) > 1 else title
        try:
            claims.declare_ranges(formula, scope)
            results = list(claims.refute(step, scope)) if wanted is None or number in wanted else []
        except NotationError:
            raise
        except Exception as error:  # one of the caller's functions may raise anything
            part = error.part if isinstance(error, MeaninglessError) else None
            place = f"In {report.typeset(part, tex)}" if part and part.end else "In it"
            cause = error if isinstance(error, MeaninglessError) else repr(error)
            lines = [f"{where} has no value.", *report.sides(step, tex), f"{place}: {cause}."]
            raise CheckError("\n".join(lines), report.whole(step, tex)) from None
        for at, found in results:
            if found:
                lines = [f"{where} is false.", *report.sides(found.step or step, tex)]
                lines.append(report.why(found, at))
                raise CheckError("\n".join(lines), report.whole(found.step or step, tex))
            tested.add(number)
        scope = claims.following(step, scope)
    return tested


def transcribed(label: str, fingerprint: str, *lines: Any, **options: Any) -> None:
    """`check` a copy in Python of an equation that `verify` cannot read, and mark it ◇.

    `fingerprint` is that of the TeX which was copied. If the TeX changes, the mark is withheld,
    and the new fingerprint is printed, to be put here once the copy agrees with the page again.
    """
    with redirect_stdout(StringIO()):
        check(label, *lines, **options)
    if (found := page.find(label)) is None:
        print(NO_FILE.format(label))
    elif (actual := sha256("".join(found.tex.split()).encode()).hexdigest()[:6]) == fingerprint:
        print(f"◇ {label}: a copy in Python holds")
    else:
        print(f"? {label}: its TeX has changed. Mend the copy, and give the fingerprint {actual!r}")
