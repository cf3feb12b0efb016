"""Figures with sliders: live under a kernel, and pre-drawn frames in the static site."""

import json
import os
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from html import escape
from itertools import product
from math import prod
from typing import Any

import ipywidgets
from IPython.display import display
from matplotlib.figure import Figure

from mlcore.notebook.figures import PIXELS_PER_INCH, SIZE, encode, new_axes, picture, publish
from mlcore.notebook.words import in_these_words, shown

STATIC = "MLCORE_STATIC"
"""The environment variable by which the book's build asks for pre-drawn frames."""
WIDGET = "application/vnd.jupyter.widget-view+json"
MAX_FRAMES = 40
FRAME_DPI = 115

Position = tuple[int, ...]
Ticks = dict[str, list[str]]
Render = Callable[[Position], Figure]


def explore(
    sliders: dict[str, Iterable[Any]],
    caption: str,
    *,
    alt: str,
    start: dict[str, Any] | None = None,
    size: tuple[float, float] = SIZE,
    **subplots: Any,
) -> Callable[[Callable[..., Any]], None]:
    """Show the decorated function ``draw(axes, value, …)`` as a figure with sliders.

    Parameters
    ----------
    sliders : dict
        Each slider's label and its values: 40 combinations at most. `draw` gets one value per
        slider, in this order. It must give the same picture whenever it gets the same values.
    caption, alt, size, **subplots
        As for `figure`.
    start : dict or None, default=None
        Where sliders start, by label; otherwise at their first value. Print shows this frame.
    """
    values = {label: list(each) for label, each in sliders.items()}
    n_frames = prod(map(len, values.values()))
    if not 2 <= n_frames <= MAX_FRAMES:
        raise ValueError(f"sliders make {n_frames} frames. Give 2 to {MAX_FRAMES} combinations.")
    first = {label: each[0] for label, each in values.items()} | (start or {})
    for label, value in first.items():
        if value not in values.get(label, []):
            raise ValueError(f"start puts {label!r} at {value!r}. Pick a slider and its value.")
    origin = tuple(values[label].index(value) for label, value in first.items())
    ticks = {
        shown(label, "slider"): [shown(_tick(value), "slider") for value in each]
        for label, each in values.items()
    }

    def show(draw: Callable[..., Any]) -> None:
        then = {name: value for name, value in draw.__globals__.items() if name[0] != "_"}

        def render(position: Position) -> Figure:
            canvas, axes = new_axes(size, **subplots)
            with _rewound(draw.__globals__, then):
                draw(axes, *(each[i] for each, i in zip(values.values(), position, strict=True)))
            return canvas

        width = round(size[0] * PIXELS_PER_INCH)
        if os.environ.get(STATIC):
            publish(render(origin), caption, alt, _frames(render, ticks, origin, width, alt))
            return
        # The picture is no part of the widget, so that it is still there in a saved notebook.
        controls = _sliders(ticks, origin, width)
        display({WIDGET: ipywidgets.VBox(controls).get_view_spec()}, raw=True)
        handle = publish(render(origin), caption, alt)
        frame = cache(in_these_words(lambda position: picture(render(position), alt)))
        for control in controls:
            control.observe(
                lambda _: handle.update(**frame(tuple(c.index for c in controls))), "index"
            )

    return show


def _tick(value: Any) -> str:
    return f"{round(value, 12) + 0:.4g}" if isinstance(value, float) else str(value)


@contextmanager
def _rewound(namespace: dict[str, Any], then: dict[str, Any]) -> Iterator[None]:
    """Put a notebook's variables back as they were: later cells reuse names such as X."""
    now = {name: namespace[name] for name in then if name in namespace}
    namespace.update(then)
    try:
        yield
    finally:
        namespace.update(now)


def _frames(render: Render, ticks: Ticks, origin: Position, width: int, alt: str) -> dict[str, Any]:
    """Every frame, and range inputs for the site's script to wire to them."""
    positions = list(product(*(range(len(each)) for each in ticks.values())))
    frames = [b64encode(encode(render(each), "webp", FRAME_DPI)).decode() for each in positions]
    alt = shown(alt, "alt")
    controls = "".join(
        f'<label><span>{escape(label)}</span><input type="range" max="{len(each) - 1}" '
        f'value="{i}" autocomplete="off" data-ticks="{escape(json.dumps(each))}">'
        f"<output>{escape(each[i])}</output></label>"
        for (label, each), i in zip(ticks.items(), origin, strict=True)
    )
    return {
        "text/html": f'<div class="explorer">{controls}<img alt="{escape(alt)}" width="{width}" '
        f'src="data:image/webp;base64,{frames[positions.index(origin)]}">'
        f'<script type="application/json">{json.dumps(frames)}</script></div>'
    }


def _sliders(ticks: Ticks, origin: Position, width: int) -> list[ipywidgets.SelectionSlider]:
    return [
        ipywidgets.SelectionSlider(
            options=each,
            index=i,
            description=label,
            style={"description_width": "initial"},
            layout={"width": f"{width}px", "max_width": "95%"},
        )
        for (label, each), i in zip(ticks.items(), origin, strict=True)
    ]
