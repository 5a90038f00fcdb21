"""Reels, and what their window pays from the left, by lines or by ways. Symbols go by number."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

Column = tuple[int, ...]
"""The symbols that a reel shows, from the top row down."""


class Reel:
    """What each stop shows, and how often."""

    def __init__(self, strip: Sequence[int], weights: Sequence[int], rows: int) -> None:
        wrapped = [*strip, *strip[:rows]]
        self.shown: list[Column] = [tuple(wrapped[at : at + rows]) for at in range(len(strip))]
        self.stops = [stop if weight else None for stop, weight in enumerate(weights, 1)]
        """Each stop's number, from 1, if the reel can rest there."""
        self.tickets = list(accumulate(weights))
        self.total = self.tickets[-1]
        self.columns = Counter[Column]()
        """The weight of each column that can show."""
        for column, weight in zip(self.shown, weights, strict=True):
            if weight:
                self.columns[column] += weight
        self.on_row = [Counter[int]() for _ in range(rows)]
        """The weight of each symbol on each row. With weighted stops, the rows differ."""
        for column, weight in self.columns.items():
            for row, symbol in zip(self.on_row, column, strict=True):
                row[symbol] += weight

    def stop(self, bits: int) -> int:
        """The stop, from 0, that owns ticket number `bits * total // 2**64`."""
        return bisect_right(self.tickets, bits * self.total >> 64)


Pays = Mapping[int, Sequence[int]]
"""For each paying symbol, the pay for a run of each length from 0, in the machine's units."""
Hits = Counter[tuple[int, int]]
"""How often each symbol is paid at each length, in a cycle of all the reels' weights."""


class _OpenLine(NamedTuple):
    """A line that is still being read. `symbol` is None while it has only wilds."""

    symbol: int | None
    length: int
    fallback: "_LineWin | None" = None
    """What its leading wilds pay by themselves, if that could be more."""


class _LineWin(NamedTuple):
    """Wins sort from worst to best. Of two that pay alike, the longer is the one named."""

    pay: int
    length: int
    by_wilds: bool
    symbol: int


NOTHING, START = 0, 1
"""The state of a line that has lost, and of one that has not been read yet."""


class Lines:
    """Each line pays its one best win.

    The rule is a finite automaton that reads a line's symbols from the left. Play, the compiled
    kernel and the exact counts all use its two tables, `moves` and `won`.
    """

    def __init__(
        self, lines: Sequence[Sequence[int]], pays: Pays, wild: int | None, symbols: int
    ) -> None:
        self.lines = [[row - 1 for row in line] for line in lines]
        self._pays, self._wild, self._reels = pays, wild, len(lines[0])
        self._states: list[_OpenLine | _LineWin | None] = [None, _OpenLine(None, 0)]
        numbers = {state: number for number, state in enumerate(self._states)}
        self.moves: list[list[int]] = []
        """The next state, by state and symbol. A line that is decided stays as it is."""
        for state in self._states:
            following = [self._after(state, symbol) for symbol in range(symbols)]
            for new in following:
                if numbers.setdefault(new, len(numbers)) == len(self._states):
                    self._states.append(new)
            self.moves.append([numbers[new] for new in following])
        self.won = [state.pay if isinstance(state, _LineWin) else 0 for state in self._states]
        self.most = len(lines) * max(self.won)
        """No window pays more."""

    def win(self, window: Sequence[Column]) -> int:
        moves, won, total = self.moves, self.won, 0
        for line in self.lines:
            state = START
            for reel, row in enumerate(line):
                if not (state := moves[state][window[reel][row]]):
                    break
            else:
                total += won[state]
        return total

    def hits(self, reels: Sequence[Reel]) -> Hits:
        """Along one line the reels are independent, whatever it shares with other lines."""
        hits = Hits()
        alike = [[reel.on_row.index(row) for row in reel.on_row] for reel in reels]
        kinds = Counter(tuple(alike[n][row] for n, row in enumerate(line)) for line in self.lines)
        for line, times in kinds.items():
            weights = Counter({START: times})
            for reel, row in zip(reels, line, strict=True):
                before, weights = weights, Counter()
                for state, weight in before.items():
                    for symbol, stops in reel.on_row[row].items():
                        weights[self.moves[state][symbol]] += weight * stops
                del weights[NOTHING]
            for state, weight in weights.items():
                win = self._states[state]
                assert isinstance(win, _LineWin)
                hits[win.symbol, win.length] += weight
        return hits

    def _after(self, state: _OpenLine | _LineWin | None, shown: int) -> _OpenLine | _LineWin | None:
        if not isinstance(state, _OpenLine):
            return state
        symbol, length, fallback = state
        if shown in (symbol, self._wild):
            run = _OpenLine(symbol, length + 1, fallback)
        elif symbol is None and shown in self._pays:
            fallback = self._best([other for other in self._pays if other != shown], length)
            needless = fallback and fallback.pay <= min(self._pays[shown][length + 1 :])
            run = _OpenLine(shown, length + 1, None if needless else fallback)
        else:
            return self._ended(state)
        return self._ended(run) if run.length == self._reels else run

    def _ended(self, run: _OpenLine) -> _LineWin | None:
        own = self._best(list(self._pays) if run.symbol is None else [run.symbol], run.length)
        return max(filter(None, (own, run.fallback)), default=None)

    def _best(self, symbols: Sequence[int], length: int) -> _LineWin | None:
        wins = (_LineWin(self._pays[s][length], length, s == self._wild, s) for s in symbols)
        return max((win for win in wins if win.pay), default=None)


class Ways:
    """Each symbol pays once for every way to pick it, or a wild, on each reel of its run."""

    def __init__(self, pays: Pays, wild: int | None, rows: int) -> None:
        self.pays, self._wild = pays, wild
        self.most = sum(max(table) * rows ** (len(table) - 1) for table in pays.values())
        """No window pays more."""

    def count(self, symbol: int, column: Column) -> int:
        return column.count(symbol) + (column.count(self._wild) if symbol != self._wild else 0)

    def win(self, window: Sequence[Column]) -> int:
        total = 0
        for symbol, table in self.pays.items():
            ways, length = 1, 0
            for column in window:
                if not (count := self.count(symbol, column)):
                    break
                ways, length = ways * count, length + 1
            total += ways * table[length]
        return total

    def hits(self, reels: Sequence[Reel]) -> Hits:
        """Every way is a hit. The reels are independent, so their mean counts multiply."""
        hits = Hits()
        for symbol, table in self.pays.items():
            counts = [[(self.count(symbol, c), w) for c, w in r.columns.items()] for r in reels]
            shown = [sum(count * weight for count, weight in reel) for reel in counts]
            absent = [sum(weight for count, weight in reel if not count) for reel in counts]
            for length, pay in enumerate(table):
                rest = [*absent[length : length + 1], *(r.total for r in reels[length + 1 :])]
                if pay and (weight := math.prod(shown[:length] + rest)):
                    hits[symbol, length] = weight
        return hits
