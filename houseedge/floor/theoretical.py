"""Theoretical win: what the house can expect from a bet, known as the bet is made.

A bet is followed until it leaves the table or is paid, with the payout rounded as the table rounds
it. The Bank books this on each bet, and takes it back on a bet that is taken down. So over many
nights the theoretical win equals the actual one, without the luck of the rolls. In a pool it
is booked when betting has closed, from the bets of the whole table.
"""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial

from games.cards.game import TooManyDeals
from games.errors import InputError
from games.game import Game, Payoff, State
from games.settlement import Bets, settle, winnings
from houseedge.analysis.odds.chains import Chain, Effort, End, TooLarge
from houseedge.family import family_of

FINE = 10**18
"""Parts to a chip, for amounts that are no whole number of chips. Whole parts add up exactly."""
_MAX_KEPT = 100_000

_Results = tuple[Mapping[Payoff, int], int]
"""The weight of each way in which a bet can end, and their total."""


class ExpectedWins(dict[tuple[Game, State, str, int], int]):
    """One night's, by game, state, wager and stake, in `FINE` parts.

    After a bet that is too large to solve, its game is `unknown`, and no more time is spent on it.
    """

    def __init__(self) -> None:
        self.unknown: set[Game] = set()

    def __missing__(self, bet: tuple[Game, State, str, int]) -> int:
        if len(self) >= _MAX_KEPT:
            self.clear()
        game, state, wager, stake = bet
        win = None if game in self.unknown else _edges_of(game).expected_win(state, wager, stake)
        if win is None:
            self.unknown.add(game)
        self[bet] = parts = 0 if win is None else round(win * FINE)
        return parts

    def in_pool(self, game: Game, bets: Bets, pool: Bets) -> int:
        weights = game.outcomes(game.start)
        net = sum(n * settle(game, game.start, bets, each, pool)[0] for each, n in weights.items())
        return round(Fraction(-net * FINE, sum(weights.values())))


class _Edges:
    """One game's, kept from night to night."""

    def __init__(self, game: Game) -> None:
        self._game, self._family = game, family_of(game)
        self._edge = self._family.house_edge()
        self._results = lru_cache(maxsize=_MAX_KEPT)(self._solve)

    def expected_win(self, state: State, wager: str, stake: int) -> Fraction | None:
        if self._edge is not None and (known := self._game._known_results(wager)):
            return -sum((p * winnings(stake, odds) for odds, p in known.items()), Fraction(0))
        if self._edge is not None:
            return stake * self._edge + self._rounded_away(stake)
        if self._game._sampler and not self._game._banded:  # its return is only sampled
            return None
        results = self._results(state, wager, None)
        if results and any(end.stays and not winnings(stake, end.odds) for end in results[0]):
            results = self._results(state, wager, stake)
        if results is None:
            return None
        weights, total = results
        return Fraction(-sum(n * winnings(stake, end.odds) for end, n in weights.items()), total)

    def _rounded_away(self, stake: int) -> Fraction:
        """The mean loss to the rounding of payouts."""
        if self._family.pays_whole(stake):
            return Fraction(0)
        parts = self._fractional_odds
        lost = sum(n * (stake * part % 1) for part, n in parts.items())
        return Fraction(lost, parts.total() or 1)

    @cached_property
    def _fractional_odds(self) -> Counter[Fraction]:
        """The weight of each fractional part. Empty at a machine whose wins cannot be listed."""
        game, parts = self._game, Counter[Fraction]()
        with suppress(InputError):
            for outcome, weight in game.outcomes(game.start).items():
                parts[game.payoff(game.start, game.wagers[0], outcome).odds % 1] += weight
        return parts

    def _solve(self, state: State, wager: str, stake: int | None) -> _Results | None:
        """None if too large. Given a `stake`, a prize that rounds to nothing is no payment."""
        roll = partial(self._roll, stake)
        try:
            chances = Chain({(state, wager): Fraction(1)}, roll, Effort()).ends()
        except (TooLarge, TooManyDeals):
            return None
        whole = math.lcm(*(chance.denominator for chance in chances.values()))
        return {end: int(chance * whole) for end, chance in chances.items()}, whole

    def _roll(self, stake: int | None, position: tuple[State, str]) -> Mapping[Hashable, int]:
        game, (state, spot) = self._game, position
        following: Counter[Hashable] = Counter()
        for outcome, weight in game.outcomes(game._state_for(state, [spot])).items():
            payoff = game.payoff(state, spot, outcome)
            paid = payoff.odds if stake is None else winnings(stake, payoff.odds)
            if paid or payoff.stays is None:
                following[End(payoff)] += weight
            else:
                following[game.next_state(state, outcome), payoff.stays] += weight
        return following


_edges_of = lru_cache(maxsize=128)(_Edges)
