"""How an ensemble fits any learner, ours or scikit-learn's, and asks for its output."""

from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils import Tags, get_tags

from mlcore.base import Classifier
from mlcore.encoding import as_part
from mlcore.indexing import take
from mlcore.validation import Array, check_table


class Constant(NamedTuple):
    """Stands in for a learner whose sample has a single class, which many learners refuse."""

    label: Any

    def predict(self, X: Any) -> Array:
        return np.full(X.shape[0], self.label)


def check_learner(name: str, learner: Any) -> Any:
    """Refuse what is not an unfitted classifier of rows."""
    if isinstance(learner, type) or not (hasattr(learner, "fit") and is_classifier(learner)):
        raise ValueError(f"{name} must be a classifier such as NaiveBayes(), got {learner!r}.")
    if get_tags(learner).input_tags.pairwise:
        raise ValueError(f"{name} takes a precomputed matrix. Give it the rows and a metric.")
    return learner


def tree_for(ensemble: Any, tree: Any) -> Any:
    """The tree, with the ensemble's value for each parameter that they share."""
    names = tree.get_params().keys() & ensemble.get_params().keys() - {"random_state"}
    return tree.set_params(**{name: getattr(ensemble, name) for name in names})


def fit_member(
    learner: Any, X: Any, y: Array, rows: Array | None = None, seed: int | None = None, **more: Any
) -> Any:
    """Fit a copy of `learner` to some rows. A `seed` replaces every `random_state` in it.

    With `rows`, pass the learner that `read_whole` gives.
    """
    if rows is not None:
        X, y = take(X, rows), y[rows]
        if (y == y[0]).all():
            return Constant(y[0])
    member = clone(learner)
    if seed is not None:
        seeded = [name for name in member.get_params() if name.split("__")[-1] == "random_state"]
        member.set_params(**dict.fromkeys(seeded, int(seed)))
    member = member.fit(X, y, **more)
    return member if rows is None else as_part(member, learner)


def output(member: Any, X: Any, classes: Array, soft: bool = True) -> Array:
    """(m, N): a member's probabilities if it has them and `soft`; else 1 for the class it names."""
    if not (soft and hasattr(member, "predict_proba")):
        return (np.asarray(member.predict(X))[:, None] == classes).astype(float)
    known = member.predict_proba(X)
    proba = np.zeros((len(known), len(classes)))  # its sample may have lacked a class
    proba[:, np.searchsorted(classes, member.classes_)] = known
    return proba


class Ensemble(Classifier):
    """A classifier made of others. It hands X on as it comes, and they check the cells."""

    def _learners(self) -> list[Any]:
        raise NotImplementedError

    def _table(self, X: Any, *, reset: bool) -> Any:
        """X as something whose rows and columns can be picked."""
        return check_table(self, X, reset=reset, accept_sparse=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        inputs = [get_tags(each).input_tags for each in self._learners()]
        tags.input_tags.allow_nan = all(each.allow_nan for each in inputs)
        tags.input_tags.sparse = all(each.sparse for each in inputs)
        return tags


class Committee(Ensemble):
    """An ensemble of named learners, whose parameters `GridSearchCV` reaches as ``name__C``."""

    estimators: Any

    def _named(self) -> dict[str, Any]:
        """The well-formed entries of `estimators`: only `fit` may complain of the others."""
        entries = self.estimators if isinstance(self.estimators, list | tuple) else []
        pairs = [each for each in entries if isinstance(each, list | tuple) and len(each) == 2]
        return {name: learner for name, learner in pairs if isinstance(name, str)}

    def _learners(self) -> list[Any]:
        named = self._named()
        if not named or len(named) != len(self.estimators) or named.keys() & vars(self).keys():
            raise ValueError(
                "estimators must be a list of (name, classifier) pairs, with names that differ "
                f"from each other and from the parameters'; got {self.estimators!r}."
            )
        return [check_learner(f"Estimator {name!r}", each) for name, each in named.items()]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters; if `deep`, each learner under its name and its own parameters too."""
        params = super().get_params(deep)
        for name, learner in self._named().items() if deep else []:
            inner = learner.get_params() if hasattr(learner, "get_params") else {}
            params |= {name: learner} | {f"{name}__{key}": value for key, value in inner.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set any parameter that `get_params` lists."""
        self.estimators = params.pop("estimators", self.estimators)
        if params.keys() & self._named().keys():
            self.estimators = [(name, params.pop(name, each)) for name, each in self.estimators]
        return super().set_params(**params)
