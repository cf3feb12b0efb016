"""The price of compiling: a new process's first fit, before Numba's cache is filled and after."""

import os
import pickle
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.base import clone

PROGRAM = """
import pickle, sys, warnings
warnings.simplefilter("ignore")
model, X, y = pickle.load(sys.stdin.buffer)
model.fit(X, y)
if hasattr(model, "predict"):
    model.predict(X)
"""


def seconds_to_start(model, data):
    """A whole run on a small table, imports included: in a fresh install, and then again.

    The second is the best of three, or None if nothing was compiled.
    """
    given = pickle.dumps((clone(model), data.X[:150], data.y[:150]))
    with TemporaryDirectory() as cache:

        def run():
            start, env = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", PROGRAM], input=given, env=env, check=True)
            return time.perf_counter() - start

        first = run()
        return first, min(run() for _ in range(3)) if any(Path(cache).rglob("*.nbi")) else None
