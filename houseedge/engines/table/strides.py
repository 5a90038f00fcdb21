"""Plays 256 sessions side by side, in SIMD lanes, with one look-up for several rounds.

Where bets never stand and outcomes fall into a few classes, a session's whole situation is a
*position*: its node and its net. The classes of the next few rounds do not depend on it, so
they are drawn together, and one look-up by position and classes gives what those rounds add up
to. Each entry is worked out by `kernel.step` when first needed. A session that meets anything
else is left UNPLAYED, for `kernel.walk` to play from its start.
"""

from itertools import pairwise
from typing import NamedTuple

import attrs
import numpy as np

from agents.rules import Limits
from agents.streams import GOLDEN
from houseedge.engines.table import kernel
from houseedge.engines.table.compiling import (
    compiled,
    draw,
    inlined,
    internal,
    peek,
    rough_draw,
    unshared,
)
from houseedge.engines.table.hashing import EMPTY, SLOT_VALUE, new_slots, slot_of
from houseedge.engines.table.kernel import Arrays
from houseedge.engines.table.sessions import MISSING, ROLLED, UNPLAYABLE, compiled_ending
from houseedge.engines.tabulator.tabulating import Grouping, Tabulator
from houseedge.stats.columns import DRAWDOWN, ENDING, NET, ROUNDS, STAKED, Array

STRIDE = 4
"""Rounds in a step. More would need entries that no longer fit the cache."""

_MAX_TICKETS, _MAX_CLASSES = 56, 4
_ROUGH_BITS = 31
_MAX_ROUNDS, _LANES = 10_000, 256
_KEY, _INDEX, _WORD, _STAKED, _PLAYED, _PEAK, _DRAWDOWN, _EXTREMES, _DRAWN = range(_LANE_ROWS := 9)
_OVER, _AMOUNT_BITS = 1 << 14, 21
_POSITIONS, _AMOUNTS = _OVER - 1, (1 << _AMOUNT_BITS) - 1
_START, _GIVEN_UP = 1, 0 | _OVER


def suits_strides(table: Tabulator) -> bool:
    rounds = table.setup.rules.rounds
    if rounds is None or rounds > _MAX_ROUNDS or any(node.standing for node in table.nodes):
        return False
    return all(row.key[2] is None for row in table.rows)


@attrs.frozen
class Classes:
    """Outcomes that no row tells apart. Bit t of `low` and of `high` spell ticket t's class.

    With no `tickets`, each class is one range of draws, which starts at its example.
    """

    tickets: int
    low: int
    high: int
    examples: tuple[int, ...]
    """A draw from each class."""


def classes_of(table: Tabulator) -> Classes | None:
    """The classes of the rows so far, if they are few."""
    groupings = {row.grouping for row in table.rows if row.grouping}
    totals = {grouping.chances.total for grouping in groupings}
    if len(totals) != 1 or (tickets := totals.pop()) > _MAX_TICKETS:
        return _ranges_of(groupings)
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


def _ranges_of(groupings: set[Grouping]) -> Classes | None:
    starts = {0}
    for grouping in groupings:
        neighbours = zip(grouping.chances.ends, pairwise(grouping.group_of), strict=False)
        starts.update(end for end, (group, following) in neighbours if group != following)
        if len(starts) > _MAX_CLASSES:
            return None
    return Classes(0, 0, 0, tuple(sorted(starts - {2**64}))) if groupings else None


@inlined
def _draw_ranges(
    keys: Array, drawn: Array, starts: Array, begun: int, rounds: int, width: int
) -> None:
    ahead, one = np.uint64(begun) * np.uint64(GOLDEN), np.uint64(1)
    marker = one << np.uint64(rounds * width)
    first, second, third = starts[1], starts[2], starts[3]
    for lane in range(len(keys)):
        key = np.uint64(keys[lane]) + ahead
        classes, unsettled = np.uint64(0), False
        for round in range(STRIDE):
            bits = rough_draw(key, round + 1, _ROUGH_BITS)
            number = np.uint64(bits > first)
            unsettled |= bits == first
            if width == 2:
                number += np.uint64(bits > second) + np.uint64(bits > third)
                unsettled |= (bits == second) | (bits == third)
            classes |= number << np.uint64(round * width)
        drawn[lane] = np.uint64(0) if unsettled else classes & marker - one | marker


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


@internal
def draw_classes(
    keys: Array, drawn: Array, masks: Array, begun: int, rounds: int, width: int
) -> None:
    """For each key, the classes of the rounds after `begun`: the first lowest, a 1 on top.

    `masks` holds `tickets`, `low` and `high`; or 0, and the leading bits of where the later ranges
    start. The leading bits of a draw settle its class in all but one draw in fifty million; a
    session with that one gets 0. `width` is the bits to a class, and is compiled in as a constant.
    """
    if not masks[0] and width == 2:
        _draw_ranges(keys, drawn, masks, begun, rounds, 2)
    elif not masks[0]:
        _draw_ranges(keys, drawn, masks, begun, rounds, 1)
    elif width == 2:
        _draw(keys, drawn, masks, begun, rounds, 2)
    else:
        _draw(keys, drawn, masks, begun, rounds, 1)


class _Cache(NamedTuple):
    entries: Array
    """Two words, or zeros until worked out. The first packs the next position, whether the session
    is over, the rounds, the stakes and the drawdown; the second the highest and lowest net."""
    positions: Array
    """The node, or for a session that is over its ending, negated; and the net."""
    slots: Array
    used: Array
    examples: Array
    width: int
    """Bits to a class."""


class Strides:
    """One thread's entries. They stay true as the table grows, while its classes stay the same."""

    def __init__(self, classes: Classes) -> None:
        self.classes = classes
        width = 2 if len(classes.examples) > 2 else 1
        starts = [start >> 64 - _ROUGH_BITS for start in (*classes.examples[1:], *[2**64] * 3)]
        masks = [classes.low, classes.high] if classes.tickets else starts
        self._masks = np.array([classes.tickets, *masks], np.uint64)
        self._lanes = unshared(np.zeros((_LANE_ROWS, _LANES), np.int64))
        self._cache = _Cache(
            np.zeros((_OVER << STRIDE * width + 1, 2), np.int64),
            np.zeros((_OVER, 2), np.int64),
            new_slots(2 * _OVER),
            unshared(np.array([_START + 1])),
            np.array(classes.examples, np.uint64),
            width,
        )

    @property
    def full(self) -> bool:
        return bool(self._cache.used[0] == _OVER)

    def play(self, table: Arrays, root: np.uint64, first: int, out: Array) -> None:
        _play(table, self._cache, self._lanes, self._masks, root, first, out)


@inlined
def _position(cache: _Cache, node: int, net: int) -> int:
    slot = slot_of(cache.slots, 0, net, node)
    if cache.slots[slot, 0] == EMPTY:
        number = cache.used[0]
        if number == _OVER:
            return _GIVEN_UP
        cache.used[0] += 1
        cache.positions[number, 0], cache.positions[number, 1] = node, net
        for column, value in enumerate((0, net, node, number)):
            cache.slots[slot, column] = value
    return int(cache.slots[slot, SLOT_VALUE]) | (_OVER if node < 0 else 0)


@internal
def _compute_entry(table: Arrays, cache: _Cache, entry: int) -> int:
    """An entry's first word. It is kept, unless the table still lacks a row for it."""
    position, classes = divmod(entry, 2 << STRIDE * cache.width)
    if not classes:
        return _GIVEN_UP
    node, net = cache.positions[position, 0], cache.positions[position, 1]
    high = low = net
    played = staked = drawdown = 0
    while classes > 1 and node >= 0:
        example = cache.examples[classes & (1 << cache.width) - 1]
        classes >>= cache.width
        happened, stake, node, net, ending = kernel.step(table, node, net, 0, 0, example)
        if happened == MISSING:
            return _GIVEN_UP
        staked += stake
        played += happened == ROLLED
        high, low = max(high, net), min(low, net)
        drawdown = max(drawdown, high - net)
        if happened == UNPLAYABLE or max(staked, drawdown) > _AMOUNTS or max(high, -low) >= 2**31:
            cache.entries[entry, 0] = _GIVEN_UP
            return _GIVEN_UP
        if ending:
            node = -ending
    word = _position(cache, node, net) | played << 16 | staked << 20 | drawdown << 20 + _AMOUNT_BITS
    cache.entries[entry, 0], cache.entries[entry, 1] = word, high << 32 | low & 0xFFFFFFFF
    return word


@internal
def _look_up(entries: Array, lanes: Array, live: int, bits: int) -> int:
    """Fetch each lane's entry, and leave its number in `_DRAWN`. Returns how many are empty."""
    words, extremes, drawn = lanes[_WORD], lanes[_EXTREMES], lanes[_DRAWN]
    empty = 0
    for lane in range(live):
        drawn[lane] |= (words[lane] & _POSITIONS) << bits
    for lane in range(live):
        word = peek(entries, 2 * drawn[lane])
        words[lane], extremes[lane] = word, peek(entries, 2 * drawn[lane] + 1)
    for lane in range(live):
        empty += words[lane] == 0
    return empty


@internal
def _add_up(lanes: Array, live: int) -> None:
    words, extremes, played = lanes[_WORD], lanes[_EXTREMES], lanes[_PLAYED]
    staked, peak, drawdown = lanes[_STAKED], lanes[_PEAK], lanes[_DRAWDOWN]
    for lane in range(live):
        played[lane] += words[lane] >> 16 & 0xF
        staked[lane] += words[lane] >> 20 & _AMOUNTS
    for lane in range(live):
        low = (extremes[lane] & 0xFFFFFFFF ^ 0x80000000) - 0x80000000
        high = (extremes[lane] >> 32 & 0xFFFFFFFF ^ 0x80000000) - 0x80000000
        drawdown[lane] = max(
            drawdown[lane], words[lane] >> 20 + _AMOUNT_BITS & _AMOUNTS, peak[lane] - low
        )
        peak[lane] = max(peak[lane], high)


@inlined
def _write_out(limits: Limits, positions: Array, lanes: Array, lane: int, out: Array) -> None:
    word, index = peek(lanes[_WORD], lane), np.uint64(peek(lanes[_INDEX], lane))
    net, played = peek(positions, 2 * (word & _POSITIONS) + 1), peek(lanes[_PLAYED], lane)
    out[NET, index], out[ROUNDS, index] = net, played
    out[STAKED, index] = peek(lanes[_STAKED], lane)
    out[DRAWDOWN, index] = peek(lanes[_DRAWDOWN], lane)
    # Position 0, where sessions are given up, has node 0, which leaves them UNPLAYED.
    ending = max(0, -peek(positions, 2 * (word & _POSITIONS)))
    out[ENDING, index] = compiled_ending(limits, ending, net, False, played)


@internal
def _remove_finished(limits: Limits, positions: Array, lanes: Array, live: int, out: Array) -> int:
    """Write out the sessions that are over, refill their lanes, and return how many play on."""
    words, over, count = lanes[_WORD], lanes[_DRAWN], np.uint64(0)
    for lane in range(live):
        over[count] = lane
        count += np.uint64(words[lane] & _OVER != 0)
    for place in range(np.int64(count) - 1, -1, -1):
        _write_out(limits, positions, lanes, peek(over, place), out)
        live -= 1
        for row in range(_EXTREMES):
            lanes[row, np.uint64(peek(over, place))] = peek(lanes, row * _LANES + live)
    return live


@compiled
def _play(
    table: Arrays,
    cache: _Cache,
    lanes: Array,
    masks: Array,
    root: np.uint64,
    first: int,
    out: Array,
) -> None:
    limit, width = int(table.rules.limits.rounds), cache.width
    for start in range(0, out.shape[1], _LANES):
        live = min(_LANES, out.shape[1] - start)
        for lane in range(live):
            lanes[_KEY, lane] = draw(root, first + start + lane + 1)
            lanes[_WORD, lane], lanes[_INDEX, lane] = _START, start + lane
            for row in range(_STAKED, _EXTREMES):
                lanes[row, lane] = 0
        begun = 0
        while live and begun < limit:
            rounds = min(STRIDE, limit - begun)
            draw_classes(lanes[_KEY, :live], lanes[_DRAWN], masks, begun, rounds, width)
            if _look_up(cache.entries, lanes, live, STRIDE * width + 1):
                for lane in range(live):
                    if not lanes[_WORD, lane]:
                        entry = lanes[_DRAWN, lane]
                        lanes[_WORD, lane] = cache.entries[entry, 0] or _compute_entry(
                            table, cache, entry
                        )
                        lanes[_EXTREMES, lane] = cache.entries[entry, 1]
            _add_up(lanes, live)
            begun += STRIDE
            if begun < limit:
                live = _remove_finished(table.rules.limits, cache.positions, lanes, live, out)
        for lane in range(live):
            _write_out(table.rules.limits, cache.positions, lanes, lane, out)
