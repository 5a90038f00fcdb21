"""Takes a strategy apart into a shape and the values in it, and builds it again with others."""

import copy
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Hashable, Iterator
from fractions import Fraction
from types import FunctionType, MethodType
from typing import Any, NamedTuple, cast

from agents.notes import is_logger
from agents.reach import attributes, slots
from agents.strategy import Result, View
from games.cards.deck import Value
from games.game import Game, Outcome
from games.money import ExactFraction
from games.spellings import PaddedInt, Word
from houseedge.engines.proxies.counters import Dropped, kind_of
from houseedge.engines.proxies.deferred import Deferred, real
from houseedge.engines.proxies.mappings import Slots, is_key
from houseedge.engines.proxies.numbers import CountingRandom, Number
from houseedge.engines.proxies.sequences import CountingDeque, History, List
from houseedge.engines.proxies.symbols import OutcomeSymbol, Symbol, exact_type
from houseedge.engines.proxies.tape import Revised
from houseedge.engines.proxies.texts import Text, text_like
from houseedge.engines.proxies.traced import Traced, pinned, unwrapped
from houseedge.engines.purity.objects import hides_state, is_constant
from houseedge.engines.purity.obstacles import Obstacle, Untabulable
from houseedge.engines.tabulator.assumptions import Assumptions
from houseedge.engines.tabulator.snapshots import MAX_PARTS

_NUMBERS = frozenset({int, bool, float, Fraction, ExactFraction, PaddedInt})
_MAPS = (dict, Counter, defaultdict, OrderedDict)
_FACTORIES = (int, float, list, dict, set)
_REAL_KINDS: dict[type, type] = {List: list, CountingDeque: deque}
_COUNTER, _AGAIN, _HISTORY, _OBJECT, _RNG = "counter", "again", "history", "object", "rng"
_SLOTS, _TEXT = "slots", "text"
BETS = ""
"""The owner of the bets on the table, which are in no attribute."""
MAX_VARIANTS = 10


class Frozen(NamedTuple):
    """In a `shape`, None is a value, a number is a constant, and a tuple is anything larger."""

    shape: Hashable
    values: list[Any]
    owners: list[str]
    """The attribute that holds each value."""
    counters: list[tuple[str, Any]]

    def key(self) -> Hashable:
        """Equal for two strategies that will bet alike, whatever their counters."""
        return self.shape, *map(exactly, self.values)


def exactly(value: Any) -> Hashable:
    """Equal only for values that no code can tell apart, as it can 1 and 1.0, or 0.0 and -0.0."""
    kind: Any = type(value)
    if kind is tuple:
        return kind, *map(exactly, value)
    if kind in (int, bool, Fraction, ExactFraction, Value):
        return kind, value
    if isinstance(value, str):
        return exact_type(value), str(value)
    return kind, repr(value) if kind in (float, PaddedInt, range, bytes) else id(value)


class Memory:
    """With `for_traces`, a history is cut to its window, and text and outcomes can be values."""

    def __init__(self, assumptions: Assumptions, for_traces: bool) -> None:
        self._assumptions, self._for_traces = assumptions, for_traces
        self._shared = assumptions.inspection.watch.shared
        self._windows = assumptions.windows.sizes if for_traces else {}
        self._symbols = for_traces and assumptions.symbols
        self._varied = assumptions.varied if for_traces else set()
        self._variants: dict[str, set[Hashable]] = defaultdict(set)
        self._constants: list[Any] = []
        self._numbers: dict[Hashable, int] = {}
        self.handled = 0
        """How many parts have been taken apart so far."""

    def freeze(self, thing: object) -> Frozen:
        self._met: dict[int, int] = {}
        self._in_shape: dict[str, list[int]] = defaultdict(list)
        """By attribute, the dicts' keys and the text that went into the shape."""
        self._frozen = frozen = Frozen(None, [], [], [])
        self._last_part = self.handled + MAX_PARTS
        try:
            shape = self._freeze(thing, "", False)
        except RecursionError:
            raise Untabulable(Obstacle.TOO_DEEP()) from None
        in_use = set(self._met)
        for name, value in frozen.counters:
            for box in self._assumptions.counters.note(name, value):
                if id(box) in in_use or id(box) in self._shared:
                    self._assumptions.counters.keep([name])
                in_use.add(id(box))
        if self._for_traces and self._assumptions.may_vary:
            self._notice_variety()
        return Frozen(shape, *frozen[1:])

    def _notice_variety(self) -> None:
        """Keys or text that make too many shapes go into registers from now on."""
        for owner, constants in self._in_shape.items():
            self._variants[owner].add(tuple(constants))
            if len(self._variants[owner]) > MAX_VARIANTS and owner not in self._varied:
                self._varied.add(owner)
                if type(self._constants[constants[0]]) is str:
                    self._windows[owner] = 0
                raise Revised

    def _constant(self, thing: Any) -> int:
        thing = self._assumptions.copies.originals.get(thing, thing) if callable(thing) else thing
        key = "logger" if is_logger(thing) else exactly(thing)
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self._constants)
            self._constants.append(thing)
        return number

    def _key(self, thing: Any) -> Any:
        """A key of a dict, or a set's element. Its hash has pinned it already."""
        if type(thing) is tuple:
            return tuple(map(self._key, thing))
        if not (is_constant(thing := pinned(real(thing))) or id(thing) in self._shared):
            raise Untabulable(Obstacle.KEEPS(kind=f"{type(thing).__name__} as a key"))
        return thing

    def _value(self, value: Any, owner: str) -> None:
        self._frozen.values.append(value)
        self._frozen.owners.append(owner)

    def _freeze(self, thing: Any, owner: str, listed: bool) -> Hashable:
        self.handled += 1
        kind: Any = type(thing := unwrapped(thing))
        is_history = owner in self._varied and owner in self._windows and not listed
        has_slots = kind is Slots and (owner in self._varied or id(thing) in self._met)
        if isinstance(thing, Deferred) and not has_slots:
            if is_history and kind is Text and thing.can_be_kept_in(owner):
                return self._freeze_text(thing, thing.letters, owner)
            kind = type(thing := thing.real())
        if kind in _NUMBERS or isinstance(thing, Number):
            self._value(thing, owner)
            return None
        if self.handled > self._last_part:
            raise Untabulable(Obstacle.TOO_MANY_VALUES(limit=MAX_PARTS))
        if kind in (str, Word, Symbol, OutcomeSymbol) or isinstance(thing, Outcome):
            if self._symbols and (listed or kind not in (str, Word, Symbol)):
                self._value(thing, owner)
                return None
            if is_history and type(pinned(thing)) is str:
                return self._freeze_text(pinned(thing), pinned(thing), owner)
            number = self._constant(pinned(thing))
            if type(pinned(thing)) is str and not listed:
                self._in_shape[owner].append(number)
            return number
        if isinstance(thing, Dropped):
            thing.refuse()
        if kind is CountingRandom:
            return _RNG
        originals = self._assumptions.copies.originals
        is_factory = kind is type and thing in _FACTORIES
        if id(thing) in self._shared or is_constant(thing) or is_logger(thing) or is_factory:
            return self._constant(thing)
        if kind is tuple and any(isinstance(item, Game) for item in thing):
            return self._constant(self._key(thing))  # a game's state is never a proxy
        if kind is tuple or (isinstance(thing, tuple) and not hasattr(thing, "__dict__")):
            return tuple, self._constant(kind), *[self._freeze(x, owner, True) for x in thing]
        if kind is MethodType and type(thing.__func__) is FunctionType:
            function = originals.get(thing.__func__, thing.__func__)
            return (
                kind,
                self._freeze(function, owner, False),
                self._freeze(thing.__self__, "", False),
            )
        if id(thing) in self._met:
            return _AGAIN, self._met[id(thing)]
        self._met[id(thing)] = len(self._met)
        return self._freeze_changeable(thing, _REAL_KINDS.get(kind, kind), owner, listed)

    def _freeze_changeable(self, thing: Any, kind: Any, owner: str, listed: bool) -> Hashable:
        if kind is History or (kind is list and owner in self._windows and not listed):
            return self._freeze_history(thing, owner)
        if kind is list or kind is deque:
            most = getattr(thing, "maxlen", None)
            return kind, most, *[self._freeze(item, owner, True) for item in thing]
        if kind is Slots:
            return self._freeze_slots(thing, owner)
        if kind in _MAPS and not getattr(thing, "__dict__", None):
            factory = getattr(thing, "default_factory", None)
            if owner in self._varied and kind is not OrderedDict and all(map(is_key, thing)):
                slots = Slots(kind).filled(factory, len(thing), [*thing], [*thing.values()])
                return self._freeze_slots(slots, owner)
            factory = self._freeze(factory, owner, False)
            keys = self._constant(self._key(tuple(thing)))
            self._in_shape[owner].append(keys)
            return kind, factory, keys, *[self._freeze(x, owner, True) for x in thing.values()]
        if kind is set or kind is frozenset:
            if not self._assumptions.inspection.set_uses.ignores_order_of(owner):
                raise Untabulable(Obstacle.SET_ORDER())
            return kind, None, *sorted(self._constant(self._key(item)) for item in thing)
        fields = attributes(thing)
        if kind is Result and self._for_traces:
            del fields["_reads"]
        elif (
            kind is object
            or callable(thing)
            or hides_state(kind)
            or isinstance(thing, View | Result | Traced | int | float | str | bytes)
            or hasattr(kind, "__len__")
        ):
            raise Untabulable(Obstacle.KEEPS(kind=kind.__name__))
        shapes = [self._freeze_field(name, value) for name, value in fields.items()]
        return _OBJECT, self._constant(kind), tuple(fields), *shapes

    def _freeze_slots(self, thing: Slots, owner: str) -> Hashable:
        self._value(thing.size, f"{owner} size")
        keys, items = thing.padded()
        shapes = [self._freeze(key, f"{owner} keys", True) for key in keys]
        shapes += [self._freeze(item, owner, True) for item in items]
        return _SLOTS, thing.kind, self._freeze(thing.factory, owner, False), *shapes

    def _freeze_text(self, text: Any, letters: Any, owner: str) -> Hashable:
        for letter in self._assumptions.windows.counted[owner]:
            self._value(text.count(letter), owner)
        return _TEXT, self._freeze_history(letters, owner)

    def _freeze_field(self, name: str, value: Any) -> Hashable:
        if name in self._assumptions.counters.names and isinstance(value, Deferred):
            self._assumptions.counters.keep([name])
        if name in self._assumptions.counters.names and (kind := kind_of(value)):
            self._frozen.counters.append((name, value))
            return _COUNTER, kind
        return self._freeze(value, name, False)

    def _freeze_history(self, thing: Any, owner: str) -> Hashable:
        owner = thing.attribute if type(thing) is History else owner
        hidden, items = (thing.hidden, thing.window) if type(thing) is History else (0, thing)
        cut = max(len(items) - self._windows[owner], 0)
        self._value(hidden + cut, owner)
        return _HISTORY, owner, *[self._freeze(item, owner, True) for item in items[cut:]]

    def thaw(self, frozen: Frozen, values: list[Any], proxies: bool, rng: object = None) -> Any:
        """With `proxies`, its counters are dropped and its strategies' methods are copies.

        `rng` is put wherever it had kept `view.rng`.
        """
        self._values, self._proxies, self._rng = iter(values), proxies, rng
        self._counters: Iterator[tuple[str, Any]] = iter(frozen.counters)
        self._made: list[Any] = []
        return self._thaw(frozen.shape)

    def _thaw(self, shape: Any) -> Any:
        if shape is None:
            return next(self._values)
        if type(shape) is int:
            return self._constants[shape]
        if shape is _RNG:
            return self._rng
        kind, detail, *parts = shape
        if kind is _TEXT:
            return self._thaw_text(*detail[1:])
        if kind is _COUNTER:
            name, value = next(self._counters)
            if self._proxies:
                return self._assumptions.counters.proxy(name, detail)
            # A shallow copy will do, as nothing can read what the items hold.
            return value if is_constant(value) else copy.copy(value)
        if kind is _AGAIN:
            return self._made[detail]
        if kind is tuple:
            return tuple.__new__(self._constants[detail], map(self._thaw, parts))
        if kind is MethodType:
            function, owner = self._thaw(detail), self._thaw(parts[0])
            copies = self._assumptions.copies
            is_copy = copies.originals.get(type(owner), type(owner)) is not type(owner)
            return MethodType(copies.of_function(function) if is_copy else function, owner)
        return self._thaw_changeable(kind, detail, parts)

    def _thaw_changeable(self, kind: Any, detail: Any, parts: list[Any]) -> Any:
        made, thing = self._made, cast(Any, None)
        if kind is _OBJECT:
            kind = self._constants[detail]
            copied = self._assumptions.copies.of_class(kind) if self._proxies else kind
            made.append(thing := object.__new__(copied))
            members = dict(slots(kind))
            fields = {"_reads": set[str]()} if kind is Result else {}
            fields |= zip(parts[0], map(self._thaw, parts[1:]), strict=True)
            for name, value in fields.items():
                if name in members:
                    members[name].__set__(thing, value)
                else:
                    vars(thing)[name] = value
        elif kind is _HISTORY:
            hidden, windows = next(self._values), self._assumptions.windows
            thing = History(detail, windows, hidden, []) if self._proxies else [None] * hidden
            made.append(thing)
            thing.extend(map(self._thaw, parts))
        elif kind is _SLOTS:
            thing = self._thaw_slots(detail, parts)
        elif kind in _MAPS:
            made.append(thing := kind(self._thaw(detail)) if kind is defaultdict else kind())
            for key, value in zip(self._constants[parts[0]], parts[1:], strict=True):
                thing[key] = self._thaw(value)
        elif kind in (set, frozenset):
            made.append(thing := kind(map(self._thaw, parts)))
        else:
            if kind is deque:
                thing = (CountingDeque if self._proxies else deque)(maxlen=detail)
            else:
                thing = List() if self._proxies else []
            made.append(thing)
            thing.extend(map(self._thaw, parts))
        return thing

    def _thaw_text(self, owner: str, *parts: Any) -> Any:
        windows = self._assumptions.windows
        counts = {letter: next(self._values) for letter in windows.counted[owner]}
        hidden, letters = next(self._values), list(map(self._thaw, parts))
        if self._proxies:
            return Text(History(owner, windows, hidden, letters), counts)
        return text_like(hidden, "".join(letters), counts)

    def _thaw_slots(self, kind: Any, parts: list[Any]) -> Any:
        size, thing = next(self._values), Slots(kind) if self._proxies else kind()
        self._made.append(thing)
        factory, *held = map(self._thaw, parts)
        keys, items = held[: len(held) // 2], held[len(held) // 2 :]
        if isinstance(thing, Slots):
            return thing.filled(factory, size, keys, items)
        if kind is defaultdict:
            thing.default_factory = factory
        dict.update(thing, zip(keys[:size], items, strict=False))
        return thing
