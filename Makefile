# Everything happens in .venv, which the first target to need it creates.

PYTHON ?= python3
BIN := .venv/bin
KERNEL := $(wildcard c45/*.pyx c45/kernel/*.pxi)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint

demo: .venv/built
	$(BIN)/c45 fit vote

test: .venv/with-test
	$(BIN)/pytest -q

# cython-lint looks for pycodestyle on the PATH.
lint: .venv/with-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(KERNEL)
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml setup.py $(KERNEL) | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

# c45 is installed by now, so pip adds only the extra and does not compile again.
.venv/with-%: pyproject.toml | .venv/built
	$(INSTALL) 'c45[$*]'
	@touch $@
