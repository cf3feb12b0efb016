"""What the judges share: comparing an answer with what was expected, and saying how it differs."""

from collections.abc import Callable, Iterable
from functools import reduce
from numbers import Integral
from typing import Any

import numpy as np

from mlcore.practice.words import tr

TIE = 1e-9
"""Scores as close as this are tied, and either choice is right."""


class Wrong(Exception):
    """An answer is not valid. The lines of the message say what was expected."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(filter(None, lines)))


def shown(value: Any, exact: bool = False) -> str:
    """A value as Python that can be pasted, to six decimals unless `exact`."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        return f"np.array({shown(value.tolist(), exact)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{shown(k)}: {shown(v, exact)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        inner = ", ".join(shown(each, exact) for each in value)
        return f"[{inner}]" if isinstance(value, list) else f"({inner})"
    if isinstance(value, float) and not exact:
        return repr(round(value, 6) + 0.0)
    return repr(value)


def expecting(*answers: Any) -> str:
    """The line that shows the right answer, or each of several."""
    return tr("Expected {answer}", answer=either(answers))


def close(got: Any, expected: Any, within: float = 1e-6) -> bool:
    """Whether the numbers agree, in the same shape. A tuple is compared part by part."""
    try:
        if isinstance(expected, tuple):
            return all(close(*pair, within) for pair in zip(got, expected, strict=True))
        got = np.asarray(got, dtype=complex)
    except (TypeError, ValueError):
        return False
    return got.shape == np.shape(expected) and bool(np.all(abs(got - expected) <= within))


def same(
    got: Any, expected: Any, slips: dict[str, Any] | None = None, within: float = 1e-6
) -> None:
    """Demand these numbers. `slips` maps a hint to the answer that calls for it."""
    if not close(got, expected, within):
        hints = [hint for hint, slip in (slips or {}).items() if close(got, slip, within)]
        arrays = isinstance(got, np.ndarray) and not isinstance(expected, tuple)
        if arrays and got.shape != np.shape(expected):
            hints.append(
                tr(
                    "Its shape is {shape}, and should be {wanted}.",
                    shape=got.shape,
                    wanted=np.shape(expected),
                )
            )
        raise Wrong(expecting(expected), *hints[:1])


def best(scores: dict[Any, float]) -> list:
    """The keys that share the largest score."""
    top = max(scores.values())
    return [key for key, score in scores.items() if score >= top - TIE]


def either(options: Iterable) -> str:
    return reduce(lambda a, b: tr("{others} or {last}", others=a, last=b), map(shown, options))


def one_of(got: Any, options: list, why: str) -> None:
    """Demand an index or a name among `options`, which are equally right."""
    if not isinstance(got, Integral | str) or got not in options:
        raise Wrong(tr("Expected {options}: {why}.", options=either(options), why=why))


def slope(function: Callable[[np.ndarray], Any], at: np.ndarray, step: float = 1e-4) -> np.ndarray:
    """The derivative by each entry of `at`, by central differences."""
    nudges = step * np.eye(at.size).reshape(-1, *at.shape)
    rises = np.array([function(at + nudge) - function(at - nudge) for nudge in nudges])
    return rises.reshape(at.shape + rises.shape[1:]) / (2 * step)
