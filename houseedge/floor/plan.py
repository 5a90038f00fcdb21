"""A floor as described, apart from any run of it. Times are milliseconds from opening."""

import math
import random
from collections.abc import Mapping
from fractions import Fraction

import attrs

from agents.table import Pace
from games.game import Game
from houseedge.inputs.options import TableOptions
from houseedge.inputs.setups import Setup
from houseedge.journal.header import new_header, terms_of
from houseedge.journal.schema import Header

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000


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


def drawn(duration: Duration | None, chance: random.Random) -> int | None:
    """Always takes one draw, so that a change to one duration leaves the others as they were."""
    quantile = chance.random()
    return None if duration is None else duration.at(quantile)


@attrs.frozen(kw_only=True)
class Pit:
    """Tables that are all alike. `limits` holds their `table_min` and `table_max`, in credits."""

    name: str
    game: Game
    count: int
    seats: int
    opens: int
    closes: int
    pace: Pace
    limits: TableOptions


@attrs.frozen(kw_only=True)
class Kind:
    """A kind of player, with a setup for each pit that they would play in."""

    name: str
    arrivals: tuple[float, ...]
    """The mean number an hour, for each hour of the night."""
    patience: Duration | None
    stay: Duration | None
    thinking: Duration | None
    setups: Mapping[str, Setup]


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
    smallest_bet: int
    pits: tuple[Pit, ...]
    kinds: tuple[Kind, ...]

    @property
    def tables(self) -> list[Pit]:
        """Each table's pit, by the table's number."""
        return [pit for pit in self.pits for _ in range(pit.count)]

    @property
    def hours(self) -> int:
        """How many hours the night touches; the last may be part of one."""
        return -(-self.length // HOUR)

    def time_of_day(self, moment: int) -> str:
        hour, minute = divmod((self.clock + moment) % DAY // MINUTE, 60)
        return f"{hour:02}:{minute:02}"

    def header(self, seed: int) -> Header:
        tables = {f"{p.name} #{n + 1}": p.game for p in self.pits for n in range(p.count)}
        players = {
            terms_name(kind.name, pit): terms_of(setup.name, setup.rules)
            for kind in self.kinds
            for pit, setup in kind.setups.items()
        }
        return new_header(seed, self.chip, self.reserve, tables, players)


def terms_name(kind: str, pit: str) -> str:
    """What a log calls one kind of player in one pit. No name of either holds an `@`."""
    return f"{kind} @ {pit}"
