"""Lottery draws: rows of balls, none of which is put back within its row."""

import math
from collections.abc import Mapping
from itertools import groupby, pairwise

from games.game import Outcome

_BY_CHANCE = math.log(0.001)


def draw_size(outcomes: list[Outcome], lines: list[int], weights: Mapping[Outcome, int]) -> int:
    """The balls in each row, if single results would hardly fall into such rows; or else 1."""
    # The outcomes of a wheel or of dice have classes of their own, and are always put back.
    if type(outcomes[0]) is not Outcome or len(set(weights.values())) > 1:
        return 1
    size = lines.count(lines[0])
    sizes = (sum(1 for _ in row) for _, row in groupby(lines))
    if not 1 < size < len(weights) or any(each != size for each in sizes):
        return 1
    places = {outcome: place for place, outcome in enumerate(weights)}
    record = [places.get(outcome, -1) for outcome in outcomes]
    rows = [record[start : start + size] for start in range(0, len(record), size)]
    if any(len(set(row)) < size for row in rows):
        return 1
    log_chance = sum(math.log1p(-drawn / len(weights)) for drawn in range(size))
    if all(a < b for row in rows for a, b in pairwise(row)):
        log_chance -= math.lgamma(size + 1)
    return size if len(rows) * log_chance < _BY_CHANCE else 1
