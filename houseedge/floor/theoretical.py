"""Theoretical win: what the house can expect from a bet, known as the bet is made.

A bet is followed until it leaves the table or is paid, with the payout rounded as the table rounds
it. The Bank books this on each bet, and takes it back on a bet that is taken down. So over many
nights the theoretical win equals the actual one, without the luck of the rolls.
"""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial

from games.blackjack.basic_strategy import house_edge
from games.blackjack.game import Blackjack
from games.blackjack.rules import SURRENDER_ODDS
from games.cards.game import TooManyDeals
from games.errors import InputError
from games.game import Game, Payoff, State
from games.settlement import winnings
from games.slots.machine import SlotMachine
from houseedge.analysis.odds.chains import Chain, Effort, End, TooLarge

FINE = 10**18
"""Parts to a chip, for amounts that are no whole number of chips. Whole parts add up exactly."""
_MAX_KEPT = 100_000

_Results = tuple[Mapping[Payoff, int], int]
"""The weight of each way in which a bet can end, and the weight of a certainty."""


class ExpectedWins(dict[tuple[Game, State, str, int], int]):
    """By game, state, wager and stake, in `FINE` parts. It is 0 at the games that are `unknown`."""

    def __init__(self) -> None:
        self.unknown: set[Game] = set()

    def __missing__(self, bet: tuple[Game, State, str, int]) -> int:
        if len(self) >= _MAX_KEPT:
            self.clear()
        game, state, wager, stake = bet
        if (win := _edges_of(game).expected_win(state, wager, stake)) is None:
            self.unknown.add(game)
        self[bet] = parts = 0 if win is None else round(win * FINE)
        return parts


class _Edges:
    """One game's. Once a bet has proved too large to solve, no more time is spent on any."""

    def __init__(self, game: Game) -> None:
        self._game, self._given_up = game, False
        self._results = lru_cache(maxsize=_MAX_KEPT)(self._solve)

    def expected_win(self, state: State, wager: str, stake: int) -> Fraction | None:
        if self._given_up:
            return None
        game = self._game
        if type(game) is Blackjack:  # a subclass may pay or play otherwise
            step = Fraction(1, math.lcm(game.rules.pays.denominator, SURRENDER_ODDS.denominator))
            return stake * Fraction(house_edge(game.rules)) + self._rounded_away(stake, step)
        if isinstance(game, SlotMachine):
            edge = 1 - Fraction(sum(game.parts.values()))
            return stake * edge + self._rounded_away(stake, game.mechanism.step)
        try:
            weights, whole = self._results(state, wager, None)
            if any(end.stays and not winnings(stake, end.odds) for end in weights):
                weights, whole = self._results(state, wager, stake)
        except (TooLarge, TooManyDeals):
            self._given_up = True
            return None
        return Fraction(-sum(n * winnings(stake, end.odds) for end, n in weights.items()), whole)

    def _rounded_away(self, stake: int, step: Fraction) -> Fraction:
        """The mean loss to rounding, at a game whose odds are all multiples of `step`."""
        if not (odd_chips := stake % step.denominator):
            return Fraction(0)
        parts = self._fractional_odds
        lost = sum(n * (odd_chips * part - winnings(odd_chips, part)) for part, n in parts.items())
        return Fraction(lost, parts.total() or 1)

    @cached_property
    def _fractional_odds(self) -> Counter[Fraction]:
        """The weight of each fractional part. Empty at a machine whose wins cannot be listed."""
        game, parts = self._game, Counter[Fraction]()
        with suppress(InputError):
            for outcome, weight in game.outcomes(game.start).items():
                parts[game.payoff(game.start, game.wagers[0], outcome).odds % 1] += weight
        return parts

    def _solve(self, state: State, wager: str, stake: int | None) -> _Results:
        """Given a `stake`, a prize that rounds to nothing counts as no payment."""
        roll = partial(self._roll, stake)
        chances = Chain({(state, wager): Fraction(1)}, roll, Effort()).ends()
        whole = math.lcm(*(chance.denominator for chance in chances.values()))
        return {end: int(chance * whole) for end, chance in chances.items()}, whole

    def _roll(self, stake: int | None, position: tuple[State, str]) -> Mapping[Hashable, int]:
        game, (state, spot) = self._game, position
        following: Counter[Hashable] = Counter()
        for outcome, weight in game.outcomes(state).items():
            payoff = game.payoff(state, spot, outcome)
            paid = payoff.odds if stake is None else winnings(stake, payoff.odds)
            if paid or payoff.stays is None:
                following[End(payoff)] += weight
            else:
                following[game.next_state(state, outcome), payoff.stays] += weight
        return following


_edges_of = lru_cache(maxsize=128)(_Edges)
