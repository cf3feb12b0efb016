"""Figures with a caption and alt text, drawn on white so that either theme can show them."""

import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from mlcore.notebook.lettering import translate_figure
from mlcore.notebook.style import CHINESE_FONT, add_chinese_font
from mlcore.notebook.words import shown

SIZE = (7.0, 3.4)
"""Inches. Seven is the width of the page."""
PIXELS_PER_INCH = 100
"""How large a figure is shown. It is drawn finer than that."""


def new_axes(size: tuple[float, float], **subplots: Any) -> tuple[Figure, Any]:
    """A figure outside pyplot, which would show it a second time, and its axes."""
    canvas = Figure(figsize=size, layout="constrained", facecolor="white")
    return canvas, canvas.subplots(**subplots)


def encode(canvas: Figure, kind: str = "png", dpi: int = 150) -> bytes:
    """The figure as an image file."""
    add_chinese_font()
    translate_figure(canvas)
    for text in canvas.findobj(Text):
        # Beside mathematics, matplotlib takes words from the first font alone.
        if "$" in text.get_text() and re.search("[\u2e80-\uffef]", text.get_text()):
            text.set_fontfamily([CHINESE_FONT, "DejaVu Sans"])
    file = BytesIO()
    canvas.savefig(file, format=kind, dpi=dpi)
    return file.getvalue()


def with_palette(png: bytes) -> bytes:
    """The picture in 256 colours, which looks the same and takes a third of the space."""
    file = BytesIO()
    Image.open(BytesIO(png)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(
        file, "png"
    )
    return file.getvalue()


def picture(canvas: Figure, alt: str, richer: dict[str, Any] | None = None) -> dict[str, Any]:
    """The arguments with which IPython shows a figure, or a `richer` form of it where it can."""
    png, alt = b64encode(with_palette(encode(canvas))).decode(), shown(alt, "alt")
    width = round(canvas.get_figwidth() * PIXELS_PER_INCH)
    return {
        "obj": {"image/png": png, "text/plain": alt, **(richer or {})},
        "metadata": {"image/png": {"width": width, "alt": alt}},
        "raw": True,
    }


def publish(canvas: Figure, caption: str, alt: str, richer: dict[str, Any] | None = None) -> Any:
    """Show a figure and then its caption. Return a handle that can replace the picture."""
    if not (caption.strip() and alt.strip()):
        raise ValueError("A figure needs a caption (what to see in it) and alt (what it shows).")
    caption, image = shown(caption, "caption"), picture(canvas, alt, richer)
    handle = display(image.pop("obj"), display_id=True, **image)
    display({"text/markdown": caption}, raw=True)
    return handle


@contextmanager
def figure(
    caption: str, *, alt: str, size: tuple[float, float] = SIZE, **subplots: Any
) -> Iterator[Any]:
    """Give axes to draw on, and show them when the block ends.

    Parameters
    ----------
    caption : str
        What the reader should see in the figure. It is Markdown, and may hold ``$maths$``.
    alt : str
        What the figure shows, for a reader who cannot see it.
    size : (float, float), default=(7.0, 3.4)
        Width and height in inches.
    **subplots
        Passed to `Figure.subplots`, such as ``ncols=2, sharey=True``.
    """
    canvas, axes = new_axes(size, **subplots)
    yield axes
    publish(canvas, caption, alt)
