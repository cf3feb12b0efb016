"""Chapter 11: covers on a line."""

import numpy as np

from mlcore.covering import CoveringClassifier
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import CLASS, Question, shown
from mlcore.practice.words import tr
from mlcore.practice.working import worked


def covering(draw: Draw) -> Question | None:
    query, X = np.split(np.c_[draw.sample(range(30), 9)], [1])
    y = np.array(draw.sample("AAAABBBB", 8))
    model = CoveringClassifier(radius="mid").fit(X, y)
    if len(model.radii_) not in (3, 4):
        return None
    if any(len(np.unique(abs(X - centre))) < len(X) for centre in model.centers_):
        return None
    gaps = np.sort(abs(model.centers_ - query).ravel() - model.radii_)
    if min(gaps[1] - gaps[0], *abs(gaps)) < 0.1:
        return None
    d2, d1 = (CoveringClassifier(radius=rule).fit(X, y).radii_ for rule in ("min", "max"))

    def radius(k: int, asks: str) -> Part:
        slips = {
            tr("That reaches the other class. Go halfway from d₂ to d₁."): d1[k],
            tr("That stops at the centre's own class. Go halfway from d₂ to d₁."): d2[k],
        }
        return Part(asks, model.radii_[k], slips)

    return Question(
        [
            tr(
                "Cover these points on a line. Each centre is the first row that is not yet "
                "covered, and each radius is $(d_1 + d_2)/2$. A query goes to the cover with the "
                "least gap: the query's distance from the centre, minus the radius."
            ),
            shown(X, y, CLASS),
        ],
        [
            radius(0, tr("What is the radius of the first cover?")),
            radius(1, tr("What is the radius of the second cover?")),
            Part(tr("How many covers are there?"), len(model.radii_)),
            Part(
                tr("Which class is given to $x = {query}$: A or B?", query=query.item()),
                model.predict(query)[0],
                options=("A", "B"),
            ),
        ],
        lambda: worked(model, X, y, query=query),
    )
