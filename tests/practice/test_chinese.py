"""The Chinese is whole, says what the English says, and changes no number and no mark."""

import ast
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from booktools.translation import package
from mlcore.datasets import CHINESE_NAMES, load_watermelon
from mlcore.language import get_language, set_language, using_language
from mlcore.practice import TOPICS, problem, worked
from mlcore.practice.__main__ import main
from mlcore.practice.printing import MARKDOWN
from mlcore.practice.sheets import read_sheet
from mlcore.practice.words import FIELD, chinese, tr
from tests.labs.solved import LABS, code, first_failure
from tests.labs.test_wrong import MISTAKES
from tests.practice.test_worked import (
    CASES,
    CLASSES,
    COLUMNS,
    SPECIAL,
    TIES,
    VALUES,
    NaiveBayes,
    Tree,
    shown,
    tokens,
    work,
)

KEPT = {"AdaBoost", "AGNES", "AUC", "DBSCAN", "EM", "FPR", "MinPts", "ROC", "TPR", "macro"}
WORKINGS = (
    CASES
    | {f"tie-{name}": (model, data, {}) for name, (model, data, _) in TIES.items()}
    | {f"special{n}": case[:3] for n, case in enumerate(SPECIAL)}
)


def words(text):
    return set(re.findall("[A-Za-z]{2,}", text))


def english(markdown):
    """The English words of the prose, and of text within formulas."""
    prose = [t.content for t in tokens(markdown) if t.type == "text"]
    return words(" ".join(prose + re.findall(r"\\text\{(.*?)\}", str(markdown)))) - KEPT


def formulas(markdown):
    found = (t.content for t in tokens(markdown) if t.type == "math_inline")
    return Counter(re.sub(r"\\text\{.*?\}", "", tex) for tex in found)


@pytest.fixture
def default():
    yield set_language
    set_language("en")


def test_the_catalogue_is_whole_and_true():
    assert not (found := package.complaints()), "\n".join(found)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('msgstr "求 $F_1$。"', 'msgstr ""', r"evaluation.py:\d+: “What is \$F_1.* no translation"),
        ('msgid "What is $F_1$?"', 'msgid "What?"', "is new or has changed.*“What.” is not in"),
        ('msgid "What is $F_1$?"', '#, fuzzy\nmsgid "What is $F_1$?"', "fuzzy"),
        ("求 $F_1$。", "求 $F_2$。", "loses the formula"),
        ("临界值为 2.776", "临界值为 2.77", "loses the number 2.776"),
        ("噪声：{rows}", "噪声：{row}", r"dbscan.py:\d+: .* loses the field \{rows\}"),
    ],
)
def test_a_fault_in_the_catalogue_is_named(tmp_path, monkeypatch, old, new, complaint):
    spoilt = tmp_path / "zh_CN.po"
    spoilt.write_text(package.CATALOGUE.read_text("utf-8").replace(old, new), "utf-8")
    monkeypatch.setattr(package, "CATALOGUE", spoilt)
    assert re.search(complaint, " ".join(package.complaints()))


def test_every_call_gives_its_message_s_fields_and_no_others():
    for path in package.SOURCES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("tr"), [ast.Constant(message)], keywords):
                    prose = re.sub(r"\$.*?\$", "", message)
                    given = {keyword.arg for keyword in keywords}
                    assert set(FIELD.findall(prose)) <= given <= set(FIELD.findall(message))
                case ast.Call(ast.Name("tr" | "message"), [ast.JoinedStr()]):
                    pytest.fail(f"{path}:{node.lineno}: an f-string cannot be looked up")


def test_every_tie_is_marked_and_the_melons_have_the_book_s_names():
    assert all(("**A tie**" in en) == ("**并列**" in zh) for en, zh in chinese().items())
    spelt = {"color": "colour", "light": "pale"}
    for name in ["color", "green", "dark", "light", "sound", "dull", "crisp", "ripe", "yes", "no"]:
        assert chinese()[spelt.get(name, name)] == CHINESE_NAMES[name]


@pytest.mark.parametrize("case", WORKINGS)
def test_working_has_the_same_formulas_and_ties_and_no_english(case):
    original = work(WORKINGS[case])
    with using_language("zh", CHINESE_NAMES):
        working = work(WORKINGS[case])
    theirs = words(" ".join([*COLUMNS, *CLASSES, *VALUES])) if "awkward" in case else set()
    assert english(working) <= theirs
    assert formulas(working) == formulas(original)
    assert working.has_tie == original.has_tie
    assert shown(working).count("*") == shown(original).count("*")


@pytest.mark.parametrize("topic", TOPICS)
def test_a_problem_has_the_same_numbers_and_marks_and_no_english(topic):
    for seed in range(4):
        original, posed = problem(topic, seed), problem(topic, seed, language="zh")
        assert posed.answer == original.answer
        assert formulas(posed) == formulas(original)
        assert formulas(posed.solution()) == formulas(original.solution())
        said = [str(posed), str(posed.solution())]
        for letter, part in posed.parts.items():
            assert len(part.slips) == len(original.parts[letter].slips)
            typed = ["", "?", "1,234", "是", "no", part.answer, *part.slips.values()]
            for answer in typed + [value for _, value in part.mistakes]:
                mark = posed.mark({letter: answer})
                assert mark.score == original.mark({letter: answer}).score
                said += [str(mark), part.mark(answer).comment]
        assert english("\n\n".join(set(said))) == set()
        assert re.findall(r"\\[a-zA-Z]+|\$|\*\*", MARKDOWN.render("\n\n".join(said[:2]))) == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_answers_are_read_as_chinese_students_type_them(language):
    full_width = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {ord("."): "。"}
    for topic in ("naive-bayes", "gain", "svm", "knn"):
        posed = problem(topic, 1, language=language)
        typed = [
            chinese().get(a, a) if isinstance(a, str) else f"{a:.3f}" for a in posed.answer.values()
        ]
        assert posed.mark("; ".join(typed).translate(full_width)).score == 1
    part = problem("t-test", 1, language=language).parts["d"]
    assert [part.mark(word).right for word in ("是", "否")] == [
        part.answer == word for word in ("yes", "no")
    ]


def test_a_user_s_names_are_neither_translated_nor_filled_in():
    X = pd.DataFrame({"colour": ["green", "{census}"], "{equation}": ["row", "row 好"]})
    working = shown(worked(Tree(), X, ["yes", "no"], language="zh"))
    assert all(name in working for name in [*X, *X.to_numpy().ravel(), "“yes”"])


def test_a_notebook_chooses_its_language_and_names_once(default):
    X, y = load_watermelon("3.0")
    posed = problem("gain", 1)
    original = str(worked(NaiveBayes(), X, y, query=X.loc[1])), str(posed.solution())
    default("zh", CHINESE_NAMES)
    assert "色泽 = 青绿" in str(worked(NaiveBayes(), X, y, query=X.loc[1]))
    assert problem("gain", 1).title == "信息增益"
    with ThreadPoolExecutor() as threads:
        assert threads.submit(tr, "Right.").result() == "正确。"
    named = worked(NaiveBayes(), X, y, query=X.loc[1], language="en")
    assert (str(named), str(posed.solution())) == original


def test_an_unknown_language_is_refused_and_a_failed_call_leaves_none_behind():
    for call in (set_language, lambda language: problem("gain", language=language)):
        with pytest.raises(ValueError, match="language must be one of 'en', 'zh'; got 'zh_CN'"):
            call("zh_CN")
    with pytest.raises(ValueError, match="X_val"):
        worked(Tree(pruning="pre"), [[0], [1]], [0, 1], language="zh")
    assert get_language() == "en"


def test_papers_are_in_chinese_and_earn_the_same_marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.csv").write_text("学号,姓名\n007,张三\n8,李四\n", "utf-8")
    a, b, _, choice = problem("gain", "007").answer.values()
    given = f"学号,1a,1b,1c,1d\n007,{a},{-b},,{chinese()[choice]}\n"
    (tmp_path / "given.csv").write_text(given, "utf-8")
    for language in ("en", "zh"):
        options = ["--students", "class.csv", "--secret", "", "--language", language]
        main(["papers", "gain", *options, "--out", language])
        main(["mark", language, "given.csv", "--out", f"{language}.csv"])
    for name in ("print.html", "keys/key-007.html"):
        page = (tmp_path / "zh" / name).read_text("utf-8")
        assert '<html lang="zh-CN">' in page
        assert words(re.sub(r"(?s)<(style|math).*?</\1>|<.*?>", "", page)) == set()
    assert read_sheet(tmp_path / "zh/answers.csv")["007"]["姓名"] == "张三"
    en, zh = (read_sheet(tmp_path / f"{language}.csv")["007"] for language in ("en", "zh"))
    assert [*en.values()][:-1] == [*zh.values()][:-1]
    assert (zh["总分"], zh["评语"]) == ("2", "(1b) 不正确。检查正负号。 (1c) 未作答。")


def python_names(lab):
    """The words of a lab's code, but for its comments and docstrings, and those of its values."""
    source = "\n".join(cell.source for cell in code(lab))
    return words(re.sub(r'(?s)""".*?"""|#[^\n]*', "", source)) | words("np array nan inf TP FP")


def prose(report):
    """A report without the input, Python's own message and quoted values."""
    return re.sub(r"(?m)^    \w+ = .*|(?<=抛出了).*|'\w+'|= \w+|None|True|False", "", report)


@pytest.mark.parametrize(("lab", "step", "right", "wrong"), [each[:4] for each in MISTAKES])
def test_a_lab_reports_a_mistake_in_chinese(lab, step, right, wrong):
    with using_language("zh"):
        report = first_failure(lab, right, wrong)
    assert report.startswith(f"✗ {step} 有错。")
    assert words(prose(report)) <= python_names(lab) | {"colour", "root", "sound"}


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.parametrize("answer", [None, [[1], [2, 3]], (7, 7)])
def test_a_lab_reports_an_answer_of_another_form_in_chinese(lab, answer):
    names = {}
    exec(code(lab)[0].source, names)
    for cell in (cell for cell in code(lab) if cell.metadata.nbgrader.grade):
        with using_language("zh"), pytest.raises(AssertionError, match="应") as caught:
            eval(cell.source.split("(")[0], names)(lambda *_: answer)
        assert words(prose(str(caught.value))) <= python_names(lab)
