PYTHON ?= python3
VENV := .venv

.PHONY: run test
run: $(VENV)/installed
	$(VENV)/bin/python -m scenarios.martingale_vs_flat

test: $(VENV)/installed-for-tests
	$(VENV)/bin/python -m pytest -n auto

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

$(VENV)/installed-for-tests: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e ".[test]"
	touch $@ $(VENV)/installed
