"""A slot machine's rounds, worked out again from the header's strips and pays.

It reads each window plainly, symbol by symbol, and shares no arithmetic with the machine.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import accumulate, takewhile
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from games.errors import InputError, quote
from games.money import Amount, exact
from houseedge.journal.audit.referees.interface import RollReferee
from houseedge.journal.schema import Expected

Window = list[list[str]]
_STOPS = re.compile(r"[1-9][0-9]{0,8}(-[1-9][0-9]{0,8})+")
_WIN_ALONE = re.compile(r"[0-9]{1,30}(\.[0-9]{1,30}|/[1-9][0-9]{0,29})?")


_MAX_PAY = _MAX_DENOMINATOR = 10**9
_Reel = Annotated[list[str], Meta(max_length=2000)]
_Weight = Annotated[int, Meta(ge=0, le=10**9)]
_ByCount = Annotated[dict[int, str], Meta(max_length=60)]


class _ScatterEntry(msgspec.Struct):
    symbol: str | None = None
    pays: _ByCount = {}
    free_spins: dict[int, Annotated[int, Meta(ge=0, le=1000)]] = {}
    multiplier: Annotated[int, Meta(ge=1, le=1000)] = 1
    retrigger: bool = False


class _MachineEntry(msgspec.Struct):
    """The header's `machine`. Its limits keep the work on a roll small."""

    strips: Annotated[list[_Reel], Meta(min_length=3, max_length=6)]
    weights: list[list[_Weight]]
    rows: Annotated[int, Meta(ge=1, le=10)]
    lines: Literal["ways"] | Annotated[list[list[int]], Meta(min_length=1, max_length=500)]
    coins: Annotated[int, Meta(ge=1, le=10**6)]
    wild: str | None
    pays: Annotated[dict[str, _ByCount], Meta(max_length=100)]
    scatter: _ScatterEntry | None
    top_win: str | None = None

    def __post_init__(self) -> None:
        for strip, weights in zip(self.strips, self.weights, strict=True):
            if not self.rows <= len(strip) == len(weights) or not any(weights):
                raise ValueError("a strip must fill the window, and have a weight for each stop")
        for line in [] if self.lines == "ways" else self.lines:
            if len(line) != len(self.strips) or not 1 <= min(line) <= max(line) <= self.rows:
                raise ValueError("a line must cross each reel within the window")


class SlotReferee:
    wager = "spin"

    def __init__(self, description: Any) -> None:
        try:
            self._design = design = msgspec.convert(description, _MachineEntry, str_keys=True)
        except msgspec.ValidationError as error:
            raise InputError(f"the machine's description is malformed: {error!s:.120}") from error
        top = design.top_win
        self.top_win = None if top is None else Fraction(exact(top, "top_win"))
        self._paylines = [] if design.lines == "ways" else design.lines
        self._scatter = design.scatter or _ScatterEntry()
        self._scatter_pays = _amounts(self._scatter.pays)
        pays = {symbol: _amounts(table) for symbol, table in design.pays.items()}
        every = [pay for table in (*pays.values(), self._scatter_pays) for pay in table.values()]
        denominators = accumulate((pay.denominator for pay in every), math.lcm)
        if any(not 0 <= pay <= _MAX_PAY for pay in every) or any(
            denominator > _MAX_DENOMINATOR for denominator in denominators
        ):
            raise InputError("a pay of the machine is out of range")
        self._tickets = [list(accumulate(weights)) for weights in design.weights]
        self._strips = [strip * 2 for strip in design.strips]
        self._pays = {
            symbol: [_entry(table, count) for count in range(len(design.strips) + 1)]
            for symbol, table in pays.items()
        }

    def win(self, outcome: str, bits: Callable[[int], int] | None) -> Fraction:
        if bits is None and _WIN_ALONE.fullmatch(outcome):
            return Fraction(outcome)
        design, total, due, spins = self._design, Fraction(0), 1, outcome.split(" ")
        scatter = self._scatter
        for number, spin in enumerate(spins):
            if number == due:
                raise Expected(f"{due - 1} free spins, found {len(spins) - 1}")
            window = self._window(spin, number, bits)
            scatters = sum(column.count(scatter.symbol or "") for column in window)
            from_the_left = self._lines(window) if self._paylines else self._ways(window)
            if from_the_left or scatters:
                won = Fraction(from_the_left, design.coins) + _entry(self._scatter_pays, scatters)
                total += won * scatter.multiplier if number else won
            if scatter.retrigger or not number:
                due += int(_entry(scatter.free_spins, scatters))
        if len(spins) < due:
            raise Expected(f"{due - 1} free spins or more, found {len(spins) - 1}")
        if self.top_win is not None and total > self.top_win and not scatter.retrigger:
            raise Expected(f"a win of at most the header's top_win, found {total}")
        return total

    def _window(self, spin: str, number: int, bits: Callable[[int], int] | None) -> Window:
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
                raise Expected(f"the seed's stops {expected!r}{which}, found {quote(spin)}")
        elif len(stops) != reels or not all(
            stop <= len(weights) and weights[stop - 1]
            for stop, weights in zip(stops, design.weights, strict=True)
        ):
            raise Expected(f"a stop of each of the {reels} reels, found {quote(spin)}")
        pairs = zip(stops, self._strips, strict=True)
        return [strip[stop - 1 : stop - 1 + design.rows] for stop, strip in pairs]

    def _lines(self, window: Window) -> Amount:
        wild = self._design.wild
        total: Amount = 0
        for line in self._paylines:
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


def _amounts(table: Mapping[int, str]) -> dict[int, Amount]:
    return {count: exact(pay, "a pay") for count, pay in table.items()}


def _entry(table: Mapping[int, Amount], count: int) -> Amount:
    """The largest count reached applies."""
    return next((table[n] for n in range(count, 0, -1) if n in table), 0)


REFEREE: type[RollReferee] = SlotReferee
