"""Wagers as values in registers, for a strategy whose bets come in too many combinations.

The table's own rules and payouts are still traced. They are given a `TabledGame`, which answers
for a wager by looking it up in a table that it has made from the game.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from itertools import product, starmap
from typing import Any, NamedTuple, cast

from agents.origins import package_of
from agents.rules import TypedStakes
from agents.streams import chances_of
from games.cards.game import has_spots
from games.description import states_of
from games.game import Game, Outcome, State
from games.settlement import Settled, settle
from houseedge.engines.proxies.deferred import real
from houseedge.engines.proxies.numbers import ratio
from houseedge.engines.proxies.symbols import Symbol, Symbols, Table, looked_up, symbol
from houseedge.engines.proxies.tape import MAX_INTEGER, CannotFollow
from houseedge.engines.proxies.traced import concrete, pinned
from houseedge.family import family_of

_MAX_PAYOFFS, _MAX_POINT = 50_000, 63
_FAULT, _NONE = -2, -1
"""In place of a number: the game raises an error, or its answer is None."""


def can_table(game: Game) -> bool:
    if game._pooled or game._sampler or game.numbered_wagers:
        return False
    if has_spots(game) or family_of(game).dealer:
        return False
    size = len(game.wagers) * len(chances_of(game)[game.start].outcomes)
    if size > _MAX_PAYOFFS or size * len(_tried(states_of, game, otherwise=())) > _MAX_PAYOFFS:
        return False
    proper = {w for w in game.wagers if type(w) is str and _tried(game.wager, w) == w}
    return len(proper) == len(game.wagers)


def _points_of(game: Game) -> tuple[int, ...]:
    """The states that can be in a register, such as the points at craps.

    They are small whole numbers with the same chances. A user's game could tell their proxy.
    """
    states = states_of(game) if package_of(type(game)) == "houseedge" else ()
    points = tuple(state for state in states if type(state) is int and 0 <= state <= _MAX_POINT)
    chances = {tuple(game.outcomes(point).items()) for point in points}
    return points if len(chances) == 1 and set(states) <= {None, *points} else ()


def _tried(question: Callable[..., Any], *arguments: object, otherwise: Any = CannotFollow) -> Any:
    """A game may fail at a question that would never be put to it in play."""
    try:
        return question(*arguments)
    except Exception:
        return otherwise


class Wager:
    """A wager by its number. All have one hash, so that a dict compares them, and pins none."""

    def __init__(self, number: Any, stood: bool = False) -> None:
        self.number, self.stood = number, stood
        """No two that `stood` on the table before this half round are the same."""

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        assert isinstance(other, Wager)
        return not (self.stood and other.stood) and bool(self.number == other.number)


class _Odds(NamedTuple):
    top: Any
    bottom: Any

    def as_integer_ratio(self) -> tuple[Any, Any]:
        return self.top, self.bottom


class _Payoff(NamedTuple):
    odds: _Odds
    stays: Wager | None


class TabledGame:
    """What `order_of`, `rule_on` and `settle` ask of a game, and of the typed stakes.

    Where the game raises an error, this raises `CannotFollow`, and the real values meet the error.
    """

    _pooled, _unlisted = False, ()

    def __init__(self, game: Game, symbols: Symbols, typed: TypedStakes | None) -> None:
        self.game, self.names = game, list(game.wagers)
        self._symbols, self._typed = symbols, typed
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self._first = symbols.list_texts(self.names)
        self._points = points = _points_of(game)
        self._rows = Table(points.index(n) if n in points else 0 for n in range(_MAX_POINT + 1))
        self._tables: dict[Hashable, Any] = {}

    def packed(self, state: State, bets: Any) -> tuple[Any, ...]:
        """As the memory holds them: the state if it is a point, and each wager's name and chips."""
        pairs = ((self.name(wager), chips) for wager, chips in bets.items())
        return state if self._points else None, *pairs

    def unpacked(self, state: State, packed: tuple[Any, ...], proxies: bool) -> tuple[State, Any]:
        """`state` is the node's own."""
        point, *pairs = packed
        bets = {Wager(self._held(w), stood=True) if proxies else w: chips for w, chips in pairs}
        return point if self._points else state, bets

    def state_of_node(self, state: State) -> State:
        """One point stands for all."""
        return self._points[0] if self._points and state is not None else state

    def name(self, wager: Any) -> Any:
        """Anything but a `Wager` is left as it is."""
        is_wager = isinstance(wager, Wager)
        return symbol(wager.number + self._first, self._symbols) if is_wager else wager

    def _held(self, name: Any) -> Any:
        return self._numbers[name] if type(name) is str else name.position - self._first

    def proper(self, name: Any) -> Wager | None:
        """The wager, if this is its proper name as plain text."""
        if type(name) is Symbol and type(name.concrete) is str:
            return Wager(number) if 0 <= (number := self._held(name)) < len(self.names) else None
        return Wager(self._held(name)) if type(name) is str and name in self._numbers else None

    def wager(self, name: Any) -> Wager:
        return self._checked(self._symbols.tabled(self._number_meant, real(name)))

    def _number_meant(self, name: object) -> int:
        return self._number(_tried(self.game.wager, name))

    def _number(self, wager: object) -> int:
        is_listed = type(wager) is str and wager not in self.game._unlisted
        return self._numbers.get(cast(str, wager), _FAULT) if is_listed else _FAULT

    def _checked(self, number: Any) -> Wager:
        if number == _FAULT:
            raise CannotFollow
        return Wager(number)

    def _row(self, state: Any) -> tuple[tuple[State, ...], Any]:
        """The states for which one table is made, and the place of this one among them."""
        if self._points and state is not None:
            return self._points, looked_up(self._rows, state)
        return (state,), 0

    def answer(self, question: Callable[..., Any], wager: Wager, *more: Any) -> Any:
        """`question(name, *more)`. One trace serves all the wagers that get the same answer."""
        return self._answer((question, *more), lambda _, name: question(name, *more), None, wager)

    def _answer(self, key: Hashable, question: Callable[..., Any], state: Any, wager: Wager) -> Any:
        states, row = self._row(state)
        if (key, states) not in self._tables:
            answers = [_tried(question, each, name) for each in states for name in self.names]
            self._tables[key, states] = Table(map(answers.index, answers)), answers
        table, answers = self._tables[key, states]
        answer = answers[pinned(looked_up(table, row * len(self.names) + wager.number))]
        if answer is CannotFollow:
            raise CannotFollow
        return answer

    def tabled(self, question: Callable[..., int], wager: Wager, *more: Any) -> Any:
        """As `answer`, for a number, which is not pinned."""
        if (key := (question, more)) not in self._tables:
            self._tables[key] = Table(int(question(name, *more)) for name in self.names)
        return looked_up(self._tables[key], wager.number)

    def replaced(self, wager: Wager, old: str, new: str) -> Any:
        return symbol(self.tabled(self._replaced, wager, old, new), self._symbols)

    def _replaced(self, name: str, old: str, new: str) -> Any:
        return self._symbols.number(name.replace(old, new))

    def closed(self, state: State, wager: Wager) -> Any:
        return self._answer("closed", self.game.closed, state, wager)

    def removable(self, state: State, wager: Wager) -> Any:
        return self._answer("removable", self.game.removable, state, wager)

    def backs(self, state: State, wager: Wager) -> Any:
        """Both parts are looked up, so that one trace serves the odds on any number."""
        states, row = self._row(state)
        if (key := ("backs", states)) not in self._tables:
            cells = (self._backing(each, name) for each in states for name in self.names)
            self._tables[key] = tuple(map(Table, zip(*cells, strict=True)))
        place = row * len(self.names) + wager.number
        base, top, bottom = (looked_up(table, place) for table in self._tables[key])
        return None if base == _NONE else (self._checked(base), ratio(top, bottom))

    def _backing(self, state: State, wager: str) -> tuple[int, int, int]:
        if (backing := _tried(self.game.backs, state, wager)) is None:
            return _NONE, 0, 1
        if backing is CannotFollow or not isinstance(backing[1], int | Fraction):
            return _FAULT, 0, 1
        return _cell(self._number(backing[0]), backing[1])

    def __contains__(self, stake: object) -> bool:
        return bool(self._typed and stake in self._typed)

    def require_chip(self, _: object, wager: Wager, stake: Any, chip: Fraction) -> None:
        self.answer(self._require_chip, wager, stake, chip)

    def _require_chip(self, name: str, stake: Any, chip: Fraction) -> None:
        assert self._typed
        self._typed.require_chip(self.game, name, stake, chip)

    def settle(self, state: State, bets: Any, outcome: Any) -> tuple[Any, list[Settled], Any]:
        """From here on, an outcome is given by its index."""
        net, settled, standing = settle(cast(Game, self), state, bets, outcome)
        named = [Settled(self.name(w), stake, won, self.name(to)) for w, stake, won, to in settled]
        return net, named, standing

    def payoff(self, state: State, wager: Wager, outcome: Any) -> _Payoff:
        (states, row), outcomes = self._row(state), self._outcomes(state)
        if (key := ("payoff", states)) not in self._tables:
            cells = starmap(self._paying, product(states, self.names, outcomes))
            self._tables[key] = tuple(map(Table, zip(*cells, strict=True)))
        place = (row * len(self.names) + wager.number) * len(outcomes) + outcome
        stays, top, bottom = (looked_up(table, place) for table in self._tables[key])
        return _Payoff(_Odds(top, bottom), None if stays == _NONE else self._checked(stays))

    def _paying(self, state: State, wager: str, outcome: Outcome) -> tuple[int, int, int]:
        if (payoff := _tried(self.game.payoff, state, wager, outcome)) is CannotFollow:
            return _FAULT, 0, 1
        return _cell(_NONE if payoff.stays is None else self._number(payoff.stays), payoff.odds)

    def next_state(self, state: State, outcome: Any) -> Any:
        (states, row), outcomes = self._row(state), self._outcomes(state)
        if (key := ("next", states)) not in self._tables:
            after: list[Any] = list(starmap(self.game.next_state, product(states, outcomes)))
            points = (_NONE if each is None else each for each in after)
            self._tables[key] = Table(points if self._points else map(after.index, after)), after
        table, after = self._tables[key]
        found = looked_up(table, row * len(outcomes) + outcome)
        if self._points:
            return None if found == _NONE else found
        return after[pinned(found)]

    def _outcomes(self, state: State) -> tuple[Outcome, ...]:
        return chances_of(self.game)[concrete(state)].outcomes


def _cell(wager: int, amount: int | Fraction) -> tuple[int, int, int]:
    top, bottom = amount.as_integer_ratio()
    return (wager, top, bottom) if max(abs(top), bottom) <= MAX_INTEGER else (_FAULT, 0, 1)
