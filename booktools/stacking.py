"""Restack a displayed formula for a narrow column: reasons under their lines, long lines broken."""

import re
from collections.abc import Iterator

from booktools.mathjax import typeset

TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\\\(?:\[\w+\])?|\\[a-zA-Z]+|\\.|&&|.", re.S)
RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\approx", r"\to", r"\longrightarrow", r"\propto"}
OPENING = {"(", "[", r"\{", r"\lvert", r"\lVert"}
CLOSING = {")", "]", r"\}", r"\rvert", r"\rVert"}
SIZES = {r"\big", r"\Big", r"\bigg", r"\Bigg"}
INDENT = r"\quad"
REASON = r" \\[-0.3em]&\quad\class{reason}{\small … }\Space{0em}{0em}{1em}"
"""A reason stands nearer to its own line than to the next."""


def _outer_tokens(tex: str) -> Iterator[re.Match[str]]:
    """The tokens that lie in no group and no environment. TeX can be cut before any of them."""
    depth = 0
    for token in TOKEN.finditer(tex):
        if depth == 0:
            yield token
        depth += token[0] in ("{", r"\left") or token[0].startswith(r"\begin")
        depth -= token[0] in ("}", r"\right") or token[0].startswith(r"\end")


def split(tex: str, *marks: str) -> list[str]:
    cuts = [token.span() for token in _outer_tokens(tex) if token[0].split("[")[0] in marks]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(tex)]
    return [tex[start:end] for start, end in zip(starts, ends, strict=True)]


def _breaks(line: str) -> Iterator[tuple[int, int]]:
    """Each place where a line may break, with a penalty: the more tightly bound, the higher."""
    brackets, before = 0, ""
    for token in _outer_tokens(line):
        text = token[0]
        if text.isspace():
            continue
        if before not in {"", "_", "^", INDENT, *SIZES, *OPENING, *RELATIONS}:
            if text in (r"\quad", r"\Longleftrightarrow"):
                yield token.start(), 0
            elif text in RELATIONS:
                yield token.start(), 1 + 4 * brackets
            elif text in ("+", "-"):
                yield token.start(), 2 + 2 * brackets
            elif (
                text in (r"\cdot", r"\times", r"\,", r"\sum", r"\prod", r"\ln", r"\frac")
                or before == ":"
            ):
                yield token.start(), 3 + 3 * brackets
        brackets += (text in OPENING) - (text in CLOSING)
        before = text


def _wrapped(line: str, limit: float) -> Iterator[str]:
    places, start, lead = list(_breaks(line)), 0, "{}"

    def width(end: int) -> float:
        return typeset(lead + line[start:end] + " ").width

    while width(len(line)) > limit:
        ahead = [(at, penalty, width(at)) for at, penalty in places if at > start]
        fitting = [
            (at, penalty)
            for at, penalty, w in ahead
            if w <= limit and (penalty < 2 or w > limit / 3)
        ]
        if not fitting:
            break
        end, penalty = min(fitting, key=lambda place: (place[1], -place[0]))
        yield lead + line[start:end]
        start, lead = end, "{}" if penalty < 2 else INDENT + "{}"
    yield lead + line[start:]


def stacked(tex: str, limit: float) -> str:
    """The same formula, flush left, in lines of at most `limit` ems as far as it can be broken."""
    body = re.sub(r"(?m)^%.*", "", tex).strip()
    if whole := re.fullmatch(r"\\begin\{(aligned|gathered)\}(.*)\\end\{\1\}", body, re.S):
        body = whole[2]
    lines: list[str] = []
    for row in split(body, "\\\\"):
        mathematics, *reasons = split(row, "&&")
        cells = split(mathematics, "&")  # left, right, left, right, …
        for n in range(0, len(cells), 2):
            for statement in split("".join(cells[n : n + 2]), r"\qquad"):
                lines += _wrapped(statement.strip(), limit) if statement.strip() else []
        for reason in reasons:
            lines[-1] += REASON.replace("…", reason)
    return r"\begin{aligned}&" + r" \\&".join(lines) + r" \end{aligned}"
