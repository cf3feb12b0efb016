import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from sklearn import mixture
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning

from mlcore.cluster import GaussianMixture, rand_index
from mlcore.datasets import load_watermelon, make_blobs
from tests.invariants import assert_same_after, awkward_tables

MELONS, _ = load_watermelon("4.0")
IRIS = load_iris().data
TYPES = ["full", "spherical"]


def test_the_first_round_on_the_watermelons():
    start = {
        "weights_init": [1 / 3] * 3,
        "means_init": MELONS.loc[[6, 22, 27]],
        "precisions_init": [10 * np.eye(2)] * 3,
    }
    before = GaussianMixture(3, max_iter=0, **start).fit(MELONS)
    assert_allclose(before.predict_proba(MELONS)[0], [0.219, 0.404, 0.377], atol=1e-3)
    with pytest.warns(ConvergenceWarning):
        after = GaussianMixture(3, max_iter=1, **start).fit(MELONS)
    assert_allclose(after.weights_, [0.361, 0.323, 0.316], atol=1e-3)
    assert_allclose(after.means_, [(0.491, 0.251), (0.571, 0.281), (0.534, 0.295)], atol=1e-3)


@pytest.mark.parametrize("kind", TYPES)
def test_same_start_same_result_as_scikit_learn(kind):
    settings = {
        "covariance_type": kind,
        "reg_covar": 0,
        "tol": 1e-6,
        "weights_init": [0.2, 0.3, 0.5],
        "means_init": IRIS[[0, 60, 120]],
        "precisions_init": np.array([np.eye(4) + 0.5] * 3 if kind == "full" else [1.0, 2, 3]),
    }
    ours, twin = (M(3, **settings).fit(IRIS) for M in (GaussianMixture, mixture.GaussianMixture))
    for name in ["weights_", "means_", "covariances_", "n_iter_"]:
        assert_allclose(getattr(ours, name), getattr(twin, name))
    for name in ["predict", "predict_proba", "score_samples", "score"]:
        assert_allclose(getattr(ours, name)(IRIS + 1), getattr(twin, name)(IRIS + 1), atol=1e-9)
    assert ours.lower_bound_ == pytest.approx(twin.score(IRIS))


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("floor", [0, 0.5])
@given(awkward_tables())
def test_the_likelihood_never_falls_even_at_the_floor(kind, floor, table):
    model = GaussianMixture(3, covariance_type=kind, reg_covar=floor, random_state=0, record=True)
    climb = [step.log_likelihood for step in model.fit(table[0]).history_]
    assert np.isfinite(climb).all()
    assert np.diff(climb).min() > -1e-8
    variances = np.linalg.eigvalsh(model.covariances_) if kind == "full" else model.covariances_
    assert variances.min() > floor - 1e-9


@pytest.mark.parametrize("kind", TYPES)
@given(awkward_tables())
def test_shift_and_units_change_nothing(kind, table):
    model = GaussianMixture(2, covariance_type=kind, random_state=0)
    units = 1e-7 * 1e3 ** np.arange(table[0].shape[1]) if kind == "full" else 1e-7
    for change in (lambda X: X + 1e9, lambda X: X * units):
        assert_same_after(change, model, *table, method="predict_proba")


@pytest.mark.parametrize("kind", TYPES)
def test_a_collapsing_component(kind):
    X = np.c_[[0, 0, 0, 5, 6, 7]]
    model = GaussianMixture(2, covariance_type=kind, random_state=0).fit(X)
    assert_allclose(np.sort(model.means_.ravel()), [0, 6], atol=1e-9)
    assert np.isfinite(model.score_samples([[0], [1], [1e6]])).all()


def test_the_floor_leaves_distant_narrow_clusters_alone():
    X, y = make_blobs(200, [(0, 0), (1e5, 0)], random_state=0)
    model = GaussianMixture(2, random_state=0)
    assert_allclose(model.fit(X).covariances_[model.predict(X)[0]], np.cov(X[y == 0].T, ddof=0))


def test_the_default_fit_does_not_stop_on_a_plateau():
    rng = np.random.default_rng(0)
    X = np.c_[np.append(rng.normal(0, 4, 1400), rng.normal(0, 1, 600))]
    model = GaussianMixture(2, random_state=0).fit(X)
    assert_allclose(np.sort(model.covariances_.ravel()) ** 0.5, [1, 4], rtol=0.15)


def test_one_start_seldom_misses_the_species():
    """Standardising shrinks the columns that part the clusters, and misses 15 times in 100."""
    species = load_iris().target
    found = [GaussianMixture(3, random_state=seed).fit_predict(IRIS) for seed in range(100)]
    assert sum(rand_index(species, labels) < 0.9 for labels in found) < 10


IDLE = {
    "coin": lambda rng, m: rng.integers(2, size=m),
    "three coins": lambda rng, m: rng.integers(2, size=(m, 3)),
    "rare flag": lambda rng, m: rng.random(m) < 0.05,
    "die": lambda rng, m: rng.integers(6, size=m),
    "even noise": lambda rng, m: rng.random(m),
    "noise in large units": lambda rng, m: 1e6 * rng.normal(size=m),
    "skewed noise": lambda rng, m: rng.lognormal(size=m),
    "constant": lambda rng, m: np.full(m, 0.1),
}


@pytest.mark.parametrize("idle", IDLE)
@pytest.mark.parametrize("centres", [[(0, 0), (6, 0), (0, 6)], [[0], [6]], [[0], [6], [12]]])
def test_an_idle_column_does_not_mislead_the_start(centres, idle):
    missed = 0
    for seed in range(20):
        X, y = make_blobs(600, centres, random_state=seed)
        X = np.column_stack([X, IDLE[idle](np.random.default_rng(seed + 100), 600)])
        found = GaussianMixture(len(centres), random_state=seed).fit_predict(X)
        missed += rand_index(y, found) < 0.95
    assert missed <= 1  # k-means itself has a bad start now and then


FIVE = {
    "line": [[6 * j] for j in range(5)],
    "quincunx": [(0, 0), (8, 0), (0, 8), (8, 8), (4, 4)],
    "pentagon": [(6 * np.cos(a), 6 * np.sin(a)) for a in 0.4 * np.pi * np.arange(5)],
}


@pytest.mark.parametrize("layout", FIVE)
def test_even_noise_beside_five_clouds(layout):
    missed = 0
    for seed in range(20):
        X, y = make_blobs(600, FIVE[layout], random_state=seed)
        X = np.column_stack([X, np.random.default_rng(seed + 100).random(600)])
        missed += rand_index(y, GaussianMixture(5, random_state=seed).fit_predict(X)) < 0.95
    assert missed <= 1


def test_two_narrow_clouds_beside_a_wide_one():
    X, y = make_blobs(300, [(0, 0)] * 3, random_state=1)
    X = X * np.array([[0.25], [0.25], [1.6]])[y] + np.array([(-1, 3.2), (0.6, 3.2), (0, -1.5)])[y]
    assert rand_index(y, GaussianMixture(3, n_init=5, random_state=0).fit_predict(X)) > 0.95


def test_flags_that_agree_are_not_idle():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=400)
    X = np.column_stack([y[:, None] ^ (rng.random((400, 5)) < 0.03), rng.normal(size=400)])
    assert rand_index(y, GaussianMixture(2, max_iter=0, random_state=0).fit_predict(X)) > 0.95


@pytest.mark.parametrize("coins", [0, 1])
def test_wines_in_their_own_units(coins):
    X, y = load_wine(return_X_y=True)
    X = np.column_stack([X, np.random.default_rng(0).integers(2, size=(len(X), coins))])
    found = [GaussianMixture(3, random_state=seed).fit_predict(X) for seed in range(20)]
    assert np.mean([rand_index(y, labels) for labels in found]) > 0.92


def test_a_repeated_column_puts_no_noise_in_the_likelihood():
    X, _ = make_blobs(300, [(0, 0), (3, 0)], random_state=0)
    model = GaussianMixture(2, random_state=0, record=True).fit(X[:, [0, 1, 0]])
    assert model.converged_
    assert np.diff([step.log_likelihood for step in model.history_]).min() > -1e-8


def test_one_column_too_small_to_have_a_variance():
    with pytest.raises(ValueError, match="underflows"):
        GaussianMixture().fit(IRIS * [1, 1, 1e-170, 1])


def test_a_stray_row_does_not_raise_the_floor():
    model = GaussianMixture(4, random_state=0).fit(np.vstack([IRIS, [1e9] * 4]))
    assert rand_index(load_iris().target, model.predict(IRIS)) > 0.95


def test_a_stray_cell_spoils_no_other_column():
    X = np.vstack([IRIS, [5, 3, 1e12, 1]])
    assert_allclose(GaussianMixture().fit(X).covariances_[0], np.cov(X.T, ddof=0), rtol=1e-3)


def test_whole_numbers_give_fresh_rows_a_sane_density():
    X = load_digits().data  # many a pixel is 0 throughout one cluster
    assert GaussianMixture(3, random_state=0).fit(X[:900]).score(X[900:]) > -200


def test_a_query_that_overflows_is_refused():
    with pytest.raises(ValueError, match="overflow"):
        GaussianMixture().fit(IRIS).predict_proba([[1e200] * 4])


def test_a_constant_column_changes_no_posterior():
    plain = GaussianMixture(3, random_state=0).fit(IRIS).predict_proba(IRIS)
    padded = GaussianMixture(3, random_state=0).fit(np.insert(IRIS, 1, 0.1, axis=1))
    assert_allclose(padded.predict_proba(np.insert(IRIS, 1, 0.2, axis=1)), plain, atol=1e-6)


@pytest.mark.parametrize("kind", TYPES)
def test_one_row_takes_the_floor_as_its_variance(kind):
    model = GaussianMixture(covariance_type=kind, reg_covar=0.25).fit([[3.0]])
    assert_allclose(model.covariances_.ravel(), [0.25])


def test_a_mean_that_no_sample_is_near():
    X, means = np.c_[[0, 1, 10, 11]], np.c_[[0, 10, 100]]
    assert set(GaussianMixture(3, means_init=means).fit_predict(X)) == {0, 1, 2}
    insisted = GaussianMixture(3, means_init=means, weights_init=[1 / 3] * 3).fit(X)
    assert_allclose(insisted.weights_, [0.5, 0.5, 0], atol=1e-9)
    assert np.isfinite(insisted.means_).all()


def test_restarts_keep_the_best(capsys):
    fits = [GaussianMixture(5, n_init=n, random_state=0, verbose=True).fit(IRIS) for n in (1, 8)]
    assert fits[1].lower_bound_ > fits[0].lower_bound_
    assert "EM" in capsys.readouterr().err


@pytest.mark.parametrize(
    "settings",
    [
        {"covariance_type": "tied"},
        {"reg_covar": -1},
        {"weights_init": [0.5, 0.6]},
        {"weights_init": [0, 1]},
        {"means_init": [[0, np.nan], [1, 1]]},
        {"precisions_init": [1, 1]},
        {"precisions_init": [[[1, 2], [2, 1]]] * 2},
        {"precisions_init": [[[2, 1], [0, 2]]] * 2},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        GaussianMixture(2, **settings).fit(MELONS)
