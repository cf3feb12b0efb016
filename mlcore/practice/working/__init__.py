"""Working as a teacher writes it on the board. Each method has a file, and a row in `METHODS`."""

from collections.abc import Callable
from inspect import isfunction, signature
from typing import Any

from sklearn.base import clone

from mlcore.bayes import NaiveBayes
from mlcore.cluster import AGNES, DBSCAN, GaussianMixture, KMeans
from mlcore.covering import CoveringClassifier
from mlcore.ensemble import AdaBoostClassifier
from mlcore.evaluation import confusion_matrix, paired_t_test, roc_curve
from mlcore.language import using_language
from mlcore.linear import LinearRegression, LogisticRegression
from mlcore.neighbors import KNeighborsClassifier
from mlcore.neural import Network, Perceptron
from mlcore.practice.working import (
    adaboost,
    agnes,
    backpropagation,
    covering,
    dbscan,
    em,
    kmeans,
    knn,
    least_squares,
    logistic,
    naive_bayes,
    pca,
    perceptron,
    roc,
    scores,
    svm,
    t_test,
    trees,
)
from mlcore.practice.working.board import Working
from mlcore.practice.working.tables import check_small
from mlcore.reduction import PCA
from mlcore.svm import SVC
from mlcore.tree import DecisionTreeClassifier

METHODS: dict[Any, Callable[..., Working]] = {
    confusion_matrix: scores.confusion,
    roc_curve: roc.roc,
    paired_t_test: t_test.paired,
    LinearRegression: least_squares.least_squares,
    LogisticRegression: logistic.newton_steps,
    SVC: svm.machine,
    Perceptron: perceptron.corrections,
    Network: backpropagation.one_step,
    DecisionTreeClassifier: trees.grow,
    NaiveBayes: naive_bayes.naive_bayes,
    AdaBoostClassifier: adaboost.rounds,
    KMeans: kmeans.rounds,
    GaussianMixture: em.one_round,
    AGNES: agnes.merges,
    DBSCAN: dbscan.clusters,
    KNeighborsClassifier: knn.neighbours,
    PCA: pca.components,
    CoveringClassifier: covering.covers,
}


def worked(model: Any, *data: Any, language: str | None = None, **options: Any) -> Working:
    r"""Write out what a model or a score does with a small table, as one would by hand.

    Each step has its formula with the numbers put in, and names its equation in the book. Ties
    are pointed out. Results are exact where they are short fractions or decimals, and otherwise
    have three decimals. A line carries more digits where it needs them to give its result.

    A table may have 30 rows and 8 columns, with numbers within ±1,000,000; a numeric column that
    varies must vary by 0.0001 or more. Anything past these limits or those below is refused, and
    so is a setting that the working does not cover.

    ========================  ==================================================================
    model                     what is worked, with its options and further limits
    ========================  ==================================================================
    `confusion_matrix`        accuracy, precision, recall and F1, for `pos_label` or every class
    `roc_curve`               each point, and the area; takes `pos_label`
    `paired_t_test`           the statistic and the verdict; takes `alpha` and `test_to_train`
    `LinearRegression`        the line, or the normal equations for up to 3 columns
    `LogisticRegression`      `steps` Newton steps from zero (1, or up to 5); 3 columns
    `SVC`                     the multipliers of up to 8 support vectors, and their check
    `Perceptron`              up to 12 epochs, on the rows in order and unscaled
    `Network`                 one step at the rate `eta` (1) on one sample; two sigmoid layers
                              of up to 4 neurons
    `DecisionTreeClassifier`  every node; or with `pruning`, the cuts by `X_val` and `y_val`
    `NaiveBayes`              the tables, or the class of `query`
    `AdaBoostClassifier`      up to 6 rounds of stumps
    `KMeans`                  up to 10 rounds; 8 clusters
    `GaussianMixture`         one round of EM; 4 components and 3 columns
    `AGNES`                   every merge; 12 rows
    `DBSCAN`                  the neighbourhoods and the clusters
    `KNeighborsClassifier`    the vote on `query`
    `PCA`                     the axes and the projection; 4 columns
    `CoveringClassifier`      every cover, and the class of `query`
    ========================  ==================================================================

    Logistic regression, the SVM, the perceptron and AdaBoost take two classes, and the scores,
    trees and naive Bayes eight. A `query` is one new row (a list or a dictionary), or up to five.

    Parameters
    ----------
    model : estimator, Network or function
        One of those above. It is copied, and is not changed.
    *data
        What its `fit`, or the function, takes. A DataFrame's names are used, and so is its index
        unless that holds 0 or repeats; rows are then counted from 1.
    language : {"en", "zh"}, optional
        English, unless `mlcore.language.set_language` chose Chinese. Your table's names are kept.
    **options
        As above.

    Examples
    --------
    >>> from mlcore.linear import LinearRegression
    >>> working = worked(LinearRegression(), [[1], [2], [3]], [1, 2, 4])
    >>> print(next(line for line in str(working).splitlines() if line.startswith("- $w")))
    - $w^* = \dfrac{3}{2} = 1.5$
    >>> working.result.coef_.round(3)
    array([1.5])
    """
    write = METHODS.get(model if isfunction(model) else type(model))
    if write is None:
        known = ", ".join(f"{each.__name__}{'()' * isinstance(each, type)}" for each in METHODS)
        raise ValueError(f"There is no working for {model!r}. Give one of mlcore's {known}.")
    copied = [] if isfunction(model) else [clone(model, safe=False)]
    try:
        given = signature(write).bind(*copied, *data, **options)
    except TypeError as error:
        takes = ", ".join([*signature(write).parameters][len(copied) :])
        raise TypeError(f"This working takes {takes}, but: {error}.") from None
    for each in given.args[len(copied) :]:  # also a table that is given by name
        check_small(each)
    with using_language(language):
        return write(*given.args, **given.kwargs)
