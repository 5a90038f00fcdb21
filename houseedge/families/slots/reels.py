"""The steps of a spin, compiled: for play, and to count or sample a machine's windows."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from inspect import getmembers, isfunction
from typing import Any

import numpy as np

from games.slots import steps
from games.slots.census import Census, hits_in, pooled
from games.slots.design import MAX_REELS, MAX_ROWS, MIN_REELS
from games.slots.mechanism import Mechanism
from games.slots.steps import GIVE_UP, Cells, Tables, spin
from games.slots.windows import MAX_WINS
from games.slots.wins import Lines
from houseedge.engines.table.compiling import (
    assume,
    compiled,
    draw,
    inlined,
    inlined_overload,
    peek,
    ticket,
    unshared,
)
from houseedge.engines.table.hashing import EMPTY, SLOT_VALUE, new_slots, slot_of
from houseedge.engines.workers.pools import cores
from houseedge.stats.columns import Array

_MAX_WIN = 2.0**61
_UNSIGNED = {
    **dict.fromkeys(("strips", "expanding", "lines", "levels", "scatters", "sightings"), np.uint8),
    **dict.fromkeys(("moves", "runs"), np.uint32),
}
"""Small tables stay in the cache, and an index that cannot be negative needs no test."""
_ROWS = ("strips", "tickets", "sightings", "lines", "moves", "levels", "awards")
_WINDOWS_A_CALL = 2**19
_FULL = -2
"""In place of the most falls, when there is no room for another win."""


@inlined
def _stop(key: np.uint64, t: Tables, strip: int, counter: int) -> int:
    """As `Reel.stop`, with the bits drawn from the round's key."""
    low, high = 0, peek(t.stops, strip) - 1
    start = strip * t.tickets.shape[1]
    drawn = ticket(draw(key, counter), peek(t.tickets, start + high))
    if 0 < drawn <= high and peek(t.tickets, start + drawn - 1) <= drawn:  # noqa: SIM102
        if drawn < peek(t.tickets, start + drawn):  # as it is wherever the weights are all 1
            return drawn
    while low < high:
        middle = (low + high) >> 1
        if drawn >= peek(t.tickets, start + middle):
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def _is_small(t: Tables) -> None:
    """Loops that are known to be short are not made into SIMD code, which would only slow them."""
    assume(t.reels >= MIN_REELS)
    assume(t.reels <= MAX_REELS)
    assume(t.rows >= 1)
    assume(t.rows <= MAX_ROWS)


def _stop_reels(key: np.uint64, t: Tables, c: Cells, free: int, spins: int) -> None:
    _is_small(t)
    for reel in range(t.reels):
        c.tops[reel] = _stop(key, t, free * t.reels + reel, spins * t.reels + reel + 1)


def _compile_as(step: Callable[..., Any], body: Callable[..., Any]) -> None:
    inlined_overload(step)(lambda *_: body)


for _, _step in getmembers(steps, isfunction):
    if _step.__module__ == steps.__name__:
        _compile_as(_step, _stop_reels if _step is steps.stop_reels else _step)


def _padded(rows: Sequence[Sequence[int]], kind: Any) -> Array:
    padded = np.zeros((len(rows), max(map(len, rows), default=0)), kind)
    for room, row in zip(padded, rows, strict=True):
        room[: len(row)] = row
    return padded


def tables_of(mechanism: Mechanism) -> Tables:
    """With arrays in place of its lists. Short strips are padded to the longest."""
    arrays = dict[str, Any]()
    for name, table in mechanism.tables._asdict().items():
        if name in ("by_cell", "by_stop"):
            arrays[name] = np.array([_padded(word, np.int64) for word in table])
        elif isinstance(table, list):
            kind = _UNSIGNED.get(name, np.int64)
            arrays[name] = _padded(table, kind) if name in _ROWS else np.array(table, kind)
    return mechanism.tables._replace(limit=_MAX_WIN, **arrays)


def new_cells(t: Tables, counting: bool = False) -> Cells:
    landed, shown, gone = (unshared(np.zeros(t.reels * t.rows, np.uint8)) for _ in range(3))
    hits = np.zeros((2 * len(t.multipliers), len(t.pays) * counting), np.int64)
    tops = unshared(np.zeros(t.reels, np.int64))
    return Cells(tops, landed, shown if len(t.expanding) else landed, gone, unshared(hits))


@inlined
def _next_window(t: Tables, free: int, stops: Array) -> int:
    """Move `stops` on as an odometer does, and return the weight of the window."""
    for reel in range(t.reels - 1, -1, -1):
        stops[reel] += 1
        if stops[reel] < t.stops[free * t.reels + reel]:
            break
        stops[reel] = 0
    weight = 1
    for reel in range(t.reels):
        tickets, stop = t.tickets[free * t.reels + reel], stops[reel]
        weight *= tickets[stop] - (tickets[stop - 1] if stop else 0)
    return weight


@compiled
def _tally(
    t: Tables, c: Cells, free: int, key: np.uint64, count: int, stops: Array, slots: Array
) -> int:
    """Play the windows that follow `stops`, or with a `key`, random ones, and sum up their wins.

    It returns the most falls that any had. If one is endless, that is the one left in `stops`.
    """
    _is_small(t)
    deepest, room = 0, len(slots) // 4
    for number in range(count):
        weight = 1 if key else _next_window(t, free, stops)
        if key:
            steps.stop_reels(key, t, c, free, number)
        for reel in range(t.reels):
            stops[reel] = c.tops[reel] = c.tops[reel] if key else stops[reel]
        if not weight:
            continue
        win, award, jackpot, falls = spin(t, c, free, weight, None)
        if win == GIVE_UP:
            return GIVE_UP
        slot = slot_of(slots, win, award, jackpot)
        if slots[slot, 0] == EMPTY:
            slots[slot, 0], slots[slot, 1], slots[slot, 2] = win, award, jackpot
            if (room := room - 1) < 0:
                return _FULL
        slots[slot, SLOT_VALUE] += weight
        deepest = max(deepest, falls)
    return deepest


def _census(
    mechanism: Mechanism, t: Tables, free: int, key: int, count: int, after: Sequence[int]
) -> tuple[Census, int]:
    """Of so many windows, with the most falls that any had."""
    for size in (2**14, 4 * _WINDOWS_A_CALL):  # the wins are seldom too many for the first
        cells, stops, slots = new_cells(t, True), unshared(np.array(after)), new_slots(size)
        if (deepest := _tally(t, cells, free, np.uint64(key), count, stops, slots)) != _FULL:
            break
    if deepest == GIVE_UP:
        raise mechanism.endless_cascade((stops + 1).tolist())
    spins = Counter({(w, n, j): weight for w, n, j, weight in slots[slots[:, 0] != EMPTY].tolist()})
    return Census(spins.total(), hits_in(cells.hits.tolist()), spins), deepest


def count_every_window(mechanism: Mechanism, free: int) -> Census | None:
    """On all cores. None if the wins are too many, or the weights too large for 64 bits."""
    t, reels, rule = tables_of(mechanism), mechanism.reel_sets[free], mechanism.rule
    lengths = [len(reel.shown) for reel in reels]
    windows, whole = math.prod(lengths), pooled([])
    runs = len(rule.lines) if isinstance(rule, Lines) else t.rows**t.reels
    heaviest = math.prod(max(reel.weighted.values()) for reel in reels)
    bound = runs * min(_WINDOWS_A_CALL * heaviest, math.prod(reel.total for reel in reels))

    def part(first: int) -> tuple[Census, int]:
        after: Any = np.unravel_index((first - 1) % windows, lengths)
        return _census(mechanism, t, free, 0, min(_WINDOWS_A_CALL, windows - first), after)

    pool = ThreadPoolExecutor(cores())
    try:
        for census, deepest in pool.map(part, range(0, windows, _WINDOWS_A_CALL)):
            whole = pooled([whole, census])
            if bound * deepest >= 2**63 or len(whole.spins) > MAX_WINS:
                return None
    finally:
        pool.shutdown(cancel_futures=True)
    return whole


def sample_windows(mechanism: Mechanism, t: Tables, free: int, key: int, count: int) -> Census:
    return _census(mechanism, t, free, key, count, [0] * t.reels)[0]
