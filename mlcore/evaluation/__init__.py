"""Chapter 2: how to get a test result, how to score it, and how to tell a real difference."""

from mlcore.evaluation.comparison import (
    Comparison,
    five_by_two_test,
    friedman_test,
    mcnemar_test,
    nemenyi_test,
    paired_t_test,
    t_test,
)
from mlcore.evaluation.cross_validation import compare_learners, cross_validate, splits_of
from mlcore.evaluation.curves import precision_recall_curve, roc_auc, roc_curve
from mlcore.evaluation.generalisation import bias_variance, hoeffding_radius
from mlcore.evaluation.metrics import (
    accuracy,
    confusion_counts,
    confusion_matrix,
    cost_sensitive_error,
    error_rate,
    f_beta,
    mean_squared_error,
    precision,
    recall,
)
from mlcore.evaluation.scoring import class_scores
from mlcore.evaluation.splitters import Bootstrap, HoldOut, KFold, LeaveOneOut, validation_split

__all__ = ["HoldOut", "KFold", "LeaveOneOut", "Bootstrap", "validation_split", "splits_of"]
__all__ += ["cross_validate", "compare_learners", "class_scores"]
__all__ += ["mean_squared_error", "error_rate", "accuracy", "cost_sensitive_error"]
__all__ += ["confusion_matrix", "confusion_counts", "precision", "recall", "f_beta"]
__all__ += ["precision_recall_curve", "roc_curve", "roc_auc"]
__all__ += ["Comparison", "t_test", "paired_t_test", "five_by_two_test", "mcnemar_test"]
__all__ += ["friedman_test", "nemenyi_test", "hoeffding_radius", "bias_variance"]
