"""Chapter 3: linear models, and three ways to make a binary classifier handle many classes."""

from mlcore.linear.decomposition import vote
from mlcore.linear.design import Design
from mlcore.linear.discriminant import LinearDiscriminantAnalysis
from mlcore.linear.glm import GeneralizedLinearModel
from mlcore.linear.least_squares import LinearRegression, Ridge
from mlcore.linear.logistic import LogisticRegression, logistic_terms
from mlcore.linear.newton_method import Terms, newton, weighted_gram
from mlcore.linear.one_vs_one import OneVsOneClassifier, pair_code_book
from mlcore.linear.one_vs_rest import OneVsRestClassifier
from mlcore.linear.output_codes import OutputCodeClassifier, make_code_book
from mlcore.linear.wide import solve_any_size

__all__ = ["LinearRegression", "Ridge", "GeneralizedLinearModel"]
__all__ += ["LogisticRegression", "LinearDiscriminantAnalysis"]
__all__ += ["OneVsOneClassifier", "OneVsRestClassifier", "OutputCodeClassifier"]
__all__ += ["vote", "pair_code_book", "make_code_book"]
__all__ += ["newton", "Design", "Terms", "logistic_terms", "weighted_gram", "solve_any_size"]
