"""Take some of a displayed formula's lines, or only its result."""

import re

from booktools.slides.marks import MarkError
from booktools.stacking import split

WHOLE = re.compile(r"\\begin\{(aligned|gathered)\}((?:(?!\\end\{\1\}).)*)\\end\{\1\}", re.S)
STEP = re.compile(r"&\s*(=|<|>|\\(?:le|ge|approx|propto)(?![a-z]))")
STOP = re.compile(r"(?<!\\right)(?<!\\)[.,;。，]\s*(\}?)\s*$")
"""The sentence that a formula ends is not on the slide."""


def _tidy(tex: str) -> str:
    return re.sub(r"(?m)^%.*", "", tex).strip()


def lines(tex: str) -> list[str]:
    whole = WHOLE.fullmatch(_tidy(tex))
    return [line.strip() for line in split(whole[2], "\\\\")] if whole else [_tidy(tex)]


def is_derivation(tex: str) -> bool:
    rows = lines(tex)
    explained = len(rows) > 1 and re.search(r"&&\s*\\text", tex)
    return bool(explained or any(STEP.match(row) for row in rows[1:]))


def _left_side(rows: list[str]) -> str:
    left, *right = split(split(rows[0], "&&")[0], "&")
    return left.strip() or "".join(right)


def _relations(rows: list[str]) -> set[str] | None:
    """The relations by which a chain goes from its left side to its last row, if it is a chain."""
    if not all(row.startswith("&") for row in rows[1:]):
        return None
    first = split(rows[0], "&&")[0]
    if first.startswith("&") and len(split(first, "=", "<", ">", r"\le", r"\ge")) > 1:
        return None
    return {found[1] for found in [STEP.search(first), *map(STEP.match, rows[1:])] if found}


def excerpt(tex: str, first: int = 1, last: int | None = None) -> str:
    """Lines `first` to `last`. A chain resumes from its left side if that is still its value."""
    whole, rows = WHOLE.fullmatch(_tidy(tex)), lines(tex)
    chosen = rows[first - 1 : last]
    chosen[-1] = STOP.sub(r"\1", chosen[-1])
    if not whole:
        return chosen[0]
    if first > 1 and STEP.match(chosen[0]):
        if _relations(rows[: first - 1]) not in ({"="}, set()):
            chosen[0] = rf"\cdots{chosen[0]}"
        elif rows[0].startswith("&"):
            chosen.insert(0, f"&{_left_side(rows)}")
        else:
            chosen[0] = _left_side(rows) + chosen[0]
    gap = re.search(r"\\\\\[\w+\]", whole[2])
    body = (f" {gap[0]} " if gap else r" \\[2pt] ").join(chosen)
    return rf"\begin{{{whole[1]}}}{body} \end{{{whole[1]}}}"


def with_reasons_marked(tex: str) -> str:
    """The same derivation, with a class on each reason."""
    whole = WHOLE.fullmatch(tex)
    if not whole:
        return tex
    for row in lines(tex):
        for reason in split(row, "&&")[1:]:
            if "&" not in reason:
                tex = tex.replace(f"&&{reason} ", rf"&&\class{{reason}}{{{reason}}} ")
    return tex


def result(tex: str) -> str:
    """A chain of relations as its first member and its last."""
    rows = [split(row, "&&")[0].strip() for row in lines(tex)]
    steps = [n for n, row in enumerate(rows) if n and STEP.match(row)]
    weaker = (_relations(rows) or {"", "no chain"}) - {"="}
    if not steps or len(weaker) > 1:
        raise MarkError("this is no single chain of = and ≤, or of = and ≥. Give a line's number.")
    opening = rows[: steps[0]]
    left = _left_side(rows) if STEP.search(rows[0]) else " ".join(opening)
    right = STEP.sub("", " ".join(rows[steps[-1] :]), count=1)
    joined = f"{left} {weaker.pop() if weaker else '='} {right}"
    return STOP.sub(r"\1", " ".join(split(joined.replace(r"&\quad", " "), "&"))).strip()
