"""Chapter 4: a hard-margin machine with two support vectors."""

import numpy as np

from mlcore.practice.draws import Draw
from mlcore.practice.marking import Part
from mlcore.practice.question import Question, shown
from mlcore.practice.words import tr
from mlcore.practice.working import worked
from mlcore.svm import SVC


def svm(draw: Draw) -> Question | None:
    negative = draw.integers(4, 6, 2)
    across = np.array(draw.choice([(1, 1), (2, 2), (1, 2), (2, 1), (1, 3), (3, 1), (2, 4), (4, 2)]))
    across *= [draw.choice([-1, 1]), draw.choice([-1, 1])]
    grid = np.array(list(np.ndindex(11, 11)))
    along = (grid - negative) @ across  # 0 on one edge of the margin, and ‖across‖² on the other
    sides = grid[along < 0].tolist(), grid[along > across @ across].tolist()
    if min(map(len, sides)) < 10:
        return None
    others = [draw.sample(side, 2) for side in sides]
    order = draw.sample(range(6), 6)
    X = np.vstack([negative, negative + across, *others])[order]
    y = np.array([-1, 1, -1, -1, 1, 1])[order]
    model = SVC(C=1000, kernel="linear", tol=1e-12).fit(X, y)
    w, b = model.dual_coef_[0] @ model.support_vectors_, model.intercept_[0]
    margin = 2 / np.linalg.norm(w)
    scale = tr("Scale the plane so that it gives +1 and −1 at the support vectors.")
    return Question(
        [
            tr(
                r"Find the hard-margin machine $\boldsymbol{w}^\top\boldsymbol{x} + b$ for these "
                "points. Exactly two of them are support vectors, and a sketch will show which."
            ),
            shown(X, y),
        ],
        [
            Part(tr("What is $w_1$?"), w[0], {scale: across[0]}),
            Part(tr("What is $w_2$?"), w[1], {scale: across[1]}),
            Part(tr("What is $b$?"), b, {tr("A support vector gives its label, not 0."): b + 1}),
            Part(
                tr("How wide is the margin, from one edge to the other?"),
                margin,
                {tr("That reaches only from the plane to one edge."): margin / 2},
            ),
            Part(
                tr(r"What is the multiplier $\alpha$ of each support vector?"),
                model.dual_coef_.max(),
                {tr("That is the sum of the multipliers."): w @ w},
            ),
        ],
        lambda: worked(model, X, y),
    )
