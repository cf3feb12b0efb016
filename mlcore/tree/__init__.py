"""Decision trees (chapter 6), on one grower that also serves forests and boosting."""

from mlcore.tree.base import TreeArguments
from mlcore.tree.classifier import DecisionTreeClassifier, attribute_scores
from mlcore.tree.grower import total_entropy, total_error, total_gini
from mlcore.tree.oblique import ObliqueTreeClassifier
from mlcore.tree.presorted import Presorted
from mlcore.tree.pruning import post_prune, pre_prune, right_as_leaf
from mlcore.tree.regressor import DecisionTreeRegressor

__all__ = ["DecisionTreeClassifier", "DecisionTreeRegressor", "ObliqueTreeClassifier"]
__all__ += ["attribute_scores", "total_entropy", "total_gini", "total_error"]
__all__ += ["pre_prune", "post_prune", "right_as_leaf", "Presorted", "TreeArguments"]
