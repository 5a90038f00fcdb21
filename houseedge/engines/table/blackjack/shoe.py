"""`agents.shoe.Shoe`, compiled. It shuffles ahead of the deal, which changes no card."""

import numpy as np

from houseedge.engines.table.blackjack.layout import CURSOR_SIZE, READY, START, Seat
from houseedge.engines.table.compiling import compiled, draw
from houseedge.stats.columns import Array

_HALF = np.uint64(32)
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


@compiled
def shuffle(
    deck: Array, tags: Array, shoe_size: int, seat: Seat, key: np.uint64, upto: int
) -> None:
    """Settle the shoe's cards from `READY` to this place.

    Past the shoe's end, that is all of the discards: the cards before the round's `START`.
    """
    cards, picks, sums = seat.cards, seat.picks, seat.sums
    first, size = np.uint64(seat.now[READY]), np.uint64(shoe_size)
    last, end, one = np.uint64(upto), size, np.uint64(1)
    if not size:
        for place in range(first, last):
            cards[place] = deck[(draw(key, int(place + one)) >> _HALF) * np.uint64(52) >> _HALF]
        seat.now[READY] = upto
        return
    if not first:
        for place in range(size):
            cards[place] = deck[place]
    elif first == size:
        last = end = size + np.uint64(seat.now[START])
        for place in range(size, end):
            cards[place] = cards[place - size]
    # The draws are made in a loop of their own, which becomes SIMD code.
    for place in range(first, last):
        among = np.uint64(np.uint32(end - place))
        picks[place] = place + ((draw(key, int(place + one)) >> _HALF) * among >> _HALF)
    total = sums[first]
    for place in range(first, last):
        pick = picks[place]
        card = cards[pick]
        cards[pick] = cards[place]
        cards[place] = card
        total += tags[card]
        sums[place + one] = total
    seat.now[READY] = last
