"""An odds sheet as rows for a spreadsheet: the figures of its JSON, a `section` at a time."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from houseedge.files.tabular import Row

_FRACTIONS = ("house_edge", "edge_before_rounding", "odds", "probability")


def sheet_rows(sheet: Mapping[str, Any]) -> Iterator[Row]:
    for wager, figures in sheet["wagers"].items():
        for section, row in _of_wager(figures):
            yield {"wager": wager, "section": section} | row
    for name, value in sheet["settings"].items():
        yield {"section": "settings", "name": name, "value": _number(value)}
    for warning in sheet["warnings"]:
        yield {"section": "warnings", "name": warning}


def _of_wager(figures: Mapping[str, Any]) -> Iterator[tuple[str, Row]]:
    for name, value in figures.items():
        if not isinstance(value, dict | list | None):
            low, high = figures.get("intervals", {}).get(name, (None, None))
            yield "summary", {"name": name, "value": _number(value), "low": low, "high": high}
    for section in ("parts", "dealer"):
        for name, value in figures.get(section, {}).items():
            yield section, {"name": name, "value": value}
    for section in ("bands", "bands_95"):
        for plays, (low, high) in figures.get(section, {}).items():
            yield section, {"name": plays, "low": low, "high": high}
    for section in ("combinations" if figures.get("combinations") else "prizes", "win_sizes"):
        for each in figures.get(section, []):
            yield section, {k: _number(v) if k in _FRACTIONS else v for k, v in each.items()}
    for section in ("symbols", "symbol_weights"):
        for name, counts in figures.get(section, {}).items():
            yield section, {"name": name} | {f"reel_{n}": c for n, c in enumerate(counts, 1)}


def _number(value: object) -> object:
    """A spreadsheet would take a fraction such as 1/19 for a date."""
    try:
        return float(Fraction(value)) if isinstance(value, str) else value
    except (ValueError, ZeroDivisionError, OverflowError):
        return value
