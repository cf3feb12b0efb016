import numpy as np
import pytest
from hypothesis import assume, given
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster
from sklearn.datasets import load_digits, load_iris
from sklearn.exceptions import ConvergenceWarning

from mlcore.cluster import KMeans
from mlcore.cluster.kmeans import kmeans_plus_plus, lloyd
from mlcore.datasets import load_watermelon, make_blobs
from tests.invariants import assert_same_after, awkward_tables

MELONS, _ = load_watermelon("4.0")


def test_the_watermelons_round_by_round():
    model = KMeans(3, init=MELONS.loc[[6, 12, 24]], record=True).fit(MELONS)
    first = [(0.493, 0.207), (0.394, 0.066), (0.602, 0.396)]
    last = [(0.633, 0.162), (0.335, 0.214), (0.600, 0.405)]
    assert_allclose(model.history_[1].centers, first, atol=1e-3)
    assert_allclose(model.cluster_centers_, last, atol=1e-3)
    assert model.inertia_ == pytest.approx(0.4126, abs=1e-4)
    assert len(model.history_) == model.n_iter_ + 1


def test_a_bad_start_stops_in_round_two():
    model = KMeans(3, init=MELONS.loc[[6, 12, 27]]).fit(MELONS)
    assert (model.n_iter_, round(model.inertia_, 4)) == (2, 0.6992)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("shape", "k"), [((400, 2), 5), ((600, 12), 10), ((80, 250), 4)])
def test_same_seed_same_result_as_scikit_learn(shape, k, seed):
    X = np.random.default_rng(seed).normal(size=shape)
    ours = KMeans(k, tol=0, random_state=seed).fit(X)
    twin = cluster.KMeans(k, tol=0, random_state=seed).fit(X)
    assert_array_equal(ours.labels_, twin.labels_)
    assert_allclose(ours.cluster_centers_, twin.cluster_centers_)
    assert_allclose(ours.transform(X + 1), twin.transform(X + 1))
    assert ours.score(X + 1) == pytest.approx(twin.score(X + 1))
    assert ours.n_iter_ == twin.n_iter_


@given(awkward_tables())
def test_each_round_assigns_to_the_nearest_and_lowers_the_error(table):
    X, _ = table
    assume(len(np.unique(X, axis=0)) >= 3)
    history = KMeans(3, init="random", random_state=0, record=True).fit(X).history_
    for centers, labels, inertia in history:
        squares = ((X[:, None] - centers) ** 2).sum(axis=2).round(9)
        assert_array_equal(labels, squares.argmin(axis=1))
        assert inertia == pytest.approx(squares.min(axis=1).sum(), abs=1e-6)
    assert (np.diff([each.inertia for each in history]) < 1e-9).all()
    assert len(set(history[-1].labels)) == 3


@pytest.mark.parametrize("d", [2, 20])
def test_skipping_samples_changes_no_round(d):
    X = np.random.default_rng(d).integers(30, size=(2000, d))  # whole numbers, so there are ties
    history = KMeans(12, init=X[:12], tol=0, record=True).fit(X).history_
    assert len(history) > 10
    for centers, labels, _ in history:
        squares = ((X[:, None] - centers) ** 2).sum(axis=2).round(8)
        assert_array_equal(labels, squares.argmin(axis=1))


@pytest.mark.parametrize(
    ("X", "start"),
    [
        (load_digits().data, load_digits().data[:10]),
        (np.c_[[0, 1, 2, 3, 4, 5, 1e30, 1.2e30]], np.c_[[0, 2.2e30]]),  # a wild row passes through
        (load_iris().data, 1e9 * np.eye(4)),  # the error falls by sixteen digits
        (load_iris().data + 1e9 * (np.c_[:150] < 50), load_iris().data[:3] + np.c_[[1e9, 0, 0]]),
        (np.repeat(load_iris().data[:9], 7, axis=0), load_iris().data[50:59]),
    ],
)
def test_running_totals_give_the_plain_rounds(X, start):
    history = KMeans(len(start), init=start, record=True).fit(X).history_
    for quick, plain in zip(history, lloyd(X, start, 1e-4), strict=True):
        assert_array_equal(quick.labels, plain.labels)
        assert_allclose(quick.centers, plain.centers, atol=1e-12)
        assert_allclose(quick.inertia, plain.inertia, rtol=1e-10, atol=1e-20)


@given(awkward_tables())
def test_shift_and_scale_change_nothing(table):
    k = min(3, len(np.unique(table[0], axis=0)))
    for change in (lambda X: X + 1e9, lambda X: X * 1e-7):
        assert_same_after(change, KMeans(k, random_state=0), *table)


@pytest.mark.parametrize("start", [[0, 10, 100], [5, 5, 5], [100, 200, 300]])
def test_an_empty_cluster_is_put_back_to_work(start):
    model = KMeans(3, init=np.c_[start]).fit(np.c_[[0, 1, 10, 11]])
    assert (set(model.labels_), model.inertia_) == ({0, 1, 2}, 0.5)


def test_a_distant_sample_does_not_end_the_fit_early():
    X, _ = make_blobs(100, [(0, 0), (6, 0)], random_state=0)
    alone = KMeans(2, init=X[[0, 2]]).fit(X)
    X = np.vstack([X, [1e9, 0]])
    assert_allclose(
        KMeans(3, init=X[[0, 2, -1]]).fit(X).cluster_centers_[:2], alone.cluster_centers_
    )


def test_a_wild_value_costs_the_other_rows_no_digits():
    model = KMeans(3, init=np.c_[[0, 1, 1e30]]).fit(np.c_[[1e30, 0, 1, 10, 11]])
    assert_allclose(model.cluster_centers_.ravel(), [0.5, 10.5, 1e30])


@pytest.mark.parametrize("draws", [1, 2])
def test_k_means_plus_plus_draws_by_squared_distance(draws):
    rng = np.random.RandomState(0)
    starts = [kmeans_plus_plus(np.c_[[0.0, 1, 3]], 2, rng, draws).ravel() for _ in range(3000)]
    after_one = np.array([second for first, second in starts if first == 1])
    assert np.mean(after_one == 0) == pytest.approx((1 / 5) ** draws, abs=0.035)


def test_restarts_keep_the_best():
    X = load_iris().data
    once, often = (KMeans(6, n_init=n, random_state=0).fit(X).inertia_ for n in (1, 10))
    assert often < once


def test_stopping_early_warns_and_labels_still_match_the_centres(capsys):
    X = load_digits().data[:300]
    with pytest.warns(ConvergenceWarning):
        model = KMeans(10, max_iter=1, random_state=0, verbose=True).fit(X)
    assert_array_equal(model.labels_, model.predict(X))
    assert "k-means" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"init": "best"}, "init must be one of"),
        ({"init": [[0, 0]]}, r"init must .* shape \(2, 2\)"),
        ({"init": [["a", 0], [0, 0]]}, "init must .* finite numbers"),
        ({"init": [[0, 0], [1e200, 0]]}, "init is too large"),
        ({"n_init": 0}, "n_init"),
        ({"tol": -1}, "tol"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(ValueError, match=message):
        KMeans(2, **settings).fit(MELONS)
