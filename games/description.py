"""A game's full rules as plain data, for a log's header, and the game that such data describes."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from functools import cached_property
from numbers import Integral, Real
from types import MemberDescriptorType
from typing import Any

import attrs
import msgspec

from games.errors import InputError, quote
from games.game import LOSS, Game, Outcome, Payoff, State, shared_payoff
from games.money import Amount, exact, positive

MAX_STATES = 200
"""A game with more states is described by its name and settings alone."""


def describe(game: Game, finite_bank: bool = False) -> dict[str, Any]:
    """The game as JSON values. State 0 is the start; outcomes and states go by position."""
    own = game._own_description(finite_bank)
    states = {} if "states" in own else states_of(game)
    listed = 0 < len(states) <= MAX_STATES
    return {
        "name": game.name,
        "settings": dict(game.settings),
        "usual_wager": game.usual_wager,
        "usual_stake": str(game.usual_stake),
        "origins": {w: game.origin(w) for w in game.wagers if game.origin(w) != w},
        "states": [_describe_state(game, state, states) for state in states] if listed else None,
        **own,
    }


def describe_outcomes(game: Game) -> dict[str, dict[str, Any]]:
    """The fields of each outcome that has any, by its name."""
    outcomes = {each.name: each for state in states_of(game) for each in game.outcomes(state)}
    return {str(name): fields for name, each in outcomes.items() if (fields := fields_of(each))}


def fields_of(outcome: Outcome) -> dict[str, Any]:
    """Its public attributes and properties that are plain values, as JSON holds them.

    >>> from games import Throw
    >>> fields_of(Throw.of(3, 4))
    {'faces': [3, 4], 'total': 7}
    """
    of_instances = property, cached_property, MemberDescriptorType
    members = (member for kind in type(outcome).__mro__ for member in vars(kind).items())
    names = {name for name, member in members if isinstance(member, of_instances)}
    fields = {}
    for name in sorted({*names, *getattr(outcome, "__dict__", ())} - {"name"}):
        if not name.startswith("_"):
            with suppress(Exception):  # a property need not apply to every outcome
                fields[name] = _plain(getattr(outcome, name))
    return fields


def _plain(value: object) -> object:
    """Raises `ValueError` for all but text, a number, a truth value or a list of whole numbers."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Enum):
        return _plain(value.value)
    if isinstance(value, str):
        return value.encode().decode()
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal) and math.isfinite(value):
        return float(value)
    if isinstance(value, tuple | list) and all(type(item) is int for item in value):
        return list(value)
    raise ValueError


def fits(game: Game, description: Mapping[str, Any]) -> bool:
    """Whether the game has the described rules, whatever it is called."""
    own = game._as_described(describe(game), description)
    return own.keys() == description.keys() and game._rules_in(own) == game._rules_in(description)


def states_of(game: Game) -> dict[State, int]:
    """The game's states, numbered as they are reached. It stops at one more than `MAX_STATES`."""
    found = {game.start: 0}
    waiting = [game.start]
    for state in waiting:
        for outcome in game.outcomes(state):
            following = game.next_state(state, outcome)
            if following not in found:
                found[following] = len(found)
                waiting.append(following)
                if len(found) > MAX_STATES:
                    return found
    return found


def _describe_state(game: Game, state: State, numbers: dict[State, int]) -> dict[str, Any]:
    outcomes = game.outcomes(state)
    if len({outcome.name for outcome in outcomes}) < len(outcomes):
        raise InputError(f"a log could not tell two outcomes of {game.name} apart; rename one")
    return {
        "name": str(state),
        "outcomes": [outcome.name for outcome in outcomes],
        "weights": list(outcomes.values()),
        "next": [numbers[game.next_state(state, outcome)] for outcome in outcomes],
        "wagers": {
            wager: _describe_wager(game, state, wager)
            for wager in game.wagers
            if wager not in game._unlisted
        },
    }


def _describe_wager(game: Game, state: State, wager: str) -> dict[str, Any]:
    groups: dict[Payoff, list[int]] = defaultdict(list)
    for position, outcome in enumerate(game.outcomes(state)):
        groups[game.payoff(state, wager, outcome)].append(position)
    groups.pop(LOSS, None)
    described: dict[str, Any] = {
        "pays": [
            {"odds": str(payoff.odds), "on": on} | ({"stays": payoff.stays} if payoff.stays else {})
            for payoff, on in groups.items()
        ]
    }
    if reason := game.closed(state, wager):
        described["closed"] = reason
    if backing := game.backs(state, wager):
        described["backs"] = [backing[0], str(backing[1])]
    if game.removable(state, wager):
        described["removable"] = True
    return described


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
    wagers: dict[str, DescribedWager]


class DescribedGame(Game):
    """A state is a position in `states`, and an outcome has a name and nothing else.

    `states` is empty if the game had too many states to describe. It cannot be played then.

    >>> from games import AmericanRoulette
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
        self.states = [_checked_state(state, len(states)) for state in states]

    @property
    def wagers(self) -> Sequence[str]:
        return tuple(self.states[0].wagers)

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
        described: DescribedState = self.states[state]
        return described

    def outcomes(self, state: State) -> Mapping[Outcome, int]:
        return self._at(state).weights

    def payoff(self, state: State, wager: str, outcome: Outcome) -> Payoff:
        return self._at(state).wagers[wager].pays.get(outcome.name, LOSS)

    def next_state(self, state: State, outcome: Outcome) -> State:
        return self._at(state).following[outcome.name]

    def closed(self, state: State, wager: str) -> str | None:
        return self._at(state).wagers[wager].closed

    def backs(self, state: State, wager: str) -> tuple[str, Amount] | None:
        return self._at(state).wagers[wager].backs

    def removable(self, state: State, wager: str) -> bool:
        return self._at(state).wagers[wager].removable

    def origin(self, wager: str) -> str:
        return self._data.origins.get(wager, wager)


def _checked_state(state: _State, states: int) -> DescribedState:
    names = state.outcomes
    if not 0 < len(set(names)) == len(names) == len(state.weights) == len(state.next):
        raise InputError("each outcome needs a name of its own, a weight and a next state")
    if min(state.weights) < 1 or not all(0 <= number < states for number in state.next):
        raise InputError("weights must be above zero, and each next state must be listed")
    return DescribedState(
        state.name,
        dict(zip(map(Outcome, names), state.weights, strict=True)),
        dict(zip(names, state.next, strict=True)),
        {wager: _checked_wager(wager, state) for wager in state.wagers},
    )


def _checked_wager(name: str, state: _State) -> DescribedWager:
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
