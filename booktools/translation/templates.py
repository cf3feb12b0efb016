"""Find the phrases from which a notebook's code makes its texts: its strings and f-strings."""

import ast
import re
from collections.abc import Iterator
from itertools import count
from string import Formatter

from mlcore.notebook.phrases import FIELD, margins

NUMBER = re.compile(
    r"""(?P<kept>(?<!\\)\$.+?\$|`[^`]*`)
    | \[[^\]]*\] | (?<![\w.])[-−+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?%?(?!\w)""",
    re.X,
)
VARIES = "\0"


def _numbered(text: str) -> str:
    """The text with a field for each thing that varies. Neighbours are one field."""
    n = count(1)
    return re.sub(f"{VARIES}+", lambda _: f"%{next(n)}", margins(text)[1])


def with_fields(text: str) -> str:
    """The phrase of a text whose source is unknown: its numbers are taken to vary."""
    return _numbered(NUMBER.sub(lambda found: found["kept"] or VARIES, text))


def _strings(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Expr(value=ast.Constant()):
            return  # a docstring
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr(values=parts):
            yield "".join(str(p.value) if isinstance(p, ast.Constant) else VARIES for p in parts)
            for part in parts:
                yield from _strings(part.value) if isinstance(part, ast.FormattedValue) else []
        case ast.Attribute(value=ast.Constant(value=str(text)), attr="format"):
            fields = Formatter().parse(text)
            yield "".join(fixed + VARIES * (name is not None) for fixed, name, _, _ in fields)
        case ast.Attribute(value=ast.Constant(value=str(between)), attr="join"):
            yield VARIES + between + VARIES
        case _:
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "print":
                texts = [_fixed(argument) for argument in node.args]
                yield " ".join(texts)
            for child in ast.iter_child_nodes(node):
                yield from _strings(child)


def _fixed(argument: ast.expr) -> str:
    is_text = isinstance(argument, ast.Constant | ast.JoinedStr)
    return next(_strings(argument), VARIES) if is_text else VARIES


def phrases_in(source: str) -> list[str]:
    """Each string of the code, and each line of it, with ``%1``, ``%2`` for what is filled in."""
    texts = (part for text in _strings(ast.parse(source)) for part in [text, *text.split("\n")])
    # A bracket after a space is added to the end of something.
    phrases = dict.fromkeys(_numbered(VARIES * text.startswith(" (") + text) for text in texts)
    return [phrase for phrase in phrases if FIELD.sub("", phrase)]
