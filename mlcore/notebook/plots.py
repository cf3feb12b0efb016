"""The plots that many chapters draw. Each takes the axes to draw on."""

from itertools import takewhile
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from mlcore.notebook.style import COLORS, GREY, MARKERS
from mlcore.notebook.words import final, shown
from mlcore.validation import Array


def plain(text: Any) -> str:
    """Text in the reader's words, which matplotlib does not read as mathematics."""
    return final(shown(str(text)).replace("$", r"\$"))


def short(text: Any, width: int) -> str:
    """`plain` text on one line, cut in the middle to about the width of `width` letters."""
    line = " ".join(shown(str(text)).split())
    used = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in line)
    kept = width * len(line) // max(used, 1) // 2
    return plain(final(line if used <= width else f"{line[:kept]}…{line[-kept:]}"))


def short_names(names: Any, width: int) -> list[str]:
    """`short` names. If that would make two alike, they first lose the ends that all share."""
    names = [shown(str(name)) for name in names]
    if len({short(name, width) for name in names}) < len(names):
        head = _shared_start(names)
        tail = _shared_start([name.removeprefix(head)[::-1] for name in names])[::-1]
        middles = [name.removeprefix(head).removesuffix(tail) for name in names]
        names = [final("…" * bool(head) + middle + "…" * bool(tail)) for middle in middles]
    return [short(name, width) for name in names]


def _shared_start(names: list[str]) -> str:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in shared)


def floats(data: Any) -> Array:
    """A table of numbers as an array, with NaN for every kind of gap."""
    cells = np.asarray(data)
    return np.where(pd.isna(cells), np.nan, cells).astype(float)


def _two_columns(X: Any) -> tuple[Array, list[Any]]:
    try:
        points = floats(X)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must hold numbers ({error}). Pick two numeric columns.") from None
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"X has shape {points.shape}, and a plane has 2 axes. Pick two columns.")
    if not np.isfinite(points).all(axis=1).any():
        raise ValueError("No row of X has a number in both columns. Pick two other columns.")
    return points, list(getattr(X, "columns", []))


def _classes(y: ArrayLike) -> tuple[Array, Array]:
    """Each row's place among the sorted classes (−1 for a gap), and the classes."""
    return pd.factorize(np.asarray(y, dtype=object), sort=True)


def legend_of(ax: Axes, marks: list[Any], labels: list[str], **options: Any) -> None:
    """A legend that also keeps labels which start with an underscore."""
    texts = ax.legend(marks, ["class"] * len(marks), **options).get_texts()
    for text, label in zip(texts, labels, strict=True):
        text.set_text(label)


def scatter_classes(ax: Axes, X: Any, y: ArrayLike, *, legend: bool = True, **style: Any) -> None:
    """Plot two columns, with a colour and a marker for each class in sorted order.

    The axes take a DataFrame's column names, or x₁ and x₂. `style` goes to `Axes.scatter`.
    A row with a gap, in X or in y, is not drawn.
    """
    points, columns = _two_columns(X)
    codes, classes = _classes(y)
    marks = []
    for k, name in enumerate(classes):
        look: dict[str, Any] = {"edgecolors": "white", "linewidths": 0.5, "zorder": 3, "s": 30}
        look.update(color=COLORS[k % len(COLORS)], marker=MARKERS[k % len(MARKERS)])
        look.update(label=plain(name))
        marks.append(ax.scatter(*points[codes == k].T, **look | style))
    across, up = map(plain, columns) if columns else ("$x_1$", "$x_2$")
    ax.set(xlabel=across, ylabel=up)
    if legend:
        legend_of(ax, marks, [plain(name) for name in classes])


def decision_regions(
    ax: Axes, model: Any, X: Any, y: ArrayLike, *, resolution: int = 160, **scatter: Any
) -> None:
    """Tint the plane round X by the class predicted there, and plot the samples on top.

    `model` is a fitted classifier or a function of an (n, 2) array. Where it answers with
    something that is not a class of y, the plane stays white.
    """
    points, columns = _two_columns(X)
    points = points[np.isfinite(points).all(axis=1)]
    margin = 0.08 * np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    across, up = np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, resolution).T
    grid: Any = np.column_stack([each.ravel() for each in np.meshgrid(across, up)])
    if hasattr(model, "feature_names_in_"):
        grid = pd.DataFrame(grid, columns=columns or model.feature_names_in_)
    predicted = np.asarray(getattr(model, "predict", model)(grid)).reshape(resolution, resolution)
    for k, name in enumerate(_classes(y)[1]):
        region = (predicted == name).astype(float)
        if region.any():
            tint = 0.82 + 0.18 * np.array(to_rgb(COLORS[k % len(COLORS)]))
            ax.contourf(across, up, region, [0.5, 1.5], colors=[tint], zorder=0)
        if region.any() and not region.all():
            ax.contour(across, up, region, [0.5], colors=GREY, linewidths=0.6, zorder=1)
    scatter_classes(ax, X, y, **scatter)
    ax.set(xlim=across[[0, -1]], ylim=up[[0, -1]])


def heatmap(ax: Axes, data: Any, form: str = "{:.3g}", **style: Any) -> None:
    """Shade a small matrix or DataFrame, and write each value in its cell by `form`."""
    frame = pd.DataFrame(data)
    style = {"cmap": "Blues", "aspect": "auto", **style}
    image = ax.imshow(floats(frame), **style)
    for (i, j), value in np.ndenumerate(frame.to_numpy()):
        if pd.notna(value):
            dark = np.mean(image.to_rgba(value)[:3]) < 0.55
            ink = "white" if dark else "black"
            ax.text(j, i, form.format(value), ha="center", va="center", color=ink, fontsize=9)
    for axis, labels in ((ax.xaxis, frame.columns), (ax.yaxis, frame.index)):
        axis.set_ticks(range(len(labels)), map(plain, labels))
        axis.set_label_text("" if labels.name is None else plain(labels.name))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def show_images(ax: Axes, images: ArrayLike, n_columns: int = 10, **style: Any) -> None:
    """Tile images of shape (n, height, width) row by row, on one colour scale."""
    stack = np.asarray(images, dtype=float)
    n, height, width = stack.shape
    n_columns = min(n, n_columns)
    padded = np.pad(stack, [(0, -n % n_columns), (0, 1), (0, 1)], constant_values=np.nan)
    sheet = padded.reshape(-1, n_columns, height + 1, width + 1).swapaxes(1, 2)
    sheet = sheet.reshape(-1, n_columns * (width + 1))[:-1, :-1]
    style = {"cmap": "Greys", "interpolation": "nearest", **style}
    ax.imshow(sheet, **style)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
