"""NumPy views. Copying or pickling one cuts it off from the array that it shows."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any


def owner_of(array: Any) -> Any:
    """The array whose memory this one shows, if any; or else itself."""
    owner = base = array
    while (base := getattr(base, "base", None)) is not None:
        if isinstance(base, sys.modules["numpy"].ndarray) and base.ravel("K").base is not None:
            owner = base
    return owner


def place_in(owner: Any, view: Any) -> tuple[Any, ...]:
    """The arguments for `view_of`."""
    return view.shape, view.dtype, view.ctypes.data - owner.ctypes.data, view.strides


def view_of(owner: Any, shape: Any, dtype: Any, offset: int, strides: Any) -> Any:
    return sys.modules["numpy"].ndarray(shape, dtype, owner.ravel("K"), offset, strides)


def overlapping(parts: Iterable[Any]) -> list[tuple[Any, list[Any]]]:
    """Each array whose memory several of the parts show, and the views among those."""
    numpy = sys.modules.get("numpy")  # without it there are no arrays, and it is slow to import
    groups = defaultdict(list)
    for part in parts if numpy else ():
        if numpy and type(part) is numpy.ndarray:
            groups[id(owner_of(part))].append(part)
    shared = [(owner_of(group[0]), group) for group in groups.values() if len(group) > 1]
    return [(owner, [each for each in group if each is not owner]) for owner, group in shared]
