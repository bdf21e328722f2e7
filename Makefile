PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install-check bench kafka schemas

demo: .venv/runtime
	$(BIN)/buzzer demo

test: .venv/development
	$(BIN)/pytest -n 2

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# WAYS=wheel or WAYS=git checks only that one.
install-check: .venv/development
	$(BIN)/python -m tests.installed $(WAYS)

# ONLY="engine web" runs only those.
bench: .cache/ready
	$(BIN)/python -m benchmarks $(ONLY)

kafka: .venv/development
	$(BIN)/python -m tests.broker

schemas: .venv/runtime
	for name in events feed odds; do $(BIN)/buzzer schema $$name > docs/schemas/$$name.json; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/development: .venv/runtime
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

.cache/ready: .venv/development benchmarks/peers.txt
	$(BIN)/python -m pip install --quiet confluent-kafka datasette
	$(PYTHON) -m venv .cache/peers
	.cache/peers/bin/python -m pip install --quiet --editable . --requirement benchmarks/peers.txt
	$(PYTHON) -m venv .cache/quix
	.cache/quix/bin/python -m pip install --quiet quixstreams==3.28.1
	touch $@
