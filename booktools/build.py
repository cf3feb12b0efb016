"""Build the book's editions side by side, with warnings as errors.

python -m booktools.build [--latex] [en] [zh]
"""

import os
import subprocess
import sys
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile

from booktools.chapters import ROOT
from booktools.editions import CHINESE, EDITIONS, SIGN_OF_LIFE, Edition

BUILD = ROOT / "_build"
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def output(edition: Edition, builder: str) -> Path:
    return BUILD / builder / edition.folder


def build(edition: Edition, builder: str) -> bool:
    """Build one edition in this process. The English is just what `jupyter-book build .` makes."""
    from jupyter_book.sphinx import build_sphinx

    from booktools.translation import copies, site

    source, work = ROOT, BUILD / edition.folder
    if edition is CHINESE:
        copies.write_book(source := work / "source")
        site.install(work / "locales")
    failure = build_sphinx(
        source,
        output(edition, builder),
        doctreedir=work / ".doctrees",
        noconfig=True,
        path_config=source / "_config.yml",
        confoverrides={
            "external_toc_path": (source / "_toc.yml").as_posix(),
            "latex_individualpages": False,
        },
        builder=builder,
        warningiserror=True,
        keep_going=True,
    )
    return not failure


def build_apart(name: str, options: list[str], cores: int) -> tuple[bool, str]:
    """Build one edition in a process of its own. Show its progress, and keep its warnings."""
    command = [sys.executable, "-u", "-m", "booktools.build", *options, name]
    settings = dict.fromkeys(THREADS, str(cores)) | os.environ | {"PYTHONIOENCODING": "utf-8"}
    with TemporaryFile("w+", encoding="utf-8") as warnings:
        with subprocess.Popen(
            command,
            cwd=ROOT,
            env=settings,
            stdout=subprocess.PIPE,
            stderr=warnings,
            encoding="utf-8",
        ) as process:
            for line in filter(str.strip, process.stdout or []):
                print(f"[{name}] {line}", end="", flush=True)
        warnings.seek(0)
        return process.returncode == 0, warnings.read()


def main() -> None:
    parser = ArgumentParser("python -m booktools.build", description=__doc__.splitlines()[0])
    parser.add_argument("editions", nargs="*", help="en or zh; both unless one is named")
    parser.add_argument("--latex", action="store_true", help="write LaTeX in place of the site")
    arguments = parser.parse_args()
    names = list(dict.fromkeys(arguments.editions or EDITIONS))
    if unknown := [name for name in names if name not in EDITIONS]:
        parser.error(f"there is no edition {unknown[0]!r}; choose en or zh")
    builder = "latex" if arguments.latex else "html"
    if len(names) == 1:
        sys.exit(not build(EDITIONS[names[0]], builder))

    for name in names * (builder == "html"):  # so that each finds the other, and links to it
        (output(EDITIONS[name], builder) / SIGN_OF_LIFE).mkdir(parents=True, exist_ok=True)
    options, cores = ["--latex"] * arguments.latex, max(1, (os.cpu_count() or 1) // len(names))
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda name: build_apart(name, options, cores), names))
    for name, (built, warnings) in zip(names, results, strict=True):
        outcome = f"is in {output(EDITIONS[name], builder)}" if built else "FAILED"
        print(f"\n{warnings}[{name}] The edition {outcome}", file=sys.stderr)
    sys.exit(not all(built for built, _ in results))


if __name__ == "__main__":
    main()
