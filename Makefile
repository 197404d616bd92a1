PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint generated

demo: .venv/ready
	@if [ -f demo/.made-by-make ]; then rm -rf demo; fi
	$(BIN)/centroid demo demo
	@touch demo/.made-by-make

test: .venv/ready
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist loadfile

lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Refreshes the committed release/ and autograded/.
generated: .venv/ready
	$(BIN)/python tests/generated.py

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt uv
	$(BIN)/uv pip install --quiet --python .venv --compile-bytecode -c constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -q src
	@touch $@
