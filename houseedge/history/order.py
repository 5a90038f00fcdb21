"""Whether a history lists its newest result first, by its dates, times and row numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

from games.errors import InputError
from houseedge.history.sheets import MAX_COLUMNS, SAMPLE, Line, whole_number

_DATE = re.compile(r"\b([^\W_]{1,9})[-/. ] ?([^\W_]{1,9})[-/.,]? ?(?<!\d)(\d{1,4})(?![\d:])")
_DATE_FORMS = ["%Y %m %d"] + [
    f"{start} {year}"
    for start in ("%d %m", "%m %d", "%d %b", "%b %d", "%d %B", "%B %d")
    for year in ("%Y", "%y")
]
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d))?")
_HALF_A_DAY, _LONGEST_PAUSE = 12 * 3600, 2 * 3600
Steps = list[int]
"""From each row to the next: 1 if it is later, -1 if earlier, and 0 if that is not known."""


def is_newest_first(rows: list[Line], indexes: list[int], labels: list[int], single: bool) -> bool:
    """Dates decide, then times, then row numbers. Only the `labels` columns may hold dates.

    Rows are turned round only if each holds a `single` result, and nearly all step back.
    """
    rows = rows[:SAMPLE]
    clues = [_clock_steps(rows), *(_count_steps(rows, index) for index in indexes[:1])]
    readings = [steps for c in labels for steps in _date_steps([row.cell(c) for row in rows])]
    votes = [
        Counter(next(filter(None, steps), 0) for steps in zip(dates, *clues, strict=True))
        for dates in readings or [clues[0]]
    ]
    # 01/02 is read both ways. A reading in which the rows are in order is the true one.
    votes = [vote for vote in votes if not (vote[1] and vote[-1])] or votes
    if all(vote[-1] <= 2 * vote[1] for vote in votes):
        return False
    if single and all(vote[-1] >= 3 * vote[0] and not vote[1] for vote in votes):
        return True
    raise InputError(
        "its dates, times or row numbers partly run backwards; pass --reverse if the newest "
        "result is first, or --as-listed to play it as it stands"
    )


def _count_steps(rows: list[Line], index: int) -> Steps:
    numbers = (whole_number(row.cell(index)) for row in rows)
    steps = (0 if a is None or b is None else b - a for a, b in pairwise(numbers))
    return [step if abs(step) == 1 else 0 for step in steps]


def _date_steps(cells: list[str]) -> Iterator[Steps]:
    """By each form of date that fits all the dates in a column."""
    texts = [" ".join(m.groups()) if (m := _DATE.search(cell[:40])) else "" for cell in cells]
    for form in _DATE_FORMS if 2 * texts.count("") < len(cells) else []:
        with suppress(ValueError):
            dates = [datetime.strptime(text, form) if text else None for text in texts]
            yield [(b > a) - (b < a) if a and b else 0 for a, b in pairwise(dates)]


def _clock_steps(rows: list[Line]) -> Steps:
    """Times of day show an order only by small steps: a large one may be to another day."""

    def seconds(row: Line) -> int | None:
        found = _CLOCK.search(" ".join(row.cells[:MAX_COLUMNS]))
        return found and sum(int(n) * 60 ** (2 - at) for at, n in enumerate(found.groups("0")))

    def is_soon(gap: int) -> bool:
        return 0 < gap % _HALF_A_DAY <= _LONGEST_PAUSE

    gaps = (0 if a is None or b is None else b - a for a, b in pairwise(map(seconds, rows)))
    return [is_soon(gap) - is_soon(-gap) for gap in gaps]
