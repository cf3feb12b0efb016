"""Set a personal paper for each student, and mark a sheet of their answers."""

import json
import re
import secrets
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from mlcore.language import get_language, using_language
from mlcore.practice.marking import SAYS, THOUSANDS, plain
from mlcore.practice.printing import MARKDOWN, page
from mlcore.practice.problems import PRECISION, Problem, problem
from mlcore.practice.sheets import read_sheet, write_sheet
from mlcore.practice.words import spaced, tr

DATE = re.compile(
    r"\d+([/.-])\d+\1\d+( [\d:]+)?|\d+月\d+日|\d{4}年\d+月|\d+[-. ]+[a-zä]{3}\.?|[a-zä]{3}[-. ]+\d+"
)
"""What a spreadsheet makes of a fraction such as 3/4."""
LONGEST = 40


class Exam(NamedTuple):
    """All that the papers are drawn from. It is kept beside them, in `exam.json`."""

    title: str
    topics: list[str]
    names: dict[str, str]  # by student number
    secret: str
    language: str = "en"

    def problems(self, student: str) -> list[Problem]:
        """A student's problems. A topic that is set again has other numbers."""
        return [
            problem(
                topic,
                self.secret + student + "\n" * self.topics[:n].count(topic),
                language=self.language,
            )
            for n, topic in enumerate(self.topics)
        ]


def _columns(problems: list[Problem]) -> list[str]:
    return [f"{n}{letter}" for n, each in enumerate(problems, 1) for letter in each.parts]


def _paper(exam: Exam, student: str, problems: list[Problem], key: bool = False) -> str:
    title = tr("{title}: key", title=exam.title) if key else exam.title
    who = tr("Student {number}", number=f"<b>{escape(student)}</b>")
    html = [
        f"<article><header><h1>{escape(title)}</h1>",
        f"<p>{who} <bdi>{escape(exam.names[student])}</bdi></p>",
        f"<p>{spaced([tr(PRECISION), tr('Each part is worth one mark.')])}</p></header>",
    ]
    for n, each in enumerate(problems, 1):
        html += [f'<section class="question"><h2>{n}. {each.title}</h2>']
        html += [MARKDOWN.render(each.text)]
        html += [
            f'<p class="part"><b>{n}{letter}</b><span>{MARKDOWN.renderInline(part.asks)}</span>'
            + '<span class="box"></span>' * (not key)
            + "</p>"
            for letter, part in each.parts.items()
        ]
        html += ["</section>"]
        if key:
            html += [f'<div class="working">{MARKDOWN.render(str(each.solution()))}</div>']
    return "\n".join([*html, "</article>"])


def _file_names(students: Sequence[str]) -> dict[str, str]:
    """A name for each student's files that any system takes, and tells from the others."""
    owners: dict[str, str] = {}
    for student in students:
        if len(student) > LONGEST or not student.isprintable():
            raise ValueError(f"{student[:60]!r} is no student number. Use 1 to {LONGEST} letters.")
        name = re.sub(r"[^\w-]", "_", student).lower()
        if owners.setdefault(name, student) != student:
            raise ValueError(
                f"Students {owners[name]!r} and {student!r} are too alike. Change one."
            )
    return {student: name for name, student in owners.items()}


def _check_new(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise ValueError(f"{path} exists, and is not overwritten. Give another name to --out.")


def write_papers(
    topics: list[str], students: Path, folder: Path, title: str | None, secret: str | None = None
) -> Exam:
    """Make a new folder with the papers, their keys and an empty sheet for the answers.

    They are in the language in use.

    The seed of a paper is the secret and then the student number. Without a secret, a student
    could ask `problem` for the answers, so None draws one at random.
    """
    _check_new(folder)
    names = {
        student: cells.get("name", cells.get("姓名", ""))
        for student, cells in read_sheet(students).items()
    }
    title = tr("Machine learning") if title is None else title
    secret = secrets.token_hex(8) if secret is None else secret
    exam = Exam(title, topics, names, secret, get_language())
    files, papers = {"exam.json": json.dumps(exam._asdict(), indent=1, ensure_ascii=False)}, []
    for student, name in _file_names(list(names)).items():
        problems = exam.problems(student)
        papers.append(_paper(exam, student, problems))
        files[f"papers/paper-{name}.html"] = page(title, papers[-1])
        files[f"keys/key-{name}.html"] = page(title, _paper(exam, student, problems, key=True))
    files["print.html"] = page(title, "\n".join(papers))
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    columns = _columns(problems)
    empty = [[student, name, *[""] * len(columns)] for student, name in names.items()]
    write_sheet(folder / "answers.csv", [[tr("student"), tr("name"), *columns], *empty])
    return exam


def _read_exam(folder: Path) -> Exam:
    try:
        return Exam(**json.loads((folder / "exam.json").read_text("utf-8")))
    except (OSError, TypeError, ValueError) as error:
        remedy = "Give the folder that the command `papers` made."
        raise ValueError(f"{folder / 'exam.json'} is missing or damaged. {remedy}") from error


def _check_answers(exam: Exam, student: str, cells: dict[str, str], columns: list[str]) -> None:
    if student not in exam.names:
        if meant := [known for known in exam.names if known.lstrip("0") == student.lstrip("0")]:
            raise ValueError(
                f"Student {student!r} has no paper, but {meant[0]!r} has. A spreadsheet drops "
                "leading zeros: format the column as text, and enter the numbers again."
            )
        raise ValueError(f"Student {student!r} has no paper. Correct the number, or remove it.")
    if missing := [column for column in columns if column not in cells]:
        raise ValueError(f"The answers have no column {missing[0]!r}. Use those of answers.csv.")
    if dates := [column for column in columns if DATE.fullmatch(plain(cells[column]))]:
        raise ValueError(
            f"Student {student!r}, {dates[0]}: {cells[dates[0]]!r} is a date, which a spreadsheet "
            "makes of a fraction. Format the columns as text, and enter the fractions again."
        )
    if commas := [column for column in columns if re.search(THOUSANDS, plain(cells[column]))]:
        raise ValueError(f"Student {student!r}, {commas[0]}, {cells[commas[0]]}: {SAYS['comma']}")


def _marks(problems: list[Problem], cells: dict[str, str]) -> list[Any]:
    verdicts = {
        f"{n}{letter}": part.mark(cells[f"{n}{letter}"])
        for n, each in enumerate(problems, 1)
        for letter, part in each.parts.items()
    }
    marks = [int(verdict.right) for verdict in verdicts.values()]
    comments = [f"({key}) {each.comment}" for key, each in verdicts.items() if not each.right]
    return [sum(marks), len(marks), *marks, " ".join(comments)]


def mark_papers(folder: Path, answers: Path, out: Path) -> dict[str, int | None]:
    """Write a new sheet of marks, and return the totals. A student with no answers has None."""
    _check_new(out)
    exam, sheet = _read_exam(folder), read_sheet(answers)
    columns = _columns(exam.problems(next(iter(exam.names))))
    for student, cells in sheet.items():
        _check_answers(exam, student, cells, columns)
    rows = {}
    with using_language(exam.language):
        for student in exam.names:
            if student in sheet and any(sheet[student][column] for column in columns):
                rows[student] = _marks(exam.problems(student), sheet[student])
            else:
                rows[student] = [None, len(columns), *[None] * len(columns), tr("No answers.")]
        headings = [tr("student"), tr("name"), tr("total"), tr("out of"), *columns, tr("comments")]
    write_sheet(out, [headings, *([each, exam.names[each], *row] for each, row in rows.items())])
    return {student: row[0] for student, row in rows.items()}
