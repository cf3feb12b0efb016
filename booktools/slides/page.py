"""A chapter's built page beside its notebook: its sections, and the things that have a name.

The notebook gives the names. Its cells, boxes, tables and headings are paired in order with the
page's, so a new name can be tried without building the page again.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag

from booktools.chapters import SLIDE_MARK, cells, equations, prose, read, tags
from booktools.slides.marks import HEADING, MarkError
from mlcore.notebook.page import labelled

BOX = re.compile(r"^:::+\{admonition\}.*\n((?::\w+:.*\n)*)", re.M)
TABLE = re.compile(r"^\|[-:| ]*-[-:| ]*$", re.M)
NUMBER = re.compile(r'<span class="eqno"><a href="#equation-([^"]+)">([^<]+)</a>')
ADDED = ("headerlink", "tick", "check-panel", "drills")
"""Classes of what the build adds to a chapter."""
OUTPUTS = {"figure": "figure", "table": "table", "code": ".highlight-python", "text": ".stream"}


class Section(NamedTuple):
    title: str  # as HTML, with its number if it has one
    link: str
    beyond: bool
    topic: str  # the title of the numbered section that it is, or lies in


class Formula(NamedTuple):
    label: str
    tex: str
    name: str


def numbers_in(folder: Path) -> dict[str, tuple[str, str]]:
    """The number of each equation in the built chapters, and a link to it from a deck."""
    return {
        label: (number, f"../{folder.name}/{file.name}#equation-{label}")
        for file in sorted(folder.glob("*.html"))
        for label, number in NUMBER.findall(file.read_text("utf-8"))
    }


def _names(cell: Any) -> list[str]:
    return [tag.removeprefix("name:") for tag in tags(cell) if tag.startswith("name:")]


def _has_class(tag: Tag, name: str) -> bool:
    return name in tag.get_attribute_list("class")


class Page:
    def __init__(self, source: Path, built: Path, numbers: dict[str, tuple[str, str]]) -> None:
        self.source, self.notebook, self.numbers = source, read(source), numbers
        self.link = f"../{built.parent.name}/{built.name}"
        html = built.read_text("utf-8")
        body = html[html.index("<article") : html.rindex("</article>")]
        self.article = BeautifulSoup(body, "html.parser")
        for unwanted in self._all(("a", "button", "div", "section"), *ADDED):
            unwanted.decompose()
        for link in self.article.find_all("a", href=True):
            link["href"] = urljoin(f"/{self.link[3:]}", str(link["href"]))
            link["href"] = re.sub("^/", "../", str(link["href"]))
        self.shown = [cell for cell in self.notebook.cells if "remove-cell" not in tags(cell)]
        self.texts = [
            (cell, SLIDE_MARK.sub("", cell.source))
            for cell in self.shown
            if cell.cell_type == "markdown"
        ]
        self.sections = list(self._sections())
        self.named: dict[str, Formula | list[Tag]] = {}
        for kind in (self._formulas, self._outputs, self._boxes, self._tables, self._exercises):
            for name, thing in kind():
                if name in self.named:
                    raise MarkError(f"{source.name}: two things are named {name!r}.")
                self.named[name] = thing

    def find(self, name: str) -> Formula | list[Tag]:
        if name not in self.named:
            names = ", ".join(sorted(each for each in self.named if "." not in each))
            parts = [each for each in self.named if each.startswith(f"{name.split('.')[0]}.")]
            raise MarkError(f"nothing is named {name!r}. There are: {', '.join(parts) or names}.")
        if not self.named[name]:
            raise MarkError(f"the cell named {name!r} shows no figure, table, listing or text.")
        return self.named[name]

    def _all(self, kinds: tuple[str, ...], *classes: str) -> list[Tag]:
        found = self.article.find_all(kinds)
        return [tag for tag in found if not classes or any(_has_class(tag, c) for c in classes)]

    def _paired(self, written: list[Any], built: list[Tag], what: str) -> Iterator[tuple[Any, Tag]]:
        if what != "cells":
            built = [tag for tag in built if not tag.find_parent(class_="cell_output")]
        if len(written) != len(built):
            raise MarkError(
                f"{self.source.name} has {len(written)} {what}, and its built page {len(built)}. "
                "Build the page again, with `make preview`."
            )
        return zip(written, built, strict=True)

    def _sections(self) -> Iterator[Section]:
        written = [each for _, text in self.texts for each in HEADING.findall(text)]
        topic = ""
        for _, heading in self._paired(written, self._all(("h1", "h2", "h3", "h4")), "headings"):
            around = heading.find_parents("section")
            beyond = any(each.find("p", class_="beyond", recursive=False) for each in around)
            title = heading.decode_contents()
            topic = title if heading.name in ("h1", "h2") else topic
            yield Section(title, f"{self.link}#{around[0]['id']}", beyond, topic)

    def _formulas(self) -> Iterator[tuple[str, Formula]]:
        names = {each.label: each.name for each in equations(self.notebook)}
        for label, tex in labelled(prose(self.notebook)):
            yield label, Formula(label, tex, names.get(label, ""))

    def _outputs(self) -> Iterator[tuple[str, list[Tag]]]:
        """A cell's name stands for all that it shows; `name.table` or `name.figure2` for one."""
        code = [
            c for c in cells(self.notebook, "code") if not {"check", "remove-cell"} & {*tags(c)}
        ]
        for cell, built in self._paired(code, self._all(("div",), "cell"), "cells"):
            for name in _names(cell):
                yield name, list(built.select(f".cell_output :is({', '.join(OUTPUTS.values())})"))
                for kind, selector in OUTPUTS.items():
                    for n, each in enumerate(built.select(f".cell_output {selector}"), start=1):
                        yield f"{name}.{kind}{n if n > 1 else ''}", [each]

    def _boxes(self) -> Iterator[tuple[str, list[Tag]]]:
        written = [options for _, text in self.texts for options in BOX.findall(text)]
        built = [
            box
            for box in self._all(("div",), "admonition")
            if not (_has_class(box, "exercise") or _has_class(box, "solution"))
        ]
        for options, box in self._paired(written, built, "boxes"):
            yield from ((name, [box]) for name in re.findall(r"^:name: *(\S+)", options, re.M))

    def _tables(self) -> Iterator[tuple[str, list[Tag]]]:
        """A Markdown cell's name stands for its table; `name.table2` for a second."""
        written = [
            (cell, n) for cell, text in self.texts for n in range(1, len(TABLE.findall(text)) + 1)
        ]
        if any(_names(cell) for cell, _ in written):
            for (cell, n), table in self._paired(written, self._all(("table",)), "tables"):
                yield from (
                    (f"{name}.table{n}" if n > 1 else name, [table]) for name in _names(cell)
                )

    def _exercises(self) -> Iterator[tuple[str, list[Tag]]]:
        yield from ((str(box["id"]), [box]) for box in self._all(("div",), "exercise"))
        for box in self._all(("div",), "solution"):
            for link in box.select(":scope > .admonition-title a"):
                yield f"{str(link['href']).partition('#')[2]}.solution", [box]
