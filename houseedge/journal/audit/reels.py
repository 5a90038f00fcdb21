"""A slot machine's rounds, worked out again from the header's strips and pays.

It reads each window plainly, symbol by symbol, and shares no arithmetic with the machine.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import accumulate, takewhile
from typing import Any

from games.errors import quote
from games.money import Amount, exact
from games.slots.design import arguments_in, checked
from houseedge.journal.schema import Fault

Window = list[list[str]]
_STOPS = re.compile(r"[1-9][0-9]{0,8}(-[1-9][0-9]{0,8})+")
_WIN_ALONE = re.compile(r"[0-9]{1,30}(\.[0-9]{1,30}|/[1-9][0-9]{0,29})?")


class Reels:
    def __init__(self, description: Mapping[str, Any]) -> None:
        self._design = design = checked(**arguments_in(description))
        top = description.get("top_win")
        self.top_win = None if top is None else Fraction(exact(top, "top_win"))
        """What the bank sets aside for a stake. The header gives it only if the bank is finite."""
        self._tickets = [list(accumulate(weights)) for weights in design.weights]
        self._strips = [strip * 2 for strip in design.strips]
        self._pays = {
            symbol: [_entry(table, count) for count in range(len(design.strips) + 1)]
            for symbol, table in design.pays.items()
        }

    def win(self, outcome: str, bits: Callable[[int], int] | None, line: int) -> Fraction:
        """What the roll pays, in stakes. `bits` gives the round's draws, if there is a seed."""
        if bits is None and _WIN_ALONE.fullmatch(outcome):
            return Fraction(outcome)
        design, total, due, spins = self._design, Fraction(0), 1, outcome.split(" ")
        for number, spin in enumerate(spins):
            if number == due:
                raise Fault(line, f"expected {due - 1} free spins, found {len(spins) - 1}")
            window = self._window(spin, number, bits, line)
            scatters = sum(column.count(design.scatter or "") for column in window)
            from_the_left = self._lines(window) if design.lines else self._ways(window)
            if from_the_left or scatters:
                won = Fraction(from_the_left, design.coins) + _entry(design.scatter_pays, scatters)
                total += won * design.multiplier if number else won
            if design.retrigger or not number:
                due += int(_entry(design.free_spins, scatters))
        if len(spins) < due:
            raise Fault(line, f"expected {due - 1} free spins or more, found {len(spins) - 1}")
        if self.top_win is not None and total > self.top_win and not design.retrigger:
            raise Fault(line, f"expected a win of at most the header's top_win, found {total}")
        return total

    def _window(
        self, spin: str, number: int, bits: Callable[[int], int] | None, line: int
    ) -> Window:
        design, reels = self._design, len(self._strips)
        stops = [int(stop) for stop in spin.split("-")] if _STOPS.fullmatch(spin) else []
        if bits is not None:
            drawn = [
                1 + bisect_right(tickets, bits(number * reels + reel) * tickets[-1] >> 64)
                for reel, tickets in enumerate(self._tickets, 1)
            ]
            if stops != drawn:
                which = f" for free spin {number}" if number else ""
                expected = "-".join(map(str, drawn))
                raise Fault(
                    line, f"expected the seed's stops {expected!r}{which}, found {quote(spin)}"
                )
        elif len(stops) != reels or not all(
            stop <= len(weights) and weights[stop - 1]
            for stop, weights in zip(stops, design.weights, strict=True)
        ):
            raise Fault(line, f"expected a stop of each of the {reels} reels, found {quote(spin)}")
        pairs = zip(stops, self._strips, strict=True)
        return [strip[stop - 1 : stop - 1 + design.rows] for stop, strip in pairs]

    def _lines(self, window: Window) -> Amount:
        wild = self._design.wild
        total: Amount = 0
        for line in self._design.lines or []:
            shown = [column[row - 1] for column, row in zip(window, line, strict=True)]
            best: Amount = 0
            for symbol in self._pays if shown[0] == wild else self._pays.keys() & shown[:1]:
                run = sum(1 for _ in takewhile((symbol, wild).__contains__, shown))
                best = max(best, self._pays[symbol][run])
            total += best
        return total

    def _ways(self, window: Window) -> Amount:
        wild = self._design.wild
        total: Amount = 0
        for symbol, pays in self._pays.items():
            counts = (sum(shown in (symbol, wild) for shown in column) for column in window)
            run = list(takewhile(bool, counts))
            total += math.prod(run) * pays[len(run)]
        return total


def _entry(table: Mapping[int, Amount], count: int) -> Amount:
    """The largest count reached applies."""
    return next((table[n] for n in range(count, 0, -1) if n in table), 0)
