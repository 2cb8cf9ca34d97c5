PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint benchmark

run: .venv/installed-run
	$(BIN)/python -m estimation serve $(OPTIONS)

test: .venv/installed-test
	$(BIN)/python -m pytest -n auto --dist worksteal $(OPTIONS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-test
	$(BIN)/python -m benchmarks $(OPTIONS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

# The package itself too, so that a downloaded script runs from any folder.
.venv/installed-run: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
