PYTHON ?= python3
BIN := .venv/bin

.PHONY: schemas demo test lint install-check bench kafka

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
