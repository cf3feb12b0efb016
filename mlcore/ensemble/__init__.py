"""Chapter 8: many learners, made different and then combined."""

from mlcore.ensemble.adaboost import AdaBoostClassifier
from mlcore.ensemble.bagging import BaggingClassifier
from mlcore.ensemble.diversity import error_ambiguity, pairwise_diversity
from mlcore.ensemble.forest import RandomForestClassifier
from mlcore.ensemble.gradient import GradientBoostingRegressor
from mlcore.ensemble.stacking import StackingClassifier
from mlcore.ensemble.voting import VotingClassifier

__all__ = ["AdaBoostClassifier", "GradientBoostingRegressor"]
__all__ += ["BaggingClassifier", "RandomForestClassifier"]
__all__ += ["VotingClassifier", "StackingClassifier", "error_ambiguity", "pairwise_diversity"]
