"""The rolls' outcomes for `loop`, drawn in blocks. NumPy does that ten times as fast."""

from collections.abc import Iterator
from itertools import chain, count
from typing import Any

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


class Rolls:
    """Each roll as the index of its outcome, under chances with these `ends`."""

    def __init__(self, root: int, ends: list[int], rounds: int | None) -> None:
        self._root, self._length = np.array([root], np.uint64), min(rounds or _BLOCK, _BLOCK)
        self._last_bits = np.array([end - 1 for end in ends], np.uint64)

    def of(self, first: int, sessions: int) -> Iterator[tuple[int, Iterator[int]]]:
        """Each session's key, and its rolls without end."""
        for start in range(first, first + sessions, _SESSIONS_AT_ONCE):
            keys = _draws(self._root, start + 1, min(_SESSIONS_AT_ONCE, first + sessions - start))[
                0
            ]
            for key, rolls in zip(keys.tolist(), self._block(keys, 1, self._length), strict=True):
                yield key, chain(rolls, self._later(key))

    def _block(self, keys: Array, first: int, length: int) -> Any:
        return np.searchsorted(self._last_bits, _draws(keys, first, length)).tolist()

    def _later(self, key: int) -> Iterator[int]:
        for start in count(self._length + 1, _BLOCK):
            yield from self._block(np.array([key], np.uint64), start, _BLOCK)[0]
