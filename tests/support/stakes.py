"""The stakes that a strategy makes on results that a test chooses."""

from fractions import Fraction

from agents import events
from tests.support.tables import of_kind, scripted

POCKETS = {"W": 1, "L": 2, "0": 0}
"""For a bet on red: a win, a loss to black, and a loss to zero."""


def stakes_by_round(game, strategy, rolls, **options):
    """Credits decided in each round that decided any."""
    _, seen = scripted(game, strategy, rolls, **options)
    stakes = {}
    for event in of_kind(seen, events.Settlement):
        stakes[event.round] = stakes.get(event.round, 0) + Fraction(event.stake, 100)
    return stakes


def stakes_on(strategy, results, **options):
    """The stakes at roulette, on results such as `LLW`."""
    rolls = [POCKETS[result] for result in results]
    return list(stakes_by_round("european-roulette", strategy, rolls, **options).values())
