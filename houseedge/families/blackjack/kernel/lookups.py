"""What the kernel's rounds are made of: the shuffle, and the reading of its tables."""

import numpy as np

from agents.streams import GOLDEN
from houseedge.engines.table.compiling import draw, inlined, internal, peek, unshared
from houseedge.engines.table.hashing import SLOT_VALUE, slot_of
from houseedge.families.blackjack.kernel import layout as at, rules as of
from houseedge.families.blackjack.kernel.layout import (
    MAX_TRUE_COUNT,
    READY,
    START,
    Tables,
    Workspace,
)
from houseedge.families.blackjack.kernel.rules import FINISHED, FIXED_POINT, HANDS, PLANE, RESULTS
from houseedge.stats.columns import Array

_HALF, _STEP, _BYTE = np.uint64(32), np.uint64(GOLDEN), np.uint64(255)
_MOST_IN_A_ROUND = 1024
"""The room after the last card. A round that runs on into it is played again."""


def new_workspace(shoe_size: int) -> Workspace:
    room = 2 * shoe_size + 2 * _MOST_IN_A_ROUND
    arrays: tuple[Array, ...] = (
        np.zeros(at.ANSWERS + at.MAX_ANSWERS, np.int64),
        np.zeros(room, np.uint32),  # bytes take twice as long to swap
        np.zeros(room, np.int32),
        np.zeros(room, np.uint32),
        np.zeros((32, 2), np.int32),
        np.zeros(8, np.int64),
    )
    return Workspace._make(map(unshared, arrays))


@internal
def shuffle(
    deck: Array, tags: Array, size: int, seat: Workspace, key: np.uint64, more: int
) -> None:
    """`agents.shoe.Shoe`, so many more cards ahead. The shoe holds `size`, or with 0 is infinite.

    Past its end come the discards, all at once: the cards before the round's `START`.
    """
    now, cards, picks, end = seat.now, seat.cards, seat.picks, size
    first = now[READY]
    last = min(first + more, size) if size else first + more
    if size and first == size:
        last = end = size + now[START]
        for place in range(now[START]):
            cards[np.uint64(size + place)] = peek(cards, place)
    elif not first:
        for place in range(size):
            cards[np.uint64(place)] = peek(deck, place)
    now[READY], places = last, range(np.uint64(first), np.uint64(last))
    # The draws are made in a loop of their own, which becomes SIMD code.
    key += np.uint64(first) * _STEP
    for place in places:
        key += _STEP
        among = np.uint64(np.uint32(np.uint64(end) - place if size else len(deck)))
        picks[place] = place + ((draw(key, 0) >> _HALF) * among >> _HALF)
    if not size:
        for place in places:
            cards[place] = deck[picks[place] - place]
        return
    total = seat.sums[first]
    for place in places:
        pick = picks[place]
        card = cards[pick]
        cards[pick] = cards[place]
        cards[place] = card
        total += tags[card & _BYTE]
        seat.sums[place + np.uint64(1)] = total


SAT_OUT, FIRST_SPOT, LATER_SPOTS, PRODUCTS, SIDE_BETS = range(5)
TALLY_SHAPE = (5, 2 * MAX_TRUE_COUNT, RESULTS)
"""By one of those, by the true count before the deal, and by the result. `PRODUCTS` is no count:
it sums the product of the nets, in chips, of each two spots of a round. Nor is `SIDE_BETS`, which
sums their net under the first result."""
_STEPS = 2


@inlined
def byte(array: Array, place: int) -> int:
    """As a signed integer: numba makes a float of a sum of signed and unsigned ones.

    Of a card, this is its column.
    """
    return int(np.int64(peek(array, place))) & 255


@inlined
def rank_at(cards: Array, place: int) -> int:
    return int(np.int64(peek(cards, place))) >> of.RANK_AT & 255


@inlined
def prizes_at(table: Tables, cards: Array, start: int, spots: int, spot: int, natural: int) -> int:
    """What the side bets on one of a round's spots have won, as a place in `PRIZES`."""
    first, up, second = start + spot, start + spots, start + spots + 1 + spot
    one = int(np.int64(peek(cards, first))) >> of.FACE_AT
    other = int(np.int64(peek(cards, second))) >> of.FACE_AT
    shown = int(np.int64(peek(cards, up))) >> of.FACE_AT
    a, b, c = rank_at(cards, first), rank_at(cards, second), rank_at(cards, up)
    suited = (one - a == other - b) & (one - a == shown - c)
    three = byte(table.prizes, ((suited * 13 + a) * 13 + b) * 13 + c)
    return three + byte(table.prizes, of.BY_TWO_CARDS + (natural * 52 + one) * 52 + other)


@inlined
def cell(planes: Array, plane: int, hand: int, column: int) -> int:
    return byte(planes, plane * PLANE + column * HANDS + hand)


@inlined
def first_two(planes: Array, first: int, second: int) -> int:
    return cell(planes, of.DEALT, first, second)


@inlined
def steps(planes: Array, plane: int, cards: Array, hand: int, place: int) -> tuple[int, int, int]:
    """A few cards' way through the plane that starts here: the hand, the next place, `FINISHED`.

    Mispredicted branches are much of what a round costs. So the steps are taken whether or not
    the hand needs them, as one that takes no card leads to itself.
    """
    taken = 0
    for step in range(_STEPS):
        following = byte(planes, plane + byte(cards, place + step) * HANDS + hand)
        taken += following != hand
        hand = following
    return hand, place + taken, byte(planes, plane + FINISHED * HANDS + hand)


@inlined
def play_dealer(planes: Array, cards: Array, dealer: int, place: int, live: int) -> tuple[int, int]:
    """The dealer's last hand and the next place. No card is drawn unless a hand is `live`."""
    # Playing on regardless, and choosing afterwards, spares the first step a wait for `live`.
    hand, after, end = dealer, place, 0
    while not end:
        hand, after, end = steps(planes, of.DEALER * PLANE, cards, hand, after)
    return (hand, after) if live else (dealer, place)


@inlined
def true_count(table: Tables, total: int, unseen: int) -> int:
    """From the sum of the tags seen."""
    return peek(table.lines, 2 * unseen) * total + peek(table.lines, 2 * unseen + 1) >> FIXED_POINT


@inlined
def count_in_play(
    table: Tables, seat: Workspace, start: int, hole: int, place: int
) -> tuple[int, int]:
    """The sum of the tags seen and the cards unseen, within the round that began at `start`."""
    since = start * (place > table.size)  # a refill leaves only this round's cards as seen
    hidden = peek(seat.sums, hole + table.peeks) - peek(seat.sums, hole)
    total = peek(seat.sums, place) - peek(seat.sums, since) - hidden
    return total, max(0, table.size - (place - since - table.peeks))


@inlined
def add_to_tally(
    table: Tables, seat: Workspace, tally: Array, start: int, part: int, result: int, amount: int
) -> None:
    if len(tally):
        true = true_count(table, peek(seat.sums, start), table.size - start) + MAX_TRUE_COUNT
        row = part * TALLY_SHAPE[1] + max(0, min(true, TALLY_SHAPE[1] - 1))
        tally[np.uint64(row * RESULTS + result)] += amount


@inlined
def question_of(play: int, situation: int, up: int) -> int:
    """For a player who can cover another stake. The next question is for one who cannot."""
    return play + at.FIRST_SITUATION + (situation * 10 + up) * 2


@inlined
def by_true_count(entries: Array, entry: int, true: int) -> int:
    """Follow a branch on the true count. Any other entry comes back as it is."""
    beside = -MAX_TRUE_COUNT <= true < MAX_TRUE_COUNT
    if entry < 0 and peek(entries, -entry) == at.TRUE_COUNT and beside:
        return peek(entries, 1 + MAX_TRUE_COUNT + true - entry)
    return entry


@internal
def look_up(entries: Array, slots: Array, now: Array, question: int) -> int:
    """Follow every branch, by the inputs in the cursor. It gives 0 if there is no answer yet."""
    now[at.QUESTION], entry = question, entries[question]
    while entry < 0:
        following = by_true_count(entries, entry, now[at.TRUE_COUNT])
        if following == entry:
            following = slots[slot_of(slots, -entry, now[entries[-entry]], 0), SLOT_VALUE]
        entry = following
    return int(entry)
