"""The Chinese twin of each notebook and Markdown page, made from the English and a catalogue."""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from booktools.chapters import ROOT, cells, read
from booktools.jupyterlab import LINK, prepare
from booktools.translation import outputs
from booktools.translation.catalogues import Entry, translations
from booktools.translation.messages import Message, messages, rewrite
from mlcore.notebook.words import UNTRANSLATED

LECTURES = ROOT / "lectures"


def sources() -> list[Path]:
    patterns = ("*.ipynb", "*.md", "labs/*.ipynb")
    return [path for pattern in patterns for path in sorted(LECTURES.glob(pattern))]


def catalogue_of(source: Path) -> Path:
    folder = source.parent.parent if source.parent.name == "labs" else source.parent
    return folder / "zh" / source.relative_to(folder).with_suffix(".po")


def _as_written(markdown: str) -> str:
    """A translator meets a citation as its key, without what `make refresh` made of it."""
    return LINK.sub(r"{cite:p}`\1`", markdown)


def entries(source: Path) -> Iterator[Entry]:
    """The page's messages, in order, each placed by the heading above it."""
    if source.suffix == ".md":
        texts = [source.read_text("utf-8")]
    else:
        texts = [cell.source for cell in cells(read(source), "markdown")]
    place = "at the top"
    for message in (each for text in texts for each in messages(_as_written(text))):
        if message.kind == "heading":
            place = f"under “{message.text}”"
        comment = "" if message.kind == "paragraph" else message.kind
        yield Entry(message.text, message.context, comment, place)


def translated(source: Path) -> NotebookNode | str:
    """The page in Chinese. What has no translation yet stays English, and is marked."""
    known = translations(catalogue_of(source))

    def chinese(message: Message) -> str:
        mark = "" if message.kind == "formula" else UNTRANSLATED
        return known.get((message.context, message.text), mark + message.text)

    if source.suffix == ".md":
        return rewrite(source.read_text("utf-8"), chinese)
    notebook = read(source)
    for cell in cells(notebook, "markdown"):
        cell.source = rewrite(_as_written(cell.source), chinese)
    notebook = notebook if source.parent.name == "labs" else prepare(notebook, source.stem)
    return outputs.with_words(read(source), notebook, outputs.words_of(source))
