"""Wagers as values in registers, for a strategy whose bets come in too many combinations.

The table's own rules and payouts are still traced. They are given a `TabledGame`, which answers
for a wager by looking it up.
"""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, cast

from agents.rules import TypedStakes
from agents.streams import chances_of
from games.cards.game import has_spots
from games.game import Game, Outcome, State
from games.money import to_credits
from games.names import by_wager
from games.settlement import Settled, settle
from houseedge.engines.proxies.choices import any_of
from houseedge.engines.proxies.deferred import Deferred
from houseedge.engines.proxies.symbols import Symbols, Table, looked_up, symbol
from houseedge.engines.proxies.tape import MAX_INTEGER, CannotFollow
from houseedge.engines.proxies.traced import pinned
from houseedge.engines.tabulator.snapshots import TableView
from houseedge.family import family_of

_MAX_PAYOFFS = 20_000
_FAULT, _OVER = -2, -1
"""In place of a wager's number: the game raises an error, or the bet does not stay."""
Pairs = tuple[tuple[Any, Any], ...]
"""Bets as the memory holds them: each wager's name, and its chips."""


def can_table(game: Game) -> bool:
    if game._pooled or game._sampler or has_spots(game) or family_of(game).dealer:
        return False
    names = {wager for wager in game.wagers if type(wager) is str}
    size = len(names) * len(chances_of(game)[game.start].outcomes)
    return size <= _MAX_PAYOFFS and len(names) == len(game.wagers)


class Wager:
    """A wager by its number. All have one hash, so that a dict compares them, and pins none."""

    def __init__(self, number: Any, stood: bool = False) -> None:
        self.number, self.stood = number, stood
        """No two that `stood` on the table before are the same."""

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
    """What `order_of`, `rule_on` and `settle` ask of a game, and of the typed stakes."""

    _pooled = False
    _unlisted = ()
    """It cannot follow a bet on one of the game's own, as their spots have no numbers."""

    def __init__(self, game: Game, symbols: Symbols, typed: TypedStakes | None) -> None:
        self._game, self._symbols, self._typed = game, symbols, typed
        self._names = list(game.wagers)
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._first = symbols.list_texts(self._names)
        self._tables: dict[Hashable, Any] = {}

    def wager(self, name: Any) -> Wager:
        return self._checked(self._symbols.tabled(self._number_meant, name))

    def _number_meant(self, name: object) -> int:
        try:
            return self._number(self._game.wager(name))
        except Exception:
            return _FAULT

    def _number(self, wager: str) -> int:
        listed = type(wager) is str and wager not in self._game._unlisted
        return self._numbers.get(wager, _FAULT) if listed else _FAULT

    def _checked(self, number: Any) -> Wager:
        if number == _FAULT:
            raise CannotFollow  # the real values meet the game's own error
        return Wager(number)

    def keyed(self, pairs: Pairs) -> dict[Any, Any]:
        """The bets, each under its `Wager`."""
        return {self.held(name): chips for name, chips in pairs}

    def held(self, name: Any) -> Wager:
        """A wager that is on the table, by its proper name."""
        number = self._numbers[name] if type(name) is str else name.position - self._first
        return Wager(number, stood=True)

    def name(self, wager: Any) -> Any:
        """Anything but a `Wager` is left as it is."""
        is_wager = isinstance(wager, Wager)
        return symbol(wager.number + self._first, self._symbols) if is_wager else wager

    def settle(self, state: State, bets: Any, outcome: Any) -> tuple[Any, list[Settled], Any]:
        """The outcome is given by its index."""
        net, settled, standing = settle(cast(Game, self), state, bets, outcome)
        named = [Settled(self.name(w), stake, won, self.name(to)) for w, stake, won, to in settled]
        return net, named, standing

    def pairs(self, bets: Any) -> Pairs:
        return tuple((self.name(wager), chips) for wager, chips in bets.items())

    def _answer(self, key: Hashable, question: Callable[[str], Any], wager: Wager) -> Any:
        """One trace serves all the wagers that get the same answer."""
        if key not in self._tables:
            answers = [_tried(question, name) for name in self._names]
            self._tables[key] = Table(map(answers.index, answers)), answers
        table, answers = self._tables[key]
        if (answer := answers[pinned(looked_up(table, wager.number))]) is CannotFollow:
            raise CannotFollow
        return answer

    def closed(self, state: State, wager: Wager) -> Any:
        return self._answer(("closed", state), partial(self._game.closed, state), wager)

    def removable(self, state: State, wager: Wager) -> Any:
        return self._answer(("removable", state), partial(self._game.removable, state), wager)

    def backs(self, state: State, wager: Wager) -> Any:
        backing = self._answer(("backs", state), partial(self._game.backs, state), wager)
        return backing and (self._checked(self._number(backing[0])), backing[1])

    def stands_for(self, name: str, wager: Wager) -> Any:
        """Whether a bet on this wager was first made on that name, or is still there."""
        if (key := ("origin", name)) not in self._tables:
            origins = ((each, self._game.origin(each)) for each in self._names)
            self._tables[key] = Table(int(name in both) for both in origins)
        return looked_up(self._tables[key], wager.number) == 1

    def __contains__(self, stake: object) -> bool:
        return bool(self._typed and stake in self._typed)

    def require_chip(self, _: object, wager: Wager, stake: Any, chip: Fraction) -> None:
        assert self._typed
        require = partial(self._typed.require_chip, self._game, stake=stake, chip=chip)
        self._answer(("chip", stake), require, wager)

    def payoff(self, state: State, wager: Wager, outcome: Any) -> _Payoff:
        outcomes = chances_of(self._game)[state].outcomes
        if (key := ("payoff", state)) not in self._tables:
            cells = (self._cell(state, name, each) for name in self._names for each in outcomes)
            self._tables[key] = tuple(map(Table, zip(*cells, strict=True)))
        place = wager.number * len(outcomes) + outcome
        top, bottom, stays = (looked_up(table, place) for table in self._tables[key])
        return _Payoff(_Odds(top, bottom), None if stays == _OVER else self._checked(stays))

    def _cell(self, state: State, wager: str, outcome: Outcome) -> tuple[int, int, int]:
        payoff = _tried(self._game.payoff, state, wager, outcome)
        if payoff is CannotFollow or max(payoff.odds.as_integer_ratio()) > MAX_INTEGER:
            return 0, 1, _FAULT
        stays = _OVER if payoff.stays is None else self._number(payoff.stays)
        return payoff.odds.numerator, payoff.odds.denominator, stays


def _tried(question: Callable[..., Any], *arguments: object) -> Any:
    """A game may fail at a wager that could never be asked about."""
    try:
        return question(*arguments)
    except Exception:
        return CannotFollow


class StandingBets(Deferred):
    """The chips on the table by wager, in a `TabledView`."""

    def __init__(self, pairs: Pairs, tabled: TabledGame) -> None:
        self.pairs, self.tabled = pairs, tabled

    def make(self) -> Any:
        return {pinned(name): chips for name, chips in self.pairs}


class _ShownBets(Deferred):
    """`view.bets`. Looking for a wager by its proper name pins none of those that stand."""

    def __init__(self, standing: StandingBets, game: Game, chip: Fraction) -> None:
        self.pairs, self.game, self.chip = standing.pairs, game, chip

    def make(self) -> Any:
        return by_wager(self.game, {pinned(w): to_credits(c, self.chip) for w, c in self.pairs})

    def _hits(self, name: Any) -> list[Any] | None:
        if type(name) is str and name in self.game.wagers and self.game.wager(name) == name:
            return [wager == name for wager, _ in self.pairs]
        return None

    def __len__(self) -> int:
        return len(self.pairs)

    def __bool__(self) -> bool:
        return bool(self.pairs)

    def __contains__(self, name: Any) -> bool:
        return name in self.real() if (hits := self._hits(name)) is None else bool(any_of(hits))

    def get(self, name: Any, default: Any = None) -> Any:
        if (hits := self._hits(name)) is None:
            return self.real().get(name, default)
        chips = sum(hit * chips for hit, (_, chips) in zip(hits, self.pairs, strict=True))
        return to_credits(chips, self.chip) if any_of(hits) else default

    def __getitem__(self, name: Any) -> Any:
        return self.real()[name] if (credits := self.get(name)) is None else credits


Mapping.register(_ShownBets)


class TabledView(TableView):
    """Its `_bets` are `StandingBets`, unless a wrapper has put in others."""

    __slots__ = ()
    _bets: Any

    @property
    def bets(self) -> Any:
        if type(self._bets) is not StandingBets:
            return super().bets
        return _ShownBets(self._bets, self.game, self._chip)

    def ready(self, wager: str | int) -> bool:
        if type(standing := self._bets) is not StandingBets:
            return super().ready(wager)
        name, tabled = self.game.wager(wager), standing.tabled
        taken = any_of(tabled.stands_for(name, tabled.held(spot)) for spot, _ in standing.pairs)
        return not taken and self.game.closed(self.state, name) is None
