"""Show a board: as a picture for print, and as HTML that `static/handle.js` brings to life."""

import gzip
import json
import os
from base64 import b64encode
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from mlcore.notebook.explorer import STATIC
from mlcore.notebook.figures import PIXELS_PER_INCH, picture, publish
from mlcore.notebook.handling.board import Board, Button, Scene, tabulate
from mlcore.notebook.handling.marks import POINTS
from mlcore.notebook.plots import plain
from mlcore.notebook.style import COLORS
from mlcore.notebook.words import final, shown

ASSETS = Path(__file__).parent / "static"
PANEL = 210
"""The width in pixels of the words beside a printed scene."""


def handle(board: Board, caption: str, *, alt: str) -> None:
    """Show a figure that the reader handles by mouse, touch or keyboard.

    Every state is worked out beforehand, so the figure needs no kernel. Print shows the first.

    Parameters
    ----------
    board : Board
        What to handle, as `move_sample`, `choose_splits` and `place_centers` give it.
    caption, alt : str
        As for `figure`.
    """
    canvas = _drawn(board)
    # The picture is there while the states are worked out, and is all that nbval sees.
    output = publish(canvas, caption, alt)
    html = markup(board, shown(alt, "alt"))
    if not os.environ.get(STATIC):  # the site has these as files
        style, script = ((ASSETS / f"handle.{kind}").read_text("utf-8") for kind in ("css", "js"))
        html = f"<style>{style}</style>{html}<script>{script}</script>"
    output.update(**picture(canvas, alt, {"text/html": html}))


def markup(board: Board, alt: str) -> str:
    """The first state, with the table of all states packed into an attribute."""
    table = json.dumps(tabulate(board), separators=(",", ":"))
    packed = b64encode(gzip.compress(table.encode(), 4, mtime=0)).decode()
    scene, (width, height) = board.scene(board.start), board.size
    colors = "".join(f"--color-{j}:{color};" for j, color in enumerate(COLORS))
    marks, fixed = ("".join(mark.svg() for mark in each) for each in (scene.marks, board.fixed))
    grips = "".join(
        f'<div class="handle-grip" role="slider" tabindex="0" aria-label="{escape(name)}" '
        f'aria-valuemax="{len(board.places) - 1}" aria-valuenow="0" style="--x:{x};--y:{y}"></div>'
        for name, (x, y) in zip(board.grips, scene.grips, strict=True)
    )
    status = "".join(f"<div>{escape(line)}</div>" for line in scene.status)
    back = "".join(
        f'<button type="button" aria-disabled="true">{escape(label)}</button>'
        for label in (shown("Undo"), shown("Start again"))
    )
    return (
        f'<div class="handle" role="group" aria-label="{escape(board.hint)}" '
        f'style="--width:{width};--height:{height};{colors}" data-lm-suppress-shortcuts '
        f'data-states="{packed}"><div class="handle-scene">'
        f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(alt)}">'
        f"<g>{marks}</g>{fixed}</svg>{grips}</div>"
        f'<div class="handle-panel"><div class="handle-hint">{escape(board.hint)}</div>'
        f'<div class="handle-choices">{"".join(map(_button, scene.buttons))}</div>'
        f'<div class="handle-back">{back}</div>'
        f'<div class="handle-status" role="status">{status}</div></div></div>'
    )


def _button(button: Button) -> str:
    return (
        f'<button type="button" aria-disabled="{json.dumps(button.state is None)}" '
        f'style="--share:{button.share:.2f}"><span>{escape(button.label)}</span> '
        f"<span>{escape(button.value)}</span></button>"
    )


def _drawn(board: Board) -> Figure:
    scene, (width, height) = board.scene(board.start), board.size
    inches = (width + PANEL) / PIXELS_PER_INCH, height / PIXELS_PER_INCH
    canvas = Figure(figsize=inches, facecolor="white")
    ax = canvas.add_axes((0, 0, width / (width + PANEL), 1), xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    for mark in (*scene.marks, *board.fixed):
        mark.draw(ax)
    for n, line in enumerate(_printed(scene)):
        ax.text(width + 8, 30 + 22 * n, plain(final(line)), size=12 * POINTS)
    return canvas


def _printed(scene: Scene) -> list[str]:
    values = [f"{each.label}  {each.value}" for each in scene.buttons if each.value]
    return [*scene.status, "", *values]
