"""Counts the dealer's hands that each of a player's beats, without trying them pair by pair.

The dealer's hands are taken from the weakest up, and each adds one to a counter for every subset
of its hidden cards. At any moment, inclusion and exclusion over the subsets of a player's hand then
gives how many of those so far have none of its cards.
"""

import math
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from houseedge.engines.table.compiling import compiled, inlined, peek
from houseedge.families.poker.layout import Block, Layout
from houseedge.families.poker.positions import CHOOSE, MAX_SET, all_sets, masks_of
from houseedge.families.poker.ranker import Ranker, rank_hands, strength, with_card
from houseedge.stats.columns import Array

WEAKER, NO_STRONGER, UNQUALIFIED = range(3)
_SIZES = np.array([subset.bit_count() for subset in range(2**MAX_SET)])
_GROUP = 16
"""Strengths are skipped so many at a time, as one board gives few of them."""


class _Sweep(NamedTuple):
    steps: Array
    """By card and size: what the card adds to a subset's number, as its highest."""
    dealers: Array
    masks: Array
    splits: Array
    """For each counter that a dealer's hand adds to: a subset that is hidden, and the one shown."""
    first_shown: int
    """The number of the first subset that has as many cards as are shown."""
    hidden: int
    qualifying: int
    counters: Array
    """By hidden subset and shown cards."""
    subsets: Array
    heads: Array
    """By strength, the first dealer's hand and the first row. `links` has the next, or -1."""
    links: Array
    groups: Array


@inlined
def _number_subsets(steps: Array, hands: Array, hand: int, subsets: Array) -> None:
    for at in range(hands.shape[1]):
        card = np.int64(peek(hands, hand * hands.shape[1] + at)) * steps.shape[1] + 1
        for lower in range(1 << at):
            step = peek(steps, card + peek(_SIZES, lower))
            subsets[np.uint64(lower + (1 << at))] = peek(subsets, lower) + step


@inlined
def _without(sweep: _Sweep, players: Array, player: int, shown: int, known: int) -> int:
    """How many of the hands so far show these cards, and hide none of the player's."""
    if player != known:
        _number_subsets(sweep.steps, players, player, sweep.subsets)
    total, width = 0, sweep.counters.shape[1]
    for subset in range(1 << players.shape[1]):
        size = peek(_SIZES, subset)
        if size <= sweep.hidden:
            count = peek(sweep.counters, peek(sweep.subsets, subset) * width + shown)
            total += -count if size & 1 else count
    return total


@inlined
def _strength_with(ranker: Ranker, ranks: int, suits: int, hands: Array, hand: int) -> int:
    for at in range(hands.shape[1]):
        ranks, suits = with_card(ranker, ranks, suits, peek(hands, hand * hands.shape[1] + at))
    return strength(ranker, ranks, suits)


@compiled
def _count(
    ranker: Ranker,
    sweep: _Sweep,
    boards: Array,
    starts: Array,
    players: Array,
    player_of: Array,
    shown_of: Array,
    strengths: Array,
    counts: Array,
) -> None:
    heads, links, counters, hands = sweep.heads, sweep.links, sweep.counters, len(sweep.dealers)
    for board in range(len(boards)):
        ranks = suits = mask = 0
        for card in boards[board]:
            ranks, suits = with_card(ranker, ranks, suits, card)
            mask |= 1 << card
        for hand in range(hands):
            if not sweep.masks[hand] & mask:
                found = np.uint64(_strength_with(ranker, ranks, suits, sweep.dealers, hand))
                links[hand], heads[found, 0] = heads[found, 0], hand
                sweep.groups[found // np.uint64(_GROUP)] = True
        for row in range(starts[board], starts[board + 1]):
            strengths[row] = own = _strength_with(ranker, ranks, suits, players, player_of[row])
            links[hands + row], heads[own, 1] = heads[own, 1], row
            sweep.groups[own // _GROUP] = True
        for subset in range(counters.shape[0]):
            for shown in range(counters.shape[1]):
                counters[subset, shown] = 0
        sweep.groups[sweep.qualifying // _GROUP] = True
        for group in range(len(sweep.groups)):
            if not sweep.groups[group]:
                continue
            sweep.groups[group] = False
            for level in range(group * _GROUP, (group + 1) * _GROUP):
                if level == sweep.qualifying:
                    known = -1
                    for row in range(starts[board], starts[board + 1]):
                        count = _without(sweep, players, player_of[row], shown_of[row], known)
                        counts[row, UNQUALIFIED], known = count, player_of[row]
                for column in (WEAKER, NO_STRONGER):
                    row, known = heads[level, 1], -1
                    while row >= 0:
                        count = _without(sweep, players, player_of[row], shown_of[row], known)
                        counts[row, column], known, row = count, player_of[row], links[hands + row]
                    hand, heads[level, 0] = heads[level, 0], -1
                    while hand >= 0:
                        _number_subsets(sweep.steps, sweep.dealers, hand, sweep.subsets)
                        for split in range(len(sweep.splits)):
                            subset = peek(sweep.subsets, sweep.splits[split, 0])
                            shown = peek(sweep.subsets, sweep.splits[split, 1]) - sweep.first_shown
                            counters[np.uint64(subset), np.uint64(shown)] += 1
                        hand = peek(links, hand)
                heads[level, 1] = -1


def count_showdowns(
    layout: Layout, block: Block, ranker: Ranker, qualifying: int
) -> tuple[Array, Array]:
    """For each row of the last stage: its strength, and how many of the dealer's hands are
    `WEAKER`, `NO_STRONGER` and `UNQUALIFIED`."""
    cards, last, rows = len(layout.deck), layout.last, len(block.slots)
    leads = layout.classes(last).sets[block.start : block.start + len(block.rows)]
    strengths, counts = np.empty(rows, np.int16), np.zeros((rows, 3), np.int32)
    if not layout.rules.has_dealer:
        rank_hands(ranker, np.zeros(0, np.uint8), leads, strengths)
        counts[:, :UNQUALIFIED] = 1
        return strengths, counts
    lead, place = np.divmod(block.slots, layout.width(last))
    if layout.has_board:
        boards, starts = leads, np.searchsorted(lead, np.arange(len(leads) + 1))
        players = all_sets(cards, layout.sizes[last][1])
        player_of, shown_of = np.divmod(place, layout.level(last).seconds)
    else:
        boards, starts = all_sets(cards, 0), np.array([0, rows])
        players, player_of, shown_of = leads, lead, place
    sweep = _sweep(cards, layout.dealer_cards, layout.rules.hidden, qualifying, rows, ranker)
    _count(ranker, sweep, boards, starts, players, player_of, shown_of, strengths, counts)
    return strengths, counts


def _sweep(
    cards: int, size: int, hidden: int, qualifying: int, rows: int, ranker: Ranker
) -> _Sweep:
    """Subsets are numbered by size, and then by index."""
    sets = [math.comb(cards, each) for each in range(CHOOSE.shape[1])]
    firsts, dealers, subsets = [0, *accumulate(sets)], all_sets(cards, size), range(2**size)
    shown = (each for each in subsets if each.bit_count() == size - hidden)
    groups = max(ranker.plain.max(), ranker.suited.max(), qualifying) // _GROUP + 1
    return _Sweep(
        steps=CHOOSE + np.array([0, *sets[:-1]]),
        dealers=dealers,
        masks=masks_of(dealers),
        splits=np.array([(each, up) for up in shown for each in subsets if not each & up]),
        first_shown=firsts[size - hidden],
        hidden=hidden,
        qualifying=qualifying,
        counters=np.empty((firsts[hidden + 1], sets[size - hidden]), np.int32),
        subsets=np.zeros(2**MAX_SET, np.int64),
        heads=np.full((groups * _GROUP, 2), -1, np.int32),
        links=np.empty(len(dealers) + rows, np.int32),
        groups=np.zeros(groups, np.bool_),
    )


@inlined
def by_showdown(counts: Array, row: int, hands: int) -> tuple[int, int, int, int, int, int]:
    """A row's counts in the order of `Showdown`, when the dealer can have so many `hands`."""
    weaker, no_stronger, short = counts[row, 0], counts[row, 1], counts[row, 2]
    beaten, matched = min(weaker, short), min(no_stronger, short)
    higher, level = weaker - beaten, no_stronger - matched - (weaker - beaten)
    lower = hands - short - higher - level
    return higher, level, lower, weaker - higher, matched - beaten, short - matched
