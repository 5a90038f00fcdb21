"""A game as far as it can be played from a coarse record: dice totals, colours or winners."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import ClassVar, NoReturn, Self

import attrs

from games.baccarat import Coup
from games.description import states_of
from games.errors import InputError
from games.game import Game, Outcome, Payoff, State, spelling
from games.roulette import Pocket
from games.throws import Throw

COLOURS = ("red", "black", "green")
WINNERS = ("banker", "player", "tie")


@attrs.frozen(eq=False)
class Coarse(Outcome):
    """What was written down of an outcome."""

    PLURAL: ClassVar[str]
    MISSING: ClassVar[str]
    FIX: ClassVar[str]

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        raise NotImplementedError

    @property
    def place(self) -> int:
        """Where it comes among the game's outcomes."""
        raise NotImplementedError

    @classmethod
    def refuse(cls, what: str = "it reads") -> NoReturn:
        raise InputError(f"{what} {cls.MISSING}, and the history has only {cls.PLURAL}; {cls.FIX}")


class Total(Coarse):
    """A throw of which only the sum is known."""

    PLURAL, MISSING, FIX = "totals", "the faces of the dice", "record each die, as in 3+4"
    faces = property(lambda self: self.refuse())

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        assert isinstance(outcome, Throw)
        return cls(str(outcome.total))

    @property
    def total(self) -> int:
        return int(self.name)

    @property
    def place(self) -> int:
        return self.total


class Colour(Coarse):
    """A spin of which only the colour is known."""

    PLURAL, MISSING, FIX = "colours", "the number", "record each number"
    colour = color = property(lambda self: self.name)
    number = parity = dozen = column = property(lambda self: self.refuse())

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        assert isinstance(outcome, Pocket)
        return cls(outcome.colour)

    @property
    def place(self) -> int:
        return COLOURS.index(self.name)


class Winner(Coarse):
    """A baccarat coup of which only the winner is known. As a coup does, it equals its initial."""

    PLURAL, MISSING = "winners", "the cards"
    FIX = "record each coup in full, as in banker-6+player-pair"
    winner = property(lambda self: self.name)
    player_pair = banker_pair = banker_six = dragon_seven = property(lambda self: self.refuse())

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        assert isinstance(outcome, Coup)
        return cls(outcome.winner)

    @property
    def place(self) -> int:
        return WINNERS.index(self.name)

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, str) and spelling(other) == self.name[0]) or super().__eq__(other)

    __hash__ = Outcome.__hash__


class Coarsened(Game):
    """The game with coarse outcomes, and without the wagers that need more."""

    usual_wager = property(lambda self: self._game.usual_wager)
    usual_limits = property(lambda self: self._game.usual_limits)
    settings = property(lambda self: self._game.settings)
    whole = property(lambda self: self._game)
    start = property(lambda self: self._game.start)

    def __init__(self, game: Game, kind: type[Coarse]) -> None:
        self._game, self._kind = game, kind
        self.name, self.usual_stake = f"{game.name}-by-{kind.PLURAL}", game.usual_stake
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
