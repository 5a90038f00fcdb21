"""A quicker step where many situations share a row, and differ only in their net.

A system of several standing bets has a thousand rows, each met with a thousand nets. The chances
of one row's nets are then an array, and each of its edges adds that array, shifted, to another.
"""

from typing import NamedTuple

import numpy as np

from houseedge.engines.exact.rows import Rows
from houseedge.engines.tabulator.arrays import ALL_IN
from houseedge.stats.columns import Array

_FEWEST_SITUATIONS, _FEWEST_ROWS, _FEWEST_IN_A_ROW = 20_000, 200, 10
_CELLS_A_SITUATION = 20
_NEAR_UNDERFLOW = 1e-250


class Moves(NamedTuple):
    """Where situations have come to, with the ending that they had or their row gave them."""

    endings: Array
    targets: Array
    nets: Array
    mass: Array


def move_crowds(
    table: Rows, found: Array, endings: Array, nets: Array, mass: Array
) -> tuple[Array, Moves] | None:
    """Which situations were moved, and where to. None if too few share their rows."""
    if len(found) < _FEWEST_SITUATIONS or table.wide or endings.min() != endings.max():
        return None
    if mass.min() < _NEAR_UNDERFLOW:  # a net is known to be possible only by its chance
        return None
    rows, edges = table.rows, table.edges
    numbers = np.flatnonzero(np.bincount(found) >= _FEWEST_IN_A_ROW)
    numbers = numbers[(rows["kind"][numbers] != ALL_IN) & (rows["edges"][numbers] > 0)]
    if len(numbers) < _FEWEST_ROWS:
        return None
    runs = zip(rows["first_edge"][numbers].tolist(), rows["edges"][numbers].tolist(), strict=True)
    moves = [
        (source, first + each)
        for source, (first, count) in enumerate(runs)
        for each in range(count)
        if edges["chance"][first + each] > 0
    ]
    sources, edge = np.array(moves).T
    wins = edges["win"][edge]
    unit = int(np.gcd.reduce(wins)) or 1
    place = np.full(rows.size, -1)
    place[numbers] = np.arange(len(numbers))
    moved = (place[found] >= 0) & (nets % unit == 0)
    if 2 * np.count_nonzero(moved) < len(found):
        return None
    columns, shifts = nets[moved] // unit, (wins - wins.min()) // unit
    least, width = int(columns.min()), int(np.ptp(columns)) + 1
    targets, into = np.unique(edges["target"][edge], return_inverse=True)
    shape = len(targets), width + int(shifts.max())
    if max(len(numbers), shape[0]) * shape[1] > _CELLS_A_SITUATION * len(found):
        return None
    cells = place[found[moved]] * width + columns - least
    before = np.bincount(cells, mass[moved], len(numbers) * width).reshape(-1, width)
    after = np.zeros(shape)
    each_edge = zip(sources, into, shifts.tolist(), edges["chance"][edge], strict=True)
    for source, target, shift, chance in each_edge:
        after[target, shift : shift + width] += chance * before[source]
    at, column = np.nonzero(after)
    reached = (column + least) * unit + wins.min()
    return moved, Moves(np.full(len(at), endings[0]), targets[at], reached, after[at, column])
