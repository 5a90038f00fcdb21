"""Names as a strategy or a subscriber gets them back: they answer to their other spellings."""

import re
from collections.abc import KeysView, Mapping
from functools import lru_cache
from typing import Any, Self

from games.cards.deck import Card
from games.errors import HouseEdgeError, quote
from games.game import Game, Outcome, UnknownWager
from games.money import Amount, Proxy, call_with_real
from games.numbered import read_numbered
from games.spellings import SpellingError, Word, as_int, bare, is_placeholder, never_equal


class WagerName(Word):
    """A wager's proper name, which also equals the other spellings that can be bet.

    Text has one hash, so a plain dict or set finds it under the proper name alone.

    >>> from games import EuropeanRoulette
    >>> name = wager_name(EuropeanRoulette(), "split-17-20")
    >>> name, name == "20-17", name == "17"
    ('split-17-20', True, False)
    """

    __slots__ = ("game",)
    game: Game

    def __new__(cls, wager: str, game: Game) -> Self:
        name = str.__new__(cls, wager)
        name.game = game
        return name

    def __eq__(self, other: object) -> bool:
        if str.__eq__(self, other) is True:
            return True
        if not isinstance(other := as_int(other), str | int):
            return NotImplemented
        if (wager := _wager(self.game, other)) is None and self._is_meant_by(other):
            raise SpellingError(f"the wager {self} never equals {quote(other)}; write {self!r}")
        return wager == str(self)

    __hash__ = str.__hash__

    def _is_meant_by(self, other: object) -> bool:
        if not isinstance(other, str | int):
            return False
        return (_wager(self.game, other) or "") == str(self) or (
            not isinstance(other, Word) and _misspells(self.game, other, str(self))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return wager_name, (self.game, str(self))


class LoggedName(Word):
    """A card's or an outcome's name in an event. It is text, and compares as what it names does.

    >>> from games.cards.deck import read_card
    >>> name = LoggedName(read_card("Th"))
    >>> name, name == "10h", name == "T", name == "Ts"
    ('Th', True, True, False)
    """

    __slots__ = ("_named",)
    _named: Card | Outcome

    def __new__(cls, named: Card | Outcome) -> Self:
        name = str.__new__(cls, named.name if isinstance(named, Outcome) else named)
        name._named = named
        return name

    def __eq__(self, other: object) -> bool:
        if (same := str.__eq__(self, other)) is True or isinstance(other, LoggedName):
            return same
        try:
            return self._named == other
        except SpellingError:
            fix = f"an event holds only the name, as text such as {self!r}"
            if isinstance(self._named, Outcome):
                fix += ", and the croupier's last_outcome has the fields"
            raise never_equal(self, other, fix) from None

    __hash__ = str.__hash__

    def _is_meant_by(self, other: object) -> bool:
        return self._named._is_meant_by(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


class ByWager(dict[str, Amount]):
    """Amounts by wager. Any spelling finds one, and a misspelt wager is an error."""

    __slots__ = ("game",)
    game: Game

    def __missing__(self, name: object) -> Amount:
        if name not in self:
            raise KeyError(name)
        return self[self._key(name)]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(self._key(name))

    def get(self, name: Any, default: Any = None) -> Any:
        return super().get(self._key(name), default)

    def keys(self) -> Any:
        return KeysView(self)

    def _key(self, name: Any) -> Any:
        if isinstance(name, Proxy):
            return call_with_real(self._key, name)
        if (wager := _wager(self.game, name := as_int(name))) is not None:
            return wager_name(self.game, wager)
        if _is_misspelt(self.game, name) and not super().__contains__(name):
            raise SpellingError(
                f"{self.game.name} has no wager {quote(name)}; {self.game.wager_hint(name)}"
            )
        return name


def by_wager(game: Game, amounts: Mapping[str, Amount]) -> ByWager:
    """Bets as a strategy or an agent is shown them."""
    shown = ByWager({wager_name(game, wager): amount for wager, amount in amounts.items()})
    shown.game = game
    return shown


@lru_cache(maxsize=4096)
def wager_name(game: Game, wager: str) -> WagerName:
    return WagerName(wager, game)


@lru_cache(maxsize=4096, typed=True)  # typed, as the number of 00 equals 0
def _wager(game: Game, name: object) -> str | None:
    try:
        return str(game.wager(name))
    except HouseEdgeError:
        return None


@lru_cache(maxsize=4096, typed=True)
def _is_misspelt(game: Game, name: object) -> bool:
    """A name that only has another number is not: code may well ask for `f"place-{total}"`."""
    if is_placeholder(name) or isinstance(name, Word):
        return False
    try:
        game.wager(name)
    except UnknownWager:
        is_numbered = read_numbered(name, game.numbered_wagers)
        return not is_numbered and _pattern(name) not in map(_pattern, game.wagers)
    except HouseEdgeError:  # a wager of the game's that cannot be played here
        pass
    return False


def _pattern(name: object) -> str:
    return re.sub(r"\d+|none$", "#", bare(name))


@lru_cache(maxsize=4096, typed=True)
def _misspells(game: Game, name: str | int, wager: str) -> bool:
    """Whether it is no wager, but is this one's start, its number, or close to it."""
    return _is_misspelt(game, name) and (
        bare(wager).startswith(bare(name))
        or wager.endswith(f"-{name}")
        or repr(wager) in game.wager_hint(name)
    )
