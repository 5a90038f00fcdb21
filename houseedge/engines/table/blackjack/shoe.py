"""`agents.shoe.Shoe`, compiled. It shuffles ahead of the deal, which changes no card."""

import numpy as np

from agents.streams import GOLDEN
from houseedge.engines.table.blackjack.layout import CURSOR_SIZE, READY, START, Seat
from houseedge.engines.table.compiling import draw, internal, peek
from houseedge.stats.columns import Array

_HALF, _STEP = np.uint64(32), np.uint64(GOLDEN)
_MOST_IN_A_ROUND = 1024
"""The room after the last card. A round that runs on into it is played again."""


def new_seat(shoe_size: int) -> Seat:
    room = 2 * shoe_size + 2 * _MOST_IN_A_ROUND
    return Seat(
        np.zeros(CURSOR_SIZE, np.int64),
        np.zeros(room, np.uint32),  # bytes take twice as long to swap
        np.zeros(room, np.int32),
        np.zeros(room, np.uint32),
        np.zeros((32, 2), np.int32),
        np.zeros(8, np.int64),
    )


@internal
def shuffle(deck: Array, tags: Array, size: int, seat: Seat, key: np.uint64, more: int) -> None:
    """Settle so many more cards. The shoe holds `size`, or with 0 is infinite.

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
        total += tags[card]
        seat.sums[place + np.uint64(1)] = total
