"""Numbers the sets of cards that a player can see, and merges those that differ only by suits.

A card is its place in the deck, and a set's *index* is its place in colex order. What a player sees
is up to three sets. The *lead* set falls in a *class*, of those that a swap of suits makes alike.
The same swap is made in the *first* and *second* sets, and all three then give a *slot*.
"""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numba.extending import intrinsic

from games.cards.deck import JOKER, Card
from houseedge.engines.table.compiling import compiled, inlined, peek
from houseedge.stats.columns import Array

MAX_SET, SWAPS = 5, 24
"""The most cards in a set that is listed, and the most ways to swap suits."""
CHOOSE = np.array([[math.comb(card, size) for size in range(10)] for card in range(64)])


@intrinsic
def _lowest(_: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], context.get_constant(numba.boolean, False))

    return numba.int64(numba.int64), generate


lowest_card = cast(Callable[[int], int], _lowest)


@inlined
def index_of(mask: int) -> int:
    index = size = 0
    while mask:
        size += 1
        index += CHOOSE[lowest_card(mask), size]
        mask &= mask - 1
    return index


def index_in_python(cards: Iterable[int]) -> int:
    return sum(math.comb(card, size) for size, card in enumerate(sorted(cards), 1))


def indexes(sets: Array) -> Array:
    """Of each row, whose cards must be in rising order."""
    found = np.zeros(sets.shape[:-1], np.int64)
    for at in range(sets.shape[-1]):
        found += CHOOSE[:, at + 1][sets[..., at]]
    return found


def masks_of(sets: Array) -> Array:
    return np.asarray((1 << sets.astype(np.int64)).sum(axis=-1))


@lru_cache(maxsize=16)
def all_sets(cards: int, size: int) -> Array:
    """Every set of this size, by its index, with its cards in rising order."""
    sets = np.zeros((math.comb(cards, size), size), np.uint8)
    for top in range(size - 1, cards) if size else ():
        run = sets[math.comb(top, size) : math.comb(top + 1, size)]
        run[:, :-1], run[:, -1] = all_sets(cards, size - 1)[: len(run)], top
    return sets


def suit_count(deck: tuple[Card, ...]) -> int:
    return len({str(card.suit) for card in deck if card is not JOKER})


@lru_cache(maxsize=8)
def suit_swaps(deck: tuple[Card, ...], symmetric: bool = True) -> Array:
    """By swap and card, the card that it becomes. The first swap changes nothing."""
    suits = suit_count(deck)
    swaps = [
        [n if card is JOKER else n - n % suits + swap[n % suits] for n, card in enumerate(deck)]
        for swap in permutations(range(suits))
    ]
    return np.array(swaps if symmetric else swaps[:1], np.uint8)


class Classes(NamedTuple):
    codes: Array
    """By index: `SWAPS` times the set's class, plus the swap that makes it the class's own set."""
    sets: Array
    sizes: Array
    """By class: its own set, and how many it stands for."""
    fixed: Array
    """By class, a bit for each swap that leaves its own set as it is."""


@compiled
def _classify(sets: Array, swaps: Array, undo: Array, codes: Array, found: Array) -> int:
    count = 0
    for index in range(len(sets)):
        if codes[index] >= 0:
            continue
        size = fixed = 0
        for swap in range(len(swaps)):
            mask = 0
            for at in range(sets.shape[1]):
                mask |= 1 << peek(swaps, swap * swaps.shape[1] + sets[index, at])
            image = index_of(mask)
            fixed |= (image == index) << swap
            if codes[image] < 0:
                codes[image] = count * SWAPS + undo[swap]
                size += 1
        found[count, 0], found[count, 1], found[count, 2] = index, size, fixed
        count += 1
    return count


@lru_cache(maxsize=12)
def classes_of(deck: tuple[Card, ...], size: int, symmetric: bool = True) -> Classes:
    sets, swaps = all_sets(len(deck), size), suit_swaps(deck, symmetric)
    undo = np.array([swaps.tolist().index(np.argsort(swap).tolist()) for swap in swaps])
    codes, found = np.full(len(sets), -1, np.int32), np.empty((len(sets), 3), np.int32)
    own, sizes, fixed = found[: _classify(sets, swaps, undo, codes, found)].T.astype(np.int64)
    return Classes(codes, sets[own], np.ascontiguousarray(sizes), fixed)


class Level(NamedTuple):
    """What finds the slot of the cards that are seen at one stage."""

    codes: Array
    """Those of the lead set's `Classes`."""
    moved: Array
    """By swap and *place*, the place that it becomes. A place numbers the first and second sets."""
    seconds: int
    """How many second sets there are."""
