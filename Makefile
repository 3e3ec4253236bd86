PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt
DEMO_DB := build/demo.db

.PHONY: demo test lint bench python

demo: $(VENV)/installed
	@mkdir -p build
	$(BIN)/kgbuild ingest examples --db $(DEMO_DB)
	$(BIN)/kgbuild leaderboard "conll 2003" --db $(DEMO_DB)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# DATA is the folder of corpora that docs/speed.md describes.
bench: $(VENV)/installed-dev
	$(if $(DATA),,$(error name the data folder: make bench DATA=PATH))
	$(BIN)/python benchmarks/run_all.py "$(DATA)"

python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo "kgbuild needs Python 3.11 or newer. Name one: make PYTHON=python3.12" >&2; exit 1; }

$(VENV)/pyvenv.cfg: | python
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | python $(VENV)/pyvenv.cfg
	$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | python $(VENV)/pyvenv.cfg
	$(INSTALL) --editable ".[dev]"
	@touch $@ $(VENV)/installed
