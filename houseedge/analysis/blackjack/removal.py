"""Effects of removal, and how closely a count's tags follow them."""

from collections.abc import Iterator, Mapping

import numpy as np

from games.blackjack.analyser.play import by_composition, effects_of_removal
from games.blackjack.analyser.shoes import CARDS, Shoe
from games.blackjack.rules import BlackjackRules
from games.counts import DECK, SYSTEMS, VALUES, CountSystem, count_system
from houseedge.analysis.blackjack.inputs import NAMES
from houseedge.display.blocks import Block, Table


def removal_effects(rules: BlackjackRules, shoe: Shoe) -> dict[str, float]:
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
    effects = effects_of_removal(rules, Shoe.of(rules.decks))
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
    yield Table(["Card", *VALUES, "BC"], rows)
    yield ""
    yield (
        "An effect is what taking one such card out of the shoe adds to the player's edge. BC is "
        "a count's betting correlation: how closely its tags follow the effects in a fresh shoe."
    )
