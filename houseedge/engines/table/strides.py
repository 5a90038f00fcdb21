"""Plays many sessions abreast, several rounds in one step.

Where bets never stand and outcomes fall into a few classes, a session's whole situation is a
*position*: its node and its net. The classes of the next few rounds do not depend on it, so
they are drawn together, and one look-up by position and classes gives what those rounds add up
to. Each entry is worked out by `kernel.step` when first needed. A session that meets anything
else is left DEFERRED, for `kernel.walk` to play from its start.
"""

from typing import NamedTuple

import numpy as np

from houseedge.engines.columns import DRAWDOWN, ENDING, NET, ROUNDS, STAKED
from houseedge.engines.table import layout as at
from houseedge.engines.table.classes import STRIDE, Classes, draw_classes
from houseedge.engines.table.compiling import compiled, draw, inlined, peek
from houseedge.engines.table.kernel import OUT_OF_ROUNDS, RUIN, slot_of, step
from houseedge.engines.table.layout import Array, Arrays
from houseedge.engines.table.tabulator import Tabulator

_MOST_ROUNDS, _LANES = 10_000, 256
_KEY, _INDEX, _WORD, _STAKED, _PLAYED, _PEAK, _FALL, _EXTREMES, _DRAWN = range(_LANE_ROWS := 9)
_OVER, _AMOUNT_BITS = 1 << 14, 21
_POSITIONS, _AMOUNTS = _OVER - 1, (1 << _AMOUNT_BITS) - 1
_START, _GIVEN_UP = 1, 0 | _OVER


def suits_strides(table: Tabulator) -> bool:
    rounds = table.setup.rules.rounds
    if rounds is None or rounds > _MOST_ROUNDS or any(node.standing for node in table.nodes):
        return False
    return all(row.key[2] is None for row in table.rows)


class _Memory(NamedTuple):
    entries: Array
    """Two words, or zeros until worked out. The first packs the next position, whether the session
    is over, the rounds, the stakes and the deepest fall; the second the highest and lowest net."""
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
        width = 2 if classes.high else 1
        self._masks = np.array(classes[:3], np.uint64)
        self._lanes = np.zeros((_LANE_ROWS, _LANES), np.int64)
        self._memory = _Memory(
            np.zeros((_OVER << STRIDE * width + 1, 2), np.int64),
            np.zeros((_OVER, 2), np.int64),
            np.full((2 * _OVER, 4), at.NONE, np.int64),
            np.array([_START + 1]),
            np.array(classes.examples, np.uint64),
            width,
        )

    @property
    def full(self) -> bool:
        return bool(self._memory.used[0] == _OVER)

    def play(self, table: Arrays, root: np.uint64, first: int, out: Array) -> None:
        _play(table, self._memory, self._lanes, self._masks, root, first, out)


@inlined
def _position(memory: _Memory, node: int, net: int) -> int:
    slot = slot_of(memory.slots, 0, net, node)
    if memory.slots[slot, at.SLOT_NODE] == at.NONE:
        number = memory.used[0]
        if number == _OVER:
            return _GIVEN_UP
        memory.used[0] += 1
        memory.positions[number, 0], memory.positions[number, 1] = node, net
        for column, value in enumerate((0, net, node, number)):
            memory.slots[slot, column] = value
    return int(memory.slots[slot, at.SLOT_ROW]) | (_OVER if node < 0 else 0)


@compiled
def _work_out(table: Arrays, memory: _Memory, entry: int) -> int:
    """An entry's first word. It is kept, unless the table still lacks a row for it."""
    position, classes = divmod(entry, 2 << STRIDE * memory.width)
    if not classes:
        return _GIVEN_UP
    node, net = memory.positions[position, 0], memory.positions[position, 1]
    high = low = net
    played = staked = fall = 0
    while classes > 1 and node >= 0:
        example = memory.examples[classes & (1 << memory.width) - 1]
        classes >>= memory.width
        happened, stake, node, net, ending = step(table, node, net, 0, 0, example)
        if happened == at.MISSING:
            return _GIVEN_UP
        staked += stake
        played += happened == at.ROLLED
        high, low = max(high, net), min(low, net)
        fall = max(fall, high - net)
        if happened == at.TOO_MUCH or max(staked, fall) > _AMOUNTS or max(high, -low) >= 2**31:
            memory.entries[entry, 0] = _GIVEN_UP
            return _GIVEN_UP
        if ending:
            node = -(RUIN if net < table.rules[at.RUIN_BELOW] else ending)
    word = _position(memory, node, net) | played << 16 | staked << 20 | fall << 20 + _AMOUNT_BITS
    memory.entries[entry, 0], memory.entries[entry, 1] = word, high << 32 | low & 0xFFFFFFFF
    return word


@compiled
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


@compiled
def _add_up(lanes: Array, live: int) -> None:
    words, extremes, played = lanes[_WORD], lanes[_EXTREMES], lanes[_PLAYED]
    staked, peak, fall = lanes[_STAKED], lanes[_PEAK], lanes[_FALL]
    for lane in range(live):
        played[lane] += words[lane] >> 16 & 0xF
        staked[lane] += words[lane] >> 20 & _AMOUNTS
    for lane in range(live):
        low = (extremes[lane] & 0xFFFFFFFF ^ 0x80000000) - 0x80000000
        high = (extremes[lane] >> 32 & 0xFFFFFFFF ^ 0x80000000) - 0x80000000
        fall[lane] = max(fall[lane], words[lane] >> 20 + _AMOUNT_BITS & _AMOUNTS, peak[lane] - low)
        peak[lane] = max(peak[lane], high)


@inlined
def _write_out(positions: Array, lanes: Array, lane: int, out: Array) -> None:
    word, index = peek(lanes[_WORD], lane), np.uint64(peek(lanes[_INDEX], lane))
    out[NET, index] = peek(positions, 2 * (word & _POSITIONS) + 1)
    out[STAKED, index] = peek(lanes[_STAKED], lane)
    out[ROUNDS, index] = peek(lanes[_PLAYED], lane)
    out[DRAWDOWN, index] = peek(lanes[_FALL], lane)
    # Position 0, where sessions are given up, has node 0, which makes their ending DEFERRED.
    ending = -peek(positions, 2 * (word & _POSITIONS))
    out[ENDING, index] = ending if word & _OVER else OUT_OF_ROUNDS


@compiled
def _retire(positions: Array, lanes: Array, live: int, out: Array) -> int:
    """Write out the sessions that are over, close the ranks, and return how many play on."""
    words, over, count = lanes[_WORD], lanes[_DRAWN], np.uint64(0)
    for lane in range(live):
        over[count] = lane
        count += np.uint64(words[lane] & _OVER != 0)
    for place in range(np.int64(count) - 1, -1, -1):
        _write_out(positions, lanes, peek(over, place), out)
        live -= 1
        for row in range(_EXTREMES):
            lanes[row, np.uint64(peek(over, place))] = peek(lanes, row * _LANES + live)
    return live


@compiled
def _play(
    table: Arrays,
    memory: _Memory,
    lanes: Array,
    masks: Array,
    root: np.uint64,
    first: int,
    out: Array,
) -> None:
    limit, width = table.rules[at.LAST_ROUND], memory.width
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
            if _look_up(memory.entries, lanes, live, STRIDE * width + 1):
                for lane in range(live):
                    if not lanes[_WORD, lane]:
                        entry = lanes[_DRAWN, lane]
                        lanes[_WORD, lane] = memory.entries[entry, 0] or _work_out(
                            table, memory, entry
                        )
                        lanes[_EXTREMES, lane] = memory.entries[entry, 1]
            _add_up(lanes, live)
            begun += STRIDE
            if begun < limit:
                live = _retire(memory.positions, lanes, live, out)
        for lane in range(live):
            _write_out(memory.positions, lanes, lane, out)
