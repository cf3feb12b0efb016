"""Put every text of a finished figure into the reader's words, before it is laid out."""

from collections.abc import Sequence

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import Formatter, LogFormatter, NullFormatter, ScalarFormatter

from mlcore.notebook.words import edition, shown


class Translated(Formatter):
    """Tick labels are made afresh at each drawing, so it is their formatter that must translate."""

    def __init__(self, english: Formatter) -> None:
        self.english = english

    def __call__(self, x: float, pos: int | None = None) -> str:
        return shown(self.english(x, pos))

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        return [shown(str(label)) for label in self.english.format_ticks(list(values))]

    def get_offset(self) -> str:
        return self.english.get_offset()


def translate_figure(canvas: Figure) -> None:
    if edition.book is None:
        return
    wordless = Translated | ScalarFormatter | LogFormatter | NullFormatter
    for axis in canvas.findobj(Axis):
        if not isinstance(major := axis.get_major_formatter(), wordless):
            axis.set_major_formatter(Translated(major))
        if not isinstance(minor := axis.get_minor_formatter(), wordless):
            axis.set_minor_formatter(Translated(minor))
        if any(isinstance(each.formatter, Translated) for each in (axis.major, axis.minor)):
            axis.get_ticklabels(which="both")  # writes them, so that they can be given a font
    for text in canvas.findobj(Text):
        if text.get_visible() and text.get_text():
            text.set_text(shown(text.get_text()))
