"""A hash table that Python fills and the kernels read."""

import numpy as np

from houseedge.engines.table.compiling import compiled, draw
from houseedge.stats.columns import Array

# A slot of a hash table holds three integers as its key, and one as its value.
SLOT_VALUE = 3
EMPTY = -1
"""The first column of a slot that holds nothing. Its value is 0."""


def new_slots(count: int) -> Array:
    """`count` is a power of two, and at least twice the number of keys."""
    return np.tile(np.array([EMPTY, 0, 0, 0], np.int64), (count, 1))


@compiled
def slot_of(slots: Array, a: int, b: int, c: int) -> int:
    """The slot that holds this key, or the empty one where it belongs."""
    mask = len(slots) - 1
    slot = int(np.int64(draw(draw(np.uint64(b), a), c) >> np.uint64(1))) & mask
    while slots[slot, 0] != EMPTY and not (
        slots[slot, 0] == a and slots[slot, 1] == b and slots[slot, 2] == c
    ):
        slot = (slot + 1) & mask
    return slot


@compiled
def _rehash(old: Array, new: Array) -> None:
    for index in range(len(old)):
        if old[index, 0] != EMPTY:
            slot = slot_of(new, old[index, 0], old[index, 1], old[index, 2])
            for column in range(old.shape[1]):
                new[slot, column] = old[index, column]


class HashTable:
    """A kernel is given `slots`, which is replaced by a larger array as the table grows."""

    def __init__(self) -> None:
        self.slots, self.size = new_slots(64), 0

    def slot(self, a: int, b: int, c: int) -> Array:
        """A view of this key's slot, which holds until the next call. A new key has the value 0."""
        if 2 * (self.size + 1) > len(self.slots):
            old, self.slots = self.slots, new_slots(2 * len(self.slots))
            _rehash(old, self.slots)
        slot: Array = self.slots[slot_of(self.slots, a, b, c)]
        if slot[0] == EMPTY:
            slot[:SLOT_VALUE] = a, b, c
            self.size += 1
        return slot
