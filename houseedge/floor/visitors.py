"""Who comes on a night. For one seed they are the same people, whatever the tables are."""

import heapq
import math
from collections.abc import Iterator
from operator import attrgetter

import attrs

from agents.streams import Purpose, StreamRandom, draw, session_key
from houseedge.floor.plan import Floor, Kind, drawn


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


def _of_kind(floor: Floor, index: int, seed: int, night: int) -> Iterator[Guest]:
    kind = floor.kinds[index]
    chance = StreamRandom(session_key(seed, Purpose.TIMING, night, index))
    strategy_keys = session_key(seed, Purpose.STRATEGY, night, index)
    for number, arrives in enumerate(_arrival_times(kind, chance), 1):
        if arrives >= floor.length:
            return
        patience, stay = drawn(kind.patience, chance), drawn(kind.stay, chance)
        thinking_key, strategy_key = chance.getrandbits(64), draw(strategy_keys, number)
        rank = draw(thinking_key, 0)  # thinking takes its draws from 1
        yield Guest(arrives, kind, number, patience, stay, thinking_key, strategy_key, rank)


def _arrival_times(kind: Kind, chance: StreamRandom) -> Iterator[int]:
    """A Poisson process: one of rate 1, on a clock that runs at each period's rate."""
    due = -math.log1p(-chance.random())
    for index, mean in enumerate(kind.arrivals):
        while due < mean:
            yield index * kind.period + int(due / mean * kind.period)
            due -= math.log1p(-chance.random())
        due -= mean
