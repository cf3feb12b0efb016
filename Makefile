PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
WORKERS := -n auto --maxprocesses 4 --dist loadfile
PYTEST := $(BIN)/pytest $(WORKERS)
# Numba's cache does not record whether bounds were checked, so such code gets a cache of its own.
BOUNDS_CHECKED := NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(CURDIR)/.numba_cache

.PHONY: book preview test floors newest lint browser-test serve lab refresh translations pdf bench lock clean

# book, preview, lab and pdf take EDITION=en or EDITION=zh.
book: $(READY)  # the site, in _build/html, with the Chinese edition in _build/html/zh
	$(BIN)/python -m booktools.build $(EDITION)

preview: $(READY)  # the site, with only one chapter run again: make preview CH=06
	MLCORE_PREVIEW=$(or $(CH),$(error Name a chapter, as in CH=06)) $(BIN)/python -m booktools.build $(or $(EDITION),en)

test: $(READY)  # unit tests with their coverage, then every notebook against its stored outputs
	$(BOUNDS_CHECKED) $(PYTEST) tests mlcore --cov
	$(PYTEST) lectures

# The same on the oldest versions that pyproject.toml allows, or on the newest; needs uv.
# A notebook must run and pass its checks there, but may print other digits. The benchmarks are
# left out, since an older scikit-learn lacks some of the twins.
# The tools of the dev group have caps but no floors, so only the newest are resolved with them.
floors: RESOLUTION := --resolution lowest-direct
newest: RESOLUTION := --resolution highest --group dev
floors newest: export NUMBA_CACHE_DIR = $(CURDIR)/_build/$@/numba
floors newest:
	uv venv --clear --python $(PYTHON) _build/$@
	uv pip compile pyproject.toml --extra notebook --extra marking $(RESOLUTION) \
		--python _build/$@ --quiet --output-file _build/$@/versions.txt
	uv pip install --python _build/$@ -r _build/$@/versions.txt --group dev -e .
	_build/$@/bin/pytest $(WORKERS) tests mlcore --ignore tests/benchmarks
	_build/$@/bin/pytest $(WORKERS) -o addopts= --nbval-lax --nbval-current-env lectures

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

browser-test: book  # needs Chromium
	$(BIN)/pytest -m browser tests/book

serve: book
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/html 8000

lab: $(READY)
ifeq ($(EDITION),zh)
	$(BIN)/python -m booktools.translation.copies
	$(BIN)/jupyter lab notebooks-zh
else
	$(BIN)/jupyter lab lectures
endif

refresh: $(READY)  # store new outputs, of NOTEBOOKS or of all
	$(BIN)/python -m booktools.refresh $(NOTEBOOKS)
	$(BIN)/python -m booktools.equation_table

translations: $(READY)  # bring the Chinese catalogues up to date, of PAGES or of all
	$(BIN)/python -m booktools.translation $(PAGES)

pdf: $(READY)  # _build/latex/book.pdf and _build/latex/zh/book.pdf; needs xelatex
	$(BIN)/python -m booktools.build --latex $(EDITION)
	for folder in $(subst en,.,$(or $(EDITION),en zh)); do \
		$(MAKE) -C _build/latex/$$folder LATEXMKOPTS="-halt-on-error -silent" || exit 1; \
	done

bench: $(READY)  # rewrites the measured parts of docs/performance.md
	$(BIN)/python -m tests.benchmarks.report $(PARTS)

lock:  # needs uv
	uv pip compile pyproject.toml --extra notebook --extra marking --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt
	echo "-e ." >> requirements.txt

clean:
	rm -rf _build

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
