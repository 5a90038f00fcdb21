"""What a strategy sees of its standing bets while their wagers are in registers."""

import operator
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from games.game import Game
from games.money import to_credits
from games.names import by_wager, wager_name
from houseedge.engines.proxies.choices import any_of
from houseedge.engines.proxies.deferred import Deferred, real
from houseedge.engines.proxies.mappings import DeferredMapping
from houseedge.engines.proxies.tape import CannotFollow
from houseedge.engines.proxies.traced import pinned
from houseedge.engines.tabulator.snapshots import TableView
from houseedge.engines.tabulator.tabled_game import TabledGame, Wager


class StandingBets(Deferred):
    """The chips on the table, by wager."""

    def __init__(self, chips: dict[Wager, Any], tabled: TabledGame) -> None:
        self.chips, self.tabled = chips, tabled

    def make(self) -> Any:
        return {pinned(self.tabled.name(wager)): chips for wager, chips in self.chips.items()}


class TabledView(TableView):
    """Its `_bets` are `StandingBets`, unless a wrapper has put in others."""

    __slots__ = ()
    _bets: Any

    @property
    def bets(self) -> Any:
        if type(self._bets) is not StandingBets:
            return super().bets
        return _ShownBets(self._bets.chips, self._bets.tabled, self._chip)

    def ready(self, wager: str | int) -> bool:
        if type(standing := self._bets) is not StandingBets:
            return super().ready(wager)
        name, tabled = self.game.wager(wager), standing.tabled
        taken = any_of(tabled.tabled(_began_on, w, name, self.game) for w in standing.chips)
        return not taken and tabled.closed(self.state, tabled.wager(name)) is None


def _began_on(spot: str, name: str, game: Game) -> bool:
    return name in (spot, game.origin(spot))


class _ShownBets(DeferredMapping):
    """`view.bets`. Looking for a wager by its proper name pins none of those that stand."""

    def __init__(self, chips: dict[Wager, Any], tabled: TabledGame, chip: Fraction) -> None:
        self.chips, self.tabled, self.chip = chips, tabled, chip

    def make(self) -> Any:
        chips = StandingBets(self.chips, self.tabled).make()
        return by_wager(self.tabled.game, {w: to_credits(chips[w], self.chip) for w in chips})

    def _hits(self, name: Any) -> list[Any] | None:
        wager = name.wager if type(name) is _Name else self.tabled.proper(name)
        if wager is None:
            return None
        return [each is wager or each.number == wager.number for each in self.chips]

    def __len__(self) -> int:
        return len(self.chips)

    def __bool__(self) -> bool:
        return bool(self.chips)

    def __contains__(self, name: Any) -> bool:
        return name in self.real() if (hits := self._hits(name)) is None else bool(any_of(hits))

    def get(self, name: Any, default: Any = None) -> Any:
        if (hits := self._hits(name)) is None:
            return self.real().get(name, default)
        chips = sum(map(operator.mul, hits, self.chips.values()))
        return to_credits(chips, self.chip) if any_of(hits) else default

    def __getitem__(self, name: Any) -> Any:
        return self.real()[name] if (credits := self.get(name)) is None else credits

    def each(self, part: str) -> Iterator[Any]:
        for wager, chips in self.chips.items():
            if type(self) is Deferred:
                raise CannotFollow  # it may have changed in the loop
            name = _Name(wager, self.tabled)
            credits = None if part == "keys" else to_credits(chips, self.chip)
            yield name if part == "keys" else credits if part == "values" else (name, credits)


class _Name(Deferred):
    """A `WagerName`, which can be tested against plain text."""

    def __init__(self, wager: Wager, tabled: TabledGame) -> None:
        self.wager, self.tabled = wager, tabled

    def real(self) -> Any:
        return wager_name(self.tabled.game, pinned(self.tabled.name(self.wager)))

    def _asked(self, method: str, *texts: Any) -> Any:
        if len(texts) == 1 and _is_plain(texts[0]):
            return self.tabled.answer(_called, self.wager, self.tabled.game, method, *texts)
        return getattr(self.real(), method)(*map(pinned, map(real, texts)))

    def __eq__(self, other: object) -> Any:
        return self._asked("__eq__", other) if type(other) is str else self.real() == other

    def __ne__(self, other: object) -> Any:
        return not self == other

    __hash__ = Deferred.__hash__

    def __contains__(self, text: Any) -> Any:
        return self._asked("__contains__", text)

    def startswith(self, *texts: Any) -> Any:
        return self._asked("startswith", *texts)

    def endswith(self, *texts: Any) -> Any:
        return self._asked("endswith", *texts)

    def replace(self, *texts: Any) -> Any:
        if list(map(type, texts)) == [str, str]:
            return self.tabled.replaced(self.wager, *texts)
        return self.real().replace(*texts)


def _is_plain(text: object) -> bool:
    return type(text) is str or (type(text) is tuple and all(map(_is_plain, text)))


def _called(wager: str, game: Game, method: str, text: Any) -> Any:
    return getattr(wager_name(game, wager), method)(text)
