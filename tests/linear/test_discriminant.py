import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import discriminant_analysis
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine

from mlcore.linear import LinearDiscriminantAnalysis

X, y = load_wine(return_X_y=True)
WINE = LinearDiscriminantAnalysis().fit(X, y)


@pytest.mark.parametrize(
    ("load", "settings"),
    [
        (load_iris, {"n_components": 1}),
        (load_wine, {}),
        (load_breast_cancer, {}),
        (load_digits, {}),  # three pixels are always blank
    ],
)
def test_agrees_with_scikit_learn(load, settings):
    X, y = load(return_X_y=True)
    ours = LinearDiscriminantAnalysis(**settings).fit(X, y)
    twin = discriminant_analysis.LinearDiscriminantAnalysis(**settings).fit(X, y)
    for name in ("means_", "xbar_", "explained_variance_ratio_"):
        assert_allclose(getattr(ours, name), getattr(twin, name), rtol=1e-6, atol=1e-6)
    found, wanted = ours.transform(X), twin.transform(X)
    # We divide the scatter by m, and older versions of scikit-learn by m − N.
    unit = np.sqrt(sum(np.mean(y == c) * wanted[y == c, 0].var() for c in twin.classes_))
    assert_allclose(ours.coef_, twin.coef_ / unit**2, rtol=1e-6, atol=1e-6)
    priors = np.log(twin.priors_) if len(twin.coef_) > 1 else np.diff(np.log(twin.priors_))
    assert_allclose(ours.intercept_ - priors, (twin.intercept_ - priors) / unit**2, rtol=1e-6)
    by_m = discriminant_analysis.LinearDiscriminantAnalysis("lsqr").fit(X, y)
    assert_allclose(ours.predict_proba(X), by_m.predict_proba(X), atol=1e-6)
    wanted /= unit
    assert_allclose(found, wanted * np.sign(np.sum(found * wanted, axis=0)), atol=1e-6)


@pytest.mark.parametrize(
    "table",
    [
        X * np.logspace(-170, 170, 13),
        X + 1e7,
        np.c_[X, X[:, 0] - 30 * X[:, 1], np.full(len(X), 1e15)],
        np.c_[X, np.where(y == 0, 0.3, 0.1 + 0.2)],
        np.tile(X, 20),
    ],
    ids=["units", "shift", "dependent", "rounding", "wide"],
)
def test_the_same_facts_give_the_same_model(table):
    model = LinearDiscriminantAnalysis().fit(table, y)
    assert_allclose(model.transform(table), WINE.transform(X), atol=1e-5)
    assert_allclose(model.predict_proba(table), WINE.predict_proba(X), atol=1e-5)


def test_the_names_of_the_classes_do_not_turn_the_axes():
    assert_allclose(LinearDiscriminantAnalysis().fit_transform(X, 2 - y), WINE.transform(X))


def test_a_column_with_no_spread_in_any_class_is_used_and_hides_no_other():
    noise = np.random.default_rng(0).normal(0, 0.05, len(y))
    table = np.c_[0.1 * (y == 0), (y == 1) + noise]
    assert_array_equal(LinearDiscriminantAnalysis().fit(table, y).predict(table), y)


def test_more_columns_than_rows():
    rng = np.random.default_rng(0)
    classes = np.arange(120) % 3
    table = rng.normal(0.3 * rng.normal(size=(3, 20_000))[classes])
    model = LinearDiscriminantAnalysis().fit(table[:30], classes[:30])
    assert model.score(table[30:], classes[30:]) == 1


def test_constant_columns_leave_the_priors():
    model = LinearDiscriminantAnalysis().fit(np.ones((4, 2)), [0, 1, 1, 1])
    assert_allclose(model.predict_proba([[5, -2]]), [[0.25, 0.75]])
    assert_array_equal(model.explained_variance_ratio_, [0])
