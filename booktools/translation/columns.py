"""Printed lines that stand in columns: cut them into cells, and set the Chinese in columns again.

No screen font makes a Chinese letter just two spaces wide. So every cell of a column is padded to
the same number of wide letters, with the ideographic space, and to the same number of narrow ones.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

GAP = re.compile(r"(?<=\S)  +(?=\S)")
ARRAY = re.compile(r"\[[^\]]*\]")
SIDE = ("  left:", "  right:")
"""The sides of a false step, which are translated as whole lines."""


class Table(NamedTuple):
    lines: list[str]
    rows: list[list[str]]  # each cell with its padding


def _solid(line: str) -> str:
    """The line with the blanks inside NumPy's arrays filled in."""
    return ARRAY.sub(lambda found: "#" * len(found[0]), line)


def _rows(lines: list[str], cuts: list[int]) -> list[list[str]]:
    return [[line[a:b] for a, b in pairwise([0, *cuts, None])] for line in lines]


def _flush_left(column: Iterable[str]) -> bool:
    return len({len(cell) - len(cell.lstrip()) for cell in column if cell.strip()}) == 1


def _flush_right(column: Iterable[str]) -> bool:
    return len({len(cell.rstrip()) for cell in column if cell.strip()}) == 1


def _cuts(lines: list[str]) -> list[int]:
    """Where columns part: in each gap of each line, at a place that is blank within every line."""
    blank = set.intersection(*({m.start() for m in re.finditer(" ", s.rstrip())} for s in lines))
    gaps = [blank & set(range(*gap.span())) for line in lines for gap in GAP.finditer(line)]
    inner = [at for at in blank if all(line[:at].strip() for line in lines)]
    if inner and not gaps and not _flush_left(lines):
        gaps = [{min(inner)}]  # only the first column is padded, and on its left
    for pick in (max, min) if all(gaps) else ():  # a long heading has blanks of its own
        cuts = sorted({pick(gap) for gap in gaps})
        columns = list(zip(*_rows(lines, cuts), strict=True))
        filled = all(cell.strip() for each in columns[1:] for cell in each)
        if filled and all(_flush_left(each) or _flush_right(each) for each in columns):
            return cuts
    return []


def tables(lines: list[str]) -> Iterator[Table]:
    """The longest runs of lines that share their columns."""
    solid = ["" if line.startswith(SIDE) else _solid(line) for line in lines]
    start = 0
    while start < len(lines):
        runs = ((end, _cuts(solid[start:end])) for end in range(len(lines), start + 1, -1))
        end, cuts = next((run for run in runs if run[1]), (start + 1, []))
        if cuts:
            yield Table(lines[start:end], _rows(lines[start:end], cuts))
        start = end


def _widths(text: str) -> tuple[int, int]:
    wide = sum(east_asian_width(letter) in "WF" for letter in text)
    return wide, len(text) - wide


def set_again(english: list[list[str]], chinese: list[list[str]]) -> list[str]:
    """The Chinese cells as lines. A column is flush right unless the English is flush left."""
    columns = []
    for before, cells in zip(zip(*english, strict=True), zip(*chinese, strict=True), strict=True):
        flush_left = _flush_left(before)
        texts = [cell.strip() for cell in cells]
        widths = [_widths(text) for text in texts]
        wide, narrow = map(max, zip(*widths, strict=True))
        pads = ["\u3000" * (wide - w) + " " * (narrow - n) for w, n in widths]
        pairs = zip(texts, pads, strict=True)
        columns.append([text + pad if flush_left else pad + text for text, pad in pairs])
    indent = " " * min(len(row[0]) - len(row[0].lstrip()) for row in english)
    return [indent + "  ".join(row).rstrip() for row in zip(*columns, strict=True)]
