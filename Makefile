PYTHON ?= python3
BIN := .venv/bin

.PHONY: example test test-renderers test-flink lint benchmark

example: .venv/installed
	$(BIN)/flinklint check examples/fraud_alerts.py --exit-zero

test: .venv/installed-dev
	$(BIN)/pytest -q

# Needs chromium, dot and npm.
test-renderers: .venv/installed-dev
	$(BIN)/python -m pip install --quiet --editable '.[renderers]'
	npm install --silent --no-save --prefix .venv mermaid
	$(BIN)/pytest -q tests/renderers

# Needs Java 17, and installs this release of Flink into .flink/.
FLINK ?= 2.3
test-flink: .venv/installed-dev
	FLINK=$(FLINK) $(BIN)/pytest -q conformance/tests
	$(BIN)/python -m conformance.differential --flink $(FLINK) --jobs 200 --seed 1
	$(BIN)/python -m conformance.stream_graphs --flink $(FLINK) --jobs 20 fixtures/capture/chained_sources.py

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
