"""The messages of `mlcore.practice` and of the drills, for the catalogue that the wheel ships."""

import ast
from collections.abc import Iterator

from booktools.chapters import ROOT
from booktools.translation import catalogues, drift
from booktools.translation.catalogues import Entry
from mlcore.practice.words import FIELD
from mlcore.practice.working.board import equations

FOLDER = ROOT / "mlcore" / "practice"
CATALOGUE = FOLDER / "zh_CN.po"
SOURCES = [*sorted(FOLDER.rglob("*.py")), ROOT / "booktools" / "drills.py"]


def _called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _message(node: ast.AST) -> str | None:
    """What `tr` or `message` is given, the name of a cited equation, or a judge's docstring."""
    match node:
        case ast.Call(ast.Name("tr" | "message"), [ast.Constant(str(english))]):
            return english
        case ast.Call(ast.Name("cite"), [ast.Constant(str(label))]):
            return equations()[label]["name"]
        case ast.FunctionDef(decorator_list=[first]) if _called(first) == "checker":
            return ast.get_docstring(node)
    return None


def entries() -> Iterator[Entry]:
    """Every message, in the order of the source."""
    for path in SOURCES:
        file, tree = path.relative_to(ROOT).as_posix(), ast.parse(path.read_text("utf-8"))
        nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Call | ast.FunctionDef)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            if english := _message(node):
                yield Entry(english, comment=file, place=f"{file}:{node.lineno}")


def faults(original: str, translation: str) -> list[str]:
    """Those of any translation, and a field that is lost or gained."""
    wanted, given = ({each[0] for each in FIELD.finditer(text)} for text in (original, translation))
    return [
        *drift.faults(original, translation),
        *drift.differences("field", wanted - given, given - wanted),
    ]


def complaints() -> list[str]:
    """What is missing from the catalogue, stale or wrong."""
    return catalogues.complaints(CATALOGUE, entries(), faults)
