"""How a machine works: a round from its stops, and what can be counted from its strips."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from numbers import Real

import attrs

from games.errors import InputError
from games.game import Outcome
from games.money import Amount, ExactFraction, tidy
from games.settings import written
from games.slots.design import Design, reached
from games.slots.rounds import Rounds, Spins
from games.slots.wins import Hits, Lines, Reel, Ways

MAX_UNITS = 2**55
"""The most that one window may pay, in units, so that windows can be counted in 64 bits."""

Stops = tuple[int, ...]


@attrs.frozen(eq=False)
class Win(Outcome):
    """A slot machine's round known only by its win, which is also its name.

    Attributes:
        win: What the round paid back, in multiples of the stake.
    """

    win: Amount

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
    """

    stops: tuple[Stops, ...]

    @property
    def free_spins(self) -> int:
        """How many free spins were played."""
        return len(self.stops) - 1


class Mechanism:
    """A design in whole numbers. Symbols are numbered, and `units` of a win make one stake."""

    def __init__(self, design: Design) -> None:
        self.design, scale = design, design.denominator
        self.units = design.coins * scale
        self.symbols = list(dict.fromkeys(symbol for strip in design.strips for symbol in strip))
        number: dict[str | None, int] = {symbol: n for n, symbol in enumerate(self.symbols)}
        self.reels = [
            Reel([number[symbol] for symbol in strip], weights, design.rows)
            for strip, weights in zip(design.strips, design.weights, strict=True)
        ]
        self.cycle = math.prod(reel.total for reel in self.reels)
        """The weight of all windows."""
        self.pays = {
            number[symbol]: [int(reached(table, n) * scale) for n in range(len(self.reels) + 1)]
            for symbol, table in design.pays.items()
        }
        wild, self.scatter = number.get(design.wild), number.get(design.scatter)
        self.rule = (
            Lines(design.lines, self.pays, wild, len(self.symbols))
            if design.lines
            else Ways(self.pays, wild, design.rows)
        )
        counts = range(design.rows * len(self.reels) + 1)
        self.scatter_wins = [int(reached(design.scatter_pays, n) * self.units) for n in counts]
        self.awards = [int(reached(design.free_spins, n)) for n in counts]
        if self.rule.most + max(self.scatter_wins) > MAX_UNITS:
            raise InputError("pays has numbers too large for so many decimals; round them")
        if design.retrigger and self.mean_award >= 1:
            raise InputError(
                f"scatter.retrigger never ends on average, as a spin awards "
                f"{float(self.mean_award):.4g} more; bring that below 1, with fewer scatters "
                "or fewer free spins"
            )

    def play(self, stop: Callable[[Reel], int]) -> Spin:
        """A round, in which `stop` says where each reel in turn comes to rest, counting from 0."""
        design, played, names, total, left = self.design, list[Stops](), [], 0, 1
        while left:
            stops = [stop(reel) for reel in self.reels]
            window = [reel.shown[at] for reel, at in zip(self.reels, stops, strict=True)]
            scatters = sum([column.count(self.scatter) for column in window])
            win = self.rule.win(window) + self.scatter_wins[scatters]
            total += win * design.multiplier if played else win
            left += (self.awards[scatters] if design.retrigger or not played else 0) - 1
            played.append(tuple([at + 1 for at in stops]))
            names.append("-".join(map(str, played[-1])))
        in_stakes = ExactFraction(total, self.units) if total % self.units else total // self.units
        return Spin(" ".join(names), in_stakes, tuple(played))

    def spin(self, bits: Callable[[int], int]) -> Spin:
        """A round. `bits` gives 64 random bits for each reel that stops in it, counting from 1."""
        draws = itertools.count(1)
        return self.play(lambda reel: reel.stop(bits(next(draws))))

    def top_win(self) -> Amount:
        """What a Bank sets aside, in stakes: the most that a round can pay without a retrigger.

        If the windows are too many to count, it is as if every line could pay its most at once.
        """
        most = self.rule.most + max(self.scatter_wins), max(self.awards)
        spins = list(self.spins or [most])
        free = self.design.multiplier * max(win for win, _ in spins)
        return tidy(Fraction(max(win + n * free for win, n in spins), self.units))

    @property
    def step(self) -> Fraction:
        """Every win is a whole multiple of this share of the stake."""
        pays = (pay for table in self.pays.values() for pay in table)
        return Fraction(math.gcd(*pays, *self.scatter_wins), self.units)

    @cached_property
    def hits(self) -> Hits:
        return self.rule.hits(self.reels)

    @cached_property
    def scatters(self) -> Mapping[int, int]:
        """The weight of the windows that show each number of scatters."""
        weights = Counter({0: 1})
        for reel in self.reels:
            before, weights, shown = weights, Counter(), Counter[int]()
            for column, weight in reel.columns.items():
                shown[column.count(self.scatter)] += weight
            for count, weight in before.items():
                for more, stops in shown.items():
                    weights[count + more] += weight * stops
        return dict(sorted(weights.items()))

    @cached_property
    def mean_award(self) -> Fraction:
        """The free spins that one spin awards, on average."""
        return Fraction(sum(self.awards[n] * w for n, w in self.scatters.items()), self.cycle)

    @property
    def mean_free_spins(self) -> Fraction:
        """The free spins of a round, on average, with any that are retriggered."""
        return self.mean_award / (1 - self.mean_award * self.design.retrigger)

    @property
    def parts(self) -> dict[str, Fraction]:
        lines = sum(self.pays[symbol][n] * hits for (symbol, n), hits in self.hits.items())
        scatters = sum(self.scatter_wins[n] * weight for n, weight in self.scatters.items())
        free = (lines + scatters) * self.design.multiplier * self.mean_free_spins
        share = ExactFraction(1, self.cycle * self.units)
        return {"lines": lines * share, "scatters": scatters * share, "free_spins": free * share}

    @property
    def returns(self) -> Fraction:
        """The exact return to player."""
        return sum(self.parts.values(), Fraction(0))

    @cached_property
    def spins(self) -> Spins | None:
        """Every window, by its win and its award. None if there are too many to count."""
        from games.slots.windows import count_windows  # loads NumPy

        most = max([0, *self.design.scatter_pays, *self.design.free_spins])
        windows = count_windows(self.reels, self.rule, self.scatter, most)
        return windows and self.with_scatters(windows.items())

    def with_scatters(self, windows: Iterable[tuple[Sequence[int], int]]) -> Spins:
        """From the weights of wins from the left, each with its number of scatters."""
        spins = Counter[tuple[int, int]]()
        for (win, scatters), weight in windows:
            spins[win + self.scatter_wins[scatters], self.awards[scatters]] += weight
        return spins

    def rounds(self, spins: Spins) -> Rounds:
        parts, design = self.parts, self.design
        mean_win = (parts["lines"] + parts["scatters"]) * self.units
        return Rounds(spins, design.multiplier, design.retrigger, mean_win, self.mean_award)
