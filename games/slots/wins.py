"""Reels, and the runs that pay: as tables for the steps, and counted. Symbols go by number."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from games.errors import InputError
from games.slots.steps import NOTHING, START, run_kind

_MAX_MOVES = 10**6

Column = tuple[int, ...]
"""The symbols that a reel shows, from the top row down."""


class Reel:
    """What each stop shows, and how often."""

    def __init__(self, strip: Sequence[int], weights: Sequence[int], rows: int) -> None:
        self.wrapped = wrapped = [*strip, *strip[:rows]]
        self.shown: list[Column] = [tuple(wrapped[at : at + rows]) for at in range(len(strip))]
        self.stops = [stop if weight else None for stop, weight in enumerate(weights, 1)]
        """Each stop's number, from 1, if the reel can rest there."""
        self.weighted = {stop: weight for stop, weight in enumerate(weights) if weight}
        """The weight of each such stop, from 0."""
        self.tickets = list(accumulate(weights))
        self.total = self.tickets[-1]
        self.columns = Counter[Column]()
        """The weight of each column that can show."""
        for column, weight in zip(self.shown, weights, strict=True):
            if weight:
                self.columns[column] += weight

    def stop(self, bits: int) -> int:
        """The stop, from 0, that owns ticket number `bits * total // 2**64`."""
        return bisect_right(self.tickets, bits * self.total >> 64)


Columns = Sequence[Mapping[Column, int]]
"""For each reel, the weight of each column that it shows."""


class Payer(NamedTuple):
    """A symbol or a group that has pays. `rank` says which of two equal wins is the one named."""

    pays: Sequence[int]
    """For a run of each length from 0, in the machine's units."""
    levels: Sequence[int]
    """By symbol: 0 if it breaks the run, or else the place of its multiplier, from 1."""
    rank: tuple[int, int]


class Runs:
    """What lines and ways share. `factors` are 1 and the wilds' multipliers, rising."""

    def __init__(self, payers: Sequence[Payer], factors: Sequence[int], reels: int, sides: int):
        self.payers, self.factors, self.reels, self.sides = payers, factors, reels, sides

    def kind(self, side: int, payer: int, length: int, level: int) -> int:
        first = run_kind(self.reels, len(self.payers), len(self.factors), side, payer, length)
        return first + level - 1


class _LineWin(NamedTuple):
    """Wins sort from worst to best. Of two that pay alike, the longer is the one named."""

    pay: int
    length: int
    rank: tuple[int, int]
    kind: int


class _OpenLine(NamedTuple):
    """A line that is still being read."""

    running: tuple[tuple[int, int], ...]
    """Each payer whose run goes on, with the highest level in it."""
    length: int
    fallback: _LineWin | None = None
    """The best of the runs that have ended, if that could yet be the line's win."""


_State = _OpenLine | _LineWin | None


class Lines(Runs):
    """Each line pays its one best win from a side.

    The rule is a finite automaton that reads a line's symbols. The steps and the exact counts both
    use its tables, `moves` and `runs`.
    """

    def __init__(
        self,
        lines: Sequence[Sequence[int]],
        payers: Sequence[Payer],
        factors: Sequence[int],
        sides: int,
        symbols: int,
    ) -> None:
        super().__init__(payers, factors, len(lines[0]), sides)
        self.lines = [[row - 1 for row in line] for line in lines]
        start = _OpenLine(tuple((n, 1) for n, payer in enumerate(payers) if any(payer.pays)), 0)
        self._states: list[_State] = [None, start]
        numbers = {state: number for number, state in enumerate(self._states)}
        self.moves: list[list[int]] = []
        """The next state, by state and symbol. A line that is decided stays as it is."""
        for state in self._states:
            following = [self._after(state, symbol) for symbol in range(symbols)]
            for new in following:
                if numbers.setdefault(new, len(numbers)) == len(self._states):
                    self._states.append(new)
            self.moves.append([numbers[new] for new in following])
            if len(numbers) * symbols > _MAX_MOVES:
                raise InputError("groups overlap in too many ways to pay a line; use fewer")
        wins = [state if isinstance(state, _LineWin) else None for state in self._states]
        self.won = [win.pay if win else 0 for win in wins]
        self.runs = [win.kind if win else 0 for win in wins]
        self.most = sides * len(lines) * max(self.won)
        """No window pays more."""

    def hits(self, columns: Columns) -> Counter[int]:
        """By kind. Along one line the reels are independent, whatever it shares with others."""
        on_row = [
            [_on_row(reel, row) for row in range(max(map(max, self.lines)) + 1)] for reel in columns
        ]
        alike = [[reel.index(row) for row in reel] for reel in on_row]
        kinds = Counter(tuple(alike[n][row] for n, row in enumerate(line)) for line in self.lines)
        hits, from_right = Counter[int](), self.kind(1, 0, 0, 1)
        for line, times in kinds.items():
            cells = [reel[row] for reel, row in zip(on_row, line, strict=True)]
            for kind, weight in self._wins(cells).items():
                hits[kind] += times * weight
            if self.sides == 2:
                for kind, weight in (self._wins(cells[::-1]) - self._full_both_ways(cells)).items():
                    hits[from_right + kind] += times * weight
        return hits

    def _wins(self, cells: Sequence[Counter[int]]) -> Counter[int]:
        weights = Counter({START: 1})
        for cell in cells:
            before, weights = weights, Counter()
            for state, weight in before.items():
                for symbol, stops in cell.items():
                    weights[self.moves[state][symbol]] += weight * stops
            del weights[NOTHING]
        return Counter({self.runs[state]: weight for state, weight in weights.items()})

    def _full_both_ways(self, cells: Sequence[Counter[int]]) -> Counter[int]:
        """The lines whose best win from each side covers every reel, by that from the right.

        The reading from the right is followed backwards, from each win that it could end in.
        """
        states, earlier = self._states, defaultdict(list)
        for number, moves in enumerate(self.moves):
            for symbol, following in enumerate(moves * isinstance(states[number], _OpenLine)):
                earlier[following, symbol].append(number)
        full = {n for n, state in enumerate(states) if state and state.length == self.reels}
        weights = Counter({(START, end, end): 1 for end in full})
        for length, cell in enumerate(cells, 1):
            before, weights = weights, Counter()
            for (left, right, end), weight in before.items():
                for symbol, stops in cell.items():
                    state = states[after := self.moves[left][symbol]]
                    if state and state.length == length:
                        for back in earlier[right, symbol]:
                            weights[after, back, end] += weight * stops
        found = Counter[int]()
        for (_, _, end), weight in weights.items():
            found[self.runs[end]] += weight
        return found

    def _after(self, state: _State, shown: int) -> _State:
        if not isinstance(state, _OpenLine):
            return state
        running, best, length = [], state.fallback, state.length + 1
        for payer, level in state.running:
            if found := self.payers[payer].levels[shown]:
                running.append((payer, max(level, found)))
            else:
                best = self._better(best, payer, state.length, level)
        if length == self.reels or not running:
            for payer, level in running:
                best = self._better(best, payer, length, level)
            return best
        sure = max(min(self.payers[n].pays[length:]) * self.factors[at - 1] for n, at in running)
        return _OpenLine(tuple(running), length, best if best and best.pay > sure else None)

    def _better(
        self, best: _LineWin | None, payer: int, length: int, level: int
    ) -> _LineWin | None:
        if not (pay := self.payers[payer].pays[length] * self.factors[level - 1]):
            return best
        win = _LineWin(pay, length, self.payers[payer].rank, self.kind(0, payer, length, level))
        return max(best, win) if best else win


def _on_row(columns: Mapping[Column, int], row: int) -> Counter[int]:
    weights = Counter[int]()
    for column, weight in columns.items():
        weights[column[row]] += weight
    return weights


class Ways(Runs):
    """Each payer pays once for every way to pick it, or a wild, on each reel of its run."""

    def __init__(
        self, payers: Sequence[Payer], factors: Sequence[int], reels: int, sides: int, rows: int
    ) -> None:
        super().__init__(payers, factors, reels, sides)
        self.most = sides * factors[-1] * sum(max(p.pays) for p in payers) * rows**reels
        """No window pays more."""

    @staticmethod
    def count(payer: Payer, column: Column, level: float = math.inf) -> int:
        return sum([0 < payer.levels[symbol] <= level for symbol in column])

    def hits(self, columns: Columns) -> Counter[int]:
        """Every way is a hit. The reels are independent, so their mean counts multiply."""
        hits, levels = Counter[int](), range(len(self.factors) + 1)
        for side, reels in enumerate([columns, columns[::-1]][: self.sides]):
            totals = [sum(reel.values()) for reel in reels]
            for number, payer in enumerate(self.payers):
                absent = [sum(w for c, w in r.items() if not self.count(payer, c)) for r in reels]
                shown = [
                    [sum(self.count(payer, c, level) * w for c, w in r.items()) for r in reels]
                    for level in levels
                ]
                for length, pay in enumerate(payer.pays[: self.reels + 1 - side]):
                    rest = math.prod(absent[length : length + 1] + totals[length + 1 :])
                    ways = [math.prod(each[:length]) * rest for each in shown]
                    for level in levels[1:] if pay else ():
                        hits[self.kind(side, number, length, level)] = ways[level] - ways[level - 1]
        return +hits
