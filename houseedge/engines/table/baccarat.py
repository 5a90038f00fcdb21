"""Baccarat's rules, as the tables from which the kernel deals."""

from itertools import product

import numpy as np

from agents.streams import chances_of
from games.baccarat import Baccarat, banker_draws, coup, player_draws
from games.cards.deck import DECK
from games.cards.game import cut_card
from games.game import Game
from houseedge.engines.table.rolls import Shoe


def shoe_of(game: Game) -> Shoe | None:
    """None for a game whose rolls come straight from the stream."""
    if not isinstance(game, Baccarat):
        return None
    chances, totals, flag = chances_of(game)[None], range(10), (False, True)
    last_bits = dict(zip(chances.outcomes, (end - 1 for end in chances.ends), strict=True))
    bits = [last_bits[coup(*ending)] for ending in product(totals, totals, flag, flag, flag)]
    banker = [banker_draws(*each) for each in product(totals, totals, [*totals, None])]
    fresh = np.array([card.number for card in DECK] * (game.decks or 1), np.int8)
    return Shoe(
        np.array([player_draws(*each) for each in product(totals, totals)], np.int8),
        np.array(banker, np.int8),
        np.array(bits, np.uint64),
        fresh,
        game.decks is None,
        cut_card(game),
        fresh,
        np.zeros(0, np.int64),
    ).copy()
