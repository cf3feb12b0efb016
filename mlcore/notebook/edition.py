"""What the first cell of a Chinese notebook calls."""

import sys
from hashlib import sha256
from typing import Any

import matplotlib as mpl
from IPython import get_ipython
from matplotlib.figure import Figure

from mlcore.datasets import CHINESE_NAMES
from mlcore.language import set_language
from mlcore.notebook.lettering import translate_figure
from mlcore.notebook.phrases import Phrasebook
from mlcore.notebook.style import CHINESE_FONT, add_chinese_font
from mlcore.notebook.words import edition, print_shown


def fingerprint(source: str) -> str:
    return sha256(source.strip().encode()).hexdigest()[:8]


def use_chinese(
    words: dict[str, str],
    cells: dict[str, str],
    tables: dict[str, str] | None = None,
    formulas: dict[str, list[list[str]]] | None = None,
) -> None:
    """From the next cell on, show the words of the book's cells in Chinese.

    Parameters
    ----------
    words : dict
        English phrases, which may have fields such as ``%1``, and their Chinese.
    cells : dict
        The id of each of the book's cells, and the `fingerprint` of its source. An editor tells the
        kernel the id, so a cell stays the book's when it is edited. Any other cell is the
        reader's, and nothing that it shows is translated.
    tables : dict, optional
        Printed lines that stand in columns, and their Chinese, padded to do so too.
    formulas : dict, optional
        For an equation's label, each piece of Chinese in its TeX and the English that it replaces.
    """
    shell, book = get_ipython(), Phrasebook(words)

    def choose_words(cell: Any) -> None:
        ours = cell.cell_id in cells or fingerprint(cell.raw_cell) in cells.values()
        edition.book, edition.screen = book if ours else None, sys.stdout
        set_language("zh", CHINESE_NAMES if ours else None)

    edition.tables, edition.formulas = tables or {}, formulas or {}
    shell.events.register("pre_run_cell", choose_words)  # if this cell is run again, the last wins
    shell.push({"print": print_shown}, interactive=False)
    # The labs draw with pyplot. IPython asks this formatter first, and goes on if it gives None.
    shell.display_formatter.mimebundle_formatter.for_type(Figure, translate_figure)
    add_chinese_font()
    mpl.rcParams["font.family"] = ["DejaVu Sans", CHINESE_FONT]
