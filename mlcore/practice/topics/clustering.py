"""Chapter 9: k-means, EM, AGNES and DBSCAN."""

from itertools import combinations

import numpy as np

from mlcore.cluster import AGNES, DBSCAN, GaussianMixture, KMeans
from mlcore.distances import pairwise, squared_euclidean
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import Question, shown
from mlcore.practice.words import tr
from mlcore.practice.working import worked
from mlcore.practice.working.tables import fit_briefly


def kmeans(draw: Draw) -> Question | None:
    X = draw.points(6, 0, 8)
    model = KMeans(2, init=X[:2], tol=0, record=True).fit(X)
    rounds = model.history_
    if any(np.ptp(squared_euclidean(X, centres), axis=1).min() < 0.77 for centres, *_ in rounds):
        return None
    partitions = {tuple(labels) for _, labels, _ in rounds}
    if len(partitions) != 2 or min(np.bincount(model.labels_)) < 2 or rounds[0][1].sum() == 5:
        return None
    distances = np.linalg.norm(X - model.cluster_centers_[model.labels_], axis=1)
    early = tr("Go on until no point changes its cluster.")
    return Question(
        [
            tr("Run k-means with $k = 2$. Centre 1 starts at row 1, and centre 2 at row 2."),
            shown(X),
        ],
        [
            Part(tr("What is $x_1$ of centre 1 after its first move?"), rounds[1][0][0, 0]),
            Part(tr("And its $x_2$?"), rounds[1][0][0, 1]),
            Part(
                tr("What is $x_1$ of centre 2 when the algorithm stops?"),
                model.cluster_centers_[1, 0],
                {early: rounds[1][0][1, 0]},
            ),
            Part(
                tr(
                    "What is then the sum of the squared distances from the points to their "
                    "centres?"
                ),
                model.inertia_,
                {
                    tr("Square each distance."): distances.sum(),
                    tr("Give the sum, not the mean."): model.inertia_ / len(X),
                    tr("Move the centres once more."): rounds[1][2],
                },
            ),
        ],
        lambda: worked(model, X),
    )


def em(draw: Draw) -> Question | None:
    left = draw.integer(2, 5)
    means = np.c_[[left, left + draw.integer(1, 2)]]
    x = np.sort(draw.sample(range(left - 2, left + 5), 4))
    if 2 * x[1] == means.sum() or not 2 * x[0] < means.sum() < 2 * x[-1] or x[1] > left + 2:
        return None
    X, prior = np.c_[x], draw.choice([0.25, 0.4, 0.6, 0.75])
    model = GaussianMixture(
        2, weights_init=[prior, 1 - prior], means_init=means, precisions_init=np.ones((2, 1, 1))
    )
    fit_briefly(model, X, max_iter=1)
    weight, mean = model.weights_[0], model.means_[0, 0]
    near, far = np.exp(-((x[1] - means.ravel()) ** 2) / 2)
    return Question(
        [
            tr(
                "A mixture of two Gaussians starts with the means {mean1} and {mean2}, the "
                "weights {weight1} and {weight2}, and both variances 1. Run one round of EM.",
                mean1=means[0, 0],
                mean2=means[1, 0],
                weight1=f"{prior:g}",
                weight2=f"{1 - prior:g}",
            ),
            shown(X),
        ],
        [
            Part(
                tr("What is the posterior probability that row 2 came from the first component?"),
                prior * near / (prior * near + (1 - prior) * far),
                {tr("Multiply each density by its component's weight."): near / (near + far)},
            ),
            Part(
                tr("What is that component's new weight?"), weight, {tr("Divide by m."): 4 * weight}
            ),
            Part(
                tr("What is its new mean?"),
                mean,
                {tr("Divide by the sum of the posteriors, not by m."): mean * weight},
            ),
        ],
        lambda: worked(model, X),
    )


def agnes(draw: Draw) -> Question | None:
    X = np.c_[sorted(draw.sample(range(30), 6))]
    linkage = draw.choice(["complete", "average"])
    model, link = AGNES(1, linkage).fit(X), np.max if linkage == "complete" else np.mean
    for k in range(3, 7):
        clusters = [X[model.cut(k) == c] for c in range(k)]
        least, following, *_ = sorted(link(abs(a - b.T)) for a, b in combinations(clusters, 2))
        if following - least < 0.1:
            return None
    hints = {
        "single": tr("That is the height under single linkage."),
        "complete": tr("That is the height under complete linkage."),
        "average": tr("That is the height under average linkage."),
    }
    others = {hint: AGNES(1, other).fit(X).distances_ for other, hint in hints.items()}
    scene = (
        tr("Cluster these points on a line by AGNES, with complete linkage.")
        if linkage == "complete"
        else tr("Cluster these points on a line by AGNES, with average linkage.")
    )
    questions = [
        tr("At what distance is the second merge made?"),
        tr("At what distance is the third merge made?"),
        tr("At what distance is the fourth merge made?"),
        tr("At what distance is the last merge made?"),
    ]
    return Question(
        [scene, shown(X)],
        [
            Part(asks, model.distances_[t], {hint: heights[t] for hint, heights in others.items()})
            for t, asks in enumerate(questions, 1)
        ],
        lambda: worked(model, X),
    )


def dbscan(draw: Draw) -> Question | None:
    X = np.array(sorted(draw.points(10, 0, 5).tolist()))
    sizes = (pairwise(X) < 1.5).sum(axis=1)
    model = DBSCAN(1.5, min_samples=3).fit(X)
    cores, noise = len(model.core_sample_indices_), (model.labels_ < 0).sum()
    if min(cores - 1, noise, len(X) - cores - noise) < 1:
        return None
    return Question(
        [
            tr(
                r"Run DBSCAN with Euclidean distance, $\varepsilon = 1.5$ and MinPts $= 3$. A "
                "point belongs to its own neighbourhood. A sketch on squared paper will help."
            ),
            shown(X),
        ],
        [
            Part(
                tr("How many points are core objects?"),
                cores,
                {tr("Count the point itself among its neighbours."): (sizes > 3).sum()},
            ),
            Part(tr("How many clusters are there?"), model.labels_.max() + 1),
            Part(
                tr("How many points are noise?"),
                noise,
                {tr("A point within reach of a core object joins its cluster."): len(X) - cores},
            ),
            Part(
                tr("How many points has the largest cluster?"),
                max(np.bincount(model.labels_ + 1)[1:]),
            ),
        ],
        lambda: worked(model, X),
    )
