"""What a scene is drawn with. Each mark writes itself as SVG, and draws itself for print.

Lengths are in pixels, from the top left corner.
"""

from collections.abc import Iterable
from html import escape
from typing import Literal, NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyBboxPatch, Polygon

from mlcore.notebook.figures import PIXELS_PER_INCH
from mlcore.notebook.plots import plain
from mlcore.notebook.style import COLORS

Point = tuple[float, float]
POINTS = 72 / PIXELS_PER_INCH
"""A pixel in matplotlib's unit."""
VARIABLES = {color: f"var(--color-{j})" for j, color in enumerate(COLORS)}
"""The script exchanges these when grips that are alike change order."""


def _paint(fill: str, edge: str, width: float) -> str:
    fill, edge = VARIABLES.get(fill, fill), VARIABLES.get(edge, edge)
    return f'style="fill:{fill};stroke:{edge};stroke-width:{width}"'


class Lines(NamedTuple):
    """Runs of straight lines. With a fill, each is a polygon."""

    runs: tuple[tuple[Point, ...], ...]
    edge: str = "none"
    width: float = 1
    fill: str = "none"
    dashed: bool = False

    def svg(self) -> str:
        end = "" if self.fill == "none" else "Z"
        path = "".join("M" + " ".join([f"{x:g} {y:g}" for x, y in run]) + end for run in self.runs)
        dashes = ' stroke-dasharray="5 3"' * self.dashed
        return f'<path d="{path}"{dashes} {_paint(self.fill, self.edge, self.width)}/>'

    def draw(self, ax: Axes) -> None:
        for run in self.runs:
            shape = Polygon(run, closed=self.fill != "none", fc=self.fill, ec=self.edge)
            shape.set(linewidth=self.width * POINTS, linestyle="--" if self.dashed else "-")
            ax.add_patch(shape)


class Disc(NamedTuple):
    at: Point
    radius: float
    fill: str = "none"
    edge: str = "none"
    width: float = 1

    def svg(self) -> str:
        (x, y), paint = self.at, _paint(self.fill, self.edge, self.width)
        return f'<circle cx="{x:g}" cy="{y:g}" r="{self.radius}" {paint}/>'

    def draw(self, ax: Axes) -> None:
        ax.add_patch(
            Circle(self.at, self.radius, fc=self.fill, ec=self.edge, lw=self.width * POINTS)
        )


class Box(NamedTuple):
    """A rectangle with round corners, about its middle."""

    at: Point
    size: Point
    fill: str = "white"
    edge: str = "none"
    width: float = 1.3

    def svg(self) -> str:
        (x, y), (w, h) = self.at, self.size
        place = f'x="{x - w / 2:g}" y="{y - h / 2:g}" width="{w:g}" height="{h:g}"'
        return f'<rect {place} rx="4" {_paint(self.fill, self.edge, self.width)}/>'

    def draw(self, ax: Axes) -> None:
        (x, y), (w, h) = self.at, self.size
        box = FancyBboxPatch((x - w / 2 + 4, y - h / 2 + 4), w - 8, h - 8, "round,pad=4")
        box.set(facecolor=self.fill, edgecolor=self.edge, linewidth=self.width * POINTS)
        ax.add_patch(box)


class Text(NamedTuple):
    """One line of words, about its middle or its right end."""

    at: Point
    words: str
    size: float = 13
    color: str = "black"
    anchor: Literal["middle", "end"] = "middle"
    upwards: bool = False

    def svg(self) -> str:
        x, y = self.at
        turn = f' transform="rotate(-90 {x:g} {y:g})"' * self.upwards
        return (
            f'<text x="{x:g}" y="{y:g}" dy=".35em" font-size="{self.size}" fill="{self.color}" '
            f'text-anchor="{self.anchor}"{turn}>{escape(self.words)}</text>'
        )

    def draw(self, ax: Axes) -> None:
        # matplotlib's font is a tenth wider than a browser's.
        text = ax.text(*self.at, plain(self.words), size=0.9 * self.size * POINTS, zorder=1)
        text.set(color=self.color, rotation=90 * self.upwards, va="center_baseline")
        text.set(ha="right" if self.anchor == "end" else "center", rotation_mode="anchor")


Mark = Lines | Disc | Box | Text


def around(at: Point, corners: Iterable[Point], scale: float) -> tuple[Point, ...]:
    """The corners of a shape, scaled and moved to a point."""
    return tuple((round(at[0] + scale * x, 1), round(at[1] + scale * y, 1)) for x, y in corners)


def sample(at: Point, k: int, radius: float) -> Mark:
    """A sample of class 0 or 1, as `scatter_classes` marks it."""
    if k == 0:
        return Disc(at, radius, COLORS[0], "white", 0.7)
    return Lines(
        (around(at, [(0, -1.2), (1.15, 0.9), (-1.15, 0.9)], radius),), "white", 0.7, COLORS[1]
    )
