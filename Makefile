PYTHON ?= python3
VENV := .venv
PYTEST := -m pytest -n auto --dist worksteal

.PHONY: run lab test test-slow test-lowest docs
run: $(VENV)/installed
	$(VENV)/bin/python -m scenarios.martingale_vs_flat

lab: $(VENV)/installed-for-lab
	$(VENV)/bin/python -m houseedge lab

test: $(VENV)/installed-for-tests
	$(VENV)/bin/python $(PYTEST) -m "not slow"

test-slow: $(VENV)/installed-for-tests
	$(VENV)/bin/python $(PYTEST) -m slow

# All the tests, on the oldest Python and the oldest libraries that pyproject.toml allows.
test-lowest: | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check uv
	$(VENV)/bin/uv venv --quiet --clear --python 3.11 .venv-lowest
	$(VENV)/bin/uv pip install --quiet --python .venv-lowest --resolution lowest-direct -e ".[test]"
	.venv-lowest/bin/python $(PYTEST)

# The manual as a site, in site/. `.venv/bin/mkdocs serve` shows it, with its search.
docs: $(VENV)/installed-for-docs
	$(VENV)/bin/python -m mkdocs build --strict

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

$(VENV)/installed-for-lab: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e ".[lab]"
	touch $@ $(VENV)/installed

# Compiling every module of every library would take longer than the tests spend on those they use.
$(VENV)/installed-for-tests: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile -e ".[test]"
	touch $@ $(VENV)/installed

$(VENV)/installed-for-docs: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e ".[docs]"
	touch $@ $(VENV)/installed
