import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info, threadpool_limits

from mlcore.datasets import make_moons
from mlcore.kernels import make_kernel
from mlcore.svm import SVC, LinearSVC, dual, working_set
from mlcore.svm.smo import bias, smo
from tests.invariants import assert_same_after, assert_sound, awkward_tables

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

MACHINES = [LinearSVC(), LinearSVC(loss="hinge"), SVC(), SVC(kernel="linear")]
X, y = make_moons(150, noise=0.3, random_state=0)
seeded = settings(max_examples=20, derandomize=True, deadline=None)


def objective(model, X, y):
    loss = np.maximum(0, 1 - (2 * y - 1) * model.decision_function(X))
    power = 2 if getattr(model, "loss", "") == "squared_hinge" else 1
    return np.sum(model.coef_**2) / 2 + model.C * np.sum(loss**power)


def assert_kkt(model, X, y):
    signs, alpha = 2 * y - 1, np.zeros(len(y))
    alpha[model.support_] = model.dual_coef_[0] * signs[model.support_]
    margins = signs * model.decision_function(X)
    assert 0 <= alpha.min() <= alpha.max() <= model.C
    assert abs(alpha @ signs) <= 1e-9 * alpha.sum()
    assert (margins[alpha < model.C] >= 1 - 1.01 * model.tol).all()
    assert (margins[alpha > 0] <= 1 + 1.01 * model.tol).all()


@parametrize_with_checks([LinearSVC(), SVC()])
def test_estimator_protocol(estimator, check):
    check(estimator)


@pytest.mark.parametrize("newton", [True, False])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_decisions_match_scikit_learn(kernel, newton):
    shared = {"C": 3, "kernel": kernel, "gamma": 0.7, "coef0": 1, "tol": 1e-6}
    ours, twin = SVC(**shared, newton=newton).fit(X, y), svm.SVC(**shared).fit(X, y)
    assert_allclose(ours.decision_function(X), twin.decision_function(X), atol=1e-3)
    assert_array_equal(ours.support_, np.sort(twin.support_))
    assert_array_equal(ours.n_support_, twin.n_support_)
    assert_allclose(ours.intercept_, twin.intercept_, atol=1e-3)


def test_squared_hinge_matches_scikit_learn_once_its_bias_is_freed():
    twin = svm.LinearSVC(intercept_scaling=1e3, tol=1e-12).fit(X, y)
    assert_allclose(
        LinearSVC().fit(X, y).decision_function(X), twin.decision_function(X), atol=1e-5
    )


@pytest.mark.parametrize("C", [1e-3, 1, 1e5])
def test_primal_and_dual_meet_on_unscaled_data(C):
    X, y = load_breast_cancer(return_X_y=True)
    primal, model = LinearSVC(C, loss="hinge").fit(X, y), SVC(C, kernel="linear").fit(X, y)
    assert_kkt(model, X, y)
    lower_bound = np.abs(model.dual_coef_).sum() - np.sum(model.coef_**2) / 2
    assert objective(primal, X, y) == pytest.approx(lower_bound, rel=1e-3)
    assert model.n_iter_ < 5000


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_a_column_of_timestamps(loss):
    model, stamps = LinearSVC(loss=loss), X * [1e8, 1] + [1.7e9, 0]
    expected = clone(model).fit(X * [1e3, 1], y).decision_function(X * [1e3, 1])
    assert_allclose(model.fit(stamps, y).decision_function(stamps), expected, atol=1e-3)


def test_few_rows_in_wildly_unequal_units_at_large_c_need_few_steps():
    for seed in range(5):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(60, 30)) * np.logspace(-8, 8, 30), rng.integers(2, size=60)
        assert LinearSVC(C=1e4).fit(X, y).n_iter_ < 100


@pytest.mark.parametrize(("kernel", "data"), [("linear", X * [1e9, 1]), ("poly", X + 1e4)])
def test_a_dual_that_rounding_would_decide_is_refused(kernel, data):
    with pytest.raises(ValueError, match=r"too few digits.*Standardise"):
        SVC(kernel=kernel).fit(data, y)


@pytest.mark.parametrize("C", [0.1, 1, 100])
@pytest.mark.parametrize(("m", "repeats"), [(150, 1), (100, 2), (800, 1)])
def test_many_free_multipliers_and_repeated_rows(m, repeats, C):
    X = np.tile(np.random.default_rng(0).normal(size=(m, 12)), (repeats, 1))
    y = (X[:, 0] > X[:, 1] * X[:, 2]).astype(int)
    assert_kkt(SVC(C).fit(X, y), X, y)


def test_one_distant_class_costs_the_other_pairs_no_digits():
    model = SVC(kernel="linear", tol=1e-8)
    expected = model.fit(X, y).coef_[0]
    assert_allclose(model.fit(np.r_[X, X[:5] + 1e9], np.r_[y, [2] * 5]).coef_[0], expected)


def test_large_c_costs_few_steps():
    model = SVC(C=1e6).fit(X, y)
    assert_kkt(model, X, y)
    assert model.n_iter_ < 3000


@pytest.mark.parametrize("cache_size", [0, 0.1, 200])
def test_working_sets_reach_the_optimum_with_any_cache(cache_size, monkeypatch):
    monkeypatch.setattr(dual, "WHOLE", 100)
    X, y = make_moons(900, noise=0.4, random_state=1)
    assert_kkt(SVC(C=10, kernel="laplacian", cache_size=cache_size).fit(X, y), X, y)


def test_more_free_multipliers_than_a_working_set_holds(monkeypatch):
    monkeypatch.setattr(working_set, "MOST_FREE", 20)
    monkeypatch.setattr(dual, "WHOLE", 100)
    X, y = make_moons(600, noise=0.4, random_state=1)
    assert_kkt(SVC(gamma=100).fit(X, y), X, y)


def test_the_estimator_agrees_with_plain_smo_whatever_route_it_takes():
    K, r, beta = make_kernel("rbf", X)(X), 2.0 * y - 1, np.zeros(len(y))
    state = r, beta, 100.0 * (y - 1), 100.0 * y
    smo(K, *state, 1e-8, 10**7)
    for cache_size in (0, 200):
        model = SVC(100, tol=1e-8, cache_size=cache_size).fit(X, y)
        assert_allclose(model.decision_function(X), K @ beta + bias(*state), atol=1e-5)


def test_smo_takes_a_box_for_each_row():
    K, weights = make_kernel("rbf", X, 1.0)(X), np.linspace(0.1, 5, len(y))
    state = 2.0 * y - 1, np.zeros(len(y)), weights * (y - 1), weights * y
    smo(K, *state, 1e-8, 10**7)
    twin = svm.SVC(gamma=1, tol=1e-8).fit(X, y, sample_weight=weights)
    assert_allclose(K @ state[1] + bias(*state), twin.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("class_weight", ["balanced", {0: 0.3, 2: 7}])
@pytest.mark.parametrize("cache_size", [0, 200])
def test_class_weights_match_scikit_learn(class_weight, cache_size):
    X, y = (each[128:30:-1] for each in load_iris(return_X_y=True))
    shared = {"gamma": 0.3, "tol": 1e-8, "class_weight": class_weight}
    ours, twin = SVC(**shared, cache_size=cache_size).fit(X, y), svm.SVC(**shared).fit(X, y)
    assert_allclose(ours.decision_function(X), twin.decision_function(X), atol=1e-4)
    assert_allclose(ours.class_weight_, twin.class_weight_)


def test_a_class_weight_of_two_is_that_class_listed_twice():
    weighted = SVC(gamma=1, tol=1e-8, class_weight={1: 2}).fit(X, y)
    repeated = SVC(gamma=1, tol=1e-8).fit(np.r_[X, X[y == 1]], np.r_[y, y[y == 1]])
    assert_allclose(weighted.decision_function(X), repeated.decision_function(X), atol=1e-6)


def test_sixty_classes_need_little_memory_to_fit_or_to_predict():
    rng, y = np.random.default_rng(0), np.arange(1800) % 60
    X = 9 * rng.normal(size=(60, 8))[y] + rng.normal(size=(1800, 8))
    SVC().fit(X[:9], y[:9] % 3)  # compile first
    tracemalloc.start()
    model = SVC().fit(X, y)
    fitting = tracemalloc.get_traced_memory()[1]
    accuracy = model.score(np.tile(X, (3, 1)), np.tile(y, 3))
    predicting = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy > 0.99
    assert fitting < 8e6  # a multiplier for each pair and each row would take 25e6
    assert predicting < 30e6  # a value for each pair and each query would take 76e6


def test_fits_that_overlap_in_threads_leave_the_thread_pools_alone():
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        scores = list(pool.map(lambda _: SVC(1e4).fit(X, y).score(X, y), range(12)))
        assert threadpool_info() == before
    assert len(set(scores)) == 1


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize("shape", [(120, 8), (40, 300)])
def test_sparse_input_gives_the_dense_plane(loss, shape):
    rng = np.random.default_rng(0)
    X, y = rng.poisson(0.2, shape), rng.integers(2, size=shape[0])
    model = LinearSVC(loss=loss, tol=1e-7)
    expected = model.fit(X, y).decision_function(X)
    assert_allclose(model.fit(sparse.coo_matrix(X), y).decision_function(X), expected, atol=1e-5)


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_a_sparse_table_with_a_full_column_far_from_the_origin(loss):
    table = np.c_[X[:, 0] + 1e9, np.zeros(len(X)), X[:, 1].clip(0)]
    model, stored = LinearSVC(loss=loss, tol=1e-7), sparse.csr_array(table)
    expected = model.fit(table, y).decision_function(table)
    assert_allclose(model.fit(stored, y).decision_function(stored), expected, atol=1e-4)
    assert_array_equal(stored.toarray(), table)


def test_200_000_sparse_columns_are_never_made_dense():
    X = sparse.random_array((900, 200_000), density=1e-4, rng=np.random.default_rng(0))
    y = np.arange(900) % 3
    tracemalloc.start()
    accuracy = LinearSVC().fit(X, y).score(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy == 1
    assert peak < 30e6  # the dense matrix would take 1,440e6


def test_a_sparse_matrix_without_entries_gives_the_majority():
    empty = sparse.csr_array((5, 3))
    assert_array_equal(LinearSVC().fit(empty, [0, 1, 1, 1, 0]).predict(empty), 1)


def test_many_classes_match_scikit_learn():
    X, y = load_iris(return_X_y=True)
    twin = svm.SVC(kernel="linear", tol=1e-7).fit(X, y)
    for model in (SVC(kernel="linear", tol=1e-7), LinearSVC(loss="hinge", tol=1e-7)):
        model.fit(X, y)
        assert_allclose(model.decision_function(X), twin.decision_function(X), atol=1e-3)
        assert_allclose(model.coef_, -twin.coef_, atol=1e-3)  # its planes face the first class
        assert_allclose(model.intercept_, -twin.intercept_, atol=1e-2)


def test_all_pairs_share_one_gamma_and_n_jobs_changes_nothing():
    X, y = load_iris(return_X_y=True)
    model = SVC().fit(X, y)
    last = SVC(gamma=model.kernel_.gamma).fit(X[50:], y[50:])
    assert_allclose(model.dual_coef_[2][model.dual_coef_[2] != 0], last.dual_coef_[0])
    assert_array_equal(SVC(n_jobs=2).fit(X, y).dual_coef_, model.dual_coef_)


@pytest.mark.parametrize("model", MACHINES, ids=repr)
@seeded
@given(table=awkward_tables())
def test_awkward_tables(model, table):
    assert_sound(model, *table)


@seeded
@given(table=awkward_tables(n_classes=2), C=st.sampled_from([0.01, 0.3, 1, 1e4]))
def test_no_duality_gap_on_awkward_tables(table, C):
    model = SVC(C, kernel="linear", tol=1e-8).fit(*table)
    assert_kkt(model, *table)
    primal = LinearSVC(C, loss="hinge", tol=1e-8).fit(*table)
    assert objective(primal, *table) == pytest.approx(objective(model, *table), rel=1e-6)


@pytest.mark.parametrize("model", MACHINES, ids=repr)
def test_a_shift_changes_nothing(model):
    model = clone(model).set_params(tol=1e-8)
    grid = np.round(X * 1024) / 1024  # so that adding 1e9 is exact
    assert_same_after(lambda Z: Z + np.array([1e9, -300]), model, grid, y, "decision_function")


def test_units_do_not_matter_to_the_default_kernel():
    assert_same_after(lambda Z: 1e6 * Z, SVC(tol=1e-8), X, y, "decision_function")


@pytest.mark.parametrize("model", MACHINES, ids=repr)
def test_identical_rows_tie_to_the_class_seen_first(model):
    same = np.full((4, 2), 0.1)
    assert clone(model).fit(same, ["b", "a", "a", "b"]).predict(same[:1]) == ["b"]


def test_history_climbs_the_dual_and_descends_the_primal(capsys):
    model, signs = SVC(record=True, verbose=True).fit(X, y), 2 * y - 1
    Q = model.kernel_(X) * np.outer(signs, signs)
    assert (np.diff([a.sum() - a @ Q @ a / 2 for a in model.history_]) > -1e-12).all()
    assert "SVC" in capsys.readouterr().err
    planes = LinearSVC(record=True).fit(X, y).history_
    values = [w @ w / 2 + np.sum((1 - signs * (X @ w + b)).clip(0) ** 2) for w, b in planes]
    assert len(values) > 2
    assert (np.diff(values) < 1e-12).all()


@pytest.mark.parametrize("model", MACHINES, ids=repr)
def test_stopping_early_warns(model):
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        assert clone(model).set_params(max_iter=2).fit(X, y).n_iter_ == 2


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (SVC(C=0), "C"),
        (SVC(C=np.inf), "C"),
        (SVC(tol=0), "tol"),
        (SVC(kernel="sigmoid"), "kernel"),
        (SVC(cache_size=-1), "cache_size"),
        (SVC(class_weight={0: 0}), "class_weight"),
        (LinearSVC(loss="log"), "loss"),
        (LinearSVC(max_iter=0), "max_iter"),
    ],
)
def test_bad_parameters_are_named(model, name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        model.fit(X, y)


@pytest.mark.parametrize("model", [LinearSVC(), SVC()], ids=repr)
def test_bad_data_is_named(model):
    with pytest.raises(ValueError, match="1 class"):
        model.fit(X, np.zeros(len(X)))
    with pytest.raises(ValueError, match=r"'density' holds '\?'"):
        model.fit(pd.DataFrame({"density": ["0.69", "?", "0.63"]}), [0, 1, 0])


def test_only_a_linear_kernel_has_weights():
    assert not hasattr(SVC().fit(X, y), "coef_")


@pytest.mark.parametrize(("loss", "C"), [("hinge", 1e-3), ("squared_hinge", 1e4)])
def test_wide_sparse_data_at_extreme_c_give_the_dense_optimum(loss, C):
    rng = np.random.default_rng(0)
    X, y = rng.poisson(0.05, (200, 500)), rng.integers(2, size=200)
    dense, stored = (LinearSVC(C, loss=loss).fit(each, y) for each in (X, sparse.csr_array(X)))
    assert objective(stored, X, y) == pytest.approx(objective(dense, X, y), rel=1e-4)


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_a_huge_c_on_separable_data_gives_the_hard_margin(loss):
    rng = np.random.default_rng(0)
    X, y = rng.normal(0, 100, (60, 300)), rng.integers(2, size=60)
    hard = SVC(1e4, kernel="linear", tol=1e-8).fit(X, y).decision_function(X)
    assert_allclose(LinearSVC(1e4, loss=loss).fit(X, y).decision_function(X), hard, atol=1e-3)
