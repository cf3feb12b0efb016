"""Chapter 7: decisions of least risk, and models of the probabilities that they need."""

from mlcore.bayes.aode import AODE
from mlcore.bayes.decision import MinimumRiskClassifier, conditional_risk
from mlcore.bayes.lazy import LazyNaiveBayes
from mlcore.bayes.naive import NaiveBayes
from mlcore.bayes.network import BayesianNetwork
from mlcore.bayes.spode import SPODE
from mlcore.bayes.structure import moral_graph, separated
from mlcore.bayes.tan import TAN, conditional_mutual_information, maximum_spanning_tree

__all__ = ["MinimumRiskClassifier", "conditional_risk", "NaiveBayes", "LazyNaiveBayes"]
__all__ += ["SPODE", "TAN", "AODE", "conditional_mutual_information", "maximum_spanning_tree"]
__all__ += ["BayesianNetwork", "moral_graph", "separated"]
