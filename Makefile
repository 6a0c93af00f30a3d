PYTHON ?= python3
BIN := .venv/bin
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
AGAIN := make $(MAKECMDGOALS) PYTHON=python3.12

.PHONY: reproduce headline test test-tools test-gpu test-slurm install lint

# `launch` trains in parallel, which DVC cannot. `dvc repro` then finds the runs done.
# --quiet also hides DVC's errors, so a failure is repeated aloud.
reproduce: install
	@$(BIN)/cilrepro launch
	@$(BIN)/dvc repro --quiet || $(BIN)/dvc repro
	@$(BIN)/cilrepro report --brief

# Options go in ARGS, as in: make headline ARGS='--data PATH'
headline: install
	$(BIN)/cilrepro headline $(ARGS)

test: install
	$(BIN)/pytest --numprocesses auto --dist worksteal -m 'not tools'

# The slower tests, which start other programs: DVC, pip, Chromium, LaTeX and our own workers.
test-tools: install
	$(BIN)/pytest --numprocesses auto --dist worksteal -m tools

# No other target lets a test see a GPU.
test-gpu: install
	$(BIN)/pytest -m gpu

test-slurm: install
	tests/with-slurm.sh $(BIN)/pytest -m slurm

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

install: .venv/installed

.venv/installed: pyproject.toml
	@test ! -e $(BIN)/python || $(BIN)/python $(IS_RECENT) || { \
	  echo "cilrepro needs Python 3.11 or later, and .venv was made by an older one."; \
	  echo "Delete it and name a newer Python, as in: rm -r .venv && $(AGAIN)"; exit 1; }
	@test -x $(BIN)/pip || $(PYTHON) $(IS_RECENT) || { \
	  echo "cilrepro needs Python 3.11 or later, and $(PYTHON) is older or missing."; \
	  echo "Name a newer one, as in: $(AGAIN)"; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev]'
	touch $@
