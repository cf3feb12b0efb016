import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import distance

from mlcore.datasets import load_watermelon
from mlcore.distances import (
    blocks,
    mahalanobis,
    minkov_dm,
    minkowski,
    nearest,
    nearest_prototype,
    pairs_within,
    pairwise,
    squared_euclidean,
    vdm,
)
from mlcore.distances.kdtree import nearest_by_tree
from mlcore.distances.search import nearest_by_scan
from tests.invariants import awkward_tables


def cloud(kind, m, d):
    rng = np.random.default_rng(m + d)
    X = rng.normal(size=(m, d))
    return {
        "plain": X,
        "far": X + 1e9,
        "two groups": X + 1e9 * rng.integers(2, size=(m, 1)),
        "outlier": np.vstack([X[1:], np.full(d, 1e25)]),
        "tiny": X * 1e-60,
        "grid": X.round(),
        "copies": X[rng.integers(3, size=m)],
        "constant": np.ones((m, d)),
        "zeros and ones": (X > 0).astype(float),
    }[kind]


KINDS = ["plain", "far", "two groups", "outlier", "tiny", "grid", "copies", "constant"]
KINDS += ["zeros and ones"]


def by_sorting(X, queries, k, p=2):
    D = distance.cdist(X if queries is None else queries, X, "minkowski", p=p)
    if queries is None:
        np.fill_diagonal(D, np.inf)
    order = D.argsort(axis=1, kind="stable")[:, :k]
    return np.take_along_axis(D, order, axis=1), order


@pytest.mark.parametrize("d", [1, 30])
@pytest.mark.parametrize("kind", KINDS)
def test_every_squared_distance_has_eleven_digits_and_equal_rows_give_zero(kind, d):
    X = cloud(kind, 300, d)
    exact, D = ((X[:, None] - X) ** 2).sum(axis=2), squared_euclidean(X)
    assert_allclose(D, exact, rtol=1e-11, atol=0)
    assert_array_equal(D, D.T)
    assert_allclose(squared_euclidean(X[:70], X), exact[:70], rtol=1e-11, atol=0)


def test_small_integer_types_do_not_wrap_round():
    assert pairwise(np.array([[0], [200]], np.uint8))[0, 1] == 200


@pytest.mark.parametrize("shape", [(0, 5), (1, 0), (1000, 10**4), (70, 10**8)])
def test_blocks_hold_each_row_once_and_are_small(shape):
    rows = [np.arange(shape[0])[block] for block in blocks(*shape)]
    assert [i for block in rows for i in block] == list(range(shape[0]))
    assert all(len(block) <= 32 or len(block) * shape[1] <= 2**18 for block in rows)


@pytest.mark.parametrize(
    ("m", "d", "k"), [(40, 3, 1), (12, 3, 2), (500, 2, 4), (701, 20, 1), (701, 20, 5)]
)
@pytest.mark.parametrize("kind", KINDS)
def test_every_search_finds_what_a_stable_sort_finds(kind, m, d, k):
    X = cloud(kind, m, d)
    for queries in (None, X[::-2], X[:3]):
        found, expected = nearest(X, queries, k), by_sorting(X, queries, k)
        assert_array_equal(found[1], expected[1])
        assert_allclose(found[0], expected[0], rtol=1e-10, atol=0)


@pytest.mark.parametrize("p", [1, 2, np.inf])
@pytest.mark.parametrize("kind", KINDS)
def test_the_tree_finds_what_the_scan_finds(kind, p):
    X = cloud(kind, 600, 3)
    found, expected = nearest_by_tree(X, X[::3], 6, p), nearest_by_scan(X, X[::3], 6, p)
    assert_array_equal(found[1], expected[1])
    assert_allclose(found[0], expected[0], rtol=1e-10, atol=0)


@pytest.mark.parametrize("unit", [2.0**-530, 2.0**-565, 2.0**-1000])
@pytest.mark.parametrize("d", [2, 20])
def test_distances_whose_squares_vanish_are_right(d, unit):
    X = cloud("plain", 500, d)
    tiny = np.insert(X * unit, 0, 1, axis=1)
    assert_allclose(pairwise(tiny) / unit, distance.cdist(X, X), rtol=1e-10)
    assert_array_equal(nearest(tiny, k=3)[1], by_sorting(X, None, 3)[1])
    expected = np.argwhere(np.triu(distance.cdist(X, X) <= d**0.5, 1)).tolist()
    assert sorted(pairs_within(tiny, d**0.5 * unit).tolist()) == expected


@pytest.mark.parametrize("d", [1, 7, 40])
@pytest.mark.parametrize("kind", KINDS)
def test_the_nearest_prototype_is_the_first_of_the_closest(kind, d):
    X = cloud(kind, 300, d)
    indices, squared = nearest_prototype(np.asfortranarray(X), X[::30])
    lengths, rows = by_sorting(X[::30], X, 1)
    assert_array_equal(indices, rows.ravel())
    assert_allclose(squared, lengths.ravel() ** 2, rtol=1e-12, atol=0)


def test_a_far_query_that_ties_with_every_row_gets_the_first_rows():
    assert_array_equal(
        nearest_by_tree(cloud("plain", 300, 2), np.full((1, 2), 1e15), 2, 2)[1], [[0, 1]]
    )


def test_all_the_other_rows_can_be_asked_for():
    X = cloud("grid", 40, 3)
    assert_array_equal(nearest(X, k=39)[1], by_sorting(X, None, 39)[1])


@pytest.mark.parametrize("p", [0.5, 1, 3, np.inf])
@pytest.mark.parametrize("d", [2, 12])
def test_other_orders(p, d):
    X = cloud("plain", 500, d)
    assert_array_equal(nearest(X, k=4, p=p)[1], by_sorting(X, None, 4, p)[1])
    assert minkowski(X[0], X[1], p) == pytest.approx(distance.minkowski(X[0], X[1], p))


@given(awkward_tables())
def test_rounding_does_not_decide_a_tie(table):
    X, _ = table
    for k in (1, 5):
        assert_array_equal(nearest(0.1 * X + 0.7, k=k)[1], by_sorting(X, None, k)[1])
    assert_array_equal(nearest_prototype(0.1 * X, 0.1 * X[:4])[0], by_sorting(X[:4], X, 1)[1][:, 0])
    assert_array_equal(nearest(0.1 * X[:4], 0.1 * X)[1], by_sorting(X[:4], X, 1)[1])


@pytest.mark.parametrize(("d", "radius", "p"), [(2, 1, 2), (12, 3, 2), (12, 8, 1), (2, 1, 0.5)])
def test_pairs_within_includes_the_boundary(d, radius, p):
    X = cloud("grid", 400, d)
    expected = np.argwhere(np.triu(distance.cdist(X, X, "minkowski", p=p) <= radius, 1)).tolist()
    assert sorted(pairs_within(X + 1e9, radius, p).tolist()) == expected
    assert sorted(pairs_within(X * 0.1, radius * 0.1, p).tolist()) == expected


def test_minkowski_at_the_extremes():
    assert minkowski([1e9], [1e9 + 1]) == 1
    assert minkowski([0, 0], [300, 400], p=1000) == pytest.approx(400)
    assert minkowski([1, 2], [1, 2], p=np.inf) == 0


def test_mahalanobis_with_columns_in_very_different_units():
    X = cloud("plain", 50, 3) @ cloud("plain", 3, 3)
    M, units = np.linalg.inv(np.cov(X.T)), np.array([1e-8, 1, 1e8])
    found = mahalanobis(X[0] * units, X[1] * units, M / np.outer(units, units))
    assert found == pytest.approx(distance.mahalanobis(X[0], X[1], M))
    assert mahalanobis([0, 0], [3, 9], [[1, 0], [0, 0]]) == 3


def test_vdm_and_minkov_dm_against_counts_of_the_watermelons():
    X, y = load_watermelon("3.0")
    colour = 2 * (3 / 6 - 4 / 6) ** 2  # three of six green melons are ripe, and four of six dark
    assert vdm("green", "dark", X["color"], y) == pytest.approx(colour)
    X = X[["color", "density"]]
    expected = pytest.approx(np.sqrt(colour + (0.697 - 0.774) ** 2))
    assert minkov_dm(X.loc[1], X.loc[2], X, y) == expected
    assert minkov_dm(X.loc[1][::-1], ["dark", 0.774], X, y) == expected
    assert minkov_dm(*X.to_numpy()[:2], X.to_numpy(), y) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: minkowski([0], [1], p=0), "p must be"),
        (lambda: minkowski([0], [1, 2]), "equally long"),
        (lambda: minkowski([np.nan], [1]), "NaN"),
        (lambda: mahalanobis([0, 0], [1, 1], np.eye(3)), "2 × 2"),
        (lambda: mahalanobis([0, 0], [1, 1], [[1, 2], [2, 1]]), "semi-definite"),
        (lambda: mahalanobis([0, 0], [1, 1], [[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: vdm("a", "c", ["a", "b"], [0, 1]), "'c' is not in the column"),
        (lambda: minkov_dm([np.nan], [1], pd.DataFrame([1.0, 2.0]), [0, 1]), "NaN"),
        (lambda: nearest_prototype(np.eye(3), np.eye(2)), "same number of columns"),
        (lambda: nearest_prototype(np.eye(2) * 1e-170, np.eye(2)[1:] * 1e-170), "underflow"),
        (lambda: nearest_prototype(np.eye(2) * 1e170, np.eye(2)), "overflow"),
        (lambda: nearest(np.eye(3), k=3), "3 neighbours among 2 rows"),
        (lambda: nearest(cloud("plain", 99, 2) * 1e9, k=2, p=90), "overflow"),
        (lambda: nearest(cloud("plain", 600, 2), cloud("plain", 500, 2) * 1e200), "overflow"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("shape", [(10, 600, 64), (600, 10, 64), (150, 150, 100), (700, 700, 12)])
@pytest.mark.parametrize("kind", KINDS)
def test_thin_wide_and_many_block_products_keep_their_digits(kind, shape):
    m, n, d = shape
    X = cloud(kind, max(m, n), d)
    D = squared_euclidean(X) if m == n else squared_euclidean(X[:m], X[:n])
    assert_allclose(D, distance.cdist(X[:m], X[:n], "sqeuclidean"), rtol=1e-11, atol=0)
    assert m != n or np.array_equal(D, D.T)
