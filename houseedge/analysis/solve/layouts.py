"""What a roll does to each combination of wagers, whatever their stakes."""

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import NamedTuple

from agents.streams import chances_of
from games.game import Game, Outcome, Payoff, State


class Layout(NamedTuple):
    """The game's state, and the wagers that hold a bet, in alphabetical order."""

    state: State
    wagers: tuple[str, ...] = ()

    def with_bet(self, wager: str) -> "Layout":
        return Layout(self.state, tuple(sorted({*self.wagers, wager})))


class Branch(NamedTuple):
    """Outcomes that do the same to a layout. `outcome` is one of them."""

    chance: float
    outcome: Outcome
    payoffs: tuple[Payoff, ...]
    following: Layout


class Layouts:
    """Works out each layout's branches and choices once."""

    def __init__(self, game: Game, allowed: Iterable[str]) -> None:
        self.game, self.allowed = game, tuple(allowed)
        self._numbers: dict[Hashable, int] = {}
        self._columns: dict[tuple[State, str | None], list[int]] = {}
        self._branches: dict[Layout, list[Branch]] = {}
        self._choices: dict[Layout, list[str]] = {}

    def outcomes(self, layout: Layout) -> int:
        return len(chances_of(self.game)[layout.state].outcomes)

    def branches(self, layout: Layout) -> list[Branch]:
        if layout not in self._branches:
            game, state = self.game, layout.state
            chances, effects = chances_of(game)[state], self._effects(state, layout.wagers)
            examples, found = dict(zip(effects, chances.outcomes, strict=True)), []
            for effect, weight in self._weights(state, effects).items():
                outcome = examples[effect]
                payoffs = tuple(game.payoff(state, wager, outcome) for wager in layout.wagers)
                standing = tuple(sorted({p.stays for p in payoffs if p.stays is not None}))
                following = Layout(game.next_state(state, outcome), standing)
                chance = float(Fraction(weight, chances.total))
                found.append(Branch(chance, outcome, payoffs, following))
            self._branches[layout] = found
        return self._branches[layout]

    def choices(self, layout: Layout) -> list[str]:
        """The wagers that are open. Of those that pay alike, only the first.

        Alike means jointly with the bets that stand: beside a bet on red, black is not red.
        """
        if layout not in self._choices:
            game, (state, standing) = self.game, layout
            kinds: dict[Hashable, str] = {}
            for wager in self.allowed:
                backing = game.backs(state, wager)
                if game.closed(state, wager) or (backing and backing[0] not in standing):
                    continue
                if backing or wager in standing:  # it has a limit of its own
                    kinds[wager] = wager
                else:
                    weights = self._weights(state, self._effects(state, (*standing, wager)))
                    kinds.setdefault(frozenset(weights.items()), wager)
            self._choices[layout] = list(kinds.values())
        return self._choices[layout]

    def removals(self, layout: Layout) -> list[Layout]:
        """What is left after taking down each bet that may be, with any odds behind it."""
        game, (state, standing) = self.game, layout
        bases = {wager: (game.backs(state, wager) or (wager,))[0] for wager in standing}
        return [
            Layout(state, tuple(wager for wager in standing if gone not in (wager, bases[wager])))
            for gone in standing
            if game.removable(state, gone)
        ]

    def _effects(self, state: State, wagers: Iterable[str]) -> list[tuple[int, ...]]:
        """For each outcome, a number for the next state and one for each payoff."""
        return list(zip(*(self._column(state, wager) for wager in (None, *wagers)), strict=True))

    def _weights(self, state: State, effects: list[tuple[int, ...]]) -> Counter[tuple[int, ...]]:
        weights = Counter[tuple[int, ...]]()
        for effect, weight in zip(effects, chances_of(self.game)[state].weights, strict=True):
            weights[effect] += weight
        return weights

    def _column(self, state: State, wager: str | None) -> list[int]:
        if (state, wager) not in self._columns:
            game, numbers = self.game, self._numbers
            effects = (
                game.next_state(state, each) if wager is None else game.payoff(state, wager, each)
                for each in chances_of(game)[state].outcomes
            )
            self._columns[state, wager] = [numbers.setdefault(e, len(numbers)) for e in effects]
        return self._columns[state, wager]
