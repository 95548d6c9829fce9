PYTHON ?= python3
BIN := .venv/bin

.PHONY: example test test-renderers lint benchmark

example: .venv/installed
	$(BIN)/flinklint check examples/fraud_alerts.py --exit-zero

test: .venv/installed-dev
	$(BIN)/pytest -q

# Needs chromium, dot and npm.
test-renderers: .venv/installed-dev
	$(BIN)/python -m pip install --quiet --editable '.[renderers]'
	npm install --silent --no-save --prefix .venv mermaid
	$(BIN)/pytest -q tests/renderers

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
