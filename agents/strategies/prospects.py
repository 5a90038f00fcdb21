"""What a bet made now may come to, for the strategies that size a stake by the odds."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import Any

from games.game import Game, State

_NEGLIGIBLE = Fraction(1, 10**15)
_MAX_ROUNDS = 1_000


@lru_cache(maxsize=4096)
def prospects(game: Game, state: State, wager: str) -> dict[Fraction, Fraction]:
    """The chance of each net odds when the bet is first decided, however many rounds that takes.

    The sliver of chance that it is still undecided counts as a loss, so that a fair bet never
    looks favourable.
    """
    if state == game.start and (known := game._known_results(wager)):
        return dict(known)
    chances: dict[Fraction, Fraction] = defaultdict(Fraction)
    standing = {(state, wager): Fraction(1)}
    for _ in range(_MAX_ROUNDS):
        before, standing = standing, defaultdict(Fraction)
        for (now, spot), chance in before.items():
            outcomes = game.outcomes(game._state_for(now, [spot]))
            share = chance / sum(outcomes.values())
            for outcome, weight in outcomes.items():
                payoff = game.payoff(now, spot, outcome)
                if payoff.stays is None or payoff.odds:
                    chances[payoff.odds] += share * weight
                else:
                    standing[game.next_state(now, outcome), payoff.stays] += share * weight
        if sum(standing.values()) < _NEGLIGIBLE:
            break
    if standing:
        chances[Fraction(-1)] += sum(standing.values())
    return dict(chances)


@lru_cache(maxsize=4096)
def kelly_fraction(game: Game, state: State, wager: str) -> Fraction:
    """The share of a balance, from 0 to 1, that maximises the expected logarithm of it."""
    if (known := game._known_return(wager)) is not None and known <= 1:
        return Fraction(0)
    chances = prospects(game, state, wager)
    if sum(odds * chance for odds, chance in chances.items()) <= 0:
        return Fraction(0)
    # The slope of the expected logarithm only falls, so bisection finds where it is zero.
    # A bet that can be raised can lose several stakes, and that must never be the whole balance.
    low, high = Fraction(0), 1 / max(Fraction(1), -min(chances))
    # A sampled game has thousands of wins, whose sum in fractions would take minutes.
    number: Any = float if game._sampler else Fraction
    terms = [(number(odds), number(chance)) for odds, chance in chances.items()]
    for _ in range(80):
        share = (low + high) / 2
        trial = number(share)
        slope = sum(chance * odds / (1 + trial * odds or _NEGLIGIBLE) for odds, chance in terms)
        low, high = (share, high) if slope > 0 else (low, share)
    # This recovers a ratio such as 1/5 exactly, so that rounding down never costs a chip.
    return high.limit_denominator(10**10)
