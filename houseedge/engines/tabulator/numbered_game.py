"""Numbered wagers as values in registers, so that one trace serves every multiplier."""

from fractions import Fraction
from typing import Any

from games.game import State
from games.numbered import in_hundredths, numbered_name, read_numbered
from houseedge.engines.proxies.deferred import Deferred, real
from houseedge.engines.proxies.numbers import MARK, Int, Number, as_float
from houseedge.engines.proxies.tape import CannotFollow, Tape
from houseedge.engines.proxies.traced import pinned
from houseedge.engines.tabulator.tabled_game import Wager
from houseedge.inputs.chips import suits_any_wager
from houseedge.inputs.setups import Setup


class NumberedGame:
    """As `TabledGame`, for a dealer's game whose wagers are all numbered, and always open."""

    _unlisted = ()

    def __init__(self, setup: Setup) -> None:
        self.game, self._typed = setup.game, setup.rules.typed_stakes
        self._prefixes = tuple(setup.game.numbered_wagers)
        self.tape = Tape()
        """That of the trace being made. It has the numbers that were written into names."""

    def parts(self, wager: Wager) -> tuple[str, Any]:
        """Its prefix, and its number in hundredths."""
        if len(self._prefixes) == 1:
            return self._prefixes[0], wager.number
        number, place = divmod(wager.number, len(self._prefixes))
        return self._prefixes[pinned(place)], number

    def _joined(self, prefix: str, number: Any) -> Any:
        return number * len(self._prefixes) + self._prefixes.index(prefix)

    def wager(self, name: Any) -> Wager:
        if isinstance(name := real(name), Number):
            start, number, end = "", name, ""
        elif type(name) is str and MARK in name:
            start, place, end = name.split(MARK, 2)
            number = self.tape.written[int(place)]
        else:
            return Wager(self._real_number(self.game.wager(pinned(name))))
        # The text round the number must leave it as it is, which `x1.` would not.
        parts = read_numbered(f"{start}3.25{end}", self._prefixes)
        if parts is None or parts[1] != 325 or any(map(str.isdigit, start + end)):
            raise CannotFollow
        hundredths = number * 100 if isinstance(number, Int) else in_hundredths(as_float(number))
        low, high = self.game._numbered_ranges[parts[0]]
        if type(number.concrete) is bool or hundredths < low or hundredths > high:
            raise CannotFollow
        return Wager(self._joined(parts[0], hundredths))

    def _real_number(self, wager: str) -> Any:
        parts = read_numbered(wager, self._prefixes)
        assert parts is not None
        return self._joined(*parts)

    def _real_name(self, number: Any) -> str:
        prefix, hundredths = self.parts(Wager(number))
        return numbered_name(prefix, pinned(hundredths))

    def name(self, wager: Any) -> Any:
        return _Name(wager, self) if isinstance(wager, Wager) else wager

    def packed(self, state: State, bets: Any) -> tuple[Any, ...]:
        return tuple(
            (wager.number if isinstance(wager, Wager) else self._real_number(wager), chips)
            for wager, chips in bets.items()
        )

    def unpacked(self, state: State, packed: tuple[Any, ...], proxies: bool) -> tuple[State, Any]:
        return state, {Wager(n, True) if proxies else self._real_name(n): c for n, c in packed}

    def state_of_node(self, state: State) -> State:
        return state

    def proper(self, *_: object) -> None:
        """No bet stands, no wager is closed, and none stands behind another."""

    closed = backs = removable = proper

    def __contains__(self, stake: object) -> bool:
        return bool(self._typed and stake in self._typed)

    def require_chip(self, _: object, wager: Wager, stake: Any, chip: Fraction) -> None:
        assert self._typed
        if not suits_any_wager(self.game, stake, chip):
            self._typed.require_chip(self.game, self._real_name(wager.number), stake, chip)


class _Name(Deferred):
    """A wager's name, whose number is pinned only if it is looked at."""

    def __init__(self, wager: Wager, game: NumberedGame) -> None:
        self._wager, self._game = wager, game

    def make(self) -> str:
        return self._game._real_name(self._wager.number)
