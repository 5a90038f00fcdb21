"""A slot machine's reels, spun in compiled code. It follows `games.slots.mechanism`."""

from typing import Any, NamedTuple

import numpy as np

from games.slots.mechanism import Mechanism
from games.slots.wins import START, Lines
from houseedge.engines.table.compiling import compiled, draw, inlined, peek, ticket, unshared
from houseedge.stats.columns import Array

TOO_LARGE = -1
"""In place of a round's win that could wrap in 64 bits."""
_MAX_WIN = 2.0**61


class Reels(NamedTuple):
    """A mechanism as arrays. Short reels are padded to the longest."""

    stops: Array
    tickets: Array
    """By reel and stop: the weight of that stop and all before it."""
    shown: Array
    """By reel, stop and line: the symbol. For ways, by paying symbol: how many there are."""
    scatters: Array
    moves: Array
    """The automaton of `Lines`. It is empty for ways."""
    pays: Array
    """By a line's last state. For ways, by paying symbol and length."""
    scatter_wins: Array
    awards: Array
    multiplier: int
    retrigger: bool
    units: int


def reels_of(mechanism: Mechanism) -> Reels:
    rule, reels, design = mechanism.rule, mechanism.reels, mechanism.design

    def by_reel(tables: list[Any], kind: type) -> Array:
        padded = np.zeros((len(reels), max(map(len, tables)), *np.shape(tables[0])[1:]), kind)
        for room, table in zip(padded, tables, strict=True):
            room[: len(table)] = table
        return padded

    shown: list[Any]
    if isinstance(rule, Lines):
        rows, moves, pays = np.array(rule.lines).T, rule.moves, [rule.won]
        shown = [np.array(reel.shown)[:, row] for reel, row in zip(reels, rows, strict=True)]
    else:
        moves, pays = [[]], [list(table) for table in rule.pays.values()]
        shown = [[[rule.count(s, column) for s in rule.pays] for column in r.shown] for r in reels]
    return Reels(
        np.array([len(reel.shown) for reel in reels], np.int64),
        by_reel([reel.tickets for reel in reels], np.int64),
        by_reel(shown, np.uint8),
        by_reel([[c.count(mechanism.scatter) for c in reel.shown] for reel in reels], np.int64),
        np.array(moves, np.int32),
        np.array(pays, np.int64),
        np.array(mechanism.scatter_wins, np.int64),
        np.array(mechanism.awards, np.int64),
        design.multiplier,
        design.retrigger,
        mechanism.units,
    )


def new_scratch(reels: Reels) -> Array:
    """Room for one spin: a row for the lines' states or the ways, and one for the runs' lengths."""
    return unshared(np.zeros((2, reels.shown.shape[2]), np.int64))


@inlined
def _stop(reels: Reels, reel: int, bits: np.uint64) -> int:
    low, high = 0, peek(reels.stops, reel) - 1
    start = reel * reels.tickets.shape[1]
    drawn = ticket(bits, peek(reels.tickets, start + high))
    if 0 < drawn <= high and peek(reels.tickets, start + drawn - 1) <= drawn:  # noqa: SIM102
        if drawn < peek(reels.tickets, start + drawn):  # as it is wherever the weights are all 1
            return drawn
    while low < high:
        middle = (low + high) >> 1
        if drawn >= peek(reels.tickets, start + middle):
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def _spin(reels: Reels, key: np.uint64, spin: int, scratch: Array) -> int:
    """Leave the window's state in `scratch`, and return its number of scatters."""
    count, longest, width = reels.shown.shape
    symbols, scatters = reels.moves.shape[1], 0
    for n in range(width):
        scratch[0, n], scratch[1, n] = START if symbols else 1, 0
    for reel in range(count):
        place = reel * longest + _stop(reels, reel, draw(key, spin * count + reel + 1))
        scatters += peek(reels.scatters, place)
        if symbols:
            for n in range(width):
                symbol = np.int64(peek(reels.shown, place * width + n))
                scratch[0, n] = peek(reels.moves, peek(scratch, n) * symbols + symbol)
        else:
            for n in range(width):
                shown = np.int64(peek(reels.shown, place * width + n))
                goes_on = (shown > 0) & (scratch[1, n] == reel)
                scratch[0, n] *= shown if goes_on else 1
                scratch[1, n] += goes_on
    return scatters


@inlined
def _paid(reels: Reels, pays: Array, scratch: Array) -> Any:
    """What the window in `scratch` wins from the left, by these pays."""
    total = pays[0, 0]  # which is zero, and of the right type
    if reels.moves.shape[1]:
        for n in range(scratch.shape[1]):
            total += peek(pays, peek(scratch, n))
    else:
        for n in range(scratch.shape[1]):
            total += scratch[0, n] * peek(pays, n * pays.shape[1] + scratch[1, n])
    return total


@inlined
def play_spins(reels: Reels, key: np.uint64, scratch: Array) -> tuple[int, int]:
    """A paid spin and its free spins: the win, in units, and their number. `key` is the round's."""
    total, spin, left = 0, 0, 1
    while left:
        scatters = _spin(reels, key, spin, scratch)
        win = _paid(reels, reels.pays, scratch) + peek(reels.scatter_wins, scatters)
        times = reels.multiplier if spin else 1
        if total + float(win) * times > _MAX_WIN:
            return TOO_LARGE, spin
        total += win * times
        left += (peek(reels.awards, scatters) if reels.retrigger or not spin else 0) - 1
        spin += 1
    return total, spin


@compiled
def _sample(reels: Reels, squares: Array, key: np.uint64, scratch: Array, out: Array) -> float:
    total = 0.0
    for spin in range(out.shape[1]):
        out[1, spin] = _spin(reels, key, spin, scratch)
        out[0, spin] = _paid(reels, reels.pays, scratch)
        total += _paid(reels, squares, scratch)
    return total


def sample_windows(reels: Reels, key: int, count: int) -> tuple[Array, Array, float]:
    """Random windows: each one's win from the left, and its scatters.

    The last figure is the sum, over every single line or way that won, of its pay squared.
    """
    out = np.zeros((2, count), np.int64)
    squares = _sample(reels, reels.pays.astype(float) ** 2, np.uint64(key), new_scratch(reels), out)
    return out[0], out[1], squares
