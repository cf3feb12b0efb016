"""The topics. Each is a function from a `Draw` to a `Question`, or to None to draw again."""

from collections.abc import Callable
from typing import NamedTuple

from mlcore.practice.draws import Draw
from mlcore.practice.question import Question
from mlcore.practice.topics import (
    bayes,
    clustering,
    covering,
    ensembles,
    evaluation,
    linear,
    neural,
    reduction,
    svm,
    trees,
)
from mlcore.practice.words import message


class Topic(NamedTuple):
    """A kind of problem, the chapter that teaches it, and its title in English."""

    chapter: int
    title: str
    pose: Callable[[Draw], Question | None]


TOPICS = {
    "scores": Topic(2, message("Precision and recall"), evaluation.scores),
    "roc": Topic(2, message("The ROC curve"), evaluation.roc),
    "t-test": Topic(2, message("The paired t-test"), evaluation.t_test),
    "least-squares": Topic(3, message("The least-squares line"), linear.least_squares),
    "logistic": Topic(3, message("A Newton step of logistic regression"), linear.logistic),
    "svm": Topic(4, message("The widest margin"), svm.svm),
    "perceptron": Topic(5, message("The perceptron"), neural.perceptron),
    "backprop": Topic(5, message("A step of back-propagation"), neural.backprop),
    "gain": Topic(6, message("Information gain"), trees.gain),
    "gain-ratio": Topic(6, message("The gain ratio"), trees.gain_ratio),
    "gini": Topic(6, message("The Gini index"), trees.gini),
    "naive-bayes": Topic(7, message("Naive Bayes"), bayes.naive_bayes),
    "adaboost": Topic(8, message("Two rounds of AdaBoost"), ensembles.adaboost),
    "k-means": Topic(9, message("k-means"), clustering.kmeans),
    "em": Topic(9, message("A round of EM"), clustering.em),
    "agnes": Topic(9, "AGNES", clustering.agnes),
    "dbscan": Topic(9, "DBSCAN", clustering.dbscan),
    "knn": Topic(10, message("Nearest neighbours"), reduction.knn),
    "pca": Topic(10, message("Principal components"), reduction.pca),
    "covering": Topic(11, message("Covers on a line"), covering.covering),
}
"""Each topic's name, with its chapter and title."""
