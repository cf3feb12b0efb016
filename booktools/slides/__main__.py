"""Cut a chapter's deck and sheet again from its built page, and say how the lecture is paced.

python -m booktools.slides 08

It reads the notebook's present marks and names, and runs neither Sphinx nor the notebook.
"""

import sys

import yaml

from booktools.chapters import ROOT, notebooks
from booktools.slides import pacing
from booktools.slides.marks import MarkError, read_marks
from booktools.slides.page import Page, numbers_in
from booktools.slides.writing import Site, folders, write, write_assets

SITE = ROOT / "_build" / "html"


def main(chapter: str) -> int:
    chosen = [path for path in notebooks() if chapter and path.name.startswith(chapter)]
    if len(chosen) != 1:
        raise MarkError("Name one chapter, as in `python -m booktools.slides 08`.")
    [source] = chosen
    built = SITE / "lectures" / f"{source.stem}.html"
    if not built.exists():
        raise MarkError(f"There is no {built}. Run `make preview CH={chapter}` first.")
    marks = read_marks(source)
    page = Page(source, built, numbers_in(built.parent))
    write_assets(SITE)
    write(page, marks, Site(SITE, yaml.safe_load((ROOT / "_config.yml").read_bytes())["title"]))

    slides = [mark for mark in marks if mark.kind != "sheet"]
    lecture = [mark for mark in slides if not page.sections[mark.section].beyond]
    print(*(SITE / folder / built.name for folder in folders(marks)), sep="\n")
    print(f"{len(lecture) + 1} slides, and {len(slides) - len(lecture)} beyond the outline")
    print(
        f"{sum(mark.minutes for mark in lecture):g} minutes, which the questions cut into", end=" "
    )
    print(*(f"{gap:g}" for gap in pacing.gaps(lecture)), sep=" + ")
    faults = list(pacing.faults(lecture, marks))
    print(*faults, f"{len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    try:
        sys.exit(main("".join(sys.argv[1:2])))
    except MarkError as error:
        sys.exit(str(error))
