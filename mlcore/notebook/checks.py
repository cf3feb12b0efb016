"""Checks that stop a notebook when a formula, a derivation or a quoted number is wrong."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
import sympy
from IPython.display import Math, display
from numpy.typing import ArrayLike
from sympy.matrices import MatrixBase

from mlcore.notebook.words import print_shown
from mlcore.validation import Array, check_choice

RELATIONS = ("=", "<=", ">=", "<", ">")


class CheckError(AssertionError):
    """A check did not hold. If it is a step of an equation, `tex` is that step."""

    def __init__(self, message: str, tex: str = "") -> None:
        super().__init__(message)
        self.tex = tex

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback through the checker."""
        if self.tex:
            display(Math(self.tex))
            self.tex = ""  # IPython asks twice
        return f"CheckError: {self}".splitlines()


def check(
    label: str,
    *lines: Any,
    relation: str = "=",
    digits: int | None = None,
    rtol: float = 1e-7,
    atol: float = 1e-10,
) -> None:
    """Compare each line with the next, and raise `CheckError` at the first step that breaks.

    Parameters
    ----------
    label : str
        The label of the equation being checked, or a few words for any other claim.
    *lines
        The lines of a derivation in order, or a formula and an independent value: numbers,
        arrays, text, sets or SymPy expressions. A single line must be true, or all true.
    relation : str, default="="
        How each line stands to the next: "=", "<=", ">=", "<" or ">". For a mixed chain give
        one per step, as in ``"= <= ="``.
    digits : int or None, default=None
        Agree to this many decimals, for a number that the prose quotes.
    rtol, atol : float, default=1e-7 and 1e-10
        Otherwise, numbers this close are equal.

    Examples
    --------
    >>> a, b = sympy.symbols("a b")
    >>> check("square", (a + b) ** 2, (a + b) * a + (a + b) * b, a**2 + 2 * a * b + b**2)
    ✓ square: 2 steps hold
    """
    if digits is not None:
        rtol, atol = 0, 0.5000001 * 10.0**-digits
    if len(lines) < 2:
        if len(lines) == 0 or not _is_claim(lines[0]):
            raise ValueError(
                f"{label}: pass two or more lines to compare, or one true/false claim."
            )
        if not np.all(lines[0]):
            raise CheckError(f"{label}: the claim is false")
    relations = relation.split()
    if len(relations) == 1:
        relations *= len(lines) - 1
    if len(relations) != len(lines) - 1:
        raise ValueError(f"{label}: relation must name one relation, or one for each step.")
    for step, (left, right) in enumerate(pairwise(lines), start=1):
        sign = relations[step - 1]
        if not _holds(f"{label}, step {step}", left, sign, right, rtol, atol):
            raise CheckError(
                f"{label}: step {step} breaks. Line {step} {sign} line {step + 1} is false.\n"
                f"line {step}: {left}\nline {step + 1}: {right}"
            )
    print_shown(f"✓ {label}: {len(lines) - 1} steps hold" if len(lines) > 2 else f"✓ {label}")


def refute(label: str, wrong: Any, right: Any, *, rtol: float = 1e-3) -> None:
    """Show that a tempting formula is wrong: raise `CheckError` if it agrees with the right one.

    >>> refute("the mean of squares is the square of the mean", (1 + 9) / 2, 2**2)
    ✗ the mean of squares is the square of the mean: false, as it should be
    """
    if _holds(label, wrong, "=", right, rtol, atol=1e-10):
        raise CheckError(f"{label}: this was meant to be false, but it holds")
    print_shown(f"✗ {label}: false, as it should be")


def _is_claim(line: Any) -> bool:
    return np.asarray(line).dtype == bool and np.size(line) > 0


def _holds(where: str, left: Any, sign: str, right: Any, rtol: float, atol: float) -> bool:
    check_choice("relation", sign, RELATIONS)
    sides = (left, right)
    if any(isinstance(side, sympy.Basic | MatrixBase) and side.free_symbols for side in sides):
        if sign != "=":
            raise ValueError("An inequality is checked at numbers. Substitute for the symbols.")
        gap = sympy.Matrix([left - right]).doit()
        return all(sympy.expand(entry) == 0 or sympy.simplify(entry) == 0 for entry in gap)
    a, b = (np.asarray(side) for side in sides)
    if a.size == 0 or b.size == 0 or (a.shape != b.shape and a.ndim > 0 and b.ndim > 0):
        raise CheckError(f"{where}: lines of shapes {a.shape} and {b.shape} cannot be compared")
    if any(isinstance(side.flat[0], str | set | frozenset | dict) for side in (a, b)):
        return sign == "=" and bool(np.all(a == b))
    a, b = a.astype(float), b.astype(float)
    if np.isnan(a).any() or np.isnan(b).any():
        raise CheckError(f"{where}: a line holds NaN")
    equal = np.isclose(a, b, rtol=rtol, atol=atol)
    ordered = a < b if sign.startswith("<") else a > b
    if sign in ("<", ">"):
        return bool(np.all(ordered & ~equal))
    return bool(np.all(equal if sign == "=" else ordered | equal))


def numeric_gradient(f: Callable[[Array], Any], x: ArrayLike, step: float = 1e-6) -> Array:
    """The derivative of f at x by central differences, of shape ``f(x).shape + x.shape``.

    >>> numeric_gradient(lambda w: w @ w, [1.0, 3.0]).round(6)
    array([2., 6.])
    """
    x = np.asarray(x, dtype=float)
    slopes = []
    for j in range(x.size):
        nudge = np.zeros_like(x)
        nudge.flat[j] = step
        slopes.append((np.array(f(x + nudge)) - np.array(f(x - nudge))) / (2 * step))
    return np.stack(slopes, axis=-1).reshape(np.shape(slopes[0]) + x.shape)


@contextmanager
def expect(kind: type[Exception]) -> Iterator[None]:
    """Print the error or warning of this kind that the block gives. Giving none is a failure.

    >>> with expect(ZeroDivisionError):
    ...     1 / 0
    ZeroDivisionError: division by zero
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            yield
        except kind as error:
            print_shown(f"{kind.__name__}: {error}")
            return
    messages = []
    for each in caught:
        if issubclass(each.category, kind):
            messages.append(str(each.message))
        else:
            warnings.warn(each.message, stacklevel=3)
    if not messages:
        raise CheckError(f"Expected a {kind.__name__}, but there was none")
    print_shown(f"{kind.__name__}: {messages[0]}")
