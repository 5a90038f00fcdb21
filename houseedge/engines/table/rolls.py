"""Where a kernel's rolls come from: the stream itself, or a baccarat shoe that is dealt from it.

A coup does not depend on the bets, so the table knows baccarat as a game with 20 outcomes. For
each coup dealt here, it is given the random bits that stand for that outcome.
"""

from typing import NamedTuple

import numpy as np

from houseedge.engines.table.compiling import compiled, draw, inlined
from houseedge.stats.columns import Array

_KEY, _ROUND, _BITS, _NUMBER, _SHUFFLE, _DEALT, _NEXT, _END, _STARTS = range(_FIELDS := 9)
_STOOD = 10
"""In place of the points of the player's third card."""
_CARDS_IN_A_DECK = 52


class Shoe(NamedTuple):
    """Tables made from the rules, and one session's shoe. Cards are numbers, from the ace's 1."""

    player_draws: Array
    banker_draws: Array
    bits: Array
    """By the arguments of `coup`."""
    fresh: Array
    infinite: bool
    cut: int
    cards: Array
    state: Array

    def copy(self) -> "Shoe":
        """Each walk needs one of its own."""
        return self._replace(cards=self.fresh.copy(), state=np.zeros(_FIELDS, np.int64))


@inlined
def roll(shoe: Shoe | None, key: np.uint64, round: int) -> np.uint64:
    """The bits of a session's round. Ask for its rounds in order; the last may be asked again.

    numba compiles only the branch that is needed, so other games pay nothing for the shoe.
    """
    if shoe is None:
        return draw(key, round)
    return _dealt(shoe, key, round)


@compiled
def _dealt(shoe: Shoe, key: np.uint64, round: int) -> np.uint64:
    state = shoe.state
    if state[_ROUND] != round or state[_KEY] != np.int64(key):
        if round == 1 or state[_DEALT] >= shoe.cut:
            state[_NUMBER] = 1 if round == 1 else state[_NUMBER] + 1
            state[_SHUFFLE] = draw(key, state[_NUMBER])
            state[_DEALT], state[_NEXT], state[_END] = 0, 0, len(shoe.cards)
            for place in range(len(shoe.cards)):
                shoe.cards[place] = shoe.fresh[place]
        state[_KEY], state[_ROUND], state[_STARTS] = key, round, state[_NEXT]
        state[_BITS] = _coup(shoe)
    return np.uint64(state[_BITS])


@inlined
def _coup(shoe: Shoe) -> np.uint64:
    """`Baccarat.play`."""
    player_1, banker_1, player_2, banker_2 = _card(shoe), _card(shoe), _card(shoe), _card(shoe)
    player = (_points(player_1) + _points(player_2)) % 10
    banker = (_points(banker_1) + _points(banker_2)) % 10
    third = _points(_card(shoe)) if shoe.player_draws[player, banker] else _STOOD
    drew = shoe.banker_draws[player, banker, third]
    if drew:
        banker = (banker + _points(_card(shoe))) % 10
    pairs = int(player_1 == player_2), int(banker_1 == banker_2)
    return np.uint64(shoe.bits[(player + third) % 10, banker, int(drew), pairs[0], pairs[1]])


@inlined
def _points(number: int) -> int:
    return number if number < 10 else 0


@inlined
def _card(shoe: Shoe) -> int:
    """`agents.shoe.Shoe.deal`."""
    state, cards = shoe.state, shoe.cards
    state[_DEALT] += 1
    bits = np.int64(draw(np.uint64(state[_SHUFFLE]), state[_DEALT]) >> np.uint64(32))
    if shoe.infinite:
        return int(cards[bits * _CARDS_IN_A_DECK >> 32])
    if state[_NEXT] == state[_END]:
        state[_NEXT], state[_END] = 0, state[_STARTS]
    here = state[_NEXT]
    there = here + (bits * (state[_END] - here) >> 32)
    cards[here], cards[there] = cards[there], cards[here]
    state[_NEXT] = here + 1
    return int(cards[here])
