"""Copies of what a strategy is shown, which tell a trial how they are looked up and compared."""

import inspect
import linecache
import re
from collections import defaultdict
from collections.abc import ItemsView, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from operator import getitem
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple, Self, cast

from agents.origins import is_library, is_our_file, is_ours, package_name
from agents.seen import CardsSeen
from agents.strategy import BetResult, Result, View
from games.cards.deck import Card, Value
from games.cards.game import Hand
from games.errors import HouseEdgeError, quote
from games.game import Outcome
from games.names import ByWager
from games.paytable import Paytable
from games.spellings import SpellingError, Word, bare, is_placeholder, spells_number

LookUp = tuple[int, int]
"""Which call to the strategy, and which look-up within it."""

_WITH_FIELDS = (View, Result, Outcome, Card, Hand, BetResult)
_WON, _LOST = ("win", "won"), ("lose", "loss", "lost")
_SPELT_FIELDS: dict[type, tuple[str, ...]] = {
    View: ("state", "spot", "bets", "seen", "with_bets"),
    Result: ("outcome", "bets", "pool", "with_bets"),
    BetResult: ("wager", "stays"),
}


class Question(NamedTuple):
    """A look-up or a comparison that another spelling of the value would have satisfied."""

    probe: "Probe"
    other: object
    hashed: bool
    where: str

    def __str__(self) -> str:
        probe, other = self.probe, quote(self.other)
        shown = str(probe._value) if isinstance(probe._value, Outcome) else probe._value
        what = f"the {probe._field.replace('_', ' ')} {shown!r}"
        if self.hashed:
            fault = f"looks up {what} in a set or dict that holds {other}, where it is never found"
        else:
            fault = f"compares {what} with {other}, which it never equals"
        return f"{fault}; {probe._fix(self.other)} ({self.where})"


class Spellings:
    """What all the sessions of a trial share. `held` are the keys that the strategy holds."""

    def __init__(self, held: Iterable[object] = (), outcomes: Iterable[Outcome] = ()) -> None:
        self.held = dict.fromkeys(held)
        self.shown = defaultdict[str, set[object]](set, name={str(o.name) for o in outcomes})
        """The text that each field is known to have."""
        self.words_for_none: list[object] = []
        """Those that the strategy holds for the game's state of None, such as `off`."""
        self._keys: dict[tuple[str, str], list[object]] = {}

    def keys_for(self, probe: "Probe") -> list[object]:
        """Its other spellings among the keys that are held, or that might be computed."""
        if (name := (probe._field, repr(probe))) not in self._keys:
            keys, own = self.held | dict.fromkeys(probe._usual_keys()), hash(probe._value)
            self._keys[name] = [key for key in keys if hash(key) != own and probe._means(key)]
        return self._keys[name]


class Observer:
    """Watches one session.

    In an experiment, a value hashes as the key that `keys` has for that look-up, or with `lenient`
    it equals its other spellings. A state of None is left alone, as code tests it with `is`, but
    for the experiment in which it answers to the word `none_as`.
    """

    def __init__(
        self,
        spellings: Spellings,
        keys: Mapping[LookUp, object] | None = None,
        lenient: bool = False,
        none_as: object = None,
    ) -> None:
        self.spellings, self.none_as = spellings, none_as
        self.is_experiment = bool(keys or lenient or none_as)
        self.missed: dict[LookUp, Probe] = {}
        self.answered: Question | None = None
        self._keys, self._lenient = keys or {}, lenient
        self._misspelt = self._closed = False
        self._call = self._look_up = 0

    def next_call(self) -> None:
        self._call, self._look_up = self._call + 1, 0

    def close(self) -> None:
        """From now on its probes are just the values, wherever one may have been kept."""
        self._closed = True
        if self.is_experiment:
            self.missed.clear()  # each refers back to this, which only the collector could free

    def is_in_doubt(self) -> bool:
        """Whether the strategy holds another spelling of a value that it did not find."""
        keys = (key for probe in self.missed.values() for key in self.spellings.keys_for(probe))
        return any(key != 1 and key in self.spellings.held for key in keys)  # all code holds a 1

    def experiments(self) -> Iterator["Observer"]:
        """Together they try each other spelling at each look-up that found nothing."""
        spellings, keys_for = self.spellings, self.spellings.keys_for
        if self._misspelt:
            yield Observer(spellings, lenient=True)
        yield from (Observer(spellings, none_as=word) for word in spellings.words_for_none)
        # One field at a time, as a set may hold one, such as numbers, and be asked for another.
        for field in dict.fromkeys(probe._field for probe in self.missed.values()):
            keys = {at: keys_for(each) for at, each in self.missed.items() if each._field == field}
            for n in range(max(map(len, keys.values()))):
                yield Observer(spellings, {at: each[n] for at, each in keys.items() if each[n:]})

    def hash_of(self, probe: "Probe", caller: FrameType) -> int:
        if self._closed or _in_our_code(caller.f_code.co_filename):
            return hash(probe._value)
        self._look_up += 1
        probe._place = place = self._call, self._look_up
        self.missed[place] = probe
        probe._key = self.none_as if probe._value is None else self._keys.get(place)
        return hash(probe._value if probe._key is None else probe._key)

    def equal(self, probe: "Probe", other: object, caller: FrameType) -> bool:
        if isinstance(other, Probe):
            if other._is_key(probe._value):
                probe, other = other, probe
            if not probe._is_key(other._value):
                return bool(probe._value == other._value)
            other = other._value
        if self._closed or _in_our_code(caller.f_code.co_filename):
            return bool(probe._value == other)
        if not (hashed := probe._is_key(other)):
            if probe._value == other:
                self.missed.pop(probe._place, None)
                return True
            if not (probe._means(other) or probe._verdict_hint(other)):
                return False
            self._misspelt = True
        if answers := hashed or self._lenient or probe._value is None:
            self.answered = Question(probe, other, hashed, _line_of(caller))
        return answers


def _caller() -> FrameType:
    """The frame that called the one that asks."""
    # A frame that held itself in a variable would keep the whole stack for the garbage collector.
    return cast(FrameType, cast(Any, inspect.currentframe()).f_back.f_back)


@cache
def _in_our_code(file: str) -> bool:
    return is_our_file(Path(file))


def _line_of(frame: FrameType) -> str:
    """The user's own line, which may have called a library such as `collections`."""
    while frame.f_back and is_library(package_name(str(frame.f_globals.get("__name__")))):
        frame = frame.f_back
    file, number = frame.f_code.co_filename, frame.f_lineno
    line = linecache.getline(file, number).strip()
    return f"{Path(file).name}, line {number}{f': {line}' if line else ''}"


class Probe:
    """Acts as its value. Its own members are private, so as to hide none of the value's."""

    _value: Any
    _field: str
    _owner: Any
    _observer: Observer
    _place: LookUp = (0, 0)
    _key: object = None

    def __hash__(self) -> int:
        return self._observer.hash_of(self, _caller())

    def __eq__(self, other: object) -> bool:
        return self._observer.equal(self, other, _caller())

    def __ne__(self, other: object) -> bool:
        return not self._observer.equal(self, other, _caller())

    def __repr__(self) -> str:
        return repr(self._value)

    def __str__(self) -> str:
        return str(self._value)

    def __format__(self, specification: str) -> str:
        return format(self._value, specification)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return getitem, ([self._value], 0)

    def _is_key(self, other: object) -> bool:
        return self._key is not None and type(other) is type(self._key) and other == self._key

    def _means(self, other: object) -> bool:
        """Whether `other` is a way to write this value, and is no other value of its field."""
        value = self._value
        if isinstance(value, Word | Value | Card):
            return value._is_meant_by(other)
        if isinstance(value, Outcome):
            plain_name = not isinstance(value.name, Word)
            return value._is_meant_by(other) or (plain_name and self._spells(other, "name"))
        if isinstance(value, tuple):
            if isinstance(self._owner, Outcome) and self._field == "faces":
                return isinstance(other, tuple | list) and self._owner._is_meant_by(other)
            return isinstance(other, list) and list(value) == other
        if self._state_hint(other):
            return True
        if isinstance(value, int) and isinstance(other, str):
            if isinstance(self._owner, Card):
                return self._owner._is_meant_by(other)
            digits = re.sub(rf"^{bare(self._field)}|(st|nd|rd|th)$", "", bare(other))
            ordinal = {"first": "1", "second": "2", "third": "3"}.get(bare(other))
            return spells_number(other, value) or str(value) in (digits, ordinal)
        if self._field == "name" and isinstance(self._owner, Outcome):
            known = self._observer.spellings.shown["name"]
            if isinstance(other, str) and other not in known and self._owner._is_meant_by(other):
                return True
        return isinstance(value, str) and self._spells(other, self._field)

    def _state_hint(self, other: object) -> str | None:
        is_state = isinstance(self._owner, View) and self._field == "state"
        return self._owner.game._state_hint(self._value, other) if is_state else None

    def _verdict_hint(self, other: object) -> str | None:
        """If this is an outcome, and `other` says truly how the round went or which wager won."""
        result, names = self._owner, self._observer.spellings.shown["name"]
        if self._field != "outcome" or type(other) is not str or other in names:
            return None
        if not isinstance(result, Result):
            return None
        if bare(other) in (_WON if result.won else _LOST if result.lost else ()):
            return "test result.won or result.lost"
        if isinstance(game := result._game, Paytable):
            with suppress(HouseEdgeError):  # it is no wager
                if game.payoff(game.start, game.wager(other), self._value).odds > 0:
                    return "that is a wager, so test result.won, or the outcome's fields"
        return None

    def _spells(self, other: object, field: str) -> bool:
        """For text of a game's own, whose other values are known only as far as they were shown."""
        if not isinstance(other, str | int) or isinstance(other, Word) or is_placeholder(other):
            return False
        text, typed = bare(self._value), bare(other)
        initial = typed == text[:1] and typed.isalpha()
        return (typed == text or initial) and other not in self._observer.spellings.shown[field]

    def _usual_keys(self) -> list[object]:
        """Keys that code may compute, as with `range` or `str`, and so need not hold."""
        text = str(self._value)
        total = getattr(self._value, "total", None) if isinstance(self._value, Outcome) else None
        numbers = [int(text)] if text.isdecimal() and text != "00" else [total] if total else []
        return [text, *numbers, *map(str, numbers), *([1] * isinstance(self._value, Value))]

    def _fix(self, other: object) -> str:
        value = self._value
        if hint := self._state_hint(other) or (
            not self._means(other) and self._verdict_hint(other)
        ):
            return hint
        owner = self._owner
        if (
            self._field == "name"
            and isinstance(other, str)
            and isinstance(owner, Outcome)
            and type(owner).__eq__ is not Outcome.__eq__
        ):
            # Such an outcome equals a short word, while its name goes on to say more.
            return f"use == with the outcome itself, and leave out .name: {owner._fix(other)}"
        if not isinstance(value, Card | Outcome):
            return "compare it with 0, or use .name" if repr(value) == "00" else f"write {value!r}"
        try:
            return "use == or a tuple" if value == other else f"write {str(value)!r}"
        except SpellingError as error:
            return str(error).rpartition("; ")[2]


class _Text(Probe, str):
    pass


class _Word(Probe, Word):
    pass


class _Number(Probe, int):
    pass


class _Cards(Probe, tuple[Any, ...]):
    """It is looked up and compared card by card, but never equals a list."""

    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, list):
            return self._observer.equal(self, other, _caller())
        return tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        if isinstance(other, list):
            return not self._observer.equal(self, other, _caller())
        return tuple.__ne__(self, other)


class _Faces(Probe, tuple[int, ...]):
    def _usual_keys(self) -> list[object]:
        return [self._value[::-1]]


class _Object(Probe):
    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._value)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __str__(self) -> str:
        is_named = isinstance(self._value, Outcome) and str(self._value) == self._value.name
        return self.name if is_named else str(self._value)

    def __getattr__(self, name: str) -> Any:
        owner, observer = self._value, self._observer
        value = getattr(owner, name)
        fields = _spelt_fields(owner.__class__)
        if name.startswith("_") or (fields and name not in fields):
            return value
        if name == "with_bets":
            return lambda bets: probed(value(bets), observer)
        return probed(value, observer, name, owner)


@cache
def _spelt_fields(kind: type) -> tuple[str, ...]:
    """Empty if they all are."""
    return next((fields for base, fields in _SPELT_FIELDS.items() if issubclass(kind, base)), ())


def probed(value: Any, observer: Observer, field: str = "", owner: object = None) -> Any:
    """The value as a `Probe`, if it has spellings or has fields that do."""
    probe: Any
    if isinstance(value, Probe):
        return value
    if type(value) is ByWager:
        return _Bets(value, observer)
    if type(value) is CardsSeen:
        return _Seen(value, observer)
    if type(value) is str or isinstance(value, Word):
        observer.spellings.shown[field].add(str(value))
        probe = str.__new__(_Word if isinstance(value, Word) else _Text, value)
    elif type(value) is int or (isinstance(value, int) and is_ours(type(value).__module__)):
        probe = _Number(value)
    elif type(value) is tuple:
        items = tuple(probed(each, observer, field.removesuffix("s")) for each in value)
        if isinstance(owner, Hand) and field == "cards":
            probe = _Cards(items)
        elif isinstance(owner, Outcome) and field == "faces":
            probe = _Faces(items)
        else:
            return items
    elif value is None and field == "state" and observer.none_as:
        probe = _Object()
    elif isinstance(value, _WITH_FIELDS):
        if isinstance(value, Outcome):
            observer.spellings.shown["name"].add(str(value.name))
        probe = _Object()
    else:
        return value
    probe._value, probe._field, probe._owner, probe._observer = value, field, owner, observer
    return probe


class _Bets(ByWager):
    """Its wagers are probes when it is gone through."""

    def __init__(self, bets: ByWager, observer: Observer) -> None:
        super().__init__(bets)
        self.game, self._observer = bets.game, observer

    def __iter__(self) -> Iterator[str]:
        return (probed(wager, self._observer, "wager") for wager in super().__iter__())

    def items(self) -> Any:
        return ItemsView(self)


class _Seen(CardsSeen):
    """Its ranks are probes when it is gone through."""

    def __init__(self, seen: CardsSeen, observer: Observer) -> None:
        super().__init__(list(seen.values()))
        self._observer = observer

    def __iter__(self) -> Iterator[str]:
        return (probed(rank, self._observer, "rank") for rank in super().__iter__())
