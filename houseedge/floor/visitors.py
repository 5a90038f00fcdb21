"""Who comes on a night. For one seed they are the same people, whatever the tables are."""

import heapq
import math
from collections.abc import Iterator
from itertools import count, repeat
from operator import attrgetter, mul, rshift

import attrs

from agents.streams import Purpose, draw, session_key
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


def thinking_times(guest: Guest) -> Iterator[int]:
    """How long a visitor who thinks takes over each bet."""
    assert guest.kind.thinking
    return map(guest.kind.thinking.at, _shares(_draws(guest.thinking_key)))


def _draws(key: int) -> Iterator[int]:
    return map(draw, repeat(key), count(1))


def _shares(draws: Iterator[int]) -> Iterator[float]:
    """Uniform from 0 up to 1, by the leading 53 bits."""
    return map(mul, map(rshift, draws, repeat(11)), repeat(2.0**-53))


def _of_kind(floor: Floor, index: int, seed: int, night: int) -> Iterator[Guest]:
    kind = floor.kinds[index]
    draws = _draws(session_key(seed, Purpose.TIMING, night, index))
    shares = _shares(draws)
    strategy_keys = session_key(seed, Purpose.STRATEGY, night, index)
    for number, arrives in enumerate(_arrival_times(kind, shares), 1):
        if arrives >= floor.length:
            return
        patience, stay = _drawn(kind.patience, next(shares)), _drawn(kind.stay, next(shares))
        thinking_key, strategy_key = next(draws), draw(strategy_keys, number)
        rank = draw(thinking_key, 0)  # thinking takes its draws from 1
        yield Guest(arrives, kind, number, patience, stay, thinking_key, strategy_key, rank)


def _drawn(duration: Duration | None, share: float) -> int | None:
    """Always takes its draw, so that a change to one duration leaves the others as they were."""
    return None if duration is None else duration.at(share)


def _arrival_times(kind: Kind, shares: Iterator[float]) -> Iterator[int]:
    """A Poisson process: one of rate 1, on a clock that runs at each period's rate."""
    due = -math.log1p(-next(shares))
    for index, mean in enumerate(kind.arrivals):
        while due < mean:
            yield index * kind.period + int(due / mean * kind.period)
            due -= math.log1p(-next(shares))
        due -= mean
