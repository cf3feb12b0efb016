"""Chapter 6's lab: ID3. A tree is judged node by node, so that every tie may go either way."""

from collections import Counter
from math import log, log2
from typing import Any

import numpy as np

from mlcore.practice.labs.search import Case, Draw, checker
from mlcore.practice.labs.verdicts import (
    Wrong,
    best,
    either,
    one_of,
    same,
    shown,
)
from mlcore.practice.words import spaced, tr

Rows = list[dict[str, str]]
VALUES = {
    "colour": ["green", "dark", "pale"],
    "root": ["curly", "stiff"],
    "sound": ["dull", "crisp"],
}


def _labels(draw: Draw, m: int) -> Case:
    classes = ["yes", "no", "maybe"][: draw([2, 3])]
    return {"labels": [draw(classes) for _ in range(m)]}


def _tables(draw: Draw, m: int) -> Case:
    values = {a: VALUES[a][: draw([2, 3])] for a in list(VALUES)[: draw([1, 2, 3, 3])]}
    rows = [{a: draw(options) for a, options in values.items()} for _ in range(m)]
    return {"rows": rows, **_labels(draw, m), "values": values}


def _rows(draw: Draw, m: int) -> Case:
    rows, labels, _ = _tables(draw, m).values()
    return {"rows": rows, "labels": labels}


def _questions(draw: Draw, m: int) -> Case:
    case = _rows(draw, m)
    return case | {"attribute": draw(list(case["rows"][0]))}


def _bits(things: list) -> float:
    return log2(len(things)) - sum(n * log2(n) for n in Counter(things).values()) / len(things)


def _gain(rows: Rows, labels: list[str], attribute: str) -> float:
    """The gain is the information that the attribute and the class share."""
    column = [row[attribute] for row in rows]
    return _bits(column) + _bits(labels) - _bits(list(zip(column, labels, strict=True)))


def _gains(rows: Rows, labels: list[str]) -> dict[str, float]:
    return {a: _gain(rows, labels, a) for a in rows[0] if any(r[a] != rows[0][a] for r in rows)}


def _commonest(labels: list[str]) -> list[str]:
    return best({label: labels.count(label) for label in labels})


@checker(_labels)
def majority(got: Any, labels: list[str]) -> None:
    """a class."""
    one_of(got, _commonest(labels), tr("no class is more common"))


@checker(_labels)
def entropy(got: Any, labels: list[str]) -> None:
    """a number."""
    bits = _bits(labels)
    same(
        got, bits, {tr("Is your logarithm to base 2?"): bits * log(2), tr("Check the sign."): -bits}
    )


@checker(_questions)
def gain(got: Any, rows: Rows, labels: list[str], attribute: str) -> None:
    """a number."""
    parts = [_branch(rows, labels, attribute, v)[1] for v in {row[attribute] for row in rows}]
    inside = [_bits(part) for part in parts]
    hint = tr("Is each branch weighted by its share of the rows?")
    slips = {
        hint: _bits(labels) - sum(inside),
        spaced([hint, tr("A plain mean is not.")]): _bits(labels) - np.mean(inside),
    }
    same(got, _gain(rows, labels, attribute), slips)


@checker(_rows, tries=80)
def choose(got: Any, rows: Rows, labels: list[str]) -> None:
    """an attribute's name, or None."""
    if gains := _gains(rows, labels):
        one_of(
            got,
            best(gains),
            tr("the attributes that differ have the gains {gains}", gains=shown(gains)),
        )
    elif got is not None:
        raise Wrong(tr("Expected None: the rows differ on no attribute."))


def _branch(rows: Rows, labels: list[str], attribute: str, value: str) -> tuple[Rows, list[str]]:
    inside = [i for i, row in enumerate(rows) if row[attribute] == value]
    return [rows[i] for i in inside], [labels[i] for i in inside]


def _judge(tree: Any, rows: Rows, labels: list[str], values: dict, where: str) -> None:
    gains = _gains(rows, labels)
    if len(set(labels)) == 1:
        return one_of(tree, labels[:1], tr("at {where}, all rows have that class", where=where))
    if not gains:
        return one_of(
            tree, _commonest(labels), tr("at {where}, no attribute parts the rows", where=where)
        )
    if not isinstance(tree, tuple | list | str | None):
        raise Wrong(tr("Expected a pair (attribute, {value: tree}) at {where}.", where=where))
    if not isinstance(tree, tuple | list) or tree[0] not in best(gains):
        raise Wrong(
            tr(
                "Expected a node that tests {options}: at {where}, the classes are mixed, and the "
                "attributes that differ have the gains {gains}.",
                options=either(best(gains)),
                where=where,
                gains=shown(gains),
            )
        )
    attribute, branches = tree
    if set(branches) != set(values[attribute]):
        raise Wrong(
            tr(
                "Expected a branch for each of {values}, at {where}.",
                values=values[attribute],
                where=where,
            )
        )
    for value, branch in branches.items():
        part, path = _branch(rows, labels, attribute, value), f"{where} → {attribute} = {value}"
        if part[0]:
            _judge(branch, *part, values, path)
        else:
            one_of(
                branch,
                _commonest(labels),
                tr("{path} is empty, so takes its parent's majority", path=path),
            )
    return None


@checker(_tables, range(1, 9), tries=80)
def grow(got: Any, rows: Rows, labels: list[str], values: dict) -> None:
    """a class, or a pair (attribute, {value: tree})."""
    _judge(got, rows, labels, values, tr("the top"))
