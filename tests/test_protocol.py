"""What holds for every public estimator, found by looking and not by a list that could go stale."""

import inspect
import pickle
import re
import sys
import tracemalloc
from ast import literal_eval
from itertools import product

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_task_stream
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context, get_config
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, ParameterGrid
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from booktools.reference import PACKAGES, documented
from mlcore import ensemble, linear
from mlcore.bayes import NaiveBayes
from mlcore.evaluation import cross_validate
from mlcore.tree import DecisionTreeClassifier
from mlcore.validation import MAX_SAMPLES

X, y = load_iris(return_X_y=True)
STUMP = DecisionTreeClassifier(max_depth=1)
NEEDED = {"estimator": NaiveBayes(), "estimators": [("bayes", NaiveBayes())]}
PUBLIC = {
    name: thing
    for package in PACKAGES
    for name, thing in documented(package).items()
    if name.count(".") == 2 and inspect.isclass(thing) and issubclass(thing, BaseEstimator)
}


def build(kind):
    """The estimator with its defaults. Iris's neighbour graph is in pieces, so that is bridged."""
    parameters = inspect.signature(kind).parameters
    required = {name: NEEDED[name] for name, p in parameters.items() if p.default is p.empty}
    optional = {"random_state": 0, "bridge": True}
    return kind(
        **required, **{name: optional[name] for name in optional.keys() & parameters.keys()}
    )


ESTIMATORS = [build(kind) for kind in PUBLIC.values() if kind.__name__ != "BayesianNetwork"]


each_estimator = pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
TARGET = y + 1  # classes, and also a positive target for every regressor
NEARBY = np.random.default_rng(0).normal(np.tile(X, (3, 1)), 0.5)

# An estimator is searched over the first of these that it has.
GRIDS = {
    "n_components": [1, 2],
    "n_clusters": [2, 3],
    "eps": [0.3, 0.8],
    "max_depth": [1, 3],
    "var_floor": [0.01, 100],
    "radius": ["min", "max"],
    "prototypes_per_class": [1, 5],
    "n_neighbors": [1, 60],
    "C": [1e-3, 10],
    "categorical_features": [None, "all"],
    "alpha": [1e-3, 1e3],
    "estimator": [NaiveBayes(), NaiveBayes(categorical_features="all")],
    "estimators": [[("bayes", NaiveBayes())], [("stump", STUMP)]],
    "n_estimators": [1, 20],
    "max_iter": [1, 50],
    "fit_intercept": [True, False],
}


def answers(model, rows):
    """What a model says of some rows or, if it can only speak of its own, of those."""
    for method in ("transform", "predict"):
        if hasattr(model, method):
            return getattr(model, method)(rows)
    last = model[-1] if isinstance(model, Pipeline) else model
    return last.labels_ if hasattr(last, "labels_") else last.embedding_


def quality(model, rows, target):
    """Accuracy or R²; for clusters, their match to the classes; else, the neighbours kept."""
    if is_classifier(model) or is_regressor(model):
        return model.score(rows, target)
    found = answers(model, rows)
    if found.ndim == 1:
        return adjusted_rand_score(target, found)
    return trustworthiness(rows, found)


@each_estimator
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_works_in_a_pipeline_a_grid_search_and_a_pickle(estimator):
    name = next(name for name in GRIDS if name in estimator.get_params(deep=False))
    pipeline = Pipeline([("scale", StandardScaler()), ("model", estimator)])
    train, test = np.arange(150).reshape(-1, 2).T
    if not (hasattr(estimator, "predict") or hasattr(estimator, "transform")):
        test = train
    grid = {f"model__{name}": GRIDS[name]}
    search = GridSearchCV(pipeline, grid, cv=[(train, test)], scoring=quality, error_score="raise")
    search.fit(X, TARGET)

    by_hand = [clone(pipeline).set_params(**each) for each in ParameterGrid(grid)]
    scores = [quality(each.fit(X[train], TARGET[train]), X[test], TARGET[test]) for each in by_hand]
    assert_allclose(search.cv_results_["mean_test_score"], scores)
    assert not np.array_equal(*(answers(each, NEARBY) for each in by_hand)), f"{name} did nothing"
    assert max(scores) > 0.5
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    assert_array_equal(answers(restored, X), answers(by_hand[np.argmax(scores)].fit(X, TARGET), X))


def fit_with_ctrl_c(model, rows, target, at):
    """Interrupt a fit as it makes its `at`-th call within mlcore. Returns the calls made."""
    calls = 0

    def trace(frame, event, arg):
        nonlocal calls
        if frame.f_globals.get("__name__", "").startswith("mlcore"):
            calls += not frame.f_code.co_flags & inspect.CO_GENERATOR
            if calls == at:
                raise KeyboardInterrupt

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        model.fit(rows, target)
    finally:
        sys.settrace(previous)
    return calls


@each_estimator
def test_an_interrupted_refit_leaves_the_old_model(estimator):
    other = 2 * X[::-2, :3], TARGET[::-2] + 5
    n_calls = fit_with_ctrl_c(clone(estimator), *other, at=None)
    model = clone(estimator).fit(X, TARGET)
    state, before = joblib.hash(model), answers(model, X)
    for at in (n_calls // 4 + 1, n_calls // 2, n_calls):
        with pytest.raises(KeyboardInterrupt):
            fit_with_ctrl_c(model, *other, at=at)
        assert joblib.hash(model) == state
    assert_array_equal(answers(model, X), before)


def refused_data(estimator):
    """Tables that are refused only once their columns have been recorded."""
    table = pd.DataFrame(X[:, :3], columns=["a", "b", "c"])
    yield table.assign(c=np.inf), TARGET
    if get_tags(estimator).target_tags.required:
        yield table, np.append(TARGET[1:], np.nan)


@each_estimator
def test_a_refused_fit_leaves_the_old_model_or_none(estimator):
    new, old = clone(estimator), clone(estimator).fit(X, TARGET)
    before = answers(old, X)
    for data, model in product(refused_data(estimator), (new, old)):
        with pytest.raises(ValueError, match="infinity"):
            model.fit(*data)
    assert_array_equal(answers(old, X), before)
    with pytest.raises(NotFittedError):
        check_is_fitted(new)


@each_estimator
@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_values_whose_squares_leave_the_floats_are_handled_or_refused(estimator, unit):
    def quality_in(unit):
        lengths = {k: v * unit for k, v in estimator.get_params().items() if k == "eps"}
        model = clone(estimator).set_params(**lengths).fit(X * unit, TARGET)
        if is_classifier(model) or is_regressor(model):
            return model.score(X * unit, TARGET)
        found = answers(model, X * unit)
        if found.ndim == 1:
            return adjusted_rand_score(y, found)
        assert np.ptp(found, axis=0).max() > 0
        return trustworthiness(X, found / np.abs(found).max())

    # In small units, a penalty on the weights rightly flattens a model, squares or no squares.
    expected = quality_in(1e-30 if unit < 1 else 1)
    try:
        assert quality_in(unit) > expected - 0.1
    except ValueError as error:
        if not re.search("units|scale|too large|too small", str(error), re.IGNORECASE):
            raise


@pytest.mark.parametrize("kind", PUBLIC.values(), ids=PUBLIC)
def test_a_docstring_states_the_defaults_that_the_code_has(kind):
    parameters = inspect.signature(kind).parameters
    for name, rest in re.findall(r"^(\w+) : (.*)", inspect.getdoc(kind), re.MULTILINE):
        if name in parameters and parameters[name].default is not inspect.Parameter.empty:
            assert literal_eval(rest.partition(", default=")[2]) == parameters[name].default, name


def numbers_and_words(estimator):
    parameters = estimator.get_params(deep=False) | {"random_state": None}  # judged if it is used
    return [name for name, value in parameters.items() if type(value) in (int, float, str)]


@pytest.mark.parametrize(
    ("estimator", "name"),
    [(each, name) for each in ESTIMATORS for name in numbers_and_words(each)],
    ids=str,
)
def test_an_argument_that_makes_no_sense_is_refused_by_name(estimator, name):
    model = clone(estimator).set_params(**{name: "nonsense"})  # only `fit` may judge
    with pytest.raises(ValueError, match=name):
        model.fit(X, TARGET)


LIMITED = [each for each in ESTIMATORS if getattr(each, "max_samples", None) == MAX_SAMPLES]


@pytest.mark.parametrize("estimator", LIMITED, ids=repr)
def test_past_its_limit_a_method_refuses_before_it_allocates(estimator):
    many = np.random.default_rng(0).normal(size=(10 * MAX_SAMPLES, 2))
    tracemalloc.start()
    with pytest.raises(ValueError, match="max_samples"):
        clone(estimator).fit(many, many[:, 0] > 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * many.nbytes


def parallel_work(n_jobs):
    rows = np.tile(X, (8, 1)), np.tile(y, 8)  # enough for a forest to make two batches
    learners = [
        linear.OneVsOneClassifier(NaiveBayes()),
        linear.OneVsRestClassifier(NaiveBayes()),
        linear.OutputCodeClassifier(NaiveBayes(), random_state=0),
        ensemble.BaggingClassifier(NaiveBayes(), random_state=0),
        ensemble.RandomForestClassifier(120, random_state=0),
        ensemble.VotingClassifier(NEEDED["estimators"]),
        ensemble.StackingClassifier(NEEDED["estimators"]),
    ]
    yield cross_validate(NaiveBayes(), X, y, n_jobs=n_jobs)["test_score"]
    for learner in learners:
        model = learner.set_params(n_jobs=n_jobs).fit(*rows)
        yield getattr(model, "predict_proba", model.predict)(X + 0.3)


class Witness(NaiveBayes):
    """Fails unless scikit-learn's configuration has reached it."""

    def fit(self, X, y):
        assert get_config()["working_memory"] == 77
        return super().fit(X, y)


PARALLEL = [each for each in ESTIMATORS if "n_jobs" in each.get_params(deep=False)]
HOLDERS = [each for each in PARALLEL if NEEDED.keys() & each.get_params(deep=False).keys()]


@pytest.mark.parametrize("estimator", HOLDERS, ids=repr)
def test_workers_keep_scikit_learn_s_configuration(estimator):
    members = {"estimator": Witness(), "estimators": [("a", Witness()), ("b", Witness())]}
    given = {name: members[name] for name in members.keys() & estimator.get_params().keys()}
    model = clone(estimator).set_params(n_jobs=2, **given)
    with parallel_config(backend="threading"), config_context(working_memory=77):
        assert cross_validate(model, X, y, cv=2, n_jobs=2)["test_score"].mean() > 0.8


def test_a_dask_cluster_gives_the_same_results():
    expected = list(parallel_work(None))
    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local) as client, parallel_config(backend="dask"):
        results = parallel_work(-1)
        for serial in expected:
            with get_task_stream(client) as tasks:
                assert_array_equal(next(results), serial)
            assert tasks.data  # the cluster did the work
