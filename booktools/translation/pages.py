"""The Chinese twin of each notebook and Markdown page, made from the English and a catalogue."""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from booktools.chapters import ROOT, cells, read
from booktools.jupyterlab import prepare, with_citations
from booktools.translation import outputs
from booktools.translation.catalogues import Entry, path_of, translations
from booktools.translation.messages import Message, messages, rewrite
from mlcore.notebook.words import UNTRANSLATED

LECTURES = ROOT / "lectures"


def sources() -> list[Path]:
    patterns = ("*.ipynb", "*.md", "labs/*.ipynb")
    return [path for pattern in patterns for path in sorted(LECTURES.glob(pattern))]


def catalogue_of(source: Path) -> Path:
    return path_of(source, ".po")


def entries(source: Path) -> Iterator[Entry]:
    """The page's messages, in order, each placed by the heading above it."""
    if source.suffix == ".md":
        texts = [source.read_text("utf-8")]
    else:
        texts = [cell.source for cell in cells(read(source), "markdown")]
    place = "at the top"
    for message in (each for text in texts for each in messages(with_citations(text))):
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
        cell.source = rewrite(with_citations(cell.source), chinese)
    notebook = notebook if source.parent.name == "labs" else prepare(notebook, source.stem)
    return outputs.with_words(read(source), notebook, outputs.words_of(source))
