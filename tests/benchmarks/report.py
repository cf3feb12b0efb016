"""Measure, and rewrite the marked parts of docs/performance.md.

python -m tests.benchmarks.report [real] [threads] [synthetic] [starting] [book]
"""

import os
import platform
import re
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from booktools.chapters import ROOT
from mlcore.covering import MIDA
from tests.benchmarks.book import time_book
from tests.benchmarks.measure import measure
from tests.benchmarks.real_cases import CASES
from tests.benchmarks.starting import seconds_to_start

PAGE = ROOT / "docs" / "performance.md"
# Tuning uses compare.py, with small seeds and each case's own rows. The report uses neither.
SEED, MORE_ROWS = 90210, 1.2
REAL = [case for cases in CASES.values() for case in cases]


def markdown(rows):
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def race(cases):
    """A row for each (method, table, pair of estimators, task, data), with the ratio of times."""
    rows = []
    for method, table, pair, task, data in cases:
        ours, twin = measure(pair, task, data)
        row = {"method": method, "table": table, "measure": task.measure}
        row |= {"ratio": twin.seconds / ours.seconds, "behind": ours.seconds - twin.seconds}
        rows.append(row | {"ours": ours.score, "twin": twin.score})
        print(*rows[-1].values(), sep=" | ", flush=True)
    return pd.DataFrame(rows)


def real_cases():
    for case in REAL:
        yield case.method, case.table, [case.ours, case.twin], case.task, case.data(SEED, MORE_ROWS)


def synthetic_cases():
    for package in CASES:
        for method in import_module(f"tests.benchmarks.cases_{package}").METHODS:
            for size in ("small", "large") if method.in_mean else ():
                m, d = getattr(method, size)
                data = method.task.make(round(MORE_ROWS * m), d, np.random.default_rng(SEED))
                yield method.name, size, [method.ours, method.twin], method.task, data


def headline(frame):
    worst = frame.loc[frame["ratio"].idxmin()]
    return (
        f"Over {len(frame)} cases of {frame['method'].nunique()} methods, the geometric mean is "
        f"**{gmean(frame['ratio']):.2f}×**. The ratio is below 1 in {sum(frame['ratio'] < 1)} of "
        f"them, and the lowest is {worst['ratio']:.2f}× ({worst['method']}; {worst['table']})."
    )


def by_method(frame):
    return markdown(
        [
            {
                "method": method,
                "mean": f"**{gmean(part['ratio']):.1f}**",
                "each table": "; ".join(f"{r.table} {r.ratio:.1f}" for r in part.itertuples()),
                "mean quality": f"{part['measure'].iloc[0]} {part['ours'].mean():.3f} / "
                f"{part['twin'].mean():.3f}",
            }
            for method, part in frame.groupby("method", sort=False)
        ]
    )


def machine():
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores; "
        f"Python {platform.python_version()}, {libraries}."
    )


def real():
    with threadpool_limits(1):
        frame = race(real_cases())
    return {"machine": machine(), "real": f"{headline(frame)}\n\n{by_method(frame)}"}


def threads():
    return {"threads": headline(race(real_cases()))}


def synthetic():
    with threadpool_limits(1):
        return {"synthetic": headline(race(synthetic_cases()))}


def starting():
    smallest = {case.method: case for case in reversed(REAL)}
    models = {name: (case.ours, case.data(SEED)) for name, case in reversed(smallest.items())}
    models["MIDA"] = MIDA(), smallest["kNN"].data(SEED)
    times = {name: seconds_to_start(*each) for name, each in models.items()}
    plain = np.median([first for first, later in times.values() if later is None])
    rows = [
        {"method": name, "first run, s": f"{first:.1f}", "later runs, s": f"{later:.1f}"}
        for name, (first, later) in times.items()
        if later is not None
    ]
    rows.append(
        dict(
            zip(rows[0], ["the others, which compile nothing", *[f"{plain:.1f}"] * 2], strict=True)
        )
    )
    return {"starting": markdown(rows)}


def book():
    return {"book": markdown(time_book())}


def main(names):
    parts = {part.__name__: part for part in (real, threads, synthetic, starting, book)}
    for part in [parts[name] for name in names or parts]:
        for mark, text in part().items():
            before, rest = PAGE.read_text("utf-8").split(f"<!-- {mark} -->")
            after = rest.split("<!-- end -->", 1)[1]
            PAGE.write_text(f"{before}<!-- {mark} -->\n{text}\n<!-- end -->{after}", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
