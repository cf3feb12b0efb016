"""Say in a few lines which step of a formula failed, and why."""

import re
from typing import Any

import numpy as np

from mlcore.notebook.tex.algebra import Unsized
from mlcore.notebook.tex.claims import Counterexample, Step
from mlcore.notebook.tex.syntax import Node

LAYOUT = (  # reasons, comments, sizes of brackets, and what breaks and aligns the lines
    r"&&.*?(?=\\\\|\\end|$)|%.*|\\(?:[bB]igg?[lr]?|left|right)\b"
    r"|\\\\\s*&(?:\\quad)?|\\(?:begin|end)\{(?:aligned|gathered)\}"
)


def typeset(node: Node, tex: str) -> str:
    """The TeX of one part of a formula, on one line and without its reasons."""
    return " ".join(re.sub(LAYOUT, " ", tex[node.start : node.end], flags=re.M).split())


def whole(step: Step, tex: str) -> str:
    """The step as TeX, with a question mark on its sign."""
    return rf" \overset{{?}}{{{step.sign}}} ".join(typeset(side, tex) for side in step.sides)


def sides(step: Step, tex: str) -> list[str]:
    if len(step.sides) == 1:
        return [f"    {typeset(step.sides[0], tex)}"]
    left, right = (typeset(side, tex) for side in step.sides)
    return [f"  left:  {left}", f"  right: {step.sign} {right}"]


def why(found: Counterexample, at: dict[str, Any]) -> str:
    """The values that disagree: for arrays, the first entries that do."""
    where = ", ".join(f"{name} = {_short(value)}" for name, value in at.items())
    values, entry = found.values, ""
    if np.ndim(found.agree):
        index = tuple(np.argwhere(~found.agree)[0])
        values = tuple(v.scale if isinstance(v, Unsized) else v[index] for v in values)
        entry = f"in entry {', '.join(str(i + 1) for i in index)}, "
    shown = [_short(value) for value in values]
    if len(shown) == 2 and shown[0] == shown[1]:
        shown = [str(value) for value in values]
    if found.reason:
        text = found.reason + (f" ({' against '.join(shown)})" if shown else "")
    else:
        text = f"the left is {shown[0]} and the right is {shown[1]}" if shown[1:] else "it is false"
    text = (f"with {where}, " if where else "") + entry + text
    return f"{text[0].upper()}{text[1:]}."


def _short(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:z.4g}"
    text = " ".join(str(value).split())
    return text if len(text) <= 60 else f"{text[:59]}…"


def pointer(tex: str, position: int) -> list[str]:
    """The piece of a line about a position, and a caret under that position."""
    before = tex[:position].rpartition("\n")[2][-40:]
    after = tex[position:].partition("\n")[0][:30]
    return [f"  {before}{after}", f"  {' ' * len(before)}^"]
