# The first of these that pyproject.toml allows. Failing that, python3, so that pip says what is wrong.
SUITS := import sys; assert (3, 11) <= sys.version_info < (3, 14)
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c '$(SUITS)' 2>/dev/null && break || p=python3; done; echo $$p)
BIN := .venv/bin
WITH_UV := PATH="$$PATH:$(CURDIR)/$(BIN)"

.PHONY: run test lint docs check-install check-lowest check-highest

run: .venv/installed
	$(BIN)/kee pipeline

# A worker's spinning BLAS threads would starve the others.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/installed-mine
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python tests/docs/reference.py

check-install: $(BIN)/uv
	$(WITH_UV) .ci/install $(PYTHON)

check-lowest: $(BIN)/uv
	$(WITH_UV) .ci/bounds lowest-direct $(PYTHON)

check-highest: $(BIN)/uv
	$(WITH_UV) .ci/bounds highest $(PYTHON)

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install uv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e '.[dev]'
	@touch $@ .venv/installed

# mypy needs spaCy's types.
.venv/installed-mine: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e '.[mine,dev]'
	@touch $@ .venv/installed-dev .venv/installed
