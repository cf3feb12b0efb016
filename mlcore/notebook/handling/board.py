"""The general form of a figure to handle: states, and the scene that each one shows."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from mlcore.notebook.handling.marks import Mark, Point

MAX_STATES = 20_000


class Button(NamedTuple):
    """It leads to a state, or is idle if that is None. `share` of it is shaded, as a bar."""

    label: str
    state: Hashable = None
    value: str = ""
    share: float = 0


class Scene(NamedTuple):
    """A picture, lines that say the same in words, the buttons, and where each grip is."""

    marks: Sequence[Mark]
    status: Sequence[str]
    buttons: Sequence[Button] = ()
    grips: Sequence[Point] = ()


@dataclass(frozen=True)
class Board:
    """A figure's states, and the ways between them.

    Attributes
    ----------
    size : (int, int)
        Width and height in pixels.
    scene : callable
        Gives a state's `Scene`. Every scene has the same number of buttons.
    start : hashable
        The first state. With grips, it is the sorted tuple of their places' indices.
    hint : str
        What the reader can do.
    fixed : sequence of marks
        Drawn over every scene.
    grips : sequence of str
        The name of each thing to drag. They are alike, but for their colours in `COLORS`: every
        sorted tuple of as many different places is a state.
    places : sequence of (point, str)
        Where a grip can rest, and what that place is called.
    """

    size: tuple[int, int]
    scene: Callable[[Any], Scene]
    start: Hashable
    hint: str
    fixed: Sequence[Mark] = ()
    grips: Sequence[str] = ()
    places: Sequence[tuple[Point, str]] = ()


def tabulate(board: Board) -> dict[str, Any]:
    """Every state that the reader can reach, as the script reads it. The first is the start.

    A state lists its marks, status lines and buttons by their index in `parts`, which states share.
    """
    states: list[Hashable] = []
    numbers: dict[Hashable, int] = {}
    parts: dict[Any, int] = {}

    def number(state: Hashable) -> int:
        if state not in numbers:
            if len(states) == MAX_STATES:
                raise ValueError(f"The figure has over {MAX_STATES:,} states. Give fewer choices.")
            numbers[state] = len(states)
            states.append(state)
        return numbers[state]

    def shared(items: Sequence[Any]) -> list[int]:
        return [parts.setdefault(item, len(parts)) for item in items]

    number(board.start)
    choices = combinations(range(len(board.places)), len(board.grips)) if board.grips else ()
    placed = {",".join(map(str, choice)): number(choice) for choice in choices}
    rows = []
    for state in states:  # which grows as buttons lead to new ones
        marks, status, buttons, grips = board.scene(state)
        faces = shared([(each.label, each.value, round(each.share, 2)) for each in buttons])
        targets = [None if each.state is None else number(each.state) for each in buttons]
        rows.append([shared(marks), shared(status), faces, targets, grips])
    return {
        "parts": [part.svg() if isinstance(part, Mark) else part for part in parts],
        "states": rows,
        "places": board.places,
        "placed": placed,
        "start": board.start if board.grips else [],
    }
