import warnings
from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn import linear_model
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

from mlcore.datasets import load_watermelon, make_blobs
from mlcore.linear import LogisticRegression, wide
from tests.invariants import assert_same_after, assert_sound, awkward_tables

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


def assert_matches_twin(X, y, **settings):
    ours = LogisticRegression(**settings).fit(X, y)
    twin = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-9, **settings).fit(X, y)
    assert_allclose(ours.coef_, twin.coef_, atol=1e-4)
    assert_allclose(ours.intercept_, twin.intercept_, atol=1e-3)
    assert_allclose(ours.predict_proba(X), twin.predict_proba(X), atol=1e-4)


def test_watermelons():
    X, y = load_watermelon("3.0a")
    model = LogisticRegression(C=np.inf).fit(X, y)
    assert_allclose([*model.coef_[0], *model.intercept_], [3.158, 12.521, -4.429], atol=1e-3)
    assert (model.predict(X) == y).sum() == 12


@pytest.mark.parametrize("settings", [{}, {"C": 0.01}, {"fit_intercept": False}])
@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
def test_matches_scikit_learn_on_unscaled_data(load, settings):
    assert_matches_twin(*load(return_X_y=True), **settings)


def test_wide_problems_match_scikit_learn():
    X, y = load_digits(n_class=5, return_X_y=True)
    assert_matches_twin(X[:300], y[:300])


def test_truncated_newton_steps_match_the_direct_solve_when_ill_conditioned(monkeypatch):
    X, y = load_breast_cancer(return_X_y=True)
    X = PolynomialFeatures(include_bias=False).fit_transform(X[:, :20])
    iterative = LogisticRegression().fit(X, y).predict_proba(X)
    monkeypatch.setattr(wide, "CHEAP", np.inf)
    assert_allclose(iterative, LogisticRegression().fit(X, y).predict_proba(X), atol=1e-4)


@pytest.mark.parametrize("rare", [False, True])
def test_many_rows_with_and_without_a_rare_class(rare):
    X, y = make_blobs(3000, [(0, 0), (2, 0), (0, 2)], random_state=0)
    y[[1, 2]] = 3 if rare else 0
    assert_matches_twin(X, y)


@pytest.mark.parametrize(
    ("x", "y", "right"),
    [
        ([-2, -1, 1, 2], [0, 0, 1, 1], 4),
        ([-2, -1, 0, 0, 1, 2], [0, 0, 0, 1, 1, 1], 5),
        ([0, 1, 5, 6, 7, 8], [0, 0, 1, 2, 1, 2], 4),
    ],
)
def test_separation_is_named(x, y, right):
    X = np.c_[x]
    with pytest.warns(ConvergenceWarning, match="separation"):
        model = LogisticRegression(C=np.inf).fit(X, y)
    assert np.isfinite(model.coef_).all()
    assert (model.predict(X) == y).sum() == right


def test_separation_is_named_exactly_when_a_linear_programme_finds_a_plane():
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(100):
        X = rng.integers(0, 3, (25, 4))
        y = np.append([0, 1], X[2:] @ rng.normal(size=4) + rng.logistic(size=23) > 0)
        signed = (2 * y - 1)[:, None] * np.c_[X, np.ones(25)]
        separable = linprog(-signed.sum(axis=0), -signed, np.zeros(25), bounds=(-1, 1)).fun < -1e-7
        with pytest.warns(ConvergenceWarning, match="separation") if separable else nullcontext():
            LogisticRegression(C=np.inf).fit(X, y)
        verdicts.add(separable)
    assert verdicts == {False, True}


def test_a_wild_value_on_the_right_side_changes_nothing():
    X, y = make_blobs(100, [(-1,), (1,)], random_state=0)
    wild = LogisticRegression().fit(np.vstack([X, [[1e9]]]), [*y, 1])
    assert_allclose(wild.coef_, LogisticRegression().fit(X, y).coef_, rtol=1e-4)


def test_without_a_penalty_units_copies_and_constants_do_not_matter():
    X, y = make_blobs(90, [(0, 0), (1, 0), (0, 1)], random_state=0)
    model = LogisticRegression(C=np.inf)
    assert_same_after(lambda X: X * [1e-8, 1e8], model, X, y, "predict_proba")
    assert_same_after(lambda X: np.c_[X, X, np.full(90, 0.1)], model, X, y, "predict_proba")


def test_history_descends_to_the_answer():
    X, y = load_watermelon("3.0a")
    model = LogisticRegression(C=np.inf, record=True).fit(X, y)
    losses = [log_loss(y, 1 / (1 + np.exp(-X @ w[0] - b[0]))) for w, b in model.history_]
    assert len(losses) == model.n_iter_ + 1
    assert losses == sorted(losses, reverse=True)
    assert_array_equal(model.history_[-1][0], model.coef_)


def test_running_out_of_steps_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        LogisticRegression(max_iter=1).fit(*load_iris(return_X_y=True))


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="2 or more classes"):
        LogisticRegression().fit([[0], [1]], ["a", "a"])


@pytest.mark.parametrize("y", [["b", "a"], ["b", "c", "a"]])
def test_a_tie_goes_to_the_class_seen_first(y):
    assert LogisticRegression().fit(np.ones((len(y), 1)), y).predict([[1]]) == ["b"]


@given(awkward_tables())
def test_invariants(table):
    assert_sound(LogisticRegression(), *table)
    assert_same_after(lambda X: X + 1e8, LogisticRegression(), *table, "predict_proba")


@pytest.mark.parametrize(("shape", "n_classes"), [((40, 300), 2), ((40, 90), 3), ((600, 250), 2)])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_every_route_to_the_step_of_a_wide_problem(shape, n_classes, fit_intercept):
    X = np.random.default_rng(0).normal(size=shape)
    assert_matches_twin(X, np.arange(len(X)) % n_classes, fit_intercept=fit_intercept)


@pytest.mark.parametrize("C", [1, 20, 1e4])
def test_wide_solvers_reach_newtons_answer_on_raw_pixels(C, monkeypatch):
    X, y = load_digits(n_class=6, return_X_y=True)
    rough = LogisticRegression(C=C).fit(16 * X[:500], y[:500])
    monkeypatch.setattr(wide, "CHEAP", np.inf)
    plain = LogisticRegression(C=C).fit(16 * X[:500], y[:500])
    assert_allclose(rough.predict_proba(16 * X), plain.predict_proba(16 * X), atol=1e-3)


def test_separation_is_named_with_many_weights():
    X, y = load_digits(n_class=4, return_X_y=True)
    with pytest.warns(ConvergenceWarning, match="separation"):
        assert LogisticRegression(C=np.inf).fit(X, y).score(X, y) == 1


def many_rows(n_classes):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(6000, 30))
    score = X @ rng.normal(size=30) / 3 + rng.logistic(size=len(X))
    return X, np.digitize(score, [0, 1, 2][: n_classes - 1])


@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_kept_preconditioner_is_not_misled_by_a_wild_value(n_classes, monkeypatch):
    X, y = many_rows(n_classes)
    X[0, 0] = 1e9
    model = LogisticRegression(class_weight="balanced")
    rough = model.fit(X, y).predict_proba(X[1:])
    monkeypatch.setattr(wide, "CHEAP", np.inf)
    assert_allclose(rough, model.fit(X, y).predict_proba(X[1:]), atol=3e-4)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_conjugate_gradients_do_not_run_away_along_dependent_columns(n_classes):
    X, y = many_rows(n_classes)
    copies = np.c_[X, 50 * X[:, :5]] + 1e6
    model = LogisticRegression(C=np.inf, tol=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # tol=0 may not end
        found = model.fit(copies, y).predict_proba(copies)
    assert_allclose(found, LogisticRegression(C=np.inf).fit(X, y).predict_proba(X), atol=1e-4)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_a_blank_column_gets_no_weight_and_the_others_keep_their_places(fit_intercept):
    X, y = load_iris(return_X_y=True)
    model = LogisticRegression(fit_intercept=fit_intercept)
    expected = np.insert(model.fit(X, y).coef_, 1, 0, axis=1)
    assert_allclose(model.fit(np.insert(X, 1, 0, axis=1), y).coef_, expected, atol=1e-9)
