"""Run a notebook, with every frame of its sliders, and note each text that it shows."""

import os
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from mlcore.notebook.explorer import STATIC

KIND = "application/vnd.mlcore.shown+json"
LISTEN = f"""
def _listen(draw):
    from IPython.display import display
    from matplotlib.figure import Figure
    from PIL import Image
    from mlcore.notebook.words import edition

    heard, save = [], Figure.savefig
    edition.listener = lambda *text_and_role: heard.append(text_and_role)

    def report(result):
        display({{"{KIND}": heard.copy()}}, raw=True)
        heard.clear()

    def save_less(canvas, file, format, **options):
        if draw and format == "png":
            return save(canvas, file, format=format, **options)
        Image.new("RGB", (1, 1)).save(file, format)

    get_ipython().events.register("post_run_cell", report)
    Figure.savefig = save_less
"""
"""Runs in the kernel. A figure's words are known before it is drawn, which is the costly part."""


class Shown(NamedTuple):
    text: str
    role: str  # caption, alt, figure, slider, table, sentence, printed or error
    cell: str  # its id


def record(notebook: NotebookNode, *, draw: bool = False) -> tuple[NotebookNode, list[Shown]]:
    """The notebook as run in an empty folder, and what it showed, in English.

    It must have the first cell of a Chinese notebook. With `draw`, each figure is drawn once.
    """
    notebook = deepcopy(notebook)
    with TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder, "notebook.ipynb"))
        notebook.cells.insert(0, nbformat.v4.new_code_cell(f"{LISTEN}\n_listen({draw})"))
        options: dict[str, Any] = {"resources": {"metadata": {"path": folder}}, "timeout": None}
        client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"], **options)
        client.execute(env={**os.environ, STATIC: "1"})
    del notebook.cells[0]
    found = []
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if KIND in output.get("data", {}):
                found += [Shown(text, role, cell.id) for text, role in output.data[KIND]]
                cell.outputs.remove(output)
    return notebook, found
