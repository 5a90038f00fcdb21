"""Whether a history seems to list its newest result first."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import Any

from houseedge.history.headings import MAX_COLUMNS
from houseedge.history.notation import whole_number
from houseedge.history.rows import SAMPLE, Row

_DATE = re.compile(r"\b([^\W_]{1,9})[-/. ] ?([^\W_]{1,9})[-/.,]? ?(?<!\d)(\d{1,4})(?![\d:])")
_DATE_FORMS = ["%Y %m %d"] + [
    f"{start} {year}"
    for start in ("%d %m", "%m %d", "%d %b", "%b %d", "%d %B", "%B %d")
    for year in ("%Y", "%y")
]
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d))?")
_HALF_A_DAY, _LONGEST_PAUSE = 12 * 3600, 2 * 3600


def runs_backwards(body: list[Row], indexes: list[int]) -> bool:
    """Whether the index mostly falls; or else the dates; or else, within one day, the times."""
    sample = body[:SAMPLE]
    for index in indexes:
        return _falls([n for row in sample if (n := whole_number(row.cell(index))) is not None])
    lines = [" ".join(row.cells[:MAX_COLUMNS]) for row in sample]
    columns = range(min(len(sample[0].cells), MAX_COLUMNS))
    readings = [dates for c in columns for dates in _dates([row.cell(c) for row in sample])]
    if changing := [dates for dates in readings if len(set(dates)) > 1]:
        # 01/02 is read both ways, and each must agree.
        return all(map(_falls, changing))
    return _ticks_back(lines)


def _falls(values: Sequence[Any]) -> bool:
    return sum(bool(a > b) - bool(a < b) for a, b in pairwise(values)) > 0


def _dates(cells: list[str]) -> Iterator[list[datetime]]:
    """The column in each form of date that fits all of it."""
    texts = [" ".join(found.groups()) for cell in cells if (found := _DATE.search(cell[:40]))]
    for form in _DATE_FORMS if 2 * len(texts) > len(cells) else []:
        with suppress(ValueError):
            yield [datetime.strptime(text, form) for text in texts]


def _ticks_back(lines: list[str]) -> bool:
    """Times of day show an order only by small steps: a large one may be to another day."""
    clocks = (map(int, found.groups("0")) for line in lines if (found := _CLOCK.search(line)))
    times = [3600 * hours + 60 * minutes + seconds for hours, minutes, seconds in clocks]
    steps = [(a - b) % _HALF_A_DAY for a, b in pairwise(times) if a != b]
    return 4 * sum(0 < step <= _LONGEST_PAUSE for step in steps) > 3 * len(steps)
