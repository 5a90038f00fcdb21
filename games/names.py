"""Wagers' names as a strategy gets them back: they answer to every spelling that can be bet."""

from functools import lru_cache
from typing import Any, Self

from games.errors import HouseEdgeError
from games.game import Game
from games.money import Amount

_holds = dict.__contains__


class WagerName(str):
    """A wager's proper name, which also equals its other spellings.

    Text has one hash, so a plain dict or set finds it under the proper name alone.

    >>> from games import EuropeanRoulette
    >>> name = wager_name(EuropeanRoulette(), "split-17-20")
    >>> name, name == "20-17", name == "17"
    ('split-17-20', True, False)
    """

    _game: Game

    def __eq__(self, other: object) -> bool:
        if str.__eq__(self, other) is True:
            return True
        if not isinstance(other, (str, int)):
            return NotImplemented
        return str.__eq__(self, _meant(self._game, other)) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return wager_name, (self._game, str(self))

    def __deepcopy__(self, memo: object) -> Self:
        return self


class ByWager(dict[str, Amount]):
    """Amounts by wager, which can be looked up under any spelling."""

    __slots__ = ("game",)
    game: Game

    def __missing__(self, name: object) -> Amount:
        if (amount := self.get(name)) is None:
            raise KeyError(name)
        return amount  # type: ignore[no-any-return]

    def __contains__(self, name: object) -> bool:
        return _holds(self, _meant(self.game, name)) or _holds(self, name)

    def get(self, name: Any, default: Any = None) -> Any:
        key: Any = name if _holds(self, name) else _meant(self.game, name)
        return super().get(key, default)


@lru_cache(maxsize=4096)
def wager_name(game: Game, wager: str) -> WagerName:
    name = WagerName(wager)
    vars(name)["_game"] = game
    return name


@lru_cache(maxsize=4096, typed=True)  # typed, as the number of 00 equals 0
def _meant(game: Game, name: object) -> str | None:
    try:
        return wager_name(game, game.wager(name))
    except HouseEdgeError:
        return None
