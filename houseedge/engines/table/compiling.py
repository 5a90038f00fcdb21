"""numba, as we use it, and the random stream in its compiled form."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from agents.streams import GOLDEN, MIX_1, MIX_2

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, free of the GIL, and keep the result wherever numba can write."""
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # neither the install folder nor the user's cache is writable
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy"))


def inlined(function: Function) -> Function:
    return cast(Function, numba.njit(function, forceinline=True, error_model="numpy"))


@inlined
def draw(key: np.uint64, counter: int) -> np.uint64:
    """`agents.streams.draw`."""
    z = key + np.uint64(counter) * np.uint64(GOLDEN)
    z = (z ^ z >> np.uint64(30)) * np.uint64(MIX_1)
    z = (z ^ z >> np.uint64(27)) * np.uint64(MIX_2)
    return z ^ z >> np.uint64(31)


@inlined
def ticket(bits: np.uint64, tickets: int) -> int:
    """`bits * tickets // 2**64`, exactly, for fewer than 2**32 tickets."""
    half, low = np.uint64(32), np.uint64(0xFFFFFFFF)
    total = np.uint64(tickets) & low
    return np.int64(((bits >> half) * total + ((bits & low) * total >> half)) >> half)  # type: ignore[return-value]
