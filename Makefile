PYTHON ?= python3
BIN := .venv/bin
# Folders are listed too, so that a deleted source also makes the jars stale.
JAVA_SOURCES := java/pom.xml $(shell find java/src/main)

.PHONY: demo test lint docs coverage benchmark

demo: .venv/jars
	$(BIN)/mlstrat demo

test: .venv/dev .venv/jars
	MLSTRAT_PYTHON="$(CURDIR)/$(BIN)/python" mvn -B -ntp -f java/pom.xml verify
	$(BIN)/python -m pytest -n 2 --dist loadfile

# Checkstyle, the Java linter, is part of `mvn verify`.
lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Any warning, such as a broken link, fails the build.
docs: .venv/dev
	$(BIN)/python -m sphinx -q -E -W --keep-going -c docs -d site/.cache . site
	cp site/README.html site/index.html

coverage: .venv/dev .venv/jars
	$(BIN)/python -m pytest -n 2 --dist loadfile --cov mlstrat_weka --cov-report term-missing:skip-covered

benchmark: .venv/dev .venv/jars
	$(BIN)/python -m benchmarks.splitters "$(DATA)"

$(BIN)/python:
	$(PYTHON) -m venv .venv

# An install also builds the jars.
.venv/jars: pyproject.toml hatch_build.py $(JAVA_SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/jars
