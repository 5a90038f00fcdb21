"""Outcomes that have the same effect are one group, so that one edge or trace serves them all."""

from collections.abc import Hashable

import attrs

from agents.streams import Chances, chances_of
from games.game import Game, State
from games.settlement import Bets


@attrs.frozen(eq=False)
class Grouping:
    """A state's outcomes, in groups: each outcome's group, and each group's weight."""

    chances: Chances
    group_of: tuple[int, ...]
    weights: tuple[int, ...]
    examples: tuple[int, ...]


class Groupings:
    """Those of one game. Equal groupings are one object."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[Hashable, Grouping] = {}

    def of(self, state: State, bets: Bets, by_outcome: bool) -> Grouping:
        """Outcomes each on their own, or grouped where they do the same to bets and state."""
        key = (state, None) if by_outcome else (state, *bets)
        if key not in self._known:
            game = self._game
            chances = chances_of(game)[state]
            effects = [
                outcome
                if by_outcome
                else (
                    game.next_state(state, outcome),
                    *(game.payoff(state, w, outcome) for w in bets),
                )
                for outcome in chances.outcomes
            ]
            self._known[key] = self.by_effect(chances, tuple(effects))
        return self._known[key]

    def by_effect(self, chances: Chances, effects: tuple[Hashable, ...]) -> Grouping:
        numbers: dict[Hashable, int] = {}
        group_of = tuple(numbers.setdefault(effect, len(numbers)) for effect in effects)
        key = (Grouping, chances.outcomes, chances.weights, group_of)
        if key not in self._known:
            weights = [0] * len(numbers)
            examples: dict[int, int] = {}
            for index, group in enumerate(group_of):
                weights[group] += chances.weights[index]
                examples.setdefault(group, index)
            self._known[key] = Grouping(chances, group_of, tuple(weights), tuple(examples.values()))
        return self._known[key]
