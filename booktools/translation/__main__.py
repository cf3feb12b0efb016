"""Bring the catalogues up to date with the English, and list what is left to translate.

python -m booktools.translation [PAGE ...]
"""

import sys
from pathlib import Path

from booktools.translation import catalogues, package, pages, site


def update(catalogue: Path, entries: list[catalogues.Entry]) -> None:
    catalogues.update(catalogue, entries)
    for complaint in catalogues.complaints(catalogue, entries):
        print(complaint)


def main(sources: list[Path]) -> None:
    for source in sources or pages.sources():
        update(pages.catalogue_of(source), list(pages.entries(source)))
    if not sources:
        update(site.CATALOGUE, list(site.entries()))
        package.update()
        for complaint in package.complaints():
            print(complaint)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
