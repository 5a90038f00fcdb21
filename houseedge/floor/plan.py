"""A floor as described, apart from any run of it. Times are milliseconds from opening."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import cast

import attrs

from agents.rules import Rules
from agents.strategies import BoldPlay
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from agents.table import DAY, HOUR, MINUTE, Pace
from games.game import Game
from games.money import to_credits
from houseedge.engines.rounding import watching
from houseedge.inputs.options import SetupOptions
from houseedge.inputs.setups import Setup
from houseedge.inputs.strategies import Recipe
from houseedge.inputs.visits import read_visit
from houseedge.journal.header import new_header, terms_of, with_hours
from houseedge.journal.schema import Header, Terms

_MAX_BUILT = 1000


@attrs.frozen
class Exponential:
    mean: int

    def at(self, quantile: float) -> int:
        return round(-self.mean * math.log1p(-quantile))


@attrs.frozen
class Uniform:
    least: int
    most: int

    def at(self, quantile: float) -> int:
        return self.least + round((self.most - self.least) * quantile)


Duration = Exponential | Uniform


@attrs.frozen
class Range:
    """Amounts in chips, each as likely, from `least` to `most` in steps."""

    least: int
    most: int
    step: int = 1

    def at(self, rank: int) -> int:
        """`rank` is 64 random bits."""
        return self.least + self.step * (((self.most - self.least) // self.step + 1) * rank >> 64)


@attrs.frozen(kw_only=True)
class Pit:
    """Tables that are all alike. Each tuple has an entry for each hour of the night."""

    name: str
    game: Game
    counts: tuple[int, ...]
    seats: int
    opens: int
    closes: int
    pace: Pace
    minimums: tuple[int, ...]
    maximum: int | None
    costs: tuple[Fraction, ...]
    """Of one table for an hour, in chips."""
    scheduled: bool
    """Whether the counts were given hour by hour."""
    move_at_closing: bool | None
    """Whether players at a closing table look for another. None means if `scheduled`."""

    @property
    def count(self) -> int:
        """The most that are open at once."""
        return max(self.counts)

    def open_for(self, hour: int) -> int:
        """How much of an hour lies between `opens` and `closes`."""
        return max(0, min(self.closes, (hour + 1) * HOUR) - max(self.opens, hour * HOUR))

    def with_counts(self, counts: int | Sequence[int]) -> "Pit":
        each = [counts] * len(self.counts) if isinstance(counts, int) else counts
        in_hours = tuple(count if self.open_for(hour) else 0 for hour, count in enumerate(each))
        return attrs.evolve(self, counts=in_hours, scheduled=not isinstance(counts, int))

    def shifts(self) -> Iterator["Shift"]:
        """Table by table. The last to open is the first to close."""
        spells = [(count, len(list(hours))) for count, hours in groupby(self.counts)]
        for number in range(1, self.count + 1):
            start, states = 0, [(count >= number, hours) for count, hours in spells]
            for is_open, alike in groupby(states, itemgetter(0)):
                end = start + HOUR * sum(hours for _, hours in alike)
                if is_open:
                    yield Shift(self, number, max(start, self.opens), min(end, self.closes))
                start = end


@attrs.frozen
class Shift:
    """One table from opening to closing. To the agents, each shift is a table of its own."""

    pit: Pit
    number: int
    opens: int
    closes: int

    @cached_property
    def lowest_minimum(self) -> int:
        return min(self.pit.minimums[self.opens // HOUR : -(-self.closes // HOUR)])


@attrs.frozen(kw_only=True)
class PlayerKind:
    """A kind of player, with a setup for each pit that they would play in.

    Where the stake or the bankroll is a range, the setups are for the top of it.
    """

    name: str
    arrivals: tuple[float, ...]
    """The mean number in each `period` of the night."""
    period: int
    patience: Duration | None
    stay: Duration | None
    thinking: Duration | None
    stake: Range | None
    bankroll: Range | None
    """None if it is left to suit the stake."""
    highest_minimum: Range | None
    smallest_bet: Fraction | None
    """In chips, for the top of `stake`, if it is this that limits the minimums accepted."""
    setups: Mapping[str, Setup]
    recipe: Recipe
    options: Mapping[str, SetupOptions]
    """What each pit's setup was made from."""
    _built: dict[object, Setup] = attrs.field(factory=dict, init=False, eq=False)

    def terms(self, pit: str, rank: int, minimum: int) -> tuple[Strategy, Rules]:
        """For the visitor who stands at `rank` in each range, at a table with this minimum."""
        setup = self.setups[pit]
        bankroll = self.bankroll.at(rank) if self.bankroll else None
        amounts = {"stake": self.stake.at(rank)} if self.stake else {}
        if bankroll is not None and BoldPlay in map(type, within(setup.strategy)):
            amounts["bankroll"] = bankroll  # its goal follows from that
        if amounts or minimum != setup.rules.table_min:
            setup = self._rebuilt(pit, minimum, amounts)
        if bankroll is None or bankroll == setup.rules.bankroll:
            return setup.strategy, setup.rules
        return setup.strategy, attrs.evolve(setup.rules, bankroll=bankroll)

    def _rebuilt(self, pit: str, minimum: int, amounts: Mapping[str, int]) -> Setup:
        if (key := (pit, minimum, *amounts.items())) not in self._built:
            if len(self._built) >= _MAX_BUILT:
                self._built.clear()
            game, chip = self.setups[pit].game, self.setups[pit].rules.chip
            credits = {name: to_credits(chips, chip) for name, chips in amounts.items()}
            options = cast(SetupOptions, {**self.options[pit], **credits})
            setup = read_visit(game, self.recipe, options, minimum)[0]
            self._built[key] = watching(setup, self.setups[pit].rules.typed_stakes)
        return self._built[key]

    def accepts_up_to(self, rank: int, money: float, credit: int | None) -> float:
        """The highest minimum that such a visitor both would and could pay."""
        would = self.highest_minimum.at(rank) if self.highest_minimum else math.inf
        if self.smallest_bet is not None:
            share = Fraction(self.stake.at(rank), self.stake.most) if self.stake else 1
            would = max(1, math.floor(self.smallest_bet * share))
        return would if credit is None else min(would, money + credit)


@attrs.frozen(kw_only=True)
class Floor:
    """`clock` is the time of day at opening. Amounts are chips, and None is no limit."""

    name: str
    clock: int
    length: int
    queue: int | None
    chip: Fraction
    reserve: int | None
    max_credit: int | None
    pits: tuple[Pit, ...]
    kinds: tuple[PlayerKind, ...]

    @cached_property
    def shifts(self) -> Sequence[Shift]:
        """By the number of the agents' table."""
        return [shift for pit in self.pits for shift in pit.shifts()]

    @cached_property
    def minimums(self) -> Sequence[int]:
        """Each that some table has at some time, from the lowest."""
        hours = (pair for pit in self.pits for pair in zip(pit.counts, pit.minimums, strict=True))
        return sorted({minimum for count, minimum in hours if count}) or [1]

    @property
    def hours(self) -> int:
        """How many hours the night touches; the last may be part of one."""
        return -(-self.length // HOUR)

    @property
    def visitors(self) -> float:
        """At most this many are expected in a night."""
        return sum(sum(kind.arrivals) for kind in self.kinds)

    def with_counts(self, counts: Mapping[str, int | Sequence[int]]) -> "Floor":
        pits = (p.with_counts(counts[p.name]) if p.name in counts else p for p in self.pits)
        return attrs.evolve(self, pits=tuple(pits))

    def highest_on_arrival(self, kind: PlayerKind, rank: int) -> float:
        """The highest minimum that a newcomer accepts, with the credit that the bank will grant."""
        asked = next(iter(kind.setups.values())).rules.credit
        credit = min((c for c in (asked, self.max_credit) if c is not None), default=None)
        return kind.accepts_up_to(
            rank, kind.bankroll.at(rank) if kind.bankroll else math.inf, credit
        )

    def time_of_day(self, moment: int) -> str:
        hour, minute = divmod((self.clock + moment) % DAY // MINUTE, 60)
        return f"{hour:02}:{minute:02}"

    def header(self, seed: int) -> Header:
        tables: dict[str, Game] = {}
        for shift in self.shifts:
            name = f"{shift.pit.name} #{shift.number}"
            tables[f"{name} from hour {shift.opens // HOUR}" if name in tables else name] = (
                shift.pit.game
            )
        header = new_header(seed, self.chip, self.reserve, tables, self.logged_terms())
        return with_hours(header, ((shift.pit.pace, shift.closes) for shift in self.shifts))

    def logged_terms(self) -> dict[str, Terms]:
        return {
            terms_name(kind.name, pit): terms_of(setup.strategy, setup.rules)
            for kind in self.kinds
            for pit, setup in kind.setups.items()
        }


def terms_name(kind: str, pit: str) -> str:
    """What a log calls one kind of player in one pit. No name of either holds an `@`."""
    return f"{kind} @ {pit}"
