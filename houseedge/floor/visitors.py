"""Who comes on a night. For one seed they are the same people, whatever the tables are."""

import heapq
import math
from collections.abc import Iterator
from operator import attrgetter

import attrs

from agents.player import Player, PlayerSpec
from agents.streams import Purpose, draw, session_key
from agents.table import SECOND, TableState
from houseedge.casino.casino import Casino
from houseedge.floor.plan import Duration, Floor, Kind


@attrs.define
class Guest:
    """All the chance in one visitor. The keys seed their thinking times and their `view.rng`."""

    arrives: int
    kind: Kind
    number: int
    patience: int | None
    stay: int | None
    thinking_key: int
    strategy_key: int
    rank: int
    """Where they stand in each range of amounts, as 64 random bits."""


def guests(floor: Floor, seed: int, night: int) -> Iterator[Guest]:
    """In order of arrival. Each kind has a stream of its own."""
    kinds = (_of_kind(floor, index, seed, night) for index in range(len(floor.kinds)))
    return heapq.merge(*kinds, key=attrgetter("arrives"))


class _Stream:
    """The draws of one key, in order."""

    __slots__ = ("_count", "_key")

    def __init__(self, key: int) -> None:
        self._key, self._count = key, 0

    def bits(self) -> int:
        self._count += 1
        return draw(self._key, self._count)

    def share(self) -> float:
        """Uniform from 0 up to 1."""
        self._count += 1
        return (draw(self._key, self._count) >> 11) * 2.0**-53


class GuestPlayer(Player):
    """Takes a random time over each bet."""

    def __init__(self, guest: Guest, casino: Casino, table: TableState, spec: PlayerSpec) -> None:
        super().__init__(casino, table, spec)
        self.terms = spec.rules
        self._thinking, self._chance = guest.kind.thinking, _Stream(guest.thinking_key)

    def thinking_seconds(self) -> float:
        return 0 if self._thinking is None else self._thinking.at(self._chance.share()) / SECOND


def _of_kind(floor: Floor, index: int, seed: int, night: int) -> Iterator[Guest]:
    kind = floor.kinds[index]
    chance = _Stream(session_key(seed, Purpose.TIMING, night, index))
    strategy_keys = session_key(seed, Purpose.STRATEGY, night, index)
    for number, arrives in enumerate(_arrival_times(kind, chance), 1):
        if arrives >= floor.length:
            return
        patience, stay = _drawn(kind.patience, chance.share()), _drawn(kind.stay, chance.share())
        thinking_key, strategy_key = chance.bits(), draw(strategy_keys, number)
        rank = draw(thinking_key, 0)  # thinking takes its draws from 1
        yield Guest(arrives, kind, number, patience, stay, thinking_key, strategy_key, rank)


def _drawn(duration: Duration | None, share: float) -> int | None:
    """Always takes its draw, so that a change to one duration leaves the others as they were."""
    return None if duration is None else duration.at(share)


def _arrival_times(kind: Kind, chance: _Stream) -> Iterator[int]:
    """A Poisson process: one of rate 1, on a clock that runs at each period's rate."""
    due = -math.log1p(-chance.share())
    for index, mean in enumerate(kind.arrivals):
        while due < mean:
            yield index * kind.period + int(due / mean * kind.period)
            due -= math.log1p(-chance.share())
        due -= mean
