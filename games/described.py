"""A game rebuilt from its description, as a log's header holds it. No code is run."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import msgspec

from games.errors import InputError, quote
from games.game import LOSS, Game, Outcome, Payoff, State, shared_payoff
from games.money import Amount, exact, positive

MAX_STATES = 200
"""A game with more states is described by its name and settings alone."""


class _Pays(msgspec.Struct):
    odds: str
    on: list[int]
    stays: str | None = None


class _Wager(msgspec.Struct):
    pays: list[_Pays]
    closed: str | None = None
    backs: tuple[str, str] | None = None
    removable: bool = False


class _State(msgspec.Struct):
    name: str
    outcomes: list[str]
    weights: list[int]
    next: list[int]
    wagers: dict[str, _Wager]


class _Description(msgspec.Struct):
    name: str
    settings: dict[str, Any]
    usual_wager: str
    usual_stake: str
    origins: dict[str, str]
    states: list[_State] | None


@attrs.frozen
class DescribedWager:
    """One wager in one state. `pays` goes by the outcome's name; those left out lose."""

    pays: dict[str, Payoff]
    closed: str | None
    backs: tuple[str, Amount] | None
    removable: bool


@attrs.frozen(eq=False, repr=False)
class DescribedState:
    """One state of a described game. `following` gives the next state's number, by outcome."""

    name: str
    weights: dict[Outcome, int]
    following: dict[str, int]
    spots: dict[str, DescribedWager]


class DescribedGame(Game):
    """Its states are the numbers of its `layouts`, and its outcomes have names and nothing else.

    `layouts` is empty if the game had too many states to describe. It cannot be played then.

    >>> from games import AmericanRoulette
    >>> from games.description import describe
    >>> game = DescribedGame(describe(AmericanRoulette()))
    >>> game.payoff(game.start, "17", Outcome("17")).odds
    Fraction(35, 1)
    """

    def __init__(self, description: Mapping[str, Any]) -> None:
        try:
            self._data = data = msgspec.convert(description, _Description)
        except msgspec.ValidationError as error:
            raise InputError(f"the game's description is malformed: {error}") from error
        self.name = data.name
        self.usual_stake = positive(data.usual_stake, "the usual stake")
        states = data.states or []
        if data.states == [] or len(states) > MAX_STATES:
            raise InputError(f"a description lists 1 to {MAX_STATES} states")
        if any(state.wagers.keys() != states[0].wagers.keys() for state in states):
            raise InputError("every state must list the same wagers")
        self.layouts = [_layout(state, len(states)) for state in states]

    @property
    def wagers(self) -> Sequence[str]:
        return tuple(self.layouts[0].spots)

    @property
    def usual_wager(self) -> str:
        return self._data.usual_wager

    @property
    def settings(self) -> Mapping[str, Any]:
        return self._data.settings

    @property
    def start(self) -> State:
        return 0

    def _at(self, state: Any) -> DescribedState:
        layout: DescribedState = self.layouts[state]
        return layout

    def outcomes(self, state: State) -> Mapping[Outcome, int]:
        return self._at(state).weights

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        return self._at(state).spots[wager].pays.get(outcome.name, LOSS)

    def next_state(self, state: State, outcome: Outcome) -> State:
        return self._at(state).following[outcome.name]

    def closed(self, state: State, wager: str) -> str | None:
        return self._at(state).spots[wager].closed

    def backs(self, state: State, wager: str) -> tuple[str, Amount] | None:
        return self._at(state).spots[wager].backs

    def removable(self, state: State, wager: str) -> bool:
        return self._at(state).spots[wager].removable

    def origin(self, wager: str) -> str:
        return self._data.origins.get(wager, wager)


def _layout(state: _State, states: int) -> DescribedState:
    names = state.outcomes
    if not 0 < len(set(names)) == len(names) == len(state.weights) == len(state.next):
        raise InputError("each outcome needs a name of its own, a weight and a next state")
    if min(state.weights) < 1 or not all(0 <= number < states for number in state.next):
        raise InputError("weights must be above zero, and each next state must be listed")
    return DescribedState(
        state.name,
        dict(zip(map(Outcome, names), state.weights, strict=True)),
        dict(zip(names, state.next, strict=True)),
        {wager: _spot(wager, state) for wager in state.wagers},
    )


def _spot(name: str, state: _State) -> DescribedWager:
    wager, pays = state.wagers[name], {}
    others = [group.stays for group in wager.pays] + [wager.backs and wager.backs[0]]
    if any(other is not None and other not in state.wagers for other in others):
        raise InputError(f"the wager {quote(name)} refers to one that is not listed")
    for group in wager.pays:
        if not all(0 <= position < len(state.outcomes) for position in group.on):
            raise InputError(f"the wager {quote(name)} pays on an outcome that is not listed")
        payoff = shared_payoff(group.odds, group.stays)
        pays.update({state.outcomes[position]: payoff for position in group.on})
    backs = wager.backs and (wager.backs[0], exact(wager.backs[1], "a multiple"))
    return DescribedWager(pays, wager.closed, backs, wager.removable)
