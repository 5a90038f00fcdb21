"""Follows the bets on one wager through a game's states, however long they stand."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cache

from games.errors import InputError
from games.game import Game, Outcome, Payoff, State
from games.money import Amount, tidy
from houseedge.analysis.chains import Chain, Effort, End

Rounding = Callable[[Fraction], Fraction]
Openings = Mapping[State, Fraction]
"""The states in which a bet is made, with their chances."""
Decided = tuple[Amount, Amount]
"""The end of a bet: its net odds, and what they come to once each payment is rounded."""
_Branch = tuple[Amount, Amount, State, str | None, int]
"""Odds, rounded odds, the next state, the spot if the bet is still undecided, and a weight."""


class BetLives:
    """A bet is made as soon as the wager is open. It is decided when it leaves the table, or when
    it wins and stays up as good as new: removable, or back where it began.

    `first` is where the first bet is made. It is empty if the wager never opens.
    """

    def __init__(self, game: Game, wager: str, rounding: Rounding, effort: Effort) -> None:
        self._game, self._wager, self._rounding, self._effort = game, wager, rounding, effort
        self._branches = cache(self._find_branches)
        self.first: Openings = Chain({game.start: Fraction(1)}, self._wait, effort).ends()
        opens = sum(self.first.values())
        self.first = {state: chance / opens for state, chance in self.first.items()}

    def decisions(self, openings: Openings) -> dict[Decided, Fraction]:
        """The chance of each result of one bet."""
        starts = {(state, self._wager, 0, 0): chance for state, chance in openings.items()}
        results = Chain(starts, self._roll, self._effort).ends()
        if self._effort.total(results.values()) != 1:
            raise InputError(
                f"a bet on {self._wager} can stand for ever, so it has no odds; "
                "let some outcome decide it in every state"
            )
        return results

    def in_the_long_run(self) -> Openings | None:
        """Where bets are made by a player who bets again whenever the last one is decided.

        None if the betting can come to an end, after bets that were not all like the first.
        """
        chain = Chain({(self._game.start, None): Fraction(1)}, self._play_on, self._effort)
        opened = {state for state, spot in chain.positions if spot is None and self._open(state)}
        if len(opened) == 1:
            return self.first
        openings: dict[State, Fraction] = {}
        for chance, visits in chain.visits():
            made = {s: n for (s, spot), n in visits.items() if spot is None and s in opened}
            if not made:
                return self.first if opened == self.first.keys() else None
            share = chance / self._effort.total(made.values())
            openings |= {state: self._effort.charged(n * share) for state, n in made.items()}
        return openings

    def _open(self, state: State) -> bool:
        return self._game.closed(state, self._wager) is None

    def _outcomes(self, state: State) -> Mapping[Outcome, int]:
        outcomes = self._game.outcomes(state)
        self._effort.add(2 * len(outcomes))
        return outcomes

    def _wait(self, state: State) -> Mapping[Hashable, int]:
        if self._open(state):
            return {End(state): 1}
        following: Counter[Hashable] = Counter()
        for outcome, weight in self._outcomes(state).items():
            following[self._game.next_state(state, outcome)] += weight
        return following

    def _roll(self, bet: tuple[State, str, Amount, Amount]) -> Mapping[Hashable, int]:
        now, spot, odds_so_far, paid_so_far = bet
        following: Counter[Hashable] = Counter()
        for odds, paid, state, stays, weight in self._branches(now, spot):
            net = odds_so_far + odds, paid_so_far + paid
            following[End(net) if stays is None else (state, stays, *net)] += weight
        return following

    def _play_on(self, position: tuple[State, str | None]) -> Mapping[Hashable, int]:
        now, spot = position
        if spot is None and not self._open(now):
            return {(state, None): weight for state, weight in self._wait(now).items()}
        following: Counter[Hashable] = Counter()
        for _, _, state, stays, weight in self._branches(now, spot or self._wager):
            following[state, stays] += weight
        return following

    def _find_branches(self, now: State, spot: str) -> list[_Branch]:
        game = self._game
        weights: Counter[tuple[Payoff, State]] = Counter()
        for outcome, weight in self._outcomes(now).items():
            weights[game.payoff(now, spot, outcome), game.next_state(now, outcome)] += weight
        return [
            (tidy(p.odds), tidy(self._rounding(p.odds)), state, self._undecided(p, state), weight)
            for (p, state), weight in weights.items()
        ]

    def _undecided(self, payoff: Payoff, state: State) -> str | None:
        spot = payoff.stays
        if spot is None or not payoff.odds:
            return spot
        as_new = self._game.removable(state, spot) or (spot == self._wager and state in self.first)
        return None if as_new else spot
