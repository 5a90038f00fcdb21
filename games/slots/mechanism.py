"""How a machine works: its design as tables for the steps, and a round from its stops."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import NamedTuple

import attrs

from games.errors import InputError
from games.game import Outcome
from games.money import Amount, ExactFraction, tidy
from games.settings import written
from games.slots.design import BOTH, Design, reached
from games.slots.glances import Glances
from games.slots.steps import GIVE_UP, MAX_FALLS, Cells, Tables, play_round
from games.slots.wins import Lines, Payer, Reel, Ways

MAX_UNITS = 2**55
"""The most that one window may pay, in units, so that windows can be counted in 64 bits."""
_OWN_PAY_UNITS = 9 * 10**6
"""What a subclass pays is kept to this share of a coin, or finer."""
_FALLS_TOLD_APART = 10
RUNS, SCATTERS, OWN_PAY, FALLS = "lines", "scatters", "own", "falls"

Look = Callable[[Cells, int, int, int, int], int]
"""As `steps.spin` takes."""
Stops = tuple[int, ...]


@attrs.frozen(eq=False)
class Win(Outcome):
    """A slot machine's round known only by its win, which is also its name.

    Attributes:
        win: What the round paid back, in multiples of the stake.
    """

    win: Amount
    _meter: Amount = attrs.field(default=0, kw_only=True, repr=False)
    """What a jackpot paid on top, in stakes."""

    @staticmethod
    def _of(win: Fraction) -> "Win":
        return Win(str(written(win)), tidy(win))

    def _is_meant_by(self, other: object) -> bool:
        if isinstance(other, str):
            return str(other) in (self.name, str(written(self.win)))
        return isinstance(other, Real) and not isinstance(other, bool) and other == self.win

    def _fix(self, other: object) -> str:
        return "compare its .win with a number"


@attrs.frozen(eq=False)
class Spin(Win):
    """A slot machine's round as it was spun. It is named by its stops, as in `7-19-3 2-2-14`.

    Attributes:
        stops: Where each reel stopped, from 1: in the paid spin, and then in each free spin.
        jackpot: Whether it hit the progressive jackpot, whose meter is paid on top of `win`.
    """

    stops: tuple[Stops, ...]
    jackpot: bool = False

    @property
    def free_spins(self) -> int:
        """How many free spins were played."""
        return len(self.stops) - 1


class Hit(NamedTuple):
    """A kind of thing that the steps count: so many of a symbol, and its pay in units."""

    part: str
    symbol: str = ""
    length: int = 0
    pay: int = 0
    factor: int = 1
    """The wild's multiplier, which is in the pay."""
    from_right: bool = False


class Mechanism:
    """A design in whole numbers. Symbols are numbered, and `units` of a win make one stake."""

    def __init__(self, design: Design) -> None:
        self.design = design
        scale = math.lcm(design.denominator, _OWN_PAY_UNITS if design.own_pay else 1)
        self.units = design.coins * scale
        strips = [*design.strips, *design.free_strips]
        self.symbols = list(dict.fromkeys(symbol for strip in strips for symbol in strip))
        self.number = {symbol: n for n, symbol in enumerate(self.symbols)}
        self._strips = [
            Reel([self.number[symbol] for symbol in strip], weights, design.rows)
            for strip, weights in zip(strips, [*design.weights, *design.free_weights], strict=True)
        ]
        count = len(design.strips)
        self.reel_sets = self._strips[:count], self._strips[count:]
        """For paid spins, and for free ones."""
        self.reels, self._name = self.reel_sets[0], "-".join(["%d"] * count)
        factors = sorted({1, *(wild.multiplier for wild in design.wilds)})
        payers = [self._payer(name, scale, factors) for name in design.pays]
        sides = 1 + (design.direction == BOTH)
        self.rule = (
            Lines(design.lines, payers, factors, sides, len(self.symbols))
            if design.lines
            else Ways(payers, factors, count, sides, design.rows)
        )
        self.kinds = self._kinds()
        self.most = self.rule.most + sum(
            max(hit.pay for hit in self.kinds if hit[:2] == (SCATTERS, each.symbol))
            for each in design.scatters
        )
        """No window pays more."""
        self.tables = self._tables()
        if self.most * max(self.tables.multipliers) > MAX_UNITS:
            raise InputError("pays has numbers too large for so many decimals; round them")
        if self.tables.cap > MAX_UNITS:
            raise InputError("max_win is too large for pays with so many decimals; lower it")

    def _payer(self, name: str, scale: int, factors: list[int]) -> Payer:
        design, levels = self.design, [0] * len(self.symbols)
        roles = design.roles.get(name, [])
        for wild in [] if "scatter" in roles else design.wilds:
            levels[self.number[wild.symbol]] = 1 + factors.index(wild.multiplier)
        for symbol in design.groups.get(name, [name]):
            levels[self.number[symbol]] = 1
        pays = [int(reached(design.pays[name], n) * scale) for n in range(len(self.reels) + 1)]
        return Payer(pays, levels, ("wild" in roles, self.number.get(name, -1)))

    def _kinds(self) -> list[Hit]:
        """The runs, in the order of `steps.run_kind`, and then the others."""
        design, rule = self.design, self.rule
        runs = [
            Hit(RUNS, name, length, pay * factor, factor, from_right)
            for from_right in (False, True)
            for name, payer in zip(design.pays, rule.payers, strict=True)
            for length, pay in enumerate(payer.pays)
            for factor in rule.factors
        ]
        scatters = [
            Hit(SCATTERS, each.symbol, count, int(reached(each.pays, count) * self.units))
            for each in design.scatters
            for count in range(design.rows * len(self.reels) + 1)
        ]
        return [*(runs or [Hit(RUNS)]), *scatters, Hit(OWN_PAY, pay=1), Hit(FALLS)]

    def _tables(self) -> Tables:
        design, rule, number = self.design, self.rule, self.number
        lines, moves, runs = [], [], []
        if isinstance(rule, Lines):
            lines = [[n * design.rows + row for n, row in enumerate(line)] for line in rule.lines]
            moves, runs = rule.moves, rule.runs
        scatters = {each.symbol: each for each in design.scatters}

        def awards(hit: Hit) -> list[int]:
            if hit.part != SCATTERS:
                return [0, 0]
            spins = int(reached(scatters[hit.symbol].free_spins, hit.length))
            return [spins, spins * scatters[hit.symbol].retrigger]

        wilds = sorted(design.wilds, key=lambda wild: -wild.multiplier)[::-1]
        expanding = [number[wild.symbol] for wild in wilds if wild.expands]
        jackpot = number[design.jackpot.symbol] if design.jackpot else -1
        glances = Glances(rule, design.rows, len(number), jackpot)
        counts = (n for each in design.scatters for n in (*each.pays, *each.free_spins))
        multipliers = design.cascade + design.cascade[-1:] * (
            _FALLS_TOLD_APART - len(design.cascade)
        )
        return Tables(
            reels=rule.reels,
            rows=design.rows,
            stops=[len(reel.shown) for reel in self._strips],
            strips=[reel.wrapped for reel in self._strips],
            tickets=[reel.tickets for reel in self._strips],
            paths=glances.paths,
            by_cell=glances.by_cell(),
            by_stop=glances.by_stop(self._strips, expanding),
            sightings=[
                [sum(self.symbols[s] in scatters for s in column) for column in reel.shown]
                for reel in self._strips
            ],
            fewest_scatters=min(counts, default=rule.reels * design.rows + 1),
            expanding=expanding,
            sides=rule.sides,
            lines=[line[::step] for line in lines for step in (1, -1)[: rule.sides]],
            moves=moves,
            runs=runs,
            levels=[payer.levels for payer in rule.payers],
            top_level=len(rule.factors),
            pays=[hit.pay for hit in self.kinds],
            lengths=[hit.length for hit in self.kinds],
            scatters=[number[symbol] for symbol in scatters],
            first_scatter=sum(hit.part == RUNS for hit in self.kinds),
            awards=[awards(hit) for hit in self.kinds],
            jackpot=jackpot,
            cascades=bool(design.cascade),
            multipliers=multipliers or [1],
            free_multiplier=design.multiplier,
            cap=int((design.max_win or 0) * self.units),
            limit=math.inf,
        )

    def new_cells(self, counting: bool = False) -> Cells:
        t = self.tables
        landed = [0] * (t.reels * t.rows)
        hits = [[0] * len(t.pays) for _ in t.multipliers * 2] if counting else None
        return Cells([], landed, landed[:] if t.expanding else landed, landed[:], hits)

    def names(self, cells: Sequence[int]) -> list[list[str]]:
        """A window's symbols, row by row."""
        rows = self.design.rows
        return [[self.symbols[symbol] for symbol in cells[row::rows]] for row in range(rows)]

    def play(
        self, stop: Callable[[Sequence[Reel], int], list[int]], look: Look | None = None
    ) -> Spin:
        """A round. `stop` says where some reels come to rest, from 0, after so many spins."""
        played, names = list[Stops](), []

        def source(free: int, spins: int) -> list[int]:
            stops = stop(self.reel_sets[free], spins)
            played.append(tuple([at + 1 for at in stops]))
            names.append(self._name % played[-1])
            return stops

        total, spins, jackpot = play_round(self.tables, self.new_cells(), source, look)
        if total == GIVE_UP:
            raise endless_free_spins() if spins else self.endless_cascade(played[-1])
        return Spin(
            " ".join(names), total and _in_stakes(total, self.units), tuple(played), jackpot > 0
        )

    def endless_cascade(self, stops: Sequence[int]) -> InputError:
        fix = "lower max_win" if self.design.max_win else "set max_win"
        return InputError(
            f"cascade can go on for ever: from the stops {'-'.join(map(str, stops))} it does not "
            f"end within {MAX_FALLS:,} falls; {fix}, or change the strips"
        )

    @property
    def step(self) -> Fraction:
        """Every win but a jackpot is a whole multiple of this share of the stake."""
        pays = (hit.pay for hit in self.kinds if hit.part != OWN_PAY or self.design.own_pay)
        return Fraction(math.gcd(*pays, self.tables.cap), self.units)


@lru_cache(maxsize=4096)
def _in_stakes(win: int, units: int) -> Amount:
    return ExactFraction(win, units) if win % units else win // units


def endless_free_spins(mean: Fraction | None = None) -> InputError:
    awards = "1 or" if mean is None else f"{float(mean):.4g}"
    return InputError(
        f"scatter.retrigger never ends on average, as a spin awards {awards} more; bring that "
        "below 1, with fewer scatters or fewer free spins"
    )
