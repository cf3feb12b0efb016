"""The working of every method is true as printed, and says what the package found."""

import re
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from booktools import equation_table
from booktools.mathjax import typeset
from mlcore.bayes import NaiveBayes
from mlcore.cluster import AGNES, DBSCAN, GaussianMixture, KMeans
from mlcore.covering import CoveringClassifier
from mlcore.datasets import load_watermelon
from mlcore.ensemble import AdaBoostClassifier
from mlcore.evaluation import confusion_matrix, paired_t_test, roc_curve
from mlcore.linear import LinearRegression, LogisticRegression
from mlcore.neighbors import KNeighborsClassifier
from mlcore.neural import Dense, Network, Perceptron, Sigmoid
from mlcore.notebook import CheckError, verify
from mlcore.practice import worked
from mlcore.practice.working import METHODS
from mlcore.practice.working.arithmetic import fraction, line, number
from mlcore.practice.working.board import cite, text
from mlcore.reduction import PCA
from mlcore.svm import SVC
from mlcore.tree import DecisionTreeClassifier as Tree

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
NOT_SYMBOLS = (
    r"\\(d?frac|times|left|right|[bB]igg?|sqrt|exp|ln|log|min|max|[lr]vert|pi|\w+\{pmatrix\})"
)
STUMP = Tree(criterion="error", max_depth=1)
COLUMNS = ["价格 $ | $", "<b>a_1</b> *x*"]
CLASSES = np.array(["好_瓜_ `$x$`", r"[坏](u) \(|"])
VALUES = np.array(["<i>", "1. $5", "{eq}`x` &amp;"])


def tokens(markdown):
    return [child for token in MARKDOWN.parse(str(markdown)) for child in token.children or []]


def shown(markdown):
    """The characters that a reader sees outside the mathematics."""
    return "".join(t.content for t in tokens(markdown) if t.type in ("text", "code_inline"))


def arithmetic(working):
    """Each printed chain of equations, from its first member that has no symbol in it."""
    unwrapped = str(working).replace("$ ${}", "")
    for tex in (token.content for token in tokens(unwrapped) if token.type == "math_inline"):
        parts = re.split(r"( = | \\approx )", tex)
        while parts and re.search("[a-zA-Z]", re.sub(NOT_SYMBOLS, "", parts[0])):
            parts = parts[2:]
        if len(parts) >= 3:
            yield "".join(parts)


def check(tex):
    """`verify` holds one decimal to its digits, but must be told to do so with a matrix."""
    rounded = {"approx": 0, "atol": 5.0001e-4} if re.search(r"approx \\begin", tex) else {}
    with redirect_stdout(StringIO()):
        verify(tex, pi=np.pi, **rounded)


def network(d, q, n, seed):
    return Network([Dense(d, q, seed), Sigmoid(), Dense(q, n, seed + 1), Sigmoid()])


def watermelons():
    (X2, y), (gaps, _), (X3, _), (X, _) = map(load_watermelon, ["2.0", "2.0a", "3.0", "3.0a"])
    X4, held = load_watermelon("4.0")[0], [4, 5, 8, 9, 11, 12, 13]
    few, split = [1, 2, 3, 4, 10, 11, 12], (X2.drop(held), y.drop(held))
    validation = {"X_val": X2.loc[held], "y_val": y[held]}
    mixture = {"means_init": X4.loc[[6, 22, 27]], "weights_init": [1 / 3] * 3}
    return {
        "scores": (confusion_matrix, (y, np.where(X.sugar > 0.2, "yes", "no")), {}),
        "roc": (roc_curve, (y, X.sugar), {"pos_label": "yes"}),
        "t": (paired_t_test, (X.density[:6], X.sugar[:6]), {"test_to_train": 1 / 9}),
        "line": (LinearRegression(), (X[["density"]], X.sugar), {}),
        "newton": (LogisticRegression(C=np.inf), (X, y), {"steps": 2}),
        "svm": (SVC(1000, kernel="linear"), (X.loc[few], y[few]), {}),
        "rbf": (SVC(10), (X.loc[few], y[few]), {}),
        "perceptron": (Perceptron(max_iter=2), (X, y), {}),
        "backpropagation": (network(2, 2, 1, 0), (X.loc[1], 1), {"eta": 0.5}),
        "gain": (Tree(criterion="entropy"), (X3, y), {}),
        "ratio": (Tree(criterion="gain_ratio"), (X2, y), {}),
        "gini": (Tree(), (X2, y), {}),
        "gaps": (Tree(criterion="entropy"), (gaps, y), {}),
        "pre": (Tree(criterion="entropy", pruning="pre"), split, validation),
        "post": (Tree(criterion="entropy", pruning="post"), split, validation),
        "bayes": (NaiveBayes(alpha=0), (X3, y), {"query": X3.loc[1]}),
        "laplace": (NaiveBayes(), (gaps, y), {"query": gaps.loc[[1]]}),
        "adaboost": (AdaBoostClassifier(n_estimators=3), (X, y), {}),
        "kmeans": (KMeans(3, init=X4.loc[[6, 12, 27]]), (X4,), {}),
        "em": (GaussianMixture(3, precisions_init=[10 * np.eye(2)] * 3, **mixture), (X4,), {}),
        "agnes": (AGNES(2, "complete"), (X4[:5],), {}),
        "dbscan": (DBSCAN(0.11), (X4,), {}),
        "knn": (KNeighborsClassifier(3), (X, y), {"query": [0.5, 0.3]}),
        "pca": (PCA(1), (X,), {}),
        "covering": (CoveringClassifier(), (X, y), {"query": {"sugar": 0.3, "density": 0.5}}),
    }


def awkward(seed):
    """Small whole numbers, so with ties and contradictory rows, under names full of markup."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(-2, 4, (7, 2)), [f"<{i}>_$" for i in range(7)], COLUMNS)
    y = pd.Series(CLASSES[rng.permutation(7) % 2], X.index)
    words = pd.DataFrame(VALUES[X % 3], X.index, COLUMNS)
    mixed = pd.concat([words.iloc[:, 0], X.iloc[:, 1]], axis=1)
    gaps = mixed.mask(rng.random((7, 2)) < 0.2)
    a, b, query = X.iloc[:, 0], X.iloc[:, 1], {"query": rng.integers(-2, 4, 2)}
    held = {"X_val": words[::-1], "y_val": y.to_numpy()}
    return {
        "scores": (confusion_matrix, (y, rng.permutation(y)), {"pos_label": CLASSES[0]}),
        "roc": (roc_curve, (y, a), {"pos_label": CLASSES[0]}),
        "t": (paired_t_test, (a, b), {}),
        "line": (LinearRegression(), (X[COLUMNS[:1]], b), {}),
        "plane": (LinearRegression(), (X, rng.integers(9, size=7)), {}),
        "newton": (LogisticRegression(), (X, y), {"steps": 2}),
        "svm": (SVC(kernel="linear"), (X, y), {}),
        "poly": (SVC(kernel="poly", degree=2, gamma=1, coef0=1), (X, y), {}),
        "perceptron": (Perceptron(max_iter=2), (X, y), {}),
        "backpropagation": (network(2, 3, 2, seed), (X.iloc[0], [1, 0]), {}),
        "gain": (Tree(criterion="entropy"), (words, y), {}),
        "ratio": (Tree(criterion="gain_ratio"), (mixed, y), {}),
        "gaps": (Tree(), (gaps, y), {}),
        "error": (Tree(criterion="error", max_depth=2), (mixed, y), {}),
        "post": (Tree(pruning="reduced_error"), (words, y), held),
        "tables": (NaiveBayes(alpha=0.5), (mixed, y), {}),
        "bayes": (NaiveBayes(alpha=0), (words, y), {"query": VALUES[:2]}),
        "density": (NaiveBayes(), (gaps, y), {"query": mixed[:2]}),
        "adaboost": (AdaBoostClassifier(STUMP, n_estimators=3), (mixed, y), {}),
        "kmeans": (KMeans(3, init=[[0, 0], [2, 0], [9, 9]]), (X,), {}),
        "em": (
            GaussianMixture(2, means_init=[[-1], [2]], precisions_init=[[[1]]] * 2),
            (X[COLUMNS[:1]],),
            {},
        ),
        "spherical": (GaussianMixture(2, covariance_type="spherical", random_state=0), (X,), {}),
        "agnes": (AGNES(2, ["average", "single"][seed % 2], p=1 + seed % 2), (X,), {}),
        "dbscan": (DBSCAN(2, min_samples=3, p=np.inf), (X,), {}),
        "knn": (KNeighborsClassifier(4, weights=["uniform", "distance"][seed % 2]), (X, y), query),
        "pca": (PCA(), (X,), {}),
        "space": (PCA(2), (X.assign(c=rng.integers(5, size=7)),), {}),
        "covering": (CoveringClassifier(["mid", "max", "min"][seed % 3]), (X, y), query),
    }


CASES = {f"watermelon-{name}": case for name, case in watermelons().items()} | {
    f"awkward{seed}-{name}": case for seed in range(3) for name, case in awkward(seed).items()
}


def work(case):
    model, data, options = CASES[case] if isinstance(case, str) else case
    return worked(model, *data, **options)


@pytest.mark.parametrize("case", CASES)
def test_every_line_is_true_as_printed_and_names_stay_text(case):
    working = work(case)
    lines = set(arithmetic(working))
    assert lines
    for each in lines:
        check(each)
    assert {t.type for t in tokens(working)} <= {
        *(
            "text",
            "math_inline",
            "code_inline",
            "strong_open",
            "strong_close",
            "em_open",
            "em_close",
        )
    }
    assert all(t.content.isascii() for t in tokens(working) if t.type == "math_inline")
    assert not any(
        re.search(r"[$\\*]", t.content.replace(" *x*", ""))
        for t in tokens(working)
        if t.type == "text"
    )
    blocks = {token.tag for token in MARKDOWN.parse(str(working)) if token.type != "inline"}
    assert blocks <= {"p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert working._repr_markdown_() == str(working)


def test_the_cases_cover_every_method():
    assert {m if m in METHODS else type(m) for m, _, _ in CASES.values()} == set(METHODS)


def test_the_check_notices_a_wrong_last_digit_also_in_a_wrapped_line_or_a_matrix():
    for case, right, wrong in [
        ("watermelon-gain", r"\approx 0.381$", r"\approx 0.382$"),
        ("watermelon-line", r"\approx 0.446$", r"\approx 0.447$"),
        ("watermelon-newton", "11.646", "11.648"),
    ]:
        with pytest.raises(CheckError):
            list(map(check, arithmetic(str(work(case)).replace(right, wrong))))


def test_rounded_inputs_get_the_digits_that_the_result_needs():
    root = 2**0.5
    assert line("x", number(root) * 2, 2 * root) == r"$x \approx 1.414 \times 2 \approx 2.828$"
    assert line("x", number(root) * 9, 9 * root) == r"$x \approx 1.4142 \times 9 \approx 12.728$"
    with pytest.raises(ValueError, match="by hand"):
        line("x", number(1) / 3, fraction(1 / 4))


@pytest.mark.parametrize(
    "name", [*COLUMNS, *CLASSES, *VALUES, "- a", "# b", "1)", "$$x$$", "a\\", "~~c~~", "![i](j)"]
)
def test_a_name_is_shown_as_it_is(name):
    assert shown(text(name)) == shown(f"- **{text(name)}**") == name
    assert shown(f"| {text(name)} |\n| :-: |") == name


@pytest.mark.parametrize("case", ["gain", "bayes", "adaboost", "tables"])
def test_the_table_s_own_names_are_used(case):
    words = shown(work(f"awkward0-{case}"))
    assert all(name in words for name in [*COLUMNS, *CLASSES, VALUES[0]])


@pytest.mark.parametrize(
    ("case", "facts"),
    [  # The figures of Zhou's worked examples, or their fractions.
        ("gain", [r"\approx 0.381$", r"\approx 0.289$", r"\approx 0.349$", "split on **texture**"]),
        ("gaps", [r"\approx 0.252$", r"\approx 0.424$", r"8 (weight $\frac{7}{15}$)"]),
        ("ratio", [r"\approx 1.580$", r"\approx 0.874$"]),
        ("bayes", [r"\approx 1.959$", r"\approx 0.788$", "The answer is **yes**"]),
        ("em", [r"\approx 0.219$", r"\approx 0.404$", r"\approx 0.361$", r"\approx 0.491$"]),
        ("dbscan", ["rows 3, 5, 9, 13 and 14 as its core", "Noise: rows 11 and 15"]),
    ],
)
def test_the_watermelons_give_the_known_figures(case, facts):
    working = str(work(f"watermelon-{case}"))
    assert [fact for fact in facts if fact not in working] == []


def test_the_printed_equations_of_an_svm_hold_at_the_printed_multipliers():
    working = worked(SVC(100, kernel="linear"), [[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert r"$\alpha_{1} = \frac{1}{4}$ and $\alpha_{3} = \frac{1}{4}$" in str(working)
    equations = re.findall(r"^- (?:sample \d|the constraint): \$(.*)\$$", str(working), re.M)
    assert len(equations) == 3
    for each in equations:
        verify(each, alpha=[1 / 4, 0, 1 / 4], b=-2)


def test_the_perceptron_ends_with_the_model_s_weights():
    working = worked(Perceptron(), [[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert r"no mistake, with $\boldsymbol{w} = (1, 1)$ and $b = -3$" in str(working)
    assert np.append(working.result.coef_, working.result.intercept_).tolist() == [1, 1, -3]


def test_adaboost_with_least_error_stumps_gives_the_rounds_found_by_hand():
    X, y = np.c_[:10], [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
    working = worked(AdaBoostClassifier(STUMP, n_estimators=3), X, y)
    assert working.result.estimator_errors_ == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert "**A tie** between $x_1$ at $2.5$ and $x_1$ at $8.5$" in str(working)
    assert "The ensemble is wrong on no row" in str(working)


def test_a_stump_that_is_not_the_one_of_least_error_is_pointed_out():
    # Gini prefers the second column, which is wrong on 9 rows. The first is wrong on 8.
    X = [[0, 0]] * 6 + [[0, 1]] * 5 + [[1, 1]] * 4 + [[0, 1]] * 4 + [[1, 1]] * 11
    y = [0] * 15 + [1] * 15
    remark = "The least error is that of $x_1$"
    assert remark in str(worked(AdaBoostClassifier(n_estimators=1), X, y))
    assert remark not in str(worked(AdaBoostClassifier(STUMP, n_estimators=1), X, y))


@pytest.mark.parametrize("seed", range(20))
def test_the_error_criterion_finds_the_least_weighted_error(seed):
    rng = np.random.default_rng(seed)
    X, y, w = rng.integers(6, size=(12, 3)), rng.integers(3, size=12), rng.random(12)
    right = max(
        sum(np.bincount(y[side], w[side], 3).max() for side in (x <= cut, x > cut))
        for x in X.T
        for cut in x
    )
    stump = Tree(criterion="error", max_depth=1).fit(X, y, w)
    assert w @ (stump.predict(X) == y) == pytest.approx(right)


TIES = {  # a model, data with a tie, and data without
    "attributes": (Tree(), ([["a", "c"], ["b", "d"]], [0, 1]), ([["a", "c"], ["b", "c"]], [0, 1])),
    "thresholds": (Tree(), ([[1], [2], [3]], [0, 1, 0]), ([[1], [2], [3]], [0, 1, 1])),
    "classes": (Tree(), ([["a"]] * 2, [0, 1]), ([["a"]] * 3, [0, 1, 1])),
    "scores": (roc_curve, ([0, 1, 1], [1, 1, 2]), ([0, 1, 1], [1, 2, 2])),
    "centres": (KMeans(2, init=[[0], [4]]), ([[0], [2], [4]],), ([[0], [1], [4]],)),
    "merges": (AGNES(), ([[0], [1], [2]],), ([[0], [1], [3]],)),
    "border": (DBSCAN(2, min_samples=4), (np.c_[[0, 0, 1, 3, 5, 6, 6]],), (np.c_[[0, 0, 1, 3]],)),
    "axes": (PCA(1), ([[0, 0], [0, 1], [1, 0], [1, 1]],), ([[0, 0], [0, 1], [2, 0], [2, 1]],)),
    "kerb": (
        SVC(9, kernel="linear"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 1, 1]),
        ([[0, 0], [1, 0]], [0, 1]),
    ),
}


@pytest.mark.parametrize(("model", "tied", "clear"), TIES.values(), ids=TIES)
def test_a_tie_is_pointed_out_and_only_then(model, tied, clear):
    assert worked(model, *tied).has_tie
    assert not worked(model, *clear).has_tie


@pytest.mark.parametrize(
    ("model", "between"),
    [(KNeighborsClassifier(1), 3), (NaiveBayes(), 3), (CoveringClassifier(), 2.75)],
)
def test_a_tie_over_a_query_is_pointed_out_and_only_then(model, between):
    X, y = [[0], [1], [5], [6]], list("aabb")
    assert worked(model, X, y, query=[between]).has_tie
    assert not worked(model, X, y, query=[0.2]).has_tie


SPECIAL = [
    (AdaBoostClassifier(), (np.c_[:4], [0, 0, 1, 1]), {}, "more say than all before"),
    (AdaBoostClassifier(), ([[1]] * 3, [0, 1, 1]), {}, "no stump beats chance"),
    (AdaBoostClassifier(), (np.c_[:3], [0, 1, 0]), {}, "after 6 of the model's 50 rounds"),
    (KMeans(2, init=[[0], [1]], max_iter=1), (np.c_[[0, 1, 2, 9]],), {}, "We stop here"),
    (KMeans(2, init=[[0], [99]]), (np.c_[:3],), {}, "has no row, so it starts again"),
    (GaussianMixture(2, means_init=[[0], [9]]), (np.c_[[0, 0, 8, 9]],), {}, "collapsed"),
    (
        NaiveBayes(alpha=0),
        (np.c_[["a", "b"], ["c", "d"]], [0, 1]),
        {"query": ["a", "d"]},
        "Every product is 0",
    ),
    (NaiveBayes(), (np.c_[[1, 1, 2, 3], [5] * 4], [0, 0, 1, 1]), {"query": [2, 5]}, "borrows"),
    (
        KNeighborsClassifier(2, weights="distance"),
        (np.c_[:2], [0, 1]),
        {"query": [0]},
        "vote alone",
    ),
    (SVC(0.01, kernel="linear"), (np.c_[:2], [0, 1]), {}, "No support vector is free"),
    (paired_t_test, ([1, 2], [1, 2]), {}, "do not vary"),
    (
        LogisticRegression(C=np.inf),
        ([[-8, 6], [-5, 4], [-5, 3], [6, -26], [12, -2]], [0, 0, 1, 1, 1]),
        {"steps": 5},
        r"halved to $\eta = 1/2$",
    ),
    (confusion_matrix, ([0, 1], [0, 0]), {}, "$P$ has no value"),
]


@pytest.mark.parametrize(("model", "data", "options", "remark"), SPECIAL)
def test_a_special_case_is_explained(model, data, options, remark):
    working = worked(model, *data, **options)
    assert remark in str(working)
    for each in arithmetic(working):
        check(each)


def test_the_model_is_not_changed():
    model, net = KMeans(2), network(1, 1, 1, 0)
    weights = net.weights.copy()
    assert worked(model, [[0], [1], [5]]).result.labels_.shape == (3,)
    assert not np.array_equal(worked(net, [1], [1]).result.weights, weights)
    assert vars(model) == vars(KMeans(2))
    assert np.array_equal(net.weights, weights)


LINE, TWO = np.c_[:4], [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("model", "data", "options", "message"),
    [
        (Tree(), (np.zeros((10**5, 2)), np.zeros(10**5)), {}, "100,000 rows .* limit is 30"),
        (roc_curve, ([0, 1] * 16, range(32)), {}, "32 rows .* limit is 30"),
        (Tree(), (np.eye(9), range(9)), {}, "9 columns .* limit is 8"),
        (AGNES(), (np.c_[:13],), {}, "limit is 12"),
        (SVC(), load_watermelon("3.0a"), {}, "support vectors .* limit is 8"),
        (Perceptron(), (LINE, [0, 1, 2, 2]), {}, "3 classes .* limit is 2"),
        (PCA(), (LINE * 1e-6,), {}, "Change the units"),
        (KMeans(2), (LINE * 1e9,), {}, "Change the units"),
        (Tree, (LINE, TWO), {}, r"no working .* DecisionTreeClassifier\(\)"),
        (Tree(min_samples_leaf=2), (LINE, TWO), {}, "min_samples_leaf=1"),
        (Tree(pruning="pre"), (LINE, TWO), {}, "X_val and y_val"),
        (AdaBoostClassifier(NaiveBayes()), (LINE, TWO), {}, "stumps"),
        (AdaBoostClassifier(), ([[0], [1], [None], [3]], TWO), {}, "every cell"),
        (LinearRegression(), (LINE * 0, TWO), {}, "constant"),
        (LogisticRegression(C=np.inf), (LINE * [1, 2], TWO), {}, "no inverse"),
        (KNeighborsClassifier(1), (LINE, TWO), {}, "query"),
        (NaiveBayes(), (LINE, TWO), {"query": [500]}, "too far"),
        (KNeighborsClassifier(1, p=3), (LINE, TWO), {"query": [1]}, "p = 1, 2 or inf"),
        (network(2, 2, 1, 0), ([1, 2, 3], 1), {}, "one sample"),
        (Network([Dense(1, 1)]), ([1], 1), {}, "Dense, Sigmoid"),
    ],
)
def test_what_cannot_be_worked_by_hand_is_refused_with_the_reason(model, data, options, message):
    with pytest.raises(ValueError, match=message):
        worked(model, *data, **options)


def test_the_limits_hold_for_a_table_that_is_given_by_name():
    with pytest.raises(ValueError, match=r"31 rows .* limit is 30"):
        worked(PCA(), X=np.c_[:31])


def test_the_t_test_tells_apart_two_columns_of_one_name():
    a, b = pd.Series([7, 8, 9], name="score"), pd.Series([1, 2, 4], name="score")
    assert "so A scores significantly higher" in str(worked(paired_t_test, a, b))


def test_a_wrong_call_is_told_what_the_working_takes():
    with pytest.raises(TypeError, match=r"takes X, y, query, but: .*'new'"):
        worked(NaiveBayes(), LINE, TWO, new=[1])


def test_a_threshold_is_not_rounded_and_a_large_rounded_number_is_not_called_exact():
    assert "$x_1$ ≤ $1.000165$" in str(worked(Tree(), np.c_[[1.00011, 1.00022]], [0, 1]))
    assert line("x", number(10**10) / 7, 10**10 / 7).endswith(r"\approx 1428571428.571$")


def test_mathjax_can_typeset_every_formula():
    for case in CASES:
        if case.startswith("awkward0"):
            formulas = {t.content for t in tokens(work(case)) if t.type == "math_inline"}
            assert typeset(" ".join(f"{{{each}}}" for each in sorted(formulas)), display=False)


def test_the_table_of_equations_is_current():
    remedy = "Run python -m booktools.equation_table"
    assert equation_table.TABLE.read_text("utf-8") == equation_table.contents(), remedy


def test_every_equation_that_is_cited_has_a_name_and_a_number():
    source = "".join(path.read_text("utf-8") for path in equation_table.TABLE.parent.glob("*.py"))
    labels = re.findall(
        r"""["']((?:eval|lin|svm|nn|tree|bay|ens|clu|red|cov)-[\w-]+)["']""", source
    )
    assert len(labels) > 50
    assert [
        label for label in labels if not re.fullmatch(r"\*.+\* \(\d+\.\d+\)", cite(label))
    ] == []


def test_it_runs_without_the_notebook_extra():
    program = """import sys
sys.modules.update(dict.fromkeys(["matplotlib", "ipywidgets", "sympy", "IPython", "lark"]))
from mlcore.evaluation import roc_curve
from mlcore.practice import worked
assert "AUC" in str(worked(roc_curve, [0, 1], [1, 2]))"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=equation_table.ROOT)
