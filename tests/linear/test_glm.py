import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.optimize import least_squares
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import TweedieRegressor

from mlcore.linear import GeneralizedLinearModel
from tests.invariants import assert_same_after, awkward_tables

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(200, 2)), RNG.normal(0, 0.1, 200)
Z = X @ [1, -0.5] - 1


@pytest.mark.parametrize(
    ("link", "inverse"), [("identity", np.positive), ("log", np.exp), ("logit", expit)]
)
def test_matches_a_general_optimiser(link, inverse):
    y = inverse(Z) + NOISE
    assert (y < 0).any()
    best = least_squares(lambda p: inverse(X @ p[:2] + p[2]) - y, np.zeros(3), ftol=1e-14).x
    model = GeneralizedLinearModel(link).fit(X, y)
    assert_allclose([*model.coef_, model.intercept_], best, atol=1e-4)


def test_matches_scikit_learn():
    y = np.exp(Z + NOISE)
    twin = TweedieRegressor(power=0, link="log", alpha=0, tol=1e-10).fit(X, y)
    assert_allclose(GeneralizedLinearModel().fit(X, y).predict(X), twin.predict(X), rtol=1e-3)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_units_of_the_target_do_not_matter(unit):
    y = np.exp(Z) + NOISE
    plain, scaled = (GeneralizedLinearModel().fit(X, each) for each in (y, y * unit))
    assert_allclose(scaled.predict(X), plain.predict(X) * unit)


def test_steep_growth():
    x = np.arange(30.0)
    assert_allclose(GeneralizedLinearModel().fit(x[:, None], 2**x).coef_, [np.log(2)], rtol=1e-5)


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
def test_a_few_huge_labels_need_many_steps_and_get_them():
    steps = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(30, 4))
        y = np.exp(X @ rng.normal(size=4) + rng.normal(0, 2, 30))
        steps.append(GeneralizedLinearModel().fit(X, y).n_iter_)
    assert 50 < max(steps) < 200


def test_constant_target():
    assert_allclose(GeneralizedLinearModel().fit(X, np.full(200, 0.1)).predict(X), 0.1)


def test_running_out_of_steps_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        GeneralizedLinearModel(max_iter=1).fit(X, np.exp(Z))


@given(awkward_tables())
def test_shift_and_units_do_not_matter(table):
    assert_same_after(lambda X: 1e3 * X + 1e9, GeneralizedLinearModel(), table[0], table[1] + 1)


@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_a_column_that_cannot_be_squared_is_refused_and_such_a_target_is_fitted(unit):
    y = np.exp(Z)
    with pytest.raises(ValueError, match="Column 1 is too large or too small"):
        GeneralizedLinearModel().fit(X * [1, unit], y)
    assert_allclose(GeneralizedLinearModel().fit(X, y * unit).coef_, [1, -0.5], atol=1e-4)


@pytest.mark.parametrize("d", [2, 40])
def test_many_rows_reach_the_answer(d):
    X = np.random.default_rng(1).normal(size=(20_000, d))
    model = GeneralizedLinearModel().fit(X, np.exp(X[:, :2] @ [1, -0.5] - 1))
    assert_allclose([model.intercept_, *model.coef_], [-1, 1, -0.5] + [0] * (d - 2), atol=1e-5)
