"""Markov chains, solved in exact fractions, and the chains that a wager's bets follow."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import attrs

from games.errors import InputError
from games.game import Game, Outcome, Payoff, State
from games.money import Amount, tidy

MAX_POSITIONS = 50_000
MAX_STEPS = 2_000_000
"""A step is about one sum of short fractions. Work is counted, and not timed, so that a busy
machine gives the same answer."""
_BITS_A_STEP = 1_000

Step = Callable[[Any], Mapping[Hashable, int]]
"""Where a position leads, with whole weights."""
_SOURCE = -1
Rounding = Callable[[Fraction], Fraction]
Openings = Mapping[State, Fraction]
"""The states in which a bet is made, with their chances."""
Decided = tuple[Amount, Amount]
"""The end of a bet: its net odds, and what they come to once each payment is rounded."""
_Branch = tuple[Amount, Amount, State, str | None, int]
"""Odds, rounded odds, the next state, the spot if the bet is still undecided, and a weight."""


class TooLarge(Exception):
    """Its text says how, after the words "a bet"."""


@attrs.frozen
class End:
    """Where a chain stops. Not a tuple, which could be equal to a game's own state."""

    value: Any


class Effort:
    """The steps taken towards one answer. Past `MAX_STEPS` it raises `TooLarge`."""

    def __init__(self) -> None:
        self._steps = 0

    def add(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooLarge(f"is not solved within {MAX_STEPS:,} steps")

    def charged(self, result: Fraction) -> Fraction:
        """The result of some arithmetic, whose cost grows with the square of its length."""
        length = result.denominator.bit_length() // _BITS_A_STEP
        self.add(1 + length + length**2 // 2)
        return result

    def total(self, terms: Iterable[Fraction]) -> Fraction:
        return reduce(lambda total, term: self.charged(total + term), terms, Fraction(0))


class Chain:
    """All that can be reached from `starts`. Solving uses it up, so ask it one question."""

    def __init__(self, starts: Mapping[Any, Fraction], step: Step, effort: Effort) -> None:
        self._charged = effort.charged
        # Positions go by number from here on, as theirs can be slow to hash.
        self.positions = list(starts)
        numbers = {position: number for number, position in enumerate(starts)}
        self._leads = {_SOURCE: dict(enumerate(starts.values()))}
        self._led_from = defaultdict(set, {number: {_SOURCE} for number in numbers.values()})
        for number, position in enumerate(self.positions):
            if type(position) is End:
                continue
            weights = step(position)
            effort.add(2 * len(weights))
            total, leads = sum(weights.values()), self._leads.setdefault(number, {})
            for target, weight in weights.items():
                if (found := numbers.setdefault(target, len(numbers))) == len(self.positions):
                    self.positions.append(target)
                leads[found] = Fraction(weight, total)
                self._led_from[found].add(number)
            if len(self.positions) > MAX_POSITIONS:
                raise TooLarge(f"can be in more than {MAX_POSITIONS:,} positions")

    def ends(self) -> dict[Any, Fraction]:
        """The chance of reaching each `End`. A chain that only moves forward costs one pass."""
        for number in list(self._leads)[1:]:
            self._remove(number)
        reached = ((self.positions[n], chance) for n, chance in self._leads[_SOURCE].items())
        return {end.value: chance for end, chance in reached if type(end) is End}

    def visits(self) -> list[tuple[Fraction, dict[Any, Fraction]]]:
        """For a chain with no `End`, each set of positions that it can settle in for good.

        A set comes with the chance of that, and with its positions' visits, in proportion.
        """
        # The start goes last: all that lead back to it would else inherit all that follows it.
        order = [*range(1, len(self.positions)), 0]
        removed = [(number, self._remove(number)) for number in order]
        sets = {last: {last: Fraction(1)} for last in self._leads[_SOURCE]}
        set_of = dict(sets)
        for number, comes_from in reversed(removed):
            for earlier, times in comes_from.items():
                if earlier in set_of:
                    visits = set_of[number] = set_of[earlier]
                    visits[number] = self._charged(visits.get(number, 0) + visits[earlier] * times)
        return [
            (self._leads[_SOURCE][last], {self.positions[n]: v for n, v in visits.items()})
            for last, visits in sets.items()
        ]

    def _remove(self, number: int) -> dict[int, Fraction]:
        """Lead whatever led to a position on to where that leads. One with no way out stays.

        Gives the visits that the position gets for each visit to one that led to it.
        """
        onward = self._leads.pop(number)
        leaves = 1 - onward.pop(number, 0)
        if not onward:
            return {}
        for target in onward:
            self._led_from[target].remove(number)
        comes_from = {}
        for earlier in self._led_from.pop(number) - {number}:
            chances = self._leads[earlier]
            times = comes_from[earlier] = chances.pop(number) / leaves
            for target, further in onward.items():
                chances[target] = self._charged(chances.get(target, 0) + times * further)
                self._led_from[target].add(earlier)
        return comes_from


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
