"""The game and the cards, as `advise` and `count` are given them."""

from collections.abc import Mapping
from typing import Any

from games.blackjack.analyser.shoes import CARDS, Shoe, tally
from games.blackjack.game import Blackjack
from games.cards import read_cards
from games.counts import VALUES
from games.errors import InputError
from houseedge.analysis.odds_tables import settings_in_words
from houseedge.inputs.games import GameLike, load_game

NAMES = dict(zip(CARDS, VALUES, strict=True))
"""Each value as it is written: A, 2 to 9, or T."""


def load_blackjack(game: GameLike, rule: Mapping[str, Any] | None) -> Blackjack:
    loaded = load_game(game, rule)
    if type(loaded) is not Blackjack:
        name = type(loaded).__name__ if isinstance(loaded, Blackjack) else loaded.name
        raise InputError(f"only the built-in blackjack can be analysed, not {name}; simulate it")
    return loaded


def read_values(cards: object) -> list[int]:
    return [] if cards is None else [card.value for card in read_cards(cards)]


def shoe_without(game: Blackjack, values: list[int]) -> Shoe:
    """A fresh shoe, less these cards."""
    shoe = Shoe.of(game.decks)
    for value, gone, held in zip(CARDS, tally(values).tolist(), shoe.counts, strict=True):
        if game.decks and gone > held:
            kind = {10: "ten-valued cards", 11: "aces"}.get(value, f"{value}s")
            decks = "1 deck holds" if game.decks == 1 else f"{game.decks} decks hold"
            raise InputError(
                f"that makes {gone:,} {kind}, and {decks} only {held}; "
                "check the cards, or set --rule decks=N"
            )
    return shoe.without(values)


def heading(settings: Mapping[str, Any]) -> str:
    return f"blackjack ({settings_in_words(settings)})"
