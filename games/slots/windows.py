"""Counts a machine's windows by what they win, exactly.

The reels are added one at a time. Partial windows that can only go on alike are merged, and most
lines are decided by the third reel, so the work is a small part of the number of windows.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from games.slots.steps import NOTHING, START
from games.slots.wins import Column, Lines, Ways

ALWAYS_COUNTED = 2 * 10**9
"""A machine with up to this many windows is counted, however long that takes."""
MAX_WINS = 500_000
"""But not if it has more different wins than this, as only pays of many digits can give."""
_SMALL = 2**22
_MAX_WORK = 10**9
"""For a larger one, the array cells to go through before giving up: a few seconds' worth."""
_CELLS_AT_ONCE = 2**24
_CELLS_A_WINDOW = 16
"""What a partial window costs besides its lines, in time and memory."""

_MAX_SCATTER_STATES = 2_000

Array = np.typing.NDArray[Any]
Counts = tuple[int, ...]
"""How many there are of each scatter."""
Faces = Mapping[tuple[Column, Counts], int]
"""The weight of each column that a reel shows, with the scatters that landed on it."""


class _Partial(NamedTuple):
    """Partial windows: the state of each line or symbol, what is won, scatters, and weights."""

    live: Array
    won: Array
    scatters: Array
    weights: Array


class _TooMany(Exception):
    pass


def count_windows(
    reels: Sequence[Faces], rule: Lines | Ways, most: Counts, windows: int
) -> Counter[tuple[int, Counts]] | None:
    """The weight of each win from the left with each count of scatters, up to their `most`.

    None if there are too many, or if the rule cannot be followed a reel at a time.
    """
    if rule.sides > 1 or (isinstance(rule, Ways) and len(rule.factors) > 1):
        return None
    states = math.prod(n + 1 for n in most)
    if states > _MAX_SCATTER_STATES or (rule.most + 1) * states >= 2**63:
        return None
    counting = _Counting(reels, rule, most, windows)
    try:
        counting.add_reel(counting.start(), 0)
        return counting.found()
    except _TooMany:
        return None


class _Counting:
    def __init__(
        self, reels: Sequence[Faces], rule: Lines | Ways, most: Counts, windows: int
    ) -> None:
        shown = [[column for column, _ in reel] for reel in reels]
        self._steps = _LineSteps(rule, shown) if isinstance(rule, Lines) else _WaySteps(rule, shown)
        self._counts = list(product(*(range(n + 1) for n in most)))
        """A partial window's scatters are a place in this list."""
        self._integer = np.int64 if math.prod(sum(r.values()) for r in reels) < 2**63 else object
        self._small = np.zeros(min((rule.most + 1) * len(self._counts), _SMALL), self._integer)
        """The weight of each win with its scatters, packed into an index; `_large` has the rest."""
        self._large = Counter[int]()
        self._weights = [np.array(list(reel.values()), self._integer) for reel in reels]
        before = np.array(self._counts, int)[:, None]
        places = np.array([math.prod(n + 1 for n in most[at + 1 :]) for at in range(len(most))])
        self._scatters = [
            (np.minimum(before + [more for _, more in reel], most) @ places).astype(np.int16)
            for reel in reels
        ]
        """By reel, scatters so far and column: the scatters then."""
        self._work_left = math.inf if windows <= ALWAYS_COUNTED else _MAX_WORK
        self._mixers = np.random.default_rng(0).integers(2**62, size=self._steps.start.size + 2) | 1

    def start(self) -> _Partial:
        none = np.zeros(1, np.int64)
        return _Partial(self._steps.start, none, none.astype(np.int16), np.ones(1, self._integer))

    def add_reel(self, partial: _Partial, reel: int) -> None:
        """Depth first and a piece at a time, which bounds the memory."""
        last = reel == len(self._weights) - 1
        width, columns = partial.live.shape[1], len(self._weights[reel])
        cells = columns * (_CELLS_A_WINDOW + width * (not last)) + self._steps.cells
        self._work_left -= len(partial.won) * cells
        if self._work_left < 0:
            raise _TooMany
        size = max(1, _CELLS_AT_ONCE // cells)
        for first in range(0, len(partial.won), size):
            live, won, scatters, weights = (part[first : first + size] for part in partial)
            won = (won[:, None] + self._steps.won(live, reel)).ravel()
            scatters = self._scatters[reel][scatters]
            weights = (weights[:, None] * self._weights[reel]).ravel()
            if last:
                self._record(won * len(self._counts) + scatters.ravel(), weights)
            else:
                live = self._steps.live(live, reel).reshape(-1, width)
                longer = _Partial(live, won, scatters.ravel(), weights)
                self.add_reel(self._merged(longer), reel + 1)

    def _merged(self, partial: _Partial) -> _Partial:
        """A hash brings equal windows together. They are then compared, so a clash does no harm."""
        live, won, scatters, weights = partial
        mixers = self._mixers
        by_lines = np.einsum("ij,j->i", live, mixers[2:], dtype=np.int64)
        # Windows with the same lines stay side by side, so they fall into the same piece.
        order = np.argsort(by_lines + ((won * mixers[0] + scatters * mixers[1]) >> 36))
        live, won, scatters = live[order], won[order], scatters[order]
        new = np.ones(len(order), bool)
        new[1:] = (won[1:] != won[:-1]) | (scatters[1:] != scatters[:-1])
        new[1:] |= (live[1:] != live[:-1]).any(axis=1)
        firsts = np.flatnonzero(new)
        totals = np.add.reduceat(weights[order], firsts)
        return _Partial(live[firsts], won[firsts], scatters[firsts], totals)

    def _record(self, keys: Array, weights: Array) -> None:
        if keys.max() >= len(self._small):
            large = keys >= len(self._small)
            distinct, places = np.unique(keys[large], return_inverse=True)
            np.add.at(totals := np.zeros(len(distinct), self._integer), places, weights[large])
            self._large.update(dict(zip(distinct.tolist(), totals.tolist(), strict=True)))
            if len(self._large) > MAX_WINS:
                raise _TooMany
            self._work_left -= 100 * len(distinct)
            keys, weights = keys[~large], weights[~large]
        np.add.at(self._small, keys, weights)

    def found(self) -> Counter[tuple[int, Counts]]:
        seen = np.flatnonzero(self._small)
        if len(seen) + len(self._large) > MAX_WINS:
            raise _TooMany
        weights = dict(zip(seen.tolist(), self._small[seen].tolist(), strict=True)) | self._large
        size = len(self._counts)
        return Counter({(k // size, self._counts[k % size]): w for k, w in weights.items()})


class _LineSteps:
    """A partial window holds the state of each line that is still undecided."""

    def __init__(self, rule: Lines, reels: Sequence[Sequence[Column]]) -> None:
        moves = np.array(rule.moves)
        self._won = np.array(rule.won)[moves]
        self._moves = np.where(self._won, NOTHING, moves).astype(np.min_scalar_type(len(moves)))
        self._rows = np.array(rule.lines).T
        self._columns = [np.array(reel) for reel in reels]
        self.start = np.full((1, len(rule.lines)), START, self._moves.dtype)
        self.cells = len(rule.lines) * moves.shape[1]

    def won(self, live: Array, reel: int) -> Array:
        """By partial window and column. Lines through one cell are added up first."""
        columns, total = self._columns[reel], np.int64(0)
        for row in np.unique(self._rows[reel]):
            states = live[:, self._rows[reel] == row].T
            by_symbol = sum(self._won.take(line, axis=0) for line in states)
            total = total + np.take(by_symbol, columns[:, row], axis=1)
        return np.asarray(total)

    def live(self, live: Array, reel: int) -> Array:
        shown = self._columns[reel][:, self._rows[reel]]
        following: Array = self._moves[live[:, None, :], shown]
        return following


class _WaySteps:
    """A partial window holds the ways so far of each paying symbol."""

    def __init__(self, rule: Ways, reels: Sequence[Sequence[Column]]) -> None:
        self._pays = np.array([payer.pays for payer in rule.payers]).T
        self._counts = [
            np.array([[rule.count(s, column) for s in rule.payers] for column in r], np.int32)
            for r in reels
        ]
        self.start = np.ones((1, len(rule.payers)), np.int32)
        self.cells = len(rule.payers) * max(map(len, self._counts)) // 8

    def won(self, live: Array, reel: int) -> Array:
        counts = self._counts[reel]
        for_a_way = (counts == 0) * self._pays[reel]
        if reel == len(self._counts) - 1:
            for_a_way = for_a_way + counts * self._pays[-1]
        won: Array = live @ for_a_way.T
        return won

    def live(self, live: Array, reel: int) -> Array:
        following: Array = live[:, None, :] * self._counts[reel]
        return following
