"""Draws the classes of outcome for several rounds of many sessions, in vectorised code."""

import attrs
import numpy as np

from agents.streams import GOLDEN
from houseedge.engines.table.compiling import compiled, inlined, rough_draw
from houseedge.engines.tabulator.tabulating import Tabulator
from houseedge.stats.columns import Array

STRIDE = 4
"""Rounds in a step. More would need entries that no longer fit the cache."""

_MAX_TICKETS, _MAX_CLASSES = 56, 4
_ROUGH_BITS = 31


@attrs.frozen
class Classes:
    """Outcomes that no row tells apart. Bit t of `low` and of `high` spell ticket t's class."""

    tickets: int
    low: int
    high: int
    examples: tuple[int, ...]
    """A draw from each class."""


def classes_of(table: Tabulator) -> Classes | None:
    """The classes of the rows so far, if they are few and the game always has the same tickets."""
    groupings = {row.grouping for row in table.rows if row.grouping}
    totals = {grouping.chances.total for grouping in groupings}
    if len(totals) != 1 or (tickets := totals.pop()) > _MAX_TICKETS:
        return None
    groups = [
        np.repeat(grouping.group_of, grouping.chances.weights).tolist() for grouping in groupings
    ]
    firsts: dict[tuple[int, ...], int] = {}
    owners = [firsts.setdefault(each, t) for t, each in enumerate(zip(*groups, strict=True))]
    if len(firsts) > _MAX_CLASSES:
        return None
    numbers = [list(firsts.values()).index(owner) for owner in owners]
    low, high = (sum((n >> bit & 1) << t for t, n in enumerate(numbers)) for bit in (0, 1))
    return Classes(tickets, low, high, tuple(-(-(t << 64) // tickets) for t in firsts.values()))


@inlined
def _draw(keys: Array, drawn: Array, masks: Array, begun: int, rounds: int, width: int) -> None:
    tickets, low, high, one = masks[0] & np.uint64(0xFF), masks[1], masks[2], np.uint64(1)
    rough, ahead = np.uint64(_ROUGH_BITS), np.uint64(begun) * np.uint64(GOLDEN)
    marker = one << np.uint64(rounds * width)
    for lane in range(len(keys)):
        key = np.uint64(keys[lane]) + ahead
        classes = unsettled = np.uint64(0)
        for round in range(STRIDE):
            scaled = rough_draw(key, round + 1, _ROUGH_BITS) * tickets
            unsettled |= (scaled + tickets) ^ scaled
            place = np.uint64(round * width)
            classes |= (low << place) >> (scaled >> rough) & one << place
            if width == 2:
                classes |= (high << place + one) >> (scaled >> rough) & one << place + one
        drawn[lane] = np.uint64(0) if unsettled >> rough else classes & marker - one | marker


@compiled
def draw_classes(
    keys: Array, drawn: Array, masks: Array, begun: int, rounds: int, width: int
) -> None:
    """For each key, the classes of the rounds after `begun`: the first lowest, a 1 on top.

    `masks` holds `tickets`, `low` and `high`. The leading bits of a draw settle its ticket in
    all but one draw in fifty million; a session with that one gets 0. `width` is the bits to a
    class, and is compiled in as a constant.
    """
    if width == 2:
        _draw(keys, drawn, masks, begun, rounds, 2)
    else:
        _draw(keys, drawn, masks, begun, rounds, 1)
