"""What the symbols of a formula stand for, at one sample."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from keyword import iskeyword
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mlcore.notebook.tex.errors import MeaninglessError, NotationError, UnboundError
from mlcore.notebook.tex.syntax import Node, parse

MAX_STEPS = 3_000_000
"""How many pieces of a formula may be evaluated for one sample."""


def key_of(name: str) -> str:
    r"""The key for a name as a caller spells it: in Python, or in TeX to tell fonts apart.

    >>> [key_of(name) for name in ("w_star", "lambda_", r"\hat\sigma_r", r"\boldsymbol{b}", "D^i")]
    ['w_star', 'lambda', 'sigma_hat_r', 'bold b', 'D^i']
    """
    if name.isidentifier():
        return name[:-1] if iskeyword(name[:-1]) else name
    (node,) = parse(name).parts
    if node.core.kind == "symbol":
        upper = [upper_index(script) for script in node.parts[1:] if node.kind == "scripted"]
        if all(each and each[1].name in "ijk" for each in upper):
            symbol = node.core
            font = f"{symbol.font} " if symbol.font not in ("", "word") else ""
            return font + symbol.name + "".join(f"^{each[0]}i" for each in upper if each)
    raise NotationError(f"{name} is not a name. Bind its symbols, and let the formula do the rest.")


def upper_index(script: Node) -> tuple[str, Node] | None:
    r"""The relation and the letter of a superscript that may be an index: ^v, or ^{\le\tau}."""
    if script.kind in ("power", "part") and script.parts[0].kind == "symbol":
        return "".join(script.signs).lstrip("\\"), script.parts[0]
    return None


def plain(value: Any) -> Any:
    """Tables and lists of numbers as arrays, and anything else as it is."""
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index):
        return value.to_numpy()
    if isinstance(value, np.ndarray):
        return value[()] if value.ndim == 0 else value
    if isinstance(value, list | tuple) and value:
        members = [plain(each) for each in value]
        numeric = all(isinstance(each, Real | np.bool_ | np.ndarray) for each in members)
        if numeric and len({np.shape(each) for each in members}) == 1:
            return np.array(members)
    return value


def keyed(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key_of(name): plain(value) for name, value in values.items()}


@lru_cache(4096)
def parameters(function: Callable[..., Any]) -> tuple[list[str], list[str]]:
    """The names of a function's required parameters: positional, and keyword-only."""
    if not (inspect.isfunction(function) and inspect.isfunction(inspect.unwrap(function))):
        return ["x"], []
    found = [p for p in inspect.signature(function).parameters.values() if p.default is p.empty]
    keywords = [p.name for p in found if p.kind is p.KEYWORD_ONLY]
    return [p.name for p in found if p.name not in keywords], keywords


def is_quantity(value: Any) -> bool:
    """Whether a value is computed from other symbols, as ``lambda *, w, b: …`` is."""
    return inspect.isfunction(value) and not parameters(value)[0]


@dataclass
class Sample:
    """What holds throughout one test of a formula. `verify` describes each field."""

    over: dict[str, Any] = field(default_factory=dict)
    world: dict[str, Any] = field(default_factory=dict)
    weights: Any = None
    after: dict[str, Any] = field(default_factory=dict)
    steps: Iterable[int] | None = None
    holds: Any = None
    optimum: Any = None
    rtol: float = 1e-7
    atol: float = 1e-9
    approx: float = 0.01
    declared: dict[str, list[Any]] = field(default_factory=dict, init=False)  # i=1,\dots,m
    work: int = field(default=0, init=False)


@dataclass(frozen=True)
class Scope:
    """The values in force at one place in a formula.

    It carries the evaluator too, so that the code for an operator can evaluate its operands
    without importing the code that calls it.
    """

    values: dict[str, Any]
    sample: Sample
    evaluator: Callable[[Node, "Scope"], Any]

    def evaluate(self, node: Node) -> Any:
        self.sample.work += 1
        if self.sample.work > MAX_STEPS:
            raise NotationError(f"This takes over {MAX_STEPS:,} steps. Use a smaller sample.")
        try:
            return self.evaluator(node, self)
        except MeaninglessError as error:
            error.part = error.part or node
            raise

    def given(self, values: Mapping[str, Any]) -> "Scope":
        return Scope({**self.values, **values}, self.sample, self.evaluator)

    def without(self, names: Iterable[str]) -> "Scope":
        """The scope inside a sum over these names, before they have values."""
        hidden = set(names)
        kept = {key: v for key, v in self.values.items() if key.rpartition(" ")[2] not in hidden}
        return Scope(kept, self.sample, self.evaluator)

    def named(self, name: str) -> Any:
        """The value that a function's parameter of this name receives."""
        if (key := key_of(name)) not in self.values:
            raise UnboundError(key, None)
        value = self.values[key]
        return self.call(value, []) if is_quantity(value) else value

    def call(self, function: Callable[..., Any], arguments: list[Any]) -> Any:
        """Call a function. Its keyword-only parameters receive the symbols of those names."""
        keywords = parameters(function)[1] if inspect.isfunction(function) else []
        return plain(function(*arguments, **{name: self.named(name) for name in keywords}))

    def force(self, value: Any) -> Any:
        """A function that stands without brackets, as E does in ∂E/∂w, at the current symbols."""
        if not inspect.isfunction(value):
            return value
        return self.call(value, [self.named(name) for name in parameters(value)[0]])

    def span(self, unbound: UnboundError) -> list[Any]:
        """What an index or a free symbol runs over. If nothing says, the error stands."""
        name, sample = unbound.name, self.sample
        if name in sample.declared:
            if unbound.span is not None and list(unbound.span) != sample.declared[name]:
                raise MeaninglessError(
                    f"{name} has {len(list(unbound.span))} values, not those listed"
                )
            return sample.declared[name]
        for each in (name, re.sub("_prime", "", name)):
            if each in sample.over:
                return members(self.force(sample.over[each]))
            if each in sample.world and unbound.span is None:
                column = np.asarray(self.force(sample.world[each]))
                return list(np.unique(column, axis=0) if column.ndim > 1 else pd.unique(column))
        if unbound.span is None:
            raise unbound
        return list(unbound.span)


def members(collection: Any) -> list[Any]:
    """The members of a collection. Those of a matrix are its rows."""
    if not isinstance(collection, Iterable):
        raise MeaninglessError(f"{collection} is not a collection")
    return [plain(each) for each in collection]


def instances(attempt: Callable[[Scope], Any], scope: Scope) -> list[tuple[dict[str, Any], Any]]:
    """Run `attempt` for all values of its free symbols. Return those values, and each result."""
    try:
        return [({}, attempt(scope))]
    except UnboundError as unbound:
        if unbound.name in scope.values:  # it was an index of a sum, which found no range
            raise
        name, span = unbound.name, scope.span(unbound)
    return [
        ({name: value} | rest, result)
        for value in span
        for rest, result in instances(attempt, scope.given({name: value}))
    ]
