"""The command `python -m mlcore.practice`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlcore.language import LANGUAGES, using_language
from mlcore.practice.papers import mark_papers, write_papers
from mlcore.practice.topics import TOPICS


def _topics(given: Namespace) -> str:
    return "\n".join(f"{name:15}chapter {t.chapter:<4}{t.title}" for name, t in TOPICS.items())


def _papers(given: Namespace) -> str:
    with using_language(given.language):
        exam = write_papers(given.topics, given.students, given.out, given.title, given.secret)
    return (
        f"Papers written: {len(exam.names)}. Print {given.out / 'print.html'}, and enter the "
        f"answers in {given.out / 'answers.csv'}.\nKeep keys/ and exam.json from the students."
    )


def _mark(given: Namespace) -> str:
    totals = list(mark_papers(given.folder, given.answers, given.out).values())
    absent = totals.count(None)
    return f"Marked: {len(totals) - absent}. Without answers: {absent}. See {given.out}."


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser("python -m mlcore.practice", description="Set and mark papers.")
    commands = parser.add_subparsers(required=True, dest="command")
    commands.add_parser("topics", help="list the topics").set_defaults(run=_topics)

    papers = commands.add_parser("papers", help="write a paper and a key for each student")
    papers.add_argument("topics", nargs="+", metavar="TOPIC", help=", ".join(TOPICS))
    papers.add_argument(
        "--students",
        type=Path,
        required=True,
        help='student numbers, one a line, or a CSV file with a column "student"',
    )
    papers.add_argument("--out", type=Path, required=True, help="a folder that does not exist yet")
    papers.add_argument("--title", help="the heading of each paper (default: Machine learning)")
    papers.add_argument(
        "--language",
        choices=LANGUAGES,
        default="en",
        help="of the papers, the keys and the comments",
    )
    papers.add_argument("--secret", help="text put before each seed (default: drawn at random)")
    papers.set_defaults(run=_papers)

    mark = commands.add_parser("mark", help="mark a CSV file of answers")
    mark.add_argument("folder", type=Path, help="the folder of the papers")
    mark.add_argument("answers", type=Path, help="its answers.csv, filled in")
    mark.add_argument("--out", type=Path, required=True, help="a new CSV file for the marks")
    mark.set_defaults(run=_mark)

    given = parser.parse_args(arguments)
    try:
        print(given.run(given))
    except (ValueError, OSError) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
