import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore import datasets


@pytest.mark.parametrize(
    ("version", "shape", "ripe", "missing"),
    [
        ("2.0", (17, 6), 8, 0),
        ("2.0a", (17, 6), 8, 13),
        ("3.0", (17, 8), 8, 0),
        ("3.0a", (17, 2), 8, 0),
        ("4.0", (30, 2), 17, 0),
    ],
)
def test_watermelons(version, shape, ripe, missing):
    X, y = datasets.load_watermelon(version)
    assert (X.shape, (y == "yes").sum(), X.isna().sum().sum()) == (shape, ripe, missing)
    assert list(X.index) == list(y.index) == list(range(1, shape[0] + 1))


@pytest.mark.parametrize("version", ["2.0", "2.0a", "3.0", "3.0a", "4.0"])
def test_chinese_melons_are_the_same_melons_with_no_english_left(version):
    english, chinese = (
        X.join(y) for X, y in (datasets.load_watermelon(version, each) for each in ("en", "zh"))
    )
    assert not re.search("[a-z]", chinese.to_csv())
    back = {name: word for word, name in datasets.CHINESE_NAMES.items()}
    assert chinese.replace(back).rename(columns=back).equals(english)


def test_shapes_without_noise_lie_on_their_curves():
    X, y = datasets.make_moons(noise=0)
    assert_allclose(np.hypot(*(X - np.outer(y, [1, 0.5])).T), 1)
    X, y = datasets.make_rings(noise=0)
    assert_allclose(np.hypot(*X.T), np.where(y, 0.5, 1))
    X, y = datasets.make_spirals(50)
    assert_allclose(np.hypot(*X.T), np.linspace(0.1, 1, 50))
    X, angle = datasets.make_swiss_roll(random_state=0)
    assert_allclose(X[:, 0] + 1j * X[:, 2], angle * np.exp(1j * angle))
    assert_array_equal(datasets.make_blobs(3, [[1], [5]], noise=0)[0], [[1], [5], [1]])


def test_refusals():
    with pytest.raises(ValueError, match=r"version must be one of '2\.0'"):
        datasets.load_watermelon(2.0)
    with pytest.raises(ValueError, match="language must be one of 'en', 'zh'"):
        datasets.load_watermelon(language="cn")
    with pytest.raises(ValueError, match="one point per cloud"):
        datasets.make_blobs(centers=3)
