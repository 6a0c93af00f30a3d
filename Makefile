PYTHON ?= python3
BIN := .venv/bin

.PHONY: reproduce test test-slurm install lint

# `launch` trains in parallel, which DVC cannot. `dvc repro` then finds the runs done.
reproduce: install
	$(BIN)/cilrepro launch
	$(BIN)/dvc repro
	@$(BIN)/cilrepro report

test: install
	$(BIN)/pytest --numprocesses auto --dist worksteal

test-slurm: install
	tests/with-slurm.sh $(BIN)/pytest -m slurm

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: .venv/installed

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev]'
	touch $@
