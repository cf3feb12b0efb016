import sys
from contextlib import redirect_stdout
from io import StringIO

import matplotlib as mpl
import pandas as pd
import pytest
from matplotlib.text import Text

from mlcore.datasets import load_watermelon
from mlcore.notebook import draw_confusion, draw_tree, draw_tree_sideways, prepare_table, words
from mlcore.notebook.figures import encode, new_axes
from mlcore.notebook.phrases import Phrasebook
from mlcore.notebook.style import CHINESE_FONT
from mlcore.tree import DecisionTreeClassifier

WORDS = {
    "accuracy": "精度",
    "root": "根结点",
    "true class": "真实类别",
    "%1 leaves": "%1 个叶结点",
    "%1 on %2": "%2 上的 %1",
    "%1 and %2": "%1 和 %2",
    "“%1”": "“%1”",
    "salt and pepper": "椒盐",
    "No column is left to learn from: %1. Check `ignore` and `options`.": "没有可用的列：%1。",
}


@pytest.fixture(autouse=True)
def chinese(monkeypatch):
    monkeypatch.setattr(words.edition, "book", Phrasebook(WORDS))
    monkeypatch.setitem(mpl.rcParams, "font.family", ["DejaVu Sans", CHINESE_FONT])


def texts_of(draw):
    canvas, ax = new_axes((4, 3))
    draw(ax)
    encode(canvas, dpi=20)
    return {text.get_text() for text in canvas.findobj(Text)}


@pytest.mark.parametrize(
    ("english", "expected"),
    [
        ("root", "根结点"),
        ("slightly\ncurly", "稍蜷"),
        ("  ✓ 12 leaves", "  ✓ 12 个叶结点"),
        ("3 leaves on\naccuracy", "精度上的 3 个叶结点"),
        ("accuracy\n3 leaves", "精度\n3 个叶结点"),
        ("salt and pepper and accuracy", "椒盐和精度"),
        ("$a and b$ and accuracy", "$a and b$ 和精度"),
        ("the tree sheds its leaves", "the tree sheds its leaves"),
        ("{'color': 'green'}", "{'color': 'green'}"),
    ],
)
def test_a_text_is_translated_wholly_or_not_at_all(english, expected):
    assert words.shown(english) == expected


def test_ticks_from_categories_lists_and_formatters_are_translated():
    def draw(ax):
        ax.bar(["accuracy", "green"], [1, 2])
        ax.set_yticks([2])
        ax.yaxis.set_major_formatter("{x:.0f} leaves")

    assert texts_of(draw) == {"", "精度", "青绿", "2 个叶结点"}


def test_a_drawn_tree_has_the_melons_chinese_names():
    model = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(*load_watermelon())
    assert texts_of(lambda ax: draw_tree(ax, model)) >= {"纹理", "稍糊", "是\n(9)", "否\n(3)"}


def test_a_prepared_table_keeps_its_own_names():
    data = pd.DataFrame({"color": ["green", "3 leaves"] * 6, "accuracy": ["yes", "root"] * 6})
    X, y, _ = prepare_table(data, "accuracy")
    tree = texts_of(lambda ax: draw_tree_sideways(ax, DecisionTreeClassifier().fit(X, y)))
    assert tree >= {"color\n= green", "color\n= 3 leaves", "yes\n(6)", "root\n(6)"}
    assert texts_of(lambda ax: draw_confusion(ax, y, y)) >= {"yes", "root", "真实类别"}
    assert words.shown("“color” and “accuracy”") == "“color”和“accuracy”"
    with pytest.raises(ValueError, match=r"没有可用的列：\{'color'"):
        prepare_table(data, "accuracy", ignore="color")


def test_captured_printing_stays_english(monkeypatch, capsys):
    monkeypatch.setattr(words.edition, "screen", sys.stdout)
    with redirect_stdout(StringIO()) as captured:
        words.print_shown(3, "leaves")
    words.print_shown(3, "leaves")
    assert (captured.getvalue(), capsys.readouterr().out) == ("3 leaves\n", "3 个叶结点\n")


def test_a_slider_keeps_the_words_of_its_own_cell():
    later = words.in_these_words(words.shown)
    words.edition.book = None
    assert (later("accuracy"), words.shown("accuracy")) == ("精度", "accuracy")
