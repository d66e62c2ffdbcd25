# Each target sets up what it needs in $(VENV). For another Python: make test PYTHON=python3.13 VENV=.venv-3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST := .venv-lowest

.NOTPARALLEL:
.PHONY: run test test-lowest check bench soak lessons pictures clean run-packages test-packages

run: run-packages $(VENV)/app-installed
	$(BIN)/python main.py $(FILE)

test: test-packages $(VENV)/dev-installed
	$(BIN)/python -m pytest

# The tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: $(LOWEST)/pins.txt
	$(MAKE) test VENV=$(LOWEST) PINS='--constraint $<'

check: $(VENV)/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: test-packages $(VENV)/dev-installed
	$(BIN)/python -m tests.benchmarks $(ONLY)

soak: test-packages $(VENV)/dev-installed
	RANDOM_ACTIONS=20000 $(BIN)/python -m pytest -s tests/gui/test_random_use.py

lessons: $(VENV)/app-installed
	$(BIN)/python -m docs.make_lessons

pictures: run-packages $(VENV)/app-installed
	$(BIN)/python -m docs.make_pictures

clean:
	rm -rf $(VENV) $(LOWEST)

run-packages test-packages:
	@.ci/system-packages $(@:-packages=) $(PYTHON)

$(LOWEST)/pins.txt: pyproject.toml
	@mkdir -p $(LOWEST)
	sed -n '/^dependencies/,/^]/ s/^ *"\(.*\)>=\(.*\)",$$/\1==\2/p' $< > $@

$(BIN)/pip:
	@.ci/system-packages venv $(PYTHON)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Boundary Lab needs Python 3.11 or newer; try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/app-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/dev-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet $(PINS) --editable '.[dev]'
	@touch $@ $(VENV)/app-installed
