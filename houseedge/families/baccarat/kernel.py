"""A compiled baccarat shoe, from which the general kernels take their rolls.

A coup does not depend on the bets, so the table knows baccarat as a game with listed outcomes.
For each coup dealt here, it is given the random bits that stand for that outcome.
"""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from agents.streams import chances_of
from games.baccarat import Baccarat, banker_draws, coup, detailed_name, player_draws
from games.cards.deck import DECK
from games.cards.game import cut_card
from houseedge.engines.table.compiling import (
    compiled,
    draw,
    inlined,
    inlined_overload,
    peek,
    unshared,
)
from houseedge.engines.table.sessions import roll
from houseedge.stats.columns import Array

_KEY, _ROUND, _BITS, _NUMBER, _SHUFFLE, _DEALT = range(_FIELDS := 6)
_STOOD = 10
"""In place of the points of the player's third card."""
_CARDS_IN_A_DECK = 52


class KernelShoe(NamedTuple):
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

    def copy(self) -> "KernelShoe":
        """Each walk needs one of its own."""
        state = np.zeros(_FIELDS, np.int64)
        return self._replace(cards=unshared(self.fresh), state=unshared(state))


@inlined_overload(roll)
def _roll_from_the_shoe(dealer: Any, key: Any, round: Any) -> Any:
    is_shoe = getattr(dealer, "instance_class", None) is KernelShoe
    return (lambda dealer, key, round: _dealt(dealer, key, round)) if is_shoe else None


@inlined
def cards_dealt(shoe: KernelShoe) -> int:
    return peek(shoe.state, _DEALT)


@inlined
def shuffle_is_due(shoe: KernelShoe, round: int) -> bool:
    """Before the round is dealt."""
    return round == 1 or cards_dealt(shoe) >= shoe.cut


@inlined
def _dealt(shoe: KernelShoe, key: np.uint64, round: int) -> np.uint64:
    state = shoe.state
    if state[_ROUND] != round or state[_KEY] != np.int64(key):
        if shuffle_is_due(shoe, round):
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
def _coup(shoe: KernelShoe, key: np.uint64, start: int) -> tuple[np.uint64, int]:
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
    flags = 8 * drew + 4 * (player_1 == player_2) + 2 * (banker_1 == banker_2) + (third != _STOOD)
    return np.uint64(peek(shoe.bits, (final * 10 + banker) * 16 + flags)), dealt


@inlined
def _points(card: int) -> int:
    return card if card < 10 else 0


@inlined
def _total(total: int, card: int) -> int:
    total += _points(card)
    return total if total < 10 else total - 10


@inlined
def _card(shoe: KernelShoe, key: np.uint64, start: int, dealt: int) -> int:
    """`agents.shoe.Shoe.deal`. Past the last card come the discards, which end at `start`."""
    cards, bits = shoe.cards, int(np.int64(draw(key, dealt + 1) >> np.uint64(32)))
    if shoe.infinite:
        return int(peek(cards, bits * _CARDS_IN_A_DECK >> 32))
    here, end = (dealt, len(cards)) if dealt < len(cards) else (dealt - len(cards), start)
    there = here + (bits * (end - here) >> 32)
    card = peek(cards, there)
    cards[np.uint64(there)], cards[np.uint64(here)] = peek(cards, here), card
    return int(card)


def shoe_of(game: Baccarat) -> KernelShoe:
    state = game._state_for(None, game.wagers)
    chances, totals, flag = chances_of(game)[state], range(10), (False, True)
    last_bits = dict(zip(chances.by_name, (end - 1 for end in chances.ends), strict=True))
    coups = (coup(*ending) for ending in product(totals, totals, flag, flag, flag, flag))
    # Some of these endings cannot be dealt.
    bits = [last_bits.get(detailed_name(each) if state else each.name, 0) for each in coups]
    banker = [banker_draws(*each) for each in product(totals, totals, [*totals, None])]
    fresh = np.array([card.number for card in DECK] * (game.decks or 1), np.int8)
    return KernelShoe(
        np.array([player_draws(*each) for each in product(totals, totals)], np.int8),
        np.array(banker, np.int8),
        np.array(bits, np.uint64),
        fresh,
        game.decks is None,
        cut_card(game),
        fresh,
        np.zeros(0, np.int64),
    ).copy()
