"""An estimator's arguments as dataclass fields, each with its range beside its default.

    C: float = number(1.0, above=0)
    max_depth: int | None = integer(3, also=[None])

A value is not judged when it is set, as scikit-learn's protocol requires, but when `fit` begins.
"""

from collections.abc import Callable, Collection
from dataclasses import field
from functools import partial
from typing import Any

from mlcore.validation.arguments import check_choice, check_number


def checked(default: Any, check: Callable[[str, Any], Any], also: Collection = ()) -> Any:
    """A field for the default, the words in `also`, and whatever ``check(name, value)`` takes."""
    return field(default=default, metadata={"check": check, "words": [default, *also]})


def number(default: Any, *, also: Collection = (), **bounds: Any) -> Any:
    """A field for a number within the bounds of `check_number`."""
    return checked(default, partial(check_number, **bounds), also)


def integer(default: Any, *, at_least: int = 1, **more: Any) -> Any:
    """A field for a whole number, positive unless `at_least` says otherwise."""
    return number(default, at_least=at_least, integer=True, **more)


def choice(default: str | None, choices: Collection[str | None]) -> Any:
    """A field for one of some words."""
    return checked(default, partial(check_choice, choices=choices))


def check_fields(model: Any) -> None:
    """Refuse the first of a dataclass's arguments that lies outside its declared range."""
    for name, declared in getattr(model, "__dataclass_fields__", {}).items():
        if rule := declared.metadata:
            value = getattr(model, name)
            if not (isinstance(value, str | None) and value in rule["words"]):
                rule["check"](name, value)
