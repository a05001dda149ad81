# Each target first sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo quick test lint

demo: .venv/.has-run
	$(BIN)/tldrbot demo --once

quick: .venv/.has-test
	$(BIN)/pytest -n auto -m "not slow"

test: .venv/.has-test
	$(BIN)/pytest -n auto

lint: .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.has-run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
