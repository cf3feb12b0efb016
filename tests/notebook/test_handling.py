"""Each state of a figure to handle says what the package's estimators say."""

import gzip
import json
import re
from base64 import b64decode
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from mlcore.cluster import KMeans
from mlcore.datasets import load_watermelon
from mlcore.notebook import COLORS, choose_splits, handle, move_sample, place_centers
from mlcore.notebook.explorer import STATIC
from mlcore.notebook.handling.board import Board, Button, Scene, tabulate
from mlcore.notebook.handling.marks import Disc, Lines, Text
from mlcore.notebook.handling.output import markup
from mlcore.notebook.handling.plane import Plane
from mlcore.svm import SVC
from mlcore.tree import DecisionTreeClassifier, attribute_scores

X8 = np.array([[1, 4], [4, 1], [4, 3], [3, 5], [2, 1], [0, 2], [1, 0], [0, 0]], float)
Y8 = np.array([1, 1, 1, 1, -1, -1, -1, -1])
MELONS, RIPE = load_watermelon("2.0")
THIRTY, _ = load_watermelon("4.0")
LIMITS = (0.18, 0.84), (-0.02, 0.55)


def numbers(line):
    return [float(each) for each in re.findall(r"-?[0-9.]+", line.replace("−", "-"))]


def table_in(html):
    return json.loads(gzip.decompress(b64decode(re.search('data-states="(.*?)"', html)[1])))


def counter(top, words="More"):
    def scene(n):
        button = Button(words, n + 1 if n < top else None, words)
        return Scene([Disc((5, 5), 3), Text((9, n), words)], [words, str(n)], [button])

    return Board((60, 40), scene, 0, words)


def test_the_table_has_every_reachable_state_and_shares_their_parts():
    table = tabulate(counter(2))
    assert [state[3] for state in table["states"]] == [[1], [2], [None]]
    assert [table["parts"][state[1][1]] for state in table["states"]] == ["0", "1", "2"]
    assert sum("<circle" in part for part in table["parts"]) == 1


def test_endless_states_are_refused():
    with pytest.raises(ValueError, match="over 20,000 states"):
        tabulate(counter(np.inf))


def test_words_stay_text():
    words = '<b>"$x$" &'
    html = markup(counter(1, words), words)
    assert "<b>" not in html
    assert not any("<b>" in part for part in table_in(html)["parts"] if "<text" in part)


@pytest.mark.parametrize("static", ["", "1"])
def test_a_picture_and_a_caption_come_first_and_only_a_notebook_gets_the_script(
    monkeypatch, static
):
    outputs = []

    def show(obj, **_):
        outputs.append(obj)
        return SimpleNamespace(update=show)

    monkeypatch.setattr("mlcore.notebook.figures.display", show)
    monkeypatch.setenv(STATIC, static)
    handle(choose_splits(MELONS, RIPE, 1), "Choose.", alt="A tree.")
    first, caption, last = outputs
    assert set(first) == {"image/png", "text/plain"}  # all that nbval sees
    assert caption == {"text/markdown": "Choose."}
    assert last["image/png"] == first["image/png"]
    assert ("<script>" in last["text/html"]) == (not static)
    assert len(table_in(last["text/html"])["states"]) == 7


def test_the_margin_and_the_street_are_those_of_svc_wherever_the_sample_is():
    board, plane = move_sample(X8, Y8, 5, (-1, 6), 0.5), Plane((-1, 6), (-1, 6), 420)
    assert board.places[board.start[0]][1] == "(2, 1)"
    kinds = set()
    for n, (at, name) in enumerate(board.places):
        X, scene = np.vstack([X8[:4], numbers(name), X8[5:]]), board.scene((n,))
        assert scene.grips == [at] == [plane.pixel(*X[4])]
        signed = Y8[:, None] * np.column_stack([X, np.ones(8)])
        separable = linprog(np.zeros(3), -signed, -np.ones(8), bounds=(None, None)).success
        kinds.add(separable)
        if not separable:
            assert scene.status[1:] == ["No line parts the classes."]
            continue
        model = SVC(1e6, kernel="linear", tol=1e-9).fit(X, Y8)
        assert numbers(scene.status[1]) == pytest.approx(
            [2 / np.hypot(*model.coef_[0])], abs=0.0051
        )
        rings = [each.at for each in scene.marks if isinstance(each, Disc) and each.fill == "none"]
        held = [i for i, x in enumerate(X) if plane.pixel(*x) in rings]
        assert Y8[held] * model.decision_function(X[held]) == pytest.approx(1, abs=1e-5)
        alpha = [numbers(line)[0] for line in scene.status[3:]]
        assert sum(alpha) == pytest.approx(np.abs(model.dual_coef_).sum(), abs=0.03)
        lines = [each for each in scene.marks if isinstance(each, Lines) and each.fill == "none"]
        ends = np.array([run for each in lines for run in each.runs]).reshape(-1, 2)
        ends = (ends - plane.pixel(0, 0)) / plane.scale * (1, -1)
        slack = 0.005 * np.hypot(*model.coef_[0])
        assert model.decision_function(ends) == pytest.approx([-1, -1, 1, 1, 0, 0], abs=slack)
    assert kinds == {True, False}


def test_every_round_is_that_of_kmeans():
    board, plane = place_centers(THIRTY, [24, 6, 12], *LIMITS), Plane(*LIMITS, 480)
    assert board.start == (5, 11, 23)
    verdicts = set()
    for start in list(combinations(range(30), 3))[::29]:
        model = KMeans(3, init=THIRTY.iloc[list(start)], tol=0, record=True).fit(THIRTY)
        state = start
        for centers, labels, error in model.history_[:-1]:  # its last round moves nothing
            last, scene = state, board.scene(state)
            assert numbers(scene.status[0]) == pytest.approx([error], abs=5.1e-5)
            assert np.allclose(scene.grips, [plane.pixel(*each) for each in centers], atol=0.11)
            dots = [each.fill for each in scene.marks if isinstance(each, Disc)]
            assert dots == [COLORS[j] for j in labels]
            state = scene.buttons[0].state
        assert state is None
        assert board.scene(start).buttons[1].state == last
        verdicts.add((scene.status[-1], round(model.inertia_, 4) == 0.4097))
    assert verdicts == {("No start does better.", True), ("Another start does better.", False)}


def test_every_gain_is_that_of_attribute_scores():
    board = choose_splits(MELONS, RIPE, 5)
    states, seen = [board.start], set()
    for state in states:
        buttons = [each for each in board.scene(state).buttons if each.state]
        states += [each.state for each in buttons]
        if not buttons or (path := buttons[0].state[-1][0]) in seen:
            continue
        seen.add(path)
        here = MELONS[[a for a, _ in path]].eq([v for _, v in path]).all(axis=1)
        gains = attribute_scores(MELONS[here], RIPE[here]).gain[MELONS[here].nunique() > 1]
        assert {each.label: each.share for each in buttons} == pytest.approx(dict(gains))
    assert len(seen) > 20
    assert max(map(len, states)) == 5


def test_the_largest_gains_give_the_tree_of_id3():
    board = choose_splits(MELONS, RIPE, 5)
    scene = board.scene(board.start)
    while state := max(scene.buttons, key=lambda each: round(each.share, 9)).state:
        scene, tree = board.scene(state), state
    nodes = DecisionTreeClassifier(criterion="entropy").fit(MELONS, RIPE).nodes()
    inner = nodes[nodes.index.isin(nodes.parent)]
    assert sorted((len(path), a) for path, a in tree) == sorted(
        zip(inner.depth, inner.test, strict=True)
    )
    assert scene.status == ["17 of 17 right", "Questions: 5 of 5", "Entropy left: 0.000"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: move_sample(X8, Y8 > 0, 5, (-1, 6), 0.5), "labels −1 and 1"),
        (lambda: move_sample(X8, Y8, 0, (-1, 6), 0.5), "from 1 to m"),
        (lambda: move_sample(X8, Y8, 5, (-1, 6), 1e-4), "Give a step"),
        (lambda: move_sample(X8, Y8, 5, (-1, 6), 0), "Give a step"),
        (lambda: place_centers(THIRTY, [6, 6, 12], *LIMITS), "different samples"),
        (lambda: place_centers(THIRTY, [6, 12, 31], *LIMITS), "from its index"),
        (lambda: place_centers(THIRTY, range(1, 9), *LIMITS), "fewer samples or centres"),
        (lambda: place_centers(THIRTY.mask(THIRTY > 0.7), [6, 12], *LIMITS), "no gaps"),
        (lambda: choose_splits(MELONS, pd.Series(range(17)), 2), "two classes"),
        (lambda: choose_splits(MELONS, RIPE, 6), "5 questions fit"),
    ],
)
def test_what_cannot_be_drawn_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
