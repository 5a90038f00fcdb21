"""The game and the cards that `advise` and `count` are given, and each card's effect of removal."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from games.blackjack.analyser.play import by_composition, effects_of_removal
from games.blackjack.analyser.shoes import CARDS, ShoeContents, tally
from games.blackjack.game import Blackjack
from games.blackjack.rules import BlackjackRules
from games.cards.counts import DECK, HI_LO, SYSTEMS, VALUES, CountLike, CountSystem, count_system
from games.cards.deck import SUITS, read_cards
from games.cards.game import shuffles_every_round
from games.errors import InputError
from games.money import Amount, exact, show
from games.settings import settings_in_words
from houseedge.display.blocks import Block, TextTable
from houseedge.inputs.games import GameLike, load_game

NAMES = dict(zip(CARDS, VALUES, strict=True))
"""Each value as it is written: A, 2 to 9, or T."""
MAX_TRUE_COUNT = 20
_RUN_TOGETHER = re.compile(r"\b(?:10|[2-9TJQKA]){2,}\b", re.IGNORECASE)


def load_blackjack(game: GameLike, rule: Mapping[str, Any] | None) -> Blackjack:
    loaded = load_game(game, rule)
    if type(loaded) is not Blackjack:
        name = type(loaded).__name__ if isinstance(loaded, Blackjack) else loaded.name
        raise InputError(f"only the built-in blackjack can be analysed, not {name}; simulate it")
    return loaded


def read_system(
    count: CountLike | None, system: CountLike | None, estimate: str | None
) -> CountSystem:
    if count is not None and system is not None:
        raise InputError("count and system are the same option; leave out one of them")
    named = next(each for each in (count, system, HI_LO.name) if each is not None)
    return count_system(named, estimate)


def refuse_uncountable(game: Blackjack) -> None:
    if game.decks and shuffles_every_round(game):
        raise InputError(
            "a shoe that is shuffled after every round has nothing to count; raise the penetration"
        )


def read_values(game: Blackjack, *groups: object) -> list[list[int]]:
    """The values of each group of cards. A T is any ten, so `shoe_without` checks those."""
    read = [[] if cards is None else read_cards(_parted(cards)) for cards in groups]
    ranks = Counter(card.rank for cards in read for card in cards)
    for rank, kind in {"J": "jacks", "Q": "queens", "K": "kings"}.items():
        _check_held(game, kind, ranks[rank], len(SUITS) * (game.decks or 0))
    return [[card.value for card in cards] for cards in read]


def _parted(cards: object) -> object:
    """Charts and index plays write a hand with nothing between its cards, as in A7 or 88."""
    if not isinstance(cards, str):
        return cards
    return _RUN_TOGETHER.sub(lambda run: ",".join(re.findall("10|.", run[0])), cards)


def read_true_count(true_count: object) -> Amount:
    count = exact(true_count, "the true count")
    if not -MAX_TRUE_COUNT <= count <= MAX_TRUE_COUNT:
        raise InputError(
            f"the true count must be from -{MAX_TRUE_COUNT} to {MAX_TRUE_COUNT}, not {show(count)}"
        )
    return count


def shoe_at_count(game: Blackjack, held: list[int], true_count: Amount) -> ShoeContents:
    """The average unseen cards, halfway through the shoe, at a Hi-Lo count that includes `held`."""
    half = sum(DECK) * (game.decks or 0) // 2
    return shoe_without(game, held).at_count(list(map(float, HI_LO.tags)), float(true_count), half)


def shoe_without(game: Blackjack, values: list[int]) -> ShoeContents:
    """A fresh shoe, less these cards."""
    shoe = ShoeContents.of(game.decks)
    for value, gone, held in zip(CARDS, tally(values).tolist(), shoe.counts, strict=True):
        _check_held(game, {10: "ten-valued cards", 11: "aces"}.get(value, f"{value}s"), gone, held)
    return shoe.without(values)


def _check_held(game: Blackjack, kind: str, gone: int, held: float) -> None:
    if game.decks and gone > held:
        decks = "1 deck holds" if game.decks == 1 else f"{game.decks} decks hold"
        raise InputError(
            f"that makes {gone:,} {kind}, and {decks} only {held}; "
            "check the cards, or set --rule decks=N"
        )


def heading(settings: Mapping[str, Any]) -> str:
    return f"blackjack ({settings_in_words(settings)})"


def removal_effects(rules: BlackjackRules, shoe: ShoeContents) -> dict[str, float]:
    """What taking out one card adds to the player's edge, with the best play before and after."""
    whole = by_composition(rules, shoe)
    return {
        NAMES[value]: by_composition(rules, shoe.without([value])) - whole
        for value, count in zip(CARDS, shoe.counts, strict=True)
        if count
    }


def betting_correlation(system: CountSystem, rules: BlackjackRules) -> float:
    """The correlation, over a deck's cards, of the tags with the effects of removal.

    The play is held fixed here, as is usual: it measures what the count tells the bet alone.
    """
    effects = effects_of_removal(rules, ShoeContents.of(rules.decks))
    spread = np.cov(np.array([system.tags, effects], float), fweights=DECK)
    return float(spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1]))


def betting_correlations(rules: BlackjackRules) -> dict[str, float]:
    return {name: betting_correlation(count_system(name), rules) for name in SYSTEMS}


def removal_table(
    effects: Mapping[str, float], correlations: Mapping[str, float]
) -> Iterator[Block]:
    """The effects, with each count's tags under them."""
    points = [f"{100 * effects[card]:+.4f}" if card in effects else "" for card in VALUES]
    rows = [["Effect, %", *points, ""]]
    for name, correlation in correlations.items():
        tags = (f"{float(tag):+g}" if tag else "0" for tag in count_system(name).tags)
        rows.append([name, *tags, f"{correlation:.3f}"])
    yield TextTable(["Card", *VALUES, "BC"], rows)
    yield ""
    yield (
        "An effect is what taking one such card out of the shoe adds to the player's edge. BC is "
        "a count's betting correlation: how closely its tags follow the effects in a fresh shoe."
    )
