# Each target sets up what it needs in $(VENV). For another Python: make test PYTHON=python3.13 VENV=.venv-3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test check bench soak pictures clean

run: $(VENV)/app-installed
	$(BIN)/python main.py $(FILE)

test: $(VENV)/dev-installed
	$(BIN)/python -m pytest

check: $(VENV)/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/dev-installed
	$(BIN)/python -m tests.benchmarks $(ONLY)

soak: $(VENV)/dev-installed
	RANDOM_ACTIONS=20000 $(BIN)/python -m pytest -s tests/gui/test_random_use.py

pictures: $(VENV)/app-installed
	$(BIN)/python -m docs.make_pictures

clean:
	rm -rf $(VENV)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Boundary Lab needs Python 3.11 or newer; try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/app-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/dev-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/app-installed
