"""Chapter 7: naive Bayes with the Laplace correction."""

import pandas as pd

from mlcore.bayes import NaiveBayes
from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import COLOURS, RIPE, SOUNDS, YES_NO, Question, melons, shown
from mlcore.practice.words import tr
from mlcore.practice.working import worked


def naive_bayes(draw: Draw) -> Question | None:
    X, y = melons(draw, draw.integer(8, 10))
    colour, sound = draw.choice(COLOURS), draw.choice(SOUNDS)
    query = pd.DataFrame({"colour": [colour], "sound": [sound]})
    model = NaiveBayes(alpha=1).fit(X, y)
    posterior = model.predict_proba(query)[0, 1]
    if abs(posterior - 0.5) < 0.0543 or 2 * (y == "yes").sum() == len(y):
        return None
    ripe = X[y == "yes"]
    count = (ripe["colour"] == colour).sum()
    raw = {c: (y == c).mean() * (X[y == c] == [colour, sound]).mean().prod() for c in YES_NO}
    prior, likelihood = model.class_prior_[1], model.table("colour").loc["yes", colour]
    smooth = tr("Apply the Laplace correction: add 1 to every count.")
    return Question(
        [
            tr(
                "Train naive Bayes on these melons, with the Laplace correction in the prior and "
                "in every conditional probability. A new melon is {colour} and sounds {sound}.",
                colour=tr(colour),
                sound=tr(sound),
            ),
            shown(X, y, RIPE),
        ],
        [
            Part(tr("What is the prior probability of yes?"), prior, {smooth: len(ripe) / len(X)}),
            Part(
                tr("What is the probability of {colour}, given yes?", colour=tr(colour)),
                likelihood,
                {
                    smooth: count / len(ripe),
                    tr("The denominator gains 1 for each colour."): (count + 1) / (len(ripe) + 2),
                },
            ),
            Part(
                tr("What is the posterior probability of yes for the new melon?"),
                posterior,
                {
                    smooth: raw["yes"] / (sum(raw.values()) or 1),
                    tr("Divide by the sum over both classes."): (
                        prior * likelihood * model.table("sound").loc["yes", sound]
                    ),
                },
            ),
            Part(tr("Is it called ripe: yes or no?"), model.predict(query)[0], options=YES_NO),
        ],
        lambda: worked(model, X, y, query=query),
    )
