"""Which pages a build runs again.

`make book` runs those that have changed, or all if the package has. `make preview CH=06` runs one
chapter, and leaves the others as they were built.
"""

import json
import os
from pathlib import Path, PurePath

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError

import mlcore
from booktools.editions import is_chinese

CHAPTER = "MLCORE_PREVIEW"


def depend_on_mlcore(app: Sphinx, docname: str, source: list[str]) -> None:
    """Read a page, and so run its notebook, again whenever the package has changed."""
    kinds = {".py", ".csv", ".lark"} | ({".po"} if is_chinese(app.config) else set())
    for file in Path(mlcore.__file__).parent.rglob("*"):
        if file.suffix in kinds:
            app.env.note_dependency(str(file))


def is_skipped(docname: str) -> bool:
    return not PurePath(docname).name.startswith(os.environ.get(CHAPTER, ""))


def may_keep(file: Path) -> bool:
    """Whether a file that takes seconds to make can stay as the last full build left it."""
    return bool(os.environ.get(CHAPTER)) and file.exists()


def choose(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Read the chapter, and otherwise only pages that were never read: references need them."""
    if os.environ.get(CHAPTER):
        chosen = [name for name in env.found_docs if not is_skipped(name)]
        if not chosen:
            raise ConfigError(f"No page's name starts with {os.environ[CHAPTER]!r}. Try CH=06.")
        docnames[:] = sorted({*chosen, *(name for name in docnames if name not in env.all_docs)})


def skip_running(app: Sphinx, docname: str, source: list[str]) -> None:
    """Show a skipped notebook's stored outputs, and have the next full build read it again."""
    if is_skipped(docname) and str(app.env.doc2path(docname)).endswith(".ipynb"):
        notebook = json.loads(source[0])
        notebook["metadata"]["mystnb"] = {"execution_mode": "off"}
        source[0] = json.dumps(notebook)
        app.env.note_reread()
