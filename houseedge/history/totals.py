"""A dice game as far as it can be played from totals, when the faces were not recorded."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NoReturn

import attrs

from games.description import states_of
from games.errors import InputError
from games.game import Game, Outcome, Payoff, State
from games.throws import Throw


def _needs_faces(what: str) -> InputError:
    return InputError(f"{what}, and the history has only totals; record each die, as in 3+4")


@attrs.frozen(cache_hash=True)
class Total(Outcome):
    """A throw of which only the sum is known."""

    @property
    def total(self) -> int:
        return int(self.name)

    @property
    def faces(self) -> NoReturn:
        raise _needs_faces("it reads the faces of the dice")


class ByTotals(Game):
    """The game with totals for its outcomes, and without the wagers that need more."""

    usual_wager = property(lambda self: self._game.usual_wager)
    usual_limits = property(lambda self: self._game.usual_limits)
    settings = property(lambda self: self._game.settings)
    start = property(lambda self: self._game.start)

    def __init__(self, game: Game) -> None:
        self._game = game
        self.name, self.usual_stake = f"{game.name}-by-totals", game.usual_stake
        for rule in ("closed", "backs", "removable", "origin"):
            setattr(self, rule, getattr(game, rule))
        self._groups: dict[State, dict[Outcome, list[Outcome]]] = {}
        alike = [(state, g) for state in states_of(game) for g in self._throws(state).values()]
        self._wagers = tuple(
            wager
            for wager in game.wagers
            if all(len({game.payoff(state, wager, t) for t in g}) == 1 for state, g in alike)
        )

    def _throws(self, state: State) -> dict[Outcome, list[Outcome]]:
        if state not in self._groups:
            groups = self._groups[state] = defaultdict(list)
            for throw in self._game.outcomes(state):
                assert isinstance(throw, Throw)
                groups[Total(str(throw.total))].append(throw)
        return self._groups[state]

    def outcomes(self, state: State) -> Mapping[Outcome, int]:
        weights = self._game.outcomes(state)
        groups = sorted(self._throws(state).items(), key=lambda item: int(item[0].name))
        return {total: sum(weights[throw] for throw in throws) for total, throws in groups}

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        payoffs = {self._game.payoff(state, wager, t) for t in self._throws(state)[outcome]}
        if len(payoffs) > 1:
            raise _needs_faces(f"{wager} depends on the faces of the dice")
        return payoffs.pop()

    def next_state(self, state: State, outcome: Outcome) -> State:
        states = {self._game.next_state(state, t) for t in self._throws(state)[outcome]}
        if len(states) > 1:
            raise _needs_faces(f"the course of {self._game.name} depends on the faces of the dice")
        return states.pop()

    def wager(self, name: object) -> str:
        wager = self._game.wager(name)
        if wager not in self._wagers:
            raise _needs_faces(f"{wager} depends on the faces of the dice")
        return wager

    @property
    def wagers(self) -> Sequence[str]:
        return self._wagers
