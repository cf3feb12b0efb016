"""Tables and sentences as Markdown, which JupyterLab, the site and the PDF can all show."""

import re
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from mlcore.notebook.phrases import joined
from mlcore.notebook.words import edition, shown


def say(*sentences: str) -> None:
    """Show sentences made from results as one paragraph of plain text, whatever they hold."""
    texts = [shown(each, "sentence") for each in sentences if each]
    paragraph = joined([f" {each}" for each in texts]) if edition.book else " ".join(texts)
    display({"text/markdown": _escaped(paragraph)}, raw=True)


def table(data: Any, digits: int = 3, *, index: bool = True) -> None:
    """Show a DataFrame, or anything that makes one, with floats to `digits` decimals.

    Cells and headings are shown as plain text, whatever characters they hold.
    """
    frame = pd.DataFrame(data)
    headings = list(frame.columns)
    if index:
        headings = ["" if name is None else name for name in frame.index.names] + headings
        frame = frame.reset_index(allow_duplicates=True)
    rule = ["--:" if dtype.kind in "iuf" else ":--" for dtype in frame.dtypes]
    cells = [[_cell(value, digits) for value in row] for row in frame.itertuples(index=False)]
    rows = [[_cell(name, None) for name in headings], rule, *cells]
    display({"text/markdown": "\n".join(f"| {' | '.join(row)} |" for row in rows)}, raw=True)


def _cell(value: Any, digits: int | None) -> str:
    if pd.isna(value) is True:
        return "–"
    if isinstance(value, float | np.floating):
        return f"{value:z.{digits}f}" if digits is not None else f"{value:g}"
    parts = value if isinstance(value, tuple) else [value]
    return _escaped(" ".join(shown(str(part), "table") for part in parts))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>|$&~@]|^#", r"\\\g<0>", " ".join(text.split()))
