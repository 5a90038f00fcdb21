"""Best play at a draw game.

For every set of fewer cards than a hand, count the final hands that include it, by their line of
the paytable. The draws to a hold are the hands that include the held cards and none of the
discards, which inclusion and exclusion gives from the subsets of the dealt hand.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from games.cards.deck import Card
from games.game import Outcome
from games.poker.draw import DrawRules
from games.poker.game import PokerHand, hold_name
from games.poker.hands import WILD, height, readings
from houseedge.engines.table.compiling import compiled, peek
from houseedge.families.poker.cache import Arrays, cached
from houseedge.families.poker.positions import (
    CHOOSE,
    SWAPS,
    all_sets,
    classes_of,
    index_in_python,
    masks_of,
    suit_swaps,
)
from houseedge.families.poker.ranker import heights_in, multisets
from houseedge.stats.columns import Array

_MAX_SCALE = 10**6


@compiled
def _find_lines(
    hands: Array, after: Array, ranks: Array, suits: Array, table: Array, lines: Array
) -> None:
    for index in range(len(hands)):
        multiset = seen = 0
        for at in range(hands.shape[1]):
            card = hands[index, at]
            multiset, seen = (
                peek(after, multiset * after.shape[1] + ranks[card]),
                seen | suits[card],
            )
        lines[index] = table[multiset, 0 if seen & (seen - 1) else 1]


@compiled
def _add_to_subsets(sets: Array, lines: Array, counts: Array, smaller: Array) -> None:
    """Each set adds to those with one card fewer: 1 for its line if `lines` has any, else its
    `counts`."""
    size = sets.shape[1]
    for index in range(len(sets)):
        without = 0
        for at in range(1, size):
            without += CHOOSE[sets[index, at], at]
        for at in range(size):
            if at:
                without += CHOOSE[sets[index, at - 1], at] - CHOOSE[sets[index, at], at]
            if len(lines):
                smaller[without, lines[index]] += 1
            else:
                for line in range(counts.shape[1]):
                    smaller[without, line] += counts[index, line]


@compiled
def _spread(hands: Array, codes: Array, swaps: Array, held: Array, holds: Array) -> None:
    """From the mask of the cards that each class's own hand holds, every hand's hold."""
    for index in range(len(hands)):
        mask, swap, hold = held[codes[index] // SWAPS], codes[index] % SWAPS, 0
        for at in range(hands.shape[1]):
            hold = 2 * hold + (mask >> np.int64(swaps[swap, hands[index, at]]) & 1)
        holds[index] = hold


class DrawSolution:
    """A hold is a mask, in which bit 0 is the hand's highest card."""

    def __init__(self, rules: DrawRules, name: str) -> None:
        self.rules, self.size, cards = rules, rules.ranking.size, len(rules.deck)
        self._codes = {card: code for code, card in enumerate(rules.deck)}
        self._firsts = [0, *accumulate(math.comb(cards, each) for each in range(self.size))]
        """Sets of fewer cards than a hand are numbered by size, and then by index."""
        sizes = np.array([hold.bit_count() for hold in range(2**self.size)])
        draws = [math.comb(cards - self.size, self.size - each) for each in sizes.tolist()]
        self._ways = math.lcm(*draws)
        self._repeats = self._ways // np.array(draws)
        """By hold: how often each of its draws is counted, so that all holds have as many."""
        self._preferred = np.argsort(-sizes, kind="stable")
        scale = math.lcm(*(result.odds.denominator for result in rules.results))
        scale = scale if scale <= _MAX_SCALE else 1  # such pays leave no ties
        self._pays = np.array([float(result.odds * scale) for result in rules.results])
        self.unit = self._ways * scale
        """What `worth` gives for an expected net of 1."""

    @cached_property
    def lines(self) -> Array:
        """By a final hand's index, the number of its result."""
        rules, deck = self.rules, self.rules.deck
        after, counts = multisets(deck, self.size)
        table = np.zeros((len(after), 2), np.uint8)
        for number, row in enumerate(counts[-1].tolist(), len(after) - len(counts[-1])):
            natural = tuple(h for h in heights_in(row) if h not in (WILD, rules.ranking.wild))
            wilds = self.size - len(natural)
            for suited in range(1 + (len({*natural}) == len(natural))):
                made = readings(natural, wilds, bool(suited), self.size)
                table[number, suited] = rules.line_for(made, wilds)
        suits = [0 if rules.ranking.is_wild(c) else 1 << "shdc".index(c.suit) for c in deck]
        ranks, hands = [height(card) - 2 for card in deck], all_sets(len(deck), self.size)
        lines = np.empty(len(hands), np.uint8)
        _find_lines(hands, after, np.array(ranks), np.array(suits), table, lines)
        return lines

    @cached_property
    def _counts(self) -> Array:
        """By a smaller set's number and by line, the hands that include it. A whole hand is
        numbered after them, by its line."""
        firsts, lines = self._firsts, len(self.rules.results)
        counts = np.zeros((firsts[-1] + lines, lines), np.int32)
        counts[firsts[-1] :] = np.eye(lines)
        for size in range(self.size, 0, -1):
            sets, smaller = (
                all_sets(len(self.rules.deck), size),
                counts[firsts[size - 1] : firsts[size]],
            )
            whole = self.lines[: None if size == self.size else 0]
            _add_to_subsets(sets, whole, counts[firsts[size] :], smaller)
            smaller //= self.size - size + 1  # a hand was added once for each of its other cards
        return counts

    @cached_property
    def _sums(self) -> Array:
        return np.asarray(np.einsum("sl,l->s", self._counts, self._pays))

    def _subsets(self, hands: Array) -> Array:
        """By hold and hand, the number of the held set."""
        found = np.zeros((2**self.size, len(hands)), np.int32)
        for hold in range(1, len(found)):
            top = hold & -hold
            cards = hands[:, self.size - top.bit_length()]
            found[hold] = found[hold - top] + CHOOSE[:, hold.bit_count()].astype(np.int32)[cards]
        found[-1] = self.lines[found[-1]]
        found += np.array([self._firsts[hold.bit_count()] for hold in range(len(found))])[:, None]
        return found

    def worth(self, hands: Array) -> Array:
        """By hold and hand, its expected net times the `unit`. The hands' cards rise."""
        sums: Array = self._sums[self._subsets(hands)]
        for at in range(self.size):
            halves = sums.reshape(-1, 2, 2**at, len(hands))
            halves[:, 0] -= halves[:, 1]
        sums *= self._repeats[:, None]
        return sums

    def ends(self, hands: Array, weights: Array) -> Array:
        """The ways to each line, given how often each hand takes each hold, as [hold, hand]."""
        signed = weights * self._repeats[:, None].astype(float)
        for at in range(self.size):
            halves = signed.reshape(-1, 2, 2**at, len(hands))
            halves[:, 1] -= halves[:, 0]
        times = np.bincount(self._subsets(hands).ravel(), signed.ravel(), len(self._counts))
        return np.asarray(np.einsum("s,sl->l", times.astype(np.int64), self._counts))

    def best_holds(self, worth: Array) -> Array:
        best, top = np.zeros(worth.shape[1], np.uint8), worth.max(axis=0)
        for hold in self._preferred[::-1]:
            best[worth[hold] == top] = hold
        return best

    @cached_property
    def _solved(self) -> Arrays:
        def solve() -> Arrays:
            deck, classes = self.rules.deck, classes_of(self.rules.deck, self.size)
            best = self.best_holds(self.worth(classes.sets))
            weights = np.zeros((2**self.size, len(best)), np.int8)
            weights[best, np.arange(len(best))] = classes.sizes
            kept = best[:, None] >> np.arange(self.size)[::-1] & 1
            held = (masks_of(classes.sets[..., None]) * kept).sum(axis=1)
            holds = np.empty(len(classes.codes), np.uint8)
            _spread(all_sets(len(deck), self.size), classes.codes, suit_swaps(deck), held, holds)
            return {"holds": holds, "results": self.ends(classes.sets, weights)}

        return cached(self.rules, solve)

    @property
    def holds(self) -> Array:
        """By a dealt hand's index, the best hold. Of equals, it has the most cards."""
        return self._solved["holds"]

    def outcomes(self, spare: int | None = None) -> Mapping[Outcome, int]:
        return self.outcomes_of(self._solved["results"])

    def outcomes_of(self, ways: Array) -> dict[Outcome, int]:
        return {r: n for r, n in zip(self.rules.results, ways.tolist(), strict=True) if n}

    def _numbered(self, cards: Sequence[Card]) -> list[int]:
        return sorted(self._codes[card] for card in cards)

    def best(self, hand: PokerHand) -> str:
        return hold_name(int(self.holds[index_in_python(self._numbered(hand.cards))]))

    def ranking(self, hand: PokerHand) -> Sequence[str]:
        return list(self.values(hand))

    def values(self, hand: PokerHand) -> dict[str, Fraction]:
        """The expected net of each hold, best first."""
        worth, best = self.worth(np.array([self._numbered(hand.cards)]))[:, 0], self.best(hand)
        holds = sorted(self._preferred.tolist(), key=lambda h: (hold_name(h) != best, -worth[h]))
        return {hold_name(hold): Fraction(worth[hold]) / self.unit for hold in holds}


solution_of = lru_cache(maxsize=4)(DrawSolution)
