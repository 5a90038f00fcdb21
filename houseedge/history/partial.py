"""A game as far as it can be played from a record that holds only a part of each outcome."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import ClassVar, NoReturn, Self

import attrs

from games.description import states_of
from games.errors import InputError
from games.game import Game, Outcome, Payoff, State


@attrs.frozen(eq=False)
class PartialOutcome(Outcome):
    """What was written down of an outcome, such as its colour or its total."""

    NOUN: ClassVar[str]
    MISSING: ClassVar[str]
    FIX: ClassVar[str]
    FORMS: ClassVar[Mapping[str, Sequence[str]]] = {}
    """Their names, in order, each with its other spellings. Without it, the names are numbers."""

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        raise NotImplementedError

    @property
    def place(self) -> int:
        """Where it comes among the game's outcomes."""
        return list(self.FORMS).index(self.name) if self.FORMS else int(self.name)

    @classmethod
    def refuse(cls, what: str = "it reads") -> NoReturn:
        raise InputError(f"{what} {cls.MISSING}, and the history has only {cls.NOUN}s; {cls.FIX}")


class PartialGame(Game):
    """The game with partial outcomes, and without the wagers that need more."""

    usual_wager = property(lambda self: self._game.usual_wager)
    usual_limits = property(lambda self: self._game.usual_limits)
    settings = property(lambda self: self._game.settings)
    start = property(lambda self: self._game.start)

    def __init__(self, game: Game, kind: type[PartialOutcome]) -> None:
        self._game, self._kind = game, kind
        self.name, self.usual_stake = f"{game.name}-by-{kind.NOUN}s", game.usual_stake
        for rule in ("closed", "backs", "removable", "origin"):
            setattr(self, rule, getattr(game, rule))
        self._groups: dict[State, dict[Outcome, list[Outcome]]] = {}
        alike = [(state, g) for state in states_of(game) for g in self._grouped(state).values()]
        self._wagers = tuple(
            wager
            for wager in game.wagers
            if all(len({game.payoff(state, wager, o) for o in g}) == 1 for state, g in alike)
        )

    def _grouped(self, state: State) -> dict[Outcome, list[Outcome]]:
        if state not in self._groups:
            groups = defaultdict(list)
            for outcome in self._game.outcomes(state):
                groups[self._kind.of(outcome)].append(outcome)
            self._groups[state] = {o: groups[o] for o in sorted(groups, key=lambda o: o.place)}
        return self._groups[state]

    def outcomes(self, state: State) -> Mapping[Outcome, int]:
        weights = self._game.outcomes(state)
        return {seen: sum(weights[o] for o in g) for seen, g in self._grouped(state).items()}

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        payoffs = {self._game.payoff(state, wager, o) for o in self._grouped(state)[outcome]}
        if len(payoffs) > 1:
            self._kind.refuse(f"{wager} depends on")
        return payoffs.pop()

    def next_state(self, state: State, outcome: Outcome) -> State:
        states = {self._game.next_state(state, o) for o in self._grouped(state)[outcome]}
        if len(states) > 1:
            self._kind.refuse(f"the course of {self._game.name} depends on")
        return states.pop()

    def wager(self, name: object) -> str:
        wager = self._game.wager(name)
        if wager not in self._wagers:
            self._kind.refuse(f"{wager} depends on")
        return wager

    @property
    def wagers(self) -> Sequence[str]:
        return self._wagers
