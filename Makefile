PYTHON ?= python3
BIN := .venv/bin
IN_PARALLEL := -q -n 4 --dist worksteal

# Container images often set this, and every process of the tests would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-postgres lint reference bundle pins

run: .venv/installed
	@$(BIN)/tightfive

test: .venv/installed-dev
	$(BIN)/pytest $(IN_PARALLEL)

# Needs PostgreSQL's programs. It starts a server of its own on loopback, and removes it afterwards.
test-postgres: .venv/installed-dev
	$(BIN)/python -m tests.postgres $(IN_PARALLEL) -m 'not once'

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Rewrites docs/commands.md from the code. A test fails when it is stale.
reference: .venv/installed-dev
	$(BIN)/python -m tests.reference

# Rebuilds the bundled data. docs/contributing.md lists what INPUTS must hold.
INPUTS ?= ../shared/data
bundle: .venv/installed-dev
	$(BIN)/python -m tools.bundle $(INPUTS)

# Needs uv.
pins:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Tight Five needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
