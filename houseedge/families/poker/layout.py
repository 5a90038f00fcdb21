"""The positions of a stud game at each stage, and which of them leads to which.

Slots that must be played alike share a *row*. A `Block` is the rows of a run of classes.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, combinations, product
from typing import NamedTuple, TypeVar

import numpy as np

from games.poker.game import TooLargeToSolve
from games.poker.stud import StudRules
from houseedge.engines.table.compiling import compiled, peek
from houseedge.families.poker.positions import (
    MAX_SET,
    SWAPS,
    Classes,
    Level,
    all_sets,
    classes_of,
    index_in_python,
    indexes,
    masks_of,
    suit_count,
    suit_swaps,
)
from houseedge.stats.columns import Array

MAX_SLOTS, MAX_VALUES, MAX_PLACES = 8_000_000, 30_000_000, 100_000
MAX_STEPS = 30 * 10**9
"""About five times those of Ultimate Texas Hold'em."""

Seen = TypeVar("Seen", int, list[int])


class Block(NamedTuple):
    start: int
    """The number of its first class."""
    rows: Array
    """By class and place, the row. It is -1 where a card would be in two sets."""
    slots: Array
    """By row, its first slot in the block."""
    weights: Array
    """By row, how many positions it stands for."""


@compiled
def _number_rows(
    leads: Array, sizes: Array, places: Array, alike: Array, kinds: Array, block: Block, seen: Array
) -> int:
    count, width = 0, len(places)
    for lead in range(len(leads)):
        first = count
        for place in range(width):
            row = -1
            if places[place] >= 0 and not places[place] & leads[lead]:
                key = peek(alike, kinds[lead] * width + place)
                if seen[key] < first:
                    seen[key], block.slots[count] = count, lead * width + place
                    block.weights[count] = 0
                    count += 1
                row = seen[key]
                block.weights[row] += sizes[lead]
            block.rows[lead, place] = row
    return count


@compiled
def _carry(
    codes: Array,
    targets: Array,
    sizes: Array,
    rows: Array,
    earlier_rows: Array,
    later: Array,
    earlier: Array,
    backwards: bool,
) -> None:
    """Unsigned indexes spare each of a hold'em game's billions of steps a test of the sign."""
    places, width = rows.shape[1], np.uint64(later.shape[1])
    source, sink = (later, earlier) if backwards else (earlier, later)
    for lead in range(len(codes)):
        size = float(sizes[lead])
        for code in codes[lead]:
            base = code // SWAPS * earlier_rows.shape[1]
            for split in range(len(targets)):
                target = (split * targets.shape[1] + code % SWAPS) * places
                for place in range(places):
                    row = peek(rows, lead * places + place)
                    if row < 0:
                        continue
                    parent = peek(earlier_rows, base + peek(targets, target + place))
                    a, b = (
                        np.uint64(row if backwards else parent),
                        np.uint64(parent if backwards else row),
                    )
                    for at in range(width):
                        sink[b, at] += size * source[a, at]


class Layout:
    """With a dealer and common cards, the sets are (common, own, dealer's); else (own, dealer's).

    Without `symmetric`, no positions are merged, for a rule that tells suits apart.
    """

    def __init__(self, rules: StudRules, symmetric: bool = True) -> None:
        self.rules, self.deck, self.symmetric = rules, rules.deck, symmetric
        self.has_board = rules.has_dealer and any(stage.common for stage in rules.stages)
        dealt = (self.masks(stage.player, stage.common, stage.dealer) for stage in rules.stages)
        self.sizes = list(accumulate(dealt, lambda a, b: (a[0] + b[0], a[1] + b[1], a[2] + b[2])))
        self.last = len(self.sizes) - 1
        self.dealer_cards = rules.hidden + sum(stage.dealer for stage in rules.stages)
        for name in ("level", "whole", "_places", "_alike", "_targets"):
            setattr(self, name, cache(getattr(self, name)))

    def masks(self, own: Seen, common: Seen, dealer: Seen) -> tuple[Seen, Seen, Seen]:
        """The lead, first and second sets. It takes masks, counts or lists."""
        return (common, own, dealer) if self.has_board else (own + common, dealer, dealer * 0)

    def width(self, stage: int) -> int:
        return math.prod(math.comb(len(self.deck), size) for size in self.sizes[stage][1:])

    def _rough_classes(self, stage: int) -> int:
        """Most classes have one set for each swap, and few have under three quarters of that."""
        sets = math.comb(len(self.deck), self.sizes[stage][0])
        return min(sets, math.ceil(1.25 * sets / len(suit_swaps(self.deck, self.symmetric))))

    def rough_slots(self, stage: int) -> int:
        return self._rough_classes(stage) * self.width(stage)

    def is_stored(self, stage: int) -> bool:
        """Whether it is one block. The last stage of a game with common cards need not be."""
        values = self.rough_slots(stage) * len(self.rules.bettings[stage + 1])
        return self.rough_slots(stage) <= MAX_SLOTS and values <= MAX_VALUES

    def ways_after(self, stage: int) -> int:
        """In how many ways the round's other cards can come. Before the first stage is -1."""
        left, ways = len(self.deck), 1
        for number, each in enumerate(self.rules.stages):
            for size in self.masks(each.player, each.common, each.dealer):
                ways, left = ways * (math.comb(left, size) if number > stage else 1), left - size
        return ways * math.comb(left, self.rules.hidden)

    def _splits(self, stage: int) -> int:
        return math.prod(map(math.comb, self.sizes[stage], self.sizes[stage - 1])) if stage else 0

    def check_size(self, name: str) -> None:
        cards, stages, hidden = len(self.deck), range(self.last + 1), self.rules.hidden
        shown = self.dealer_cards - hidden
        counters = sum(math.comb(cards, n) for n in range(hidden + 1)) * math.comb(cards, shown)
        sweep = (
            math.comb(cards, self.dealer_cards) * math.comb(self.dealer_cards, shown) * 2**hidden
        )
        steps = (sweep + counters) * (self._rough_classes(self.last) if self.has_board else 1)
        for stage in stages:
            steps += self.rough_slots(stage) * self._splits(stage) * len(self.rules.bettings[stage])
        if (
            max(*self.sizes[-1], self.dealer_cards) > MAX_SET
            or self.width(self.last) > MAX_PLACES
            or not all(map(self.is_stored, stages[: -1 if self.has_board else None]))
            or counters > 2 * MAX_SLOTS
            or steps > MAX_STEPS
            or self.ways_after(-1) >= 2**53
        ):
            raise TooLargeToSolve(
                f"{name} has too many positions to solve; deal fewer cards, or simulate it with "
                "a strategy whose act() makes every choice"
            )

    def classes(self, stage: int) -> Classes:
        return classes_of(self.deck, self.sizes[stage][0], self.symmetric)

    def _sets(self, stage: int) -> tuple[Array, Array]:
        first, second = (all_sets(len(self.deck), size) for size in self.sizes[stage][1:])
        return first, second

    def level(self, stage: int) -> Level:
        swaps = suit_swaps(self.deck, self.symmetric)
        first, second = (indexes(np.sort(swaps[:, sets])) for sets in self._sets(stage))
        moved = _paired(first, second, second.shape[1])
        return Level(self.classes(stage).codes, moved, second.shape[1])

    def slot(self, stage: int, own: list[int], common: list[int], dealer: list[int]) -> int:
        level = self.level(stage)
        lead, first, second = map(index_in_python, self.masks(own, common, dealer))
        number, swap = divmod(int(level.codes[lead]), SWAPS)
        return number * self.width(stage) + int(level.moved[swap, first * level.seconds + second])

    def cards_in(self, stage: int, block: Block, rows: Array | slice) -> Sequence[Array]:
        """The player's, the common and the dealer's cards in these rows."""
        firsts, seconds = self._sets(stage)
        number, place = np.divmod(block.slots[rows], self.width(stage))
        lead = self.classes(stage).sets[block.start + number]
        first, second = firsts[place // len(seconds)], seconds[place % len(seconds)]
        return (first, lead, second) if self.has_board else (lead, second, first)

    def _places(self, stage: int) -> Array:
        """The mask of each, or -1 if its sets overlap."""
        first, second = map(masks_of, self._sets(stage))
        return np.where(first[:, None] & second, -1, first[:, None] | second).ravel()

    def _alike(self, stage: int) -> tuple[Array, Array]:
        """By kind of class and by place, a number that places to be merged share; and each
        class's kind.

        At a last stage that is not stored, only the showdown is left. So cards of one rank are
        alike if, with these common cards, their suits can make no flush.
        """
        classes, moved, suits = self.classes(stage), self.level(stage).moved, suit_count(self.deck)
        if self.is_stored(stage):
            fixed, kinds = np.unique(classes.fixed, return_inverse=True)
            swaps = np.arange(len(moved))
            return np.array([moved[each >> swaps & 1 > 0].min(axis=0) for each in fixed]), kinds
        needed = self.rules.ranking.size - max(self.sizes[stage][1], self.dealer_cards)
        counts = (classes.sets[..., None] % suits == np.arange(suits)).sum(axis=1)
        live, kinds = np.unique(counts >= needed, axis=0, return_inverse=True)
        cards, alike = np.arange(len(self.deck)), []
        for each in live:
            marks = np.where(each[cards % suits], cards, len(cards) + cards // suits)
            first, second = (
                np.unique(
                    np.sort(marks[sets]) @ 128 ** np.arange(sets.shape[1]), return_inverse=True
                )[1]
                for sets in self._sets(stage)
            )
            alike.append(_paired(first, second, len(second)))
        return np.array(alike), kinds.ravel()

    def block(self, stage: int, start: int, stop: int | None) -> Block:
        classes, places, (alike, kinds) = (
            self.classes(stage),
            self._places(stage),
            self._alike(stage),
        )
        leads, run = masks_of(classes.sets[start:stop]), slice(start, stop)
        rows = np.empty((len(leads), len(places)), np.int32)
        room = Block(start, rows, np.empty(rows.size, np.int32), np.empty(rows.size))
        seen = np.full(len(places), -1)
        count = _number_rows(leads, classes.sizes[run], places, alike, kinds[run], room, seen)
        return Block(start, rows, room.slots[:count], room.weights[:count])

    def whole(self, stage: int) -> Block:
        return self.block(stage, 0, None)

    def prepare(self, stage: int) -> None:
        """Work out what every block of the stage needs, before threads each do so."""
        self._alike(stage)
        if stage:
            self.whole(stage - 1)

    def _targets(self, stage: int) -> Array:
        """By the cards that came earlier, a swap and a place: the place at the stage before."""
        level, parts = self.level(stage - 1), []
        for sets, size in zip(self._sets(stage), self.sizes[stage - 1][1:], strict=True):
            parts.append(indexes(sets[:, _picks(sets.shape[1], size)]).T)
        places = [_paired(first, second, level.seconds) for first, second in product(*parts)]
        return np.ascontiguousarray([level.moved[:, each] for each in places])

    def carry(self, stage: int, block: Block, later: Array, earlier: Array, back: bool) -> None:
        """For each way to come from a row of the stage before to a position of the block, add the
        `later` numbers to the `earlier`, or if not `back` the other way."""
        classes, run = self.classes(stage), slice(block.start, block.start + len(block.rows))
        leads = classes.sets[run][:, _picks(self.sizes[stage][0], self.sizes[stage - 1][0])]
        codes = np.ascontiguousarray(self.classes(stage - 1).codes[indexes(leads)])
        rows = block.rows, self.whole(stage - 1).rows
        _carry(codes, self._targets(stage), classes.sizes[run], *rows, later, earlier, back)


def _picks(count: int, size: int) -> Array:
    return np.array(list(combinations(range(count), size)), np.intp)


def _paired(first: Array, second: Array, seconds: int) -> Array:
    places = first[..., None] * seconds + second[..., None, :]
    return np.ascontiguousarray(places.reshape(*first.shape[:-1], -1), np.int32)
