# Everything happens in .venv, which the first target to need it creates.

PYTHON ?= python3
BIN := .venv/bin
CYTHON := $(wildcard c45/*.pyx c45/*/*.pyx c45/*/*.pxi c45/kernel/*/*.pxi)
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check

.PHONY: demo test lint sanitize

demo: .venv/built
	$(BIN)/c45 fit vote

test: .venv/with-test
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal

# cython-lint looks for pycodestyle on the PATH.
lint: .venv/with-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(CYTHON)
	$(BIN)/mypy

# Built from a copy, so that checked and ordinary objects never mix. A failed bounds check in a
# function that cannot raise is only a warning, hence -W.
sanitize: .venv/with-test
	rm -rf build/sanitize && mkdir -p build/sanitize/source
	cp -R c45 datasets LICENSE README.md pyproject.toml setup.py build/sanitize/source
	C45_SANITIZE=1 $(INSTALL) --no-deps --target build/sanitize build/sanitize/source/
	cd build/sanitize && ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH="$$PWD" \
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
	../../$(BIN)/pytest -q --capture=sys -W error::pytest.PytestUnraisableExceptionWarning \
	$(addprefix ../../tests/,kernel pruning persistence rules schema tree estimators/test_editing.py)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml setup.py $(CYTHON) | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

# c45 is installed by now, so pip adds only the extra and does not compile again.
.venv/with-%: pyproject.toml | .venv/built
	$(INSTALL) 'c45[$*]'
	@touch $@
