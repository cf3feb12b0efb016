"""Bring the catalogues up to date with the English, and list what is left to translate.

python -m booktools.translation [PAGE ...]
"""

import sys
from pathlib import Path

from booktools.translation import catalogues, package, pages


def main(sources: list[Path]) -> None:
    for source in sources or pages.sources():
        catalogue, entries = pages.catalogue_of(source), list(pages.entries(source))
        catalogues.update(catalogue, entries)
        for complaint in catalogues.complaints(catalogue, entries):
            print(complaint)
    if not sources:
        package.update()
        for complaint in package.complaints():
            print(complaint)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
