"""A slot machine's rounds, worked out again from the header's strips and pays.

It reads each window plainly, symbol by symbol, and shares no arithmetic with the machine.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from games.errors import InputError, quote
from games.money import Amount, exact
from houseedge.journal.audit.referees.interface import Paid, RollReferee
from houseedge.journal.schema import Expected

Window = list[list[str]]
Cell = tuple[int, int]
"""A reel and a row."""
_STOPS = re.compile(r"[1-9][0-9]{0,8}(-[1-9][0-9]{0,8})+")
_WIN_ALONE = re.compile(r"[0-9]{1,30}(\.[0-9]{1,30}|/[1-9][0-9]{0,29})?")


_MAX_PAY = _MAX_DENOMINATOR = 10**9
_MAX_FALLS = 20_000
_Reel = Annotated[list[str], Meta(max_length=2000)]
_Weight = Annotated[int, Meta(ge=0, le=10**9)]
_Times = Annotated[int, Meta(ge=1, le=1000)]
_ByCount = Annotated[dict[int, str], Meta(max_length=80)]
_Symbols = Annotated[list[str], Meta(max_length=100)]


class _WildEntry(msgspec.Struct):
    symbol: str
    multiplier: _Times = 1
    expands: bool = False


class _ScatterEntry(msgspec.Struct):
    symbol: str | None = None
    pays: _ByCount = {}
    free_spins: dict[int, Annotated[int, Meta(ge=0, le=1000)]] = {}
    multiplier: _Times = 1
    retrigger: bool = False


class _JackpotEntry(msgspec.Struct):
    symbol: str
    seed: str
    contribution: str
    link: str | None = None


class _MachineEntry(msgspec.Struct):
    """The header's `machine`. Its limits keep the work on a roll small."""

    strips: Annotated[list[_Reel], Meta(min_length=3, max_length=8)]
    weights: list[list[_Weight]]
    rows: Annotated[int, Meta(ge=1, le=10)]
    lines: Literal["ways"] | Annotated[list[list[int]], Meta(min_length=1, max_length=500)]
    coins: Annotated[int, Meta(ge=1, le=10**6)]
    wild: str | Annotated[list[_WildEntry], Meta(max_length=8)] | None
    pays: Annotated[dict[str, _ByCount], Meta(max_length=120)]
    scatter: _ScatterEntry | Annotated[list[_ScatterEntry], Meta(max_length=4)] | None
    direction: Literal["left", "both"] = "left"
    groups: Annotated[dict[str, _Symbols], Meta(max_length=20)] = {}
    free_strips: list[_Reel] = []
    free_weights: list[list[_Weight]] = []
    cascade: Annotated[list[_Times], Meta(max_length=100)] = []
    max_win: str | None = None
    jackpot: _JackpotEntry | None = None
    own_pay: bool = False
    top_win: str | None = None

    def __post_init__(self) -> None:
        if not self.free_strips:
            self.free_strips, self.free_weights = self.strips, self.weights
        if not len(self.strips) == len(self.weights) == len(self.free_strips):
            raise ValueError("each reel needs its strips and their weights")
        every = zip(self.strips + self.free_strips, self.weights + self.free_weights, strict=True)
        for strip, weights in every:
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
        top, jackpot = design.top_win, design.jackpot
        self.top_win = None if top is None else Fraction(exact(top, "top_win"))
        self.contribution = Fraction(exact(jackpot.contribution, "a share") if jackpot else 0)
        self.link, self.on_trust = jackpot.link if jackpot else None, design.own_pay
        self.has_meter = jackpot is not None
        self._seed = exact(jackpot.seed, "the jackpot's seed") if jackpot else 0
        self._cap = None if design.max_win is None else exact(design.max_win, "max_win")
        self._lines = [
            [(reel, row - 1) for reel, row in enumerate(line)]
            for line in ([] if design.lines == "ways" else design.lines)
        ]
        wilds = [_WildEntry(design.wild)] if isinstance(design.wild, str) else design.wild or []
        self._expanding = [wild for wild in wilds if wild.expands]
        scatters = design.scatter or []
        scatters = scatters if isinstance(scatters, list) else [scatters]
        self._scatters = [(each, _amounts(each.pays)) for each in scatters]
        self._free_times = next((s.multiplier for s in scatters if any(s.free_spins.values())), 1)
        pays = {symbol: _amounts(table) for symbol, table in design.pays.items()}
        tables = [*pays.values(), *(table for _, table in self._scatters)]
        every = [pay for table in tables for pay in table.values()] + [self._cap or 0]
        denominators = accumulate((pay.denominator for pay in every), math.lcm)
        if any(not 0 <= pay <= _MAX_PAY for pay in (*every, self._seed, self.contribution)) or any(
            denominator > _MAX_DENOMINATOR for denominator in denominators
        ):
            raise InputError("a pay of the machine is out of range")
        self._reels = [
            [(strip, list(accumulate(each))) for strip, each in zip(strips, weights, strict=True)]
            for strips, weights in (
                (design.strips, design.weights),
                (design.free_strips, design.free_weights),
            )
        ]
        self._payers: list[tuple[dict[str, int], list[Amount]]] = []
        """For each pay: the symbols that carry its run on, each with its multiplier."""
        for name, table in pays.items():
            is_scatter = any(name == each.symbol for each in scatters)
            times = {} if is_scatter else {wild.symbol: wild.multiplier for wild in wilds}
            times |= dict.fromkeys(design.groups.get(name, [name]), 1)
            self._payers.append((times, [_entry(table, n) for n in range(len(design.strips) + 1)]))
        self._starting: dict[str, list[tuple[dict[str, int], list[Amount]]]] = {}
        for payer in self._payers:
            for symbol in payer[0]:
                self._starting.setdefault(symbol, []).append(payer)

    def win(self, outcome: str, bits: Callable[[int], int] | None) -> Paid:
        if bits is None and _WIN_ALONE.fullmatch(outcome):
            return Paid(Fraction(outcome))
        total, jackpot = (self._as_named if self.on_trust else self._round)(outcome, bits)
        if self._cap is not None:
            total = min(total, Fraction(self._cap))
        total += self._seed * jackpot
        retriggers = any(each.retrigger for each, _ in self._scatters)
        if self.top_win is not None and total > self.top_win and not retriggers:
            raise Expected(f"a win of at most the header's top_win, found {total}")
        return Paid(total, jackpot)

    def _as_named(self, outcome: str, bits: Callable[[int], int] | None) -> tuple[Fraction, bool]:
        spins, _, paid = outcome.partition("=")
        if not _WIN_ALONE.fullmatch(win := paid.removesuffix("+jackpot")):
            raise Expected(f"the stops, and the win after an equals sign, found {quote(outcome)}")
        for number, spin in enumerate(spins.split(" ")):
            self._stops(spin, number, bits)
        return Fraction(win), win != paid

    def _round(self, outcome: str, bits: Callable[[int], int] | None) -> tuple[Fraction, bool]:
        total, due, jackpot, spins = Fraction(0), 1, False, outcome.split(" ")
        for number, spin in enumerate(spins):
            if number == due:
                raise Expected(f"{due - 1} free spins, found {len(spins) - 1}")
            won, awarded, hit = self._spin(self._stops(spin, number, bits), number > 0)
            if won:
                total += won * self._free_times if number else won
            due, jackpot = due + awarded, jackpot or hit
        if len(spins) < due:
            raise Expected(f"{due - 1} free spins or more, found {len(spins) - 1}")
        return total, jackpot

    def _stops(self, spin: str, number: int, bits: Callable[[int], int] | None) -> list[int]:
        reels = [tickets for _, tickets in self._reels[number > 0]]
        stops = [int(stop) for stop in spin.split("-")] if _STOPS.fullmatch(spin) else []
        if bits is not None:
            drawn = [
                1 + bisect_right(tickets, bits(number * len(reels) + reel) * tickets[-1] >> 64)
                for reel, tickets in enumerate(reels, 1)
            ]
            if stops != drawn:
                which = f" for free spin {number}" if number else ""
                expected = "-".join(map(str, drawn))
                raise Expected(f"the seed's stops {expected!r}{which}, found {quote(spin)}")
        elif len(stops) != len(reels) or not all(
            stop <= len(tickets) and tickets[stop - 1] > [0, *tickets][stop - 1]
            for stop, tickets in zip(stops, reels, strict=True)
        ):
            raise Expected(f"a stop of each of the {len(reels)} reels, found {quote(spin)}")
        return stops

    def _spin(self, stops: list[int], free: bool) -> tuple[Amount, int, bool]:
        """Its win in stakes, its free spins and whether it hit the jackpot, over all its falls."""
        design, strips = self._design, [strip for strip, _ in self._reels[free]]
        tops, rows = [stop - 1 for stop in stops], range(design.rows)
        landed = [
            [s[(top + row) % len(s)] for row in rows] for s, top in zip(strips, tops, strict=True)
        ]
        total: Amount = 0
        awarded, jackpot = 0, False
        for fall in range(_MAX_FALLS):
            window = [self._expanded(column) for column in landed] if self._expanding else landed
            runs = list(self._line_wins(window) if self._lines else self._way_wins(window))
            gone = {cell for _, cells in runs for cell in cells}
            won = Fraction(sum(pay for pay, _ in runs), design.coins) if runs else 0
            for scatter, pays in self._scatters:
                cells = _cells_of(scatter.symbol, landed)
                pay = _entry(pays, len(cells))
                spins = _entry(scatter.free_spins, len(cells)) * (scatter.retrigger or not free)
                if pay or spins:
                    won, awarded, gone = won + pay, awarded + int(spins), gone | cells
            if design.jackpot and (full := self._full_of(design.jackpot.symbol, window)):
                jackpot, gone = True, gone | full
            total += (
                won * design.cascade[min(fall, len(design.cascade) - 1)] if design.cascade else won
            )
            if not (design.cascade and gone) or (self._cap is not None and total >= self._cap):
                return total, awarded, jackpot
            for reel, strip in enumerate(strips):
                landed[reel] = [landed[reel][row] for row in rows if (reel, row) not in gone]
                while len(landed[reel]) < design.rows:
                    tops[reel] -= 1
                    landed[reel].insert(0, strip[tops[reel] % len(strip)])
        raise Expected(f"a cascade that ends within {_MAX_FALLS:,} falls")

    def _expanded(self, column: list[str]) -> list[str]:
        if wilds := [wild for wild in self._expanding if wild.symbol in column]:
            return [max(wilds, key=lambda wild: wild.multiplier).symbol] * len(column)
        return column

    def _line_wins(self, window: Window) -> Iterator[tuple[Amount, list[Cell]]]:
        for line in self._lines:
            shown = [window[reel][row] for reel, row in line]
            pay, length = self._best(shown)
            if pay:
                yield pay, line[:length]
            if self._design.direction == "both":
                back_pay, back_length = self._best(shown[::-1])
                if back_pay and not (pay and length == back_length == len(line)):
                    yield back_pay, line[-back_length:]

    def _best(self, shown: list[str]) -> tuple[Amount, int]:
        """The pay and the length of a line's best run. Of two that pay alike, it is the longer."""
        best: tuple[Amount, int] = 0, 0
        for times, pays in self._starting.get(shown[0], ()):
            length = 1
            while length < len(shown) and shown[length] in times:
                length += 1
            if pays[length]:
                best = max(best, (pays[length] * max(times[s] for s in shown[:length]), length))
        return best

    def _way_wins(self, window: Window) -> Iterator[tuple[Amount, list[Cell]]]:
        reels = list(enumerate(window))
        for backwards in (False, True) if self._design.direction == "both" else (False,):
            for times, pays in self._payers:
                ways, cells, length = {1: 1}, list[Cell](), 0  # by their largest multiplier
                for reel, column in reels[::-1] if backwards else reels:
                    if not (rows := [row for row, shown in enumerate(column) if shown in times]):
                        break
                    before, ways, length = ways, {}, length + 1
                    for row in rows:
                        cells.append((reel, row))
                        for most, count in before.items():
                            larger = max(most, times[column[row]])
                            ways[larger] = ways.get(larger, 0) + count
                if pays[length] and not (backwards and length == len(window)):
                    yield pays[length] * sum(most * count for most, count in ways.items()), cells

    def _full_of(self, symbol: str, window: Window) -> set[Cell]:
        """The cells of the lines, or ways, that have nothing but this symbol."""
        cells = _cells_of(symbol, window)
        if not self._lines:
            return cells if all(symbol in column for column in window) else set()
        return {cell for line in self._lines if cells.issuperset(line) for cell in line}


def _cells_of(symbol: str | None, window: Window) -> set[Cell]:
    return {
        (reel, row)
        for reel, column in enumerate(window)
        if symbol in column
        for row, shown in enumerate(column)
        if shown == symbol
    }


def _amounts(table: Mapping[int, str]) -> dict[int, Amount]:
    return {count: exact(pay, "a pay") for count, pay in table.items()}


def _entry(table: Mapping[int, Amount], count: int) -> Amount:
    """The largest count reached applies."""
    return next((table[n] for n in range(count, 0, -1) if n in table), 0)


REFEREE: type[RollReferee] = SlotReferee
