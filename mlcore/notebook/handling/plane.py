"""A pair of axes with equal scales, for a scene to be drawn in."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from mlcore.notebook.handling.marks import Lines, Mark, Point, Text
from mlcore.notebook.style import GREY

LEFT, RIGHT, TOP, BOTTOM = 56, 10, 10, 42


class Plane:
    """Axes over these limits, in a scene `width` pixels wide."""

    def __init__(self, xlim: Point, ylim: Point, width: int) -> None:
        self.xlim, self.ylim = xlim, ylim
        self.scale = (width - LEFT - RIGHT) / (xlim[1] - xlim[0])
        self.size = width, round(self.scale * (ylim[1] - ylim[0])) + TOP + BOTTOM

    def pixel(self, x: float, y: float) -> Point:
        across, down = self.scale * (x - self.xlim[0]), self.scale * (self.ylim[1] - y)
        return round(float(LEFT + across), 1), round(float(TOP + down), 1)

    def frame(self, xlabel: str, ylabel: str) -> list[Mark]:
        """White borders, which cover whatever overflows, and on them the axes."""
        (w, h), (x0, x1), (y0, y1) = self.size, self.xlim, self.ylim
        (left, low), (right, top) = self.pixel(x0, y0), self.pixel(x1, y1)
        outside = (-9, -9), (w + 9, -9), (w + 9, h + 9), (-9, h + 9), (-9, -9)
        inside = (left, top), (left, low), (right, low), (right, top), (left, top)
        ticks = MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values
        across = {self.pixel(x, y0)[0]: x for x in np.round(ticks(x0, x1), 9) if x0 <= x <= x1}
        up = {self.pixel(x0, y)[1]: y for y in np.round(ticks(y0, y1), 9) if y0 <= y <= y1}
        strokes = [((x, low), (x, low + 4)) for x in across] + [
            ((left - 4, y), (left, y)) for y in up
        ]
        return [
            Lines((outside + inside,), fill="white"),
            Lines((inside[:3], *strokes), GREY, 1.1),
            *(Text((x, low + 14), _number(value)) for x, value in across.items()),
            *(Text((left - 8, y), _number(value), anchor="end") for y, value in up.items()),
            Text(((left + right) / 2, h - 11), xlabel, 14.5),
            Text((11, (top + low) / 2), ylabel, 14.5, upwards=True),
        ]


def _number(value: float) -> str:
    return f"{value + 0:g}".replace("-", "−")
