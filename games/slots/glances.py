"""The tables by which a glance at a window rules out the paths that cannot win.

A glance may let through a path that then pays nothing, but never drops one that pays.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from operator import or_

from games.slots.steps import WORD
from games.slots.wins import Column, Lines, Reel, Ways

_MAX_WORDS = 16
"""Past this many, payers share their lanes."""

Table = list[list[list[int]]]


class Glances:
    def __init__(self, rule: Lines | Ways, rows: int, symbols: int, jackpot: int) -> None:
        lines = rule.lines if isinstance(rule, Lines) else []
        self.paths = min(WORD, max(1, len(lines or rule.payers) * rule.sides))
        runs = [
            (
                [symbol for symbol, level in enumerate(payer.levels) if level],
                next((length for length, pay in enumerate(payer.pays) if pay), 0),
            )
            for payer in rule.payers
        ]
        runs += [([jackpot], rule.reels)] * (jackpot >= 0)
        # With ways, a payer's paths are its own, so all share one lane of one word.
        lanes = WORD // self.paths if lines else 1
        self._words, self._rows = min(_MAX_WORDS, -(-len(runs) // lanes)) if lines else 1, rows
        self._bits = [[0] * symbols for _ in range(rule.reels * rows)]
        """By cell and symbol, with all the words in one number."""
        past = [0] * rule.reels
        for number, (matching, shortest) in enumerate(runs):
            word, lane = divmod(number % (self._words * lanes), lanes)
            for n, side in product(range((len(lines) or 1) * bool(shortest)), range(rule.sides)):
                path = (n if lines else number) * rule.sides + side
                bit = 1 << word * WORD + lane * self.paths + path % self.paths
                for step, reel in enumerate(range(rule.reels)[:: -1 if side else 1]):
                    if step >= shortest:
                        past[reel] |= bit
                        continue
                    for row, symbol in product(
                        [lines[n][reel]] if lines else range(rows), matching
                    ):
                        self._bits[reel * rows + row][symbol] |= bit
        self._bits = [
            [bits | past[n // rows] for bits in each] for n, each in enumerate(self._bits)
        ]

    def by_cell(self) -> Table:
        return self._in_words(self._bits)

    def by_stop(self, strips: Sequence[Reel], expanding: Sequence[int]) -> Table:
        def of(strip: int, column: Column) -> int:
            first, wilds = strip * self._rows % len(self._bits), set(expanding) & set(column)
            cells = enumerate(column, first)
            return reduce(or_, (self._bits[n][s] for n, own in cells for s in (own, *wilds)))

        return self._in_words([[of(n, c) for c in reel.shown] for n, reel in enumerate(strips)])

    def _in_words(self, table: list[list[int]]) -> Table:
        return [
            [[(bits >> word * WORD) % 2**WORD for bits in row] for row in table]
            for word in range(self._words)
        ]
