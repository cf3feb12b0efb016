"""What a topic returns, and the tables that its questions are made of."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.words import message, tr
from mlcore.practice.working.board import Working, table
from mlcore.validation import Array

COLOURS = [message("green"), message("dark"), message("pale")]
SOUNDS = [message("dull"), message("crisp")]
YES_NO = message("yes"), message("no")
RIPE, CLASS = message("ripe"), message("class")


class Question(NamedTuple):
    """The Markdown that sets the scene, the parts, and a function that writes the working."""

    text: list[str]
    parts: list[Part]
    working: Callable[[], Working]


def shown(X: Any, y: Any = None, target: str = "$y$") -> str:
    """A data set as a Markdown table, with its rows numbered from 1 and its words translated."""
    frame = pd.DataFrame(X)
    if not isinstance(X, pd.DataFrame):
        d = frame.shape[1]
        frame.columns = ["$x$"] if d == 1 else [f"$x_{j + 1}$" for j in range(d)]
    if y is not None:
        frame = frame.assign(**{target: y})
    cells = frame.map(lambda cell: tr(cell) if isinstance(cell, str) else cell).to_numpy(object)
    rows = ([str(i), *row] for i, row in enumerate(cells, 1))
    return table([tr("row"), *map(tr, frame.columns)], rows)


def melons(draw: Draw, m: int) -> tuple[pd.DataFrame, Array]:
    """m melons of three colours and two sounds, and whether each is ripe.

    Every value occurs twice or more, and each class three times or more.
    """

    def column(values: list[str], least: int) -> list[str]:
        spare = [draw.choice(values) for _ in range(m - least * len(values))]
        return draw.sample(values * least + spare, m)

    X = {message("colour"): column(COLOURS, 2), message("sound"): column(SOUNDS, 2)}
    return pd.DataFrame(X), np.array(column([*YES_NO], 3))
