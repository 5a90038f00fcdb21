"""The rolls' random bits for `loop`, drawn in blocks. NumPy does that ten times as fast."""

from collections.abc import Iterator
from itertools import chain, count

import numpy as np

from agents.streams import GOLDEN, MIX_1, MIX_2
from houseedge.stats.columns import Array

_BLOCK, _SESSIONS_AT_ONCE = 128, 64


def _draws(keys: Array, first: int, length: int) -> Array:
    """`agents.streams.draw`, for each key at a run of counters."""
    z = keys[:, None] + np.arange(first, first + length, dtype=np.uint64) * np.uint64(GOLDEN)
    z = (z ^ z >> np.uint64(30)) * np.uint64(MIX_1)
    z = (z ^ z >> np.uint64(27)) * np.uint64(MIX_2)
    bits: Array = z ^ z >> np.uint64(31)
    return bits


def rolls_of(root: int, first: int, sessions: int, rounds: int | None) -> Iterator[Iterator[int]]:
    """For each session, the bits of every round without end. `rounds` is their usual number."""
    length = min(rounds or _BLOCK, _BLOCK)
    for start in range(first, first + sessions, _SESSIONS_AT_ONCE):
        many = min(_SESSIONS_AT_ONCE, first + sessions - start)
        keys = _draws(np.array([root], np.uint64), start + 1, many)[0]
        for key, bits in zip(keys.tolist(), _draws(keys, 1, length).tolist(), strict=True):
            yield chain(bits, _later(key, length + 1))


def _later(key: int, first: int) -> Iterator[int]:
    for start in count(first, _BLOCK):
        yield from _draws(np.array([key], np.uint64), start, _BLOCK)[0].tolist()
