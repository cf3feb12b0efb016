"""Bring the catalogues up to date with the English, and list what is left to translate.

python -m booktools.translation [PAGE ...]

Each notebook is run, to find the words that its code shows.
"""

import sys
from collections.abc import Callable
from pathlib import Path

from booktools.translation import catalogues, drift, outputs, package, pages, site


def update(
    catalogue: Path,
    entries: list[catalogues.Entry],
    judge: Callable[[str, str], list[str]] = drift.faults,
) -> None:
    catalogues.update(catalogue, entries)
    for complaint in catalogues.complaints(catalogue, entries, judge):
        print(complaint)


def main(sources: list[Path]) -> None:
    for source in sources or pages.sources():
        update(pages.catalogue_of(source), list(pages.entries(source)))
        if source.suffix == ".ipynb":
            update(outputs.catalogue_of(source), outputs.extract(source), outputs.faults)
    if not sources:
        update(site.CATALOGUE, list(site.entries()))
        update(package.CATALOGUE, list(package.entries()), package.faults)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
