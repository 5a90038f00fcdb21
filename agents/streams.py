"""Counter-based random streams: any draw of any session can be computed on its own.

The stream is part of the log format. It is ours because NumPy promises no stable one.
"""

import random
from bisect import bisect_right
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any, Protocol

from games.errors import InputError
from games.game import Game, Outcome, State

GOLDEN = 0x9E3779B97F4A7C15
MIX_1 = 0xBF58476D1CE4E5B9
MIX_2 = 0x94D049BB133111EB
MAX_SEED = _MASK = 2**64 - 1
_MAX_CACHED_STATES = 10_000


class Rolls(Protocol):
    """The outcome of a table's round, counted from 1. A roll that all share is seat 0's."""

    def __call__(self, state: State, round: int, seat: int = 0) -> Outcome: ...


class Purpose(IntEnum):
    """Each use of chance has its own stream, so that none disturbs another."""

    OUTCOMES = 0
    STRATEGY = 1
    TIMING = 2
    ESTIMATION = 3
    MODEL = 4
    USERS = 5


def draw(key: int, counter: int) -> int:
    """64 random bits: output number `counter` of the SplitMix64 generator seeded with `key`."""
    z = (key + counter * GOLDEN) & _MASK
    z = (z ^ z >> 30) * MIX_1 & _MASK
    z = (z ^ z >> 27) * MIX_2 & _MASK
    return z ^ z >> 31


def root_key(seed: int, purpose: Purpose, index: int = 0) -> int:
    """The key from which sessions' keys are drawn. `index` tells tables, or visitors, apart."""
    return draw(draw(draw(seed, 1), purpose + 1), index + 1)


def session_key(seed: int, purpose: Purpose, session: int, index: int = 0) -> int:
    """The key of one session's stream. Round `n` uses `draw(key, n)`."""
    return draw(root_key(seed, purpose, index), session + 1)


class Chances:
    """Maps 64 random bits to an outcome, by cumulative integer thresholds."""

    def __init__(self, weights: Mapping[Outcome, int]) -> None:
        if not weights or not all(type(w) is int and w > 0 for w in weights.values()):
            raise InputError("a game's outcomes need whole weights above zero")
        self.outcomes = tuple(weights)
        self.by_name = {outcome.name: outcome for outcome in weights}
        self.weights = tuple(weights.values())
        self.total = sum(self.weights)
        self.ends = [-(-(upto << 64) // self.total) for upto in accumulate(self.weights)]

    def pick(self, bits: int) -> Outcome:
        """The outcome that owns ticket number `bits * total // 2**64`."""
        return self.outcomes[bisect_right(self.ends, bits)]


class ChancesByState(dict[State, Chances]):
    """A game's chances in each state, worked out when first needed."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def __missing__(self, state: State) -> Chances:
        if len(self) >= _MAX_CACHED_STATES:
            self.clear()
        chances = self[state] = Chances(self.game.outcomes(state))
        return chances


@lru_cache(maxsize=32)
def chances_of(game: Game) -> ChancesByState:
    """A game's chances, shared by all of its sessions."""
    return ChancesByState(game)


class StreamRandom(random.Random):
    """The standard library's `Random`, fed from one of our streams."""

    def __init__(self, key: int = 0) -> None:
        self.seed(key)

    def seed(self, a: Any = 0, version: int = 2) -> None:
        self._key, self._count = int(a or 0), 0
        self.gauss_next: float | None = None

    def getstate(self) -> tuple[Any, ...]:
        return self._key, self._count, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._key, self._count, self.gauss_next = state

    def random(self) -> float:
        return self.getrandbits(53) / 2**53

    def getrandbits(self, k: int, /) -> int:
        if 0 < k <= 64:
            self._count += 1
            return draw(self._key, self._count) >> 64 - k
        bits = 0
        for _ in range(-(-k // 64)):
            self._count += 1
            bits = bits << 64 | draw(self._key, self._count)
        return bits >> -k % 64


def sampled_outcome(game: Game, bits: int) -> Outcome:
    """Such a game may need many draws for a round, so the round's bits are the key to a stream."""
    assert game._sampler is not None
    return game._sampler((lambda _: bits) if game._banded else partial(draw, bits))


def seeded_rolls(game: Game, seed: int, session: int, table: int = 0) -> Rolls:
    """The rolls at one table in one session."""
    key = session_key(seed, Purpose.OUTCOMES, session, table)

    def bits(round: int, seat: int) -> int:
        # Seat 0 has the table's own stream. No round uses its draw 0, which seeds the others.
        return draw(draw(draw(key, 0), seat) if seat else key, round)

    if game._sampler:
        return lambda state, round, seat=0: sampled_outcome(game, bits(round, seat))
    chances = chances_of(game)
    return lambda state, round, seat=0: chances[state].pick(bits(round, seat))


def lazy_random(key: int) -> Callable[[], random.Random]:
    """Gives the same generator each time, and makes it only if it is asked for."""
    made: list[random.Random] = []

    def rng() -> random.Random:
        if not made:
            made.append(StreamRandom(key))
        return made[0]

    return rng
