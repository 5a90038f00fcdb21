"""Who comes on a night. It depends on the seed and the kinds of player, never on the tables."""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

from agents.streams import Purpose, StreamRandom, draw, session_key
from houseedge.floor.plan import HOUR, Floor, Kind, drawn


class Guest(NamedTuple):
    """All the chance in one visitor. The keys seed their thinking times and their `view.rng`."""

    arrives: int
    kind: int
    number: int
    patience: int | None
    stay: int | None
    thinking_key: int
    strategy_key: int


def guests(floor: Floor, seed: int, night: int) -> Iterator[Guest]:
    """In order of arrival. Each kind has a stream of its own."""
    return heapq.merge(*(_of_kind(floor, index, seed, night) for index in range(len(floor.kinds))))


def _of_kind(floor: Floor, index: int, seed: int, night: int) -> Iterator[Guest]:
    kind = floor.kinds[index]
    chance = StreamRandom(session_key(seed, Purpose.TIMING, night, index))
    strategy_keys = session_key(seed, Purpose.STRATEGY, night, index)
    for number, arrives in enumerate(_arrival_times(kind, chance), 1):
        if arrives >= floor.length:
            return
        patience, stay = drawn(kind.patience, chance), drawn(kind.stay, chance)
        keys = chance.getrandbits(64), draw(strategy_keys, number)
        yield Guest(arrives, index, number, patience, stay, *keys)


def _arrival_times(kind: Kind, chance: StreamRandom) -> Iterator[int]:
    """A Poisson process: one of rate 1, on a clock that runs at each hour's rate."""
    due = -math.log1p(-chance.random())
    for hour, rate in enumerate(kind.arrivals):
        while due < rate:
            yield hour * HOUR + int(due / rate * HOUR)
            due -= math.log1p(-chance.random())
        due -= rate
