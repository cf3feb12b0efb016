"""Settings for every test: no skipped checks, one BLAS thread, fixed seeds, few examples."""

import os

import numpy as np
from hypothesis import settings
from threadpoolctl import threadpool_limits

# scikit-learn skips its array API checks without this, and SciPy reads it when first imported.
os.environ["SCIPY_ARRAY_API"] = "1"

# This loads the BLAS libraries, which must precede the limit. It also builds matplotlib's font
# cache, whose notice would otherwise be the output of some notebook's first cell.
import mlcore.notebook  # noqa: F401

threadpool_limits(1)
settings.register_profile("book", derandomize=True, max_examples=20, deadline=None, database=None)
settings.load_profile("book")


def pytest_runtest_setup() -> None:
    """Seed NumPy's global generator, from which an estimator with no `random_state` draws."""
    np.random.seed(0)  # noqa: NPY002
