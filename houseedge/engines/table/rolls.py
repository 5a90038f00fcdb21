"""Where a kernel's rolls come from: the stream itself, or a baccarat shoe that is dealt from it.

A coup does not depend on the bets, so the table knows baccarat as a game with 20 outcomes. For
each coup dealt here, it is given the random bits that stand for that outcome.
"""

from typing import NamedTuple

import numpy as np

from houseedge.engines.table.compiling import compiled, draw, inlined, peek
from houseedge.stats.columns import Array

_KEY, _ROUND, _BITS, _NUMBER, _SHUFFLE, _DEALT = range(_FIELDS := 6)
_STOOD = 10
"""In place of the points of the player's third card."""
_CARDS_IN_A_DECK = 52


class Shoe(NamedTuple):
    """Tables made from the rules, and one session's shoe. Cards are numbers, from the ace's 1."""

    player_draws: Array
    banker_draws: Array
    bits: Array
    """These three are indexed by the arguments of `player_draws`, `banker_draws` and `coup`."""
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


@inlined
def _dealt(shoe: Shoe, key: np.uint64, round: int) -> np.uint64:
    state = shoe.state
    if state[_ROUND] != round or state[_KEY] != np.int64(key):
        if round == 1 or state[_DEALT] >= shoe.cut:
            state[_NUMBER] = 1 if round == 1 else state[_NUMBER] + 1
            state[_SHUFFLE], state[_DEALT] = draw(key, state[_NUMBER]), 0
            _restore(shoe.cards, shoe.fresh)
        state[_KEY], state[_ROUND] = key, round
        state[_BITS], state[_DEALT] = _coup(shoe, np.uint64(state[_SHUFFLE]), state[_DEALT])
    return np.uint64(state[_BITS])


@compiled
def _restore(cards: Array, fresh: Array) -> None:
    for place in range(len(cards)):
        cards[place] = fresh[place]


@inlined
def _coup(shoe: Shoe, key: np.uint64, start: int) -> tuple[np.uint64, int]:
    """`Baccarat.play`, once `start` cards are dealt. It also says how many are dealt then."""
    player_1, banker_1 = _card(shoe, key, start, start), _card(shoe, key, start, start + 1)
    player_2, banker_2 = _card(shoe, key, start, start + 2), _card(shoe, key, start, start + 3)
    player = _total(_points(player_1), player_2)
    banker = _total(_points(banker_1), banker_2)
    third, dealt, final = _STOOD, start + 4, player
    if peek(shoe.player_draws, player * 10 + banker):
        card, dealt = _card(shoe, key, start, dealt), dealt + 1
        third, final = _points(card), _total(player, card)
    drew = peek(shoe.banker_draws, (player * 10 + banker) * 11 + third)
    if drew:
        banker, dealt = _total(banker, _card(shoe, key, start, dealt)), dealt + 1
    pairs = 2 * (player_1 == player_2) + (banker_1 == banker_2)
    return np.uint64(peek(shoe.bits, (final * 10 + banker) * 8 + drew * 4 + pairs)), dealt


@inlined
def _points(card: int) -> int:
    return card if card < 10 else 0


@inlined
def _total(total: int, card: int) -> int:
    total += _points(card)
    return total if total < 10 else total - 10


@inlined
def _card(shoe: Shoe, key: np.uint64, start: int, dealt: int) -> int:
    """`agents.shoe.Shoe.deal`. Past the last card come the discards, which end at `start`."""
    cards, bits = shoe.cards, int(np.int64(draw(key, dealt + 1) >> np.uint64(32)))
    if shoe.infinite:
        return int(peek(cards, bits * _CARDS_IN_A_DECK >> 32))
    here, end = (dealt, len(cards)) if dealt < len(cards) else (dealt - len(cards), start)
    there = here + (bits * (end - here) >> 32)
    card = peek(cards, there)
    cards[np.uint64(there)], cards[np.uint64(here)] = peek(cards, here), card
    return int(card)
