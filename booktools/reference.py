"""The formula index and the API reference, written at build time from the chapters and `mlcore`."""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.locale import get_translation

from booktools.anchors import noted
from booktools.chapters import (
    ROOT,
    Equation,
    cells,
    equations,
    marks,
    notebooks,
    printed,
    read,
    title,
)

say = get_translation("site")
PACKAGES = (
    *("datasets", "distances", "kernels", "softmax", "encoding", "evaluation", "linear", "svm"),
    *("neural", "tree", "bayes", "ensemble", "cluster", "neighbors", "reduction", "covering"),
    *("notebook", "practice"),
)
NOT_OURS = "BaseEstimator,ClassifierMixin,RegressorMixin,ClusterMixin,TransformerMixin,tuple"


def cited(thing: Any) -> list[str]:
    """The labels of the equations that a function cites, or that a class's docstring does."""
    thing = inspect.unwrap(thing)  # a compiled function, or a guarded `fit`
    ours = inspect.isfunction(thing) and Path(thing.__code__.co_filename).is_relative_to(
        ROOT / "mlcore"
    )
    return re.findall(r":eq:`(.+?)`", inspect.getsource(thing) if ours else thing.__doc__ or "")


def _defined_in(module: Any) -> Iterator[tuple[str, Any]]:
    for name, thing in vars(module).items():
        if getattr(thing, "__module__", None) == module.__name__ and callable(thing):
            yield name, thing


def documented(package: str) -> dict[str, Any]:
    """A package's public names, and then whatever else in it carries a formula, by full name."""
    top = import_module(f"mlcore.{package}")
    public = getattr(top, "__all__", [name for name, _ in _defined_in(top) if name[0] != "_"])
    found = {f"{top.__name__}.{name}": getattr(top, name) for name in public}
    found = {name: thing for name, thing in found.items() if callable(thing)}
    for inner in pkgutil.iter_modules(getattr(top, "__path__", []), f"{top.__name__}."):
        for name, thing in _defined_in(import_module(inner.name)):
            if thing not in found.values() and any(map(cited, _with_methods("", thing).values())):
                found[f"{inner.name}.{name}"] = thing
    return found


def _with_methods(name: str, thing: Any) -> dict[str, Any]:
    methods = vars(thing).items() if inspect.isclass(thing) else []
    return {name: thing} | {
        f"{name}.{key}": each
        for key, each in methods
        if inspect.isfunction(each) or isinstance(each, property)
    }


def citations() -> dict[str, list[str]]:
    """For each label, the full names of the functions, methods and classes that cite it."""
    found: dict[str, list[str]] = {}
    for package in PACKAGES:
        for owner in documented(package).items():
            for name, thing in _with_methods(*owner).items():
                for label in dict.fromkeys(cited(thing)):
                    found.setdefault(label, []).append(name)
    return found


def outcome(equation: Equation) -> str:
    """A plain chain of equalities as its first and last members; anything else as it stands."""
    chain = re.fullmatch(r"\\begin\{aligned\}(.*)\\end\{aligned\}", equation.tex, re.S)
    if not chain or r"\begin" in chain[1]:
        return equation.tex
    rows = [row.split("&&")[0].strip() for row in chain[1].split(r"\\")]
    left, *steps = (row.split("&=") for row in rows)
    if len(left) == 2 and left[0] and steps and all(len(s) == 2 and not s[0] for s in steps):
        return f"{left[0].strip()}={steps[-1][1]}"
    return equation.tex


def _link(name: str) -> str:
    """A link into the API reference, which shows no module path and no constructor."""
    name = name.removesuffix(".__init__")
    *_, owner, last = name.split(".")
    return f"{{py:obj}}`{f'{owner}.' if owner[0].isupper() else ''}{last} <{name}>`"


def formula_index(lectures: Path) -> Iterator[str]:
    code, check = citations(), say("check")
    for path in notebooks():
        english, notebook = read(path), read(lectures / path.name)
        checked = marks("".join(map(printed, cells(english, "code"))))
        if found := equations(notebook):
            yield from noted([f"## {title(notebook)}"], [f"## {title(english)}"])
        for equation in found:
            label = equation.label
            links = [f"{{eq}}`{label}` **{equation.name or equation.section}**"]
            links += [f"{{ref}}`{check} <check-{label}>`"] * (label in checked)
            links += map(_link, code.get(label, []))
            yield f":::{{container}} formula-entry\n{' · '.join(links)}"
            yield f"$$\n{outcome(equation)}\n$$\n:::"


def api_reference() -> Iterator[str]:
    for package in PACKAGES:
        yield f"## mlcore.{package}"
        entries = [f".. automodule:: mlcore.{package}"]
        for name, thing in documented(package).items():
            if not inspect.isclass(thing):
                entries.append(f".. autofunction:: {name}")
                continue
            members = _with_methods("", thing).items()
            private = [key[1:] for key, m in members if re.match(r"\._[a-z]", key) and cited(m)]
            hidden = [key for key in dir(thing) if key.endswith("_request")]
            hidden += getattr(thing, "_fields", [])  # a named tuple's signature shows them
            options = {
                "members": "",
                "inherited-members": NOT_OURS,
                "exclude-members": ",".join([*hidden, "set_output", "get_metadata_routing"]),
            } | ({"private-members": ",".join(private)} if private else {})
            lines = "".join(f"\n   :{option}: {value}" for option, value in options.items())
            entries.append(f".. autoclass:: {name}{lines}")
        yield "```{eval-rst}\n" + "\n\n".join(entries) + "\n```"


def fill_in(app: Sphinx, docname: str, source: list[str]) -> None:
    """Put the generated text where a page has the comment that asks for it."""
    lectures = Path(app.srcdir, "lectures")
    pages = {"<!-- formulas -->": formula_index(lectures), "<!-- api -->": api_reference()}
    for mark, parts in pages.items():
        if mark in source[0]:
            source[0] = source[0].replace(mark, "\n\n".join(parts))
            for path in notebooks():
                app.env.note_dependency(str(lectures / path.name))
