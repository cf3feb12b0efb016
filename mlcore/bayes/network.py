"""Bayesian networks of discrete variables."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from mlcore.base import Estimator
from mlcore.bayes import counting
from mlcore.bayes.counting import MAX_CELLS, count, laplace
from mlcore.bayes.elimination import Factor, eliminate, elimination_order
from mlcore.bayes.generative import posterior
from mlcore.bayes.structure import Edges, check_variables, parents_of, reachable
from mlcore.encoding import TakesTables, category_code, encode
from mlcore.validation import Array, check_fitted, integer, number


def network_tables(parents: dict, codes: dict, V: dict, alpha: float) -> dict:
    """Each variable's table, :eq:`bay-network-mle`. Variable j has V[j] states."""
    tables = {}
    for j in parents:
        family = [*parents[j], j]
        counts = count([codes[k] for k in family], [V[k] for k in family])  # step 1
        tables[j] = laplace(counts, alpha)  # step 2
    return tables


@dataclass(eq=False, repr=False)
class BayesianNetwork(TakesTables, Estimator):
    """A directed acyclic graph with a table P(variable | parents) at each node, :eq:`bay-network`.

    Learn the tables with `fit`, or give them to `from_tables`.

    Parameters
    ----------
    edges : list of (parent, child)
        The arrows, between columns' names. A column in no edge is independent of the others.
    alpha : float, default=1.0
        Added to every count: 1 is the Laplace correction, 0 is maximum likelihood.
    n_bins : int, default=5
        A numeric column of at most 20 whole numbers, or of at most `n_bins` values, has those as
        its states. Any other is cut into at most `n_bins` intervals.
    categorical_features : list of names or positions, mask, "all" or None, default=None
        Numeric columns never to cut.
    max_cells : int, default=20000000
        Refuse tables, or a query, that would take more entries than this.

    Attributes
    ----------
    states_, parents_ : dict of list
        Each variable's states, and its parents.
    tables_ : dict of ndarray
        Each variable's probabilities: an axis for each parent, then its own. See `table`.

    Examples
    --------
    >>> days = pd.DataFrame({"rain": ["yes", "no", "no", "no"], "wet": ["yes", "yes", "no", "no"]})
    >>> network = BayesianNetwork([("rain", "wet")], alpha=0).fit(days)
    >>> network.query("rain", {"wet": "yes"}).round(3).to_dict()
    {'yes': 0.5, 'no': 0.5}
    """

    edges: Edges
    alpha: float = number(1.0, at_least=0, below=np.inf)
    n_bins: int = integer(5, at_least=2)
    categorical_features: Any = None
    max_cells: int = number(MAX_CELLS, at_least=1)

    def fit(self, X: Any, y: None = None) -> Self:
        """Estimate each table, :eq:`bay-network-mle`, from the rows that have its own columns.

        A gap in any other column costs the table nothing.
        """
        parents = parents_of(self.edges)
        X = encode(self, X, reset=True)
        codes, self.states_ = {}, {}
        for j, name in enumerate(self.encoding_.names):
            codes[name], self.states_[name] = self._discretise(X[:, j], j)
        check_variables("edges", parents, codes)
        self.parents_ = {name: parents.get(name, []) for name in codes}
        V = {name: len(states) for name, states in self.states_.items()}
        # Counting gives each axis one more place, for missing cells.
        cells = {j: prod(V[k] + 1 for k in [*self.parents_[j], j]) for j in V}
        remedy = f"Give {max(cells, key=cells.__getitem__)!r} fewer parents or states"
        counting.check_cells("Counting", sum(cells.values()), self.max_cells, remedy)
        self.tables_ = network_tables(self.parents_, codes, V, self.alpha)
        return self

    def _discretise(self, column: Array, j: int) -> tuple[Array, list[Any]]:
        """Column j's codes and states."""
        if np.isnan(column).all():
            raise ValueError(f"Column {self.encoding_.names[j]!r} has no values. Drop it.")
        if self.encoding_.discrete[j]:
            return counting.as_codes(column), self.encoding_.categories[j]
        codes, values = pd.factorize(column, sort=True)
        if len(values) <= 20 and not (values % 1).any():
            return codes, [int(value) for value in values]
        if len(values) <= self.n_bins:
            return codes, values.tolist()
        cuts = counting.cut_points(column, self.n_bins)
        intervals = pd.IntervalIndex.from_breaks([-np.inf, *cuts, np.inf])
        return counting.as_codes(column, cuts), list(intervals)

    @classmethod
    def from_tables(cls, tables: Mapping[Any, tuple[list[Any], Any]], states: Any) -> Self:
        """A network with given tables, ready to query.

        Parameters
        ----------
        tables : dict
            For each variable, a pair: the list of its parents, and its probabilities, with an
            axis for each parent in that order and a last axis, which sums to 1, for itself.
        states : list or dict of list
            The states of every variable, or of each, in the order that the tables use.

        Examples
        --------
        >>> tables = {"rain": ([], [0.2, 0.8]), "wet": (["rain"], [[0.9, 0.1], [0.1, 0.9]])}
        >>> network = BayesianNetwork.from_tables(tables, ["yes", "no"])
        >>> round(network.probability({"wet": "yes"}), 3)
        0.26
        """
        for name, entry in tables.items():
            if not (len(entry) == 2 and isinstance(entry[0], list | tuple)):
                raise ValueError(f"tables[{name!r}] must be (a list of parents, probabilities).")
        network = cls([(parent, name) for name in tables for parent in tables[name][0]])
        check_variables("tables", parents_of(network.edges), tables)
        states = states if isinstance(states, Mapping) else dict.fromkeys(tables, states)
        network.states_ = {name: list(dict.fromkeys(states.get(name, []))) for name in tables}
        network.parents_ = {name: list(dict.fromkeys(tables[name][0])) for name in tables}
        network.tables_ = {name: network._checked(name, tables[name][1]) for name in tables}
        network.n_features_in_ = len(tables)
        return network

    def _checked(self, name: Any, probabilities: Any) -> Array:
        family = [*self.parents_[name], name]
        shape = tuple(len(self.states_[each]) for each in family)
        table = np.array(probabilities, dtype=object)
        if table.shape == shape and all(isinstance(p, Real) for p in table.flat):
            table = table.astype(float)
            if (table >= 0).all() and np.allclose(table.sum(axis=-1), 1, rtol=0, atol=0.002):
                return laplace(table, 0)  # three thirds may be typed as 0.333
        raise ValueError(
            f"The table of {name!r} must be numbers in the shape {shape}, with an axis for each of "
            f"{family}. They must be non-negative and sum to 1 along the last."
        )

    def table(self, variable: Any) -> pd.DataFrame:
        """P(variable | parents), with a row for each combination of the parents' states."""
        check_fitted(self)
        check_variables("variable", [variable], self.states_)
        parents = self.parents_[variable]
        states = pd.Index(self.states_[variable], name=variable)
        levels = [self.states_[parent] for parent in parents]
        index = pd.MultiIndex.from_product(levels, names=parents) if parents else None
        return pd.DataFrame(self.tables_[variable].reshape(-1, len(states)), index, states)

    def probability(self, evidence: Mapping[Any, Any]) -> float:
        """The probability that the given variables are in the given states."""
        return float(np.exp(self._log_marginal([], evidence)))

    def query(self, variable: Any, evidence: Mapping[Any, Any] | None = None) -> pd.Series:
        """P(variable | evidence), :eq:`bay-query`. A state of None or NaN is not observed."""
        log_joint = self._log_marginal([variable], {} if evidence is None else evidence)
        if log_joint.max() == -np.inf:
            raise ValueError(
                f"The evidence {evidence} is impossible: the network gives it probability zero. "
                "Check it, or fit with alpha > 0."
            )
        return pd.Series(posterior(log_joint[None])[0], self.states_[variable], name=variable)

    def _log_marginal(self, keep: list[Any], evidence: Mapping[Any, Any]) -> Array:
        """ln P(keep, evidence). Only their ancestors matter: all other tables sum to 1."""
        check_fitted(self)
        if not isinstance(evidence, Mapping | pd.Series):
            raise ValueError("evidence must be a dict from variables to states.")
        check_variables("The query", [*keep, *evidence.keys()], self.states_)
        seen = {k: self._state(k, v) for k, v in evidence.items() if pd.isna(v) is not True}
        factors = []
        with np.errstate(divide="ignore"):
            for name in reachable([*keep, *seen], self.parents_):
                family = [*self.parents_[name], name]
                table = self.tables_[name][tuple(seen.get(each, slice(None)) for each in family)]
                factors.append(Factor([each for each in family if each not in seen], np.log(table)))
            for name in seen.keys() & keep:
                certain = np.arange(len(self.states_[name])) == seen[name]
                factors.append(Factor([name], np.log(certain, dtype=float)))
        return eliminate(factors, elimination_order(factors, keep, self.max_cells)).log

    def _state(self, name: Any, value: Any) -> int:
        states = self.states_[name]
        if isinstance(states[0], pd.Interval) and isinstance(value, Real):
            value = next((interval for interval in states if value in interval), value)
        code = category_code(value, states)
        if np.isnan(code):
            raise ValueError(f"{name!r} has no state {value!r}. Choose from {states}.")
        return int(code)
