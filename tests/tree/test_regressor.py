"""The regression tree, against scikit-learn and against the classifier."""

import numpy as np
import pandas as pd
import pytest
import sklearn.tree
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlcore.tree import DecisionTreeClassifier, DecisionTreeRegressor, Presorted

rng = np.random.default_rng(0)
X = rng.normal(size=(400, 4)).round(2)
y = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(0, 0.3, 400)
WEIGHTS = rng.random(400)
TABLE = pd.DataFrame(X).add_prefix("x").assign(kind=rng.choice(list("abcd"), 400))
TABLE = TABLE.mask(rng.random(TABLE.shape) < 0.15)
PRICE = y + 2 * (TABLE["kind"] == "b").to_numpy()


@parametrize_with_checks([DecisionTreeRegressor()])
def test_follows_scikit_learn_s_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": 3},
        {"min_weight_fraction_leaf": 0.04},
        {"min_samples_leaf": 12},
        {"min_samples_leaf": 9, "ccp_alpha": 0.02},
    ],
)
def test_equals_scikit_learn(options, weights):
    ours = DecisionTreeRegressor(**options).fit(X, y, weights)
    twin = sklearn.tree.DecisionTreeRegressor(**options, random_state=0).fit(X, y, weights)
    assert_allclose(ours.predict(X + 1e-3), twin.predict(X + 1e-3))
    assert_allclose(ours.feature_importances_, twin.feature_importances_, atol=1e-12)


def test_on_targets_of_0_and_1_it_is_the_gini_tree_with_text_and_gaps():
    high = PRICE > 0.5
    ours = DecisionTreeRegressor(max_depth=3).fit(TABLE, 1.0 * high, WEIGHTS)
    gini = DecisionTreeClassifier(max_depth=3).fit(TABLE, high, WEIGHTS)
    assert "kind = b" in ours.rules()
    assert_allclose(ours.predict(TABLE), gini.predict_proba(TABLE)[:, 1], atol=1e-9)
    assert_allclose(ours.feature_importances_, gini.feature_importances_)


@pytest.mark.parametrize(("unit", "origin"), [(1e-120, 0), (1e120, 0), (1, 1e14), (-3, 7)])
def test_the_splits_ignore_the_unit_and_the_origin_of_y(unit, origin):
    whole = (100 * PRICE).round()
    a, b = (DecisionTreeRegressor().fit(TABLE, each) for each in (whole, whole * unit + origin))
    assert_array_equal(a.tree_.feature, b.tree_.feature)
    assert_array_equal(a.tree_.gap, b.tree_.gap)


def test_a_wild_target_hides_no_other():
    wild = np.append(1e15, y[1:])
    assert_allclose(DecisionTreeRegressor().fit(X, wild).predict(X), wild)


def test_equal_targets_are_not_split():
    assert DecisionTreeRegressor().fit(X, np.full(400, 0.1)).rules() == "always: 0.1 (400)"
    notes = [[1], [2], [3], [None], [None]]
    assert DecisionTreeRegressor().fit(notes, [1, 1, 1, 5, 7]).rules() == "always: 3 (5)"


def test_rules_tell_far_off_means_apart():
    model = DecisionTreeRegressor().fit(pd.DataFrame({"x": [0, 1]}), [1e9 + 0.25, 1e9 + 0.5])
    assert model.rules() == "if x ≤ 0.5: 1000000000.25 (1)\nif x > 0.5: 1000000000.5 (1)"


def test_a_presorted_table_takes_a_new_target_each_round():
    tree = DecisionTreeRegressor(max_depth=4, ccp_alpha=0.02)
    table = Presorted(tree, TABLE, y)
    for target, given in (PRICE, PRICE), (y, None):
        member = table.fit(WEIGHTS, 0, given)
        expected = tree.fit(TABLE, target, WEIGHTS).predict(TABLE)
        assert_allclose(table.predictions(member), expected)
        assert_allclose(next(Presorted.outputs([member], TABLE))[:, 0], expected)
    with pytest.raises(ValueError, match="one number for each row"):
        table.fit(WEIGHTS, 0, y[1:])


@pytest.mark.parametrize(
    ("options", "target", "message"),
    [
        ({"criterion": "gini"}, y, "criterion must be one of 'squared_error'"),
        ({"ccp_alpha": -1}, y, "ccp_alpha must be a number ≥ 0"),
        ({}, y * 1e-170, "Rescale y"),
        ({}, y * 1e170, "(?i)scale|large"),
        ({}, np.where(y > 0, "high", "low"), "y"),
    ],
)
def test_refusals(options, target, message):
    with pytest.raises(ValueError, match=message):
        DecisionTreeRegressor(**options).fit(X, target)


def test_a_classifier_refuses_the_squared_error():
    with pytest.raises(ValueError, match="criterion must be one of 'entropy'"):
        DecisionTreeClassifier(criterion="squared_error").fit(X, y > 0)
