PYTHON ?= python3
VENV := .venv

.PHONY: run test docs
run: $(VENV)/installed
	$(VENV)/bin/python -m scenarios.martingale_vs_flat

test: $(VENV)/installed-for-tests
	$(VENV)/bin/python -m pytest -n auto --dist worksteal

# The manual as a site, in site/. `.venv/bin/mkdocs serve` shows it, with its search.
docs: $(VENV)/installed-for-docs
	$(VENV)/bin/python -m mkdocs build --strict

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

$(VENV)/installed-for-tests: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e ".[test]"
	touch $@ $(VENV)/installed

$(VENV)/installed-for-docs: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e ".[docs]"
	touch $@ $(VENV)/installed
