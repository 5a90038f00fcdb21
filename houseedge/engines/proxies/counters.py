"""Shows that a counter or a history never influences a bet, so that a table can drop it.

The strategy is run with a `Dropped` in place of each such attribute. That offers a short list of
operations, which cannot fail whatever the real value is:

- a number: `+`, `-`, `abs`, `min`, `max`, rounding, and `*`, `/`, `//` or `%` by a known number;
- text or a tuple: `+`;
- a list, deque, set or dict: adding to it, `clear`, `len`, and looking up a counter that is sure
  to be in it.

A comparison is answered both ways, and both runs must end alike. After anything else the attribute
is kept, and the table is begun again.
"""

import operator
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple, NoReturn, TypeVar

from agents.reach import attributes
from games.game import Outcome
from games.money import ExactFraction, Proxy
from houseedge.engines.proxies.sequences import CountingDeque, List
from houseedge.engines.proxies.tape import Revised, called_from
from houseedge.engines.proxies.traced import (
    DIVISIONS,
    Operation,
    OutcomeProxy,
    Traced,
    concrete,
    give_operators,
    pinned,
    unwrapped,
)
from houseedge.engines.purity.expressions import Place
from houseedge.engines.purity.objects import is_constant

Answer = TypeVar("Answer")
_MAX_RUNS, _MAX_TESTS, _MAX_TERMS = 64, 10, 64
_MAX_NUMBER, _MAX_FACTOR = 1e100, 1e20
"""These keep a dropped number far from a float's limit, where even `+` can fail."""
_COLLECTIONS: dict[type, type] = {kind: kind for kind in (list, deque, set, dict, Counter)}
_COLLECTIONS |= {List: list, CountingDeque: deque, OrderedDict: dict, defaultdict: defaultdict}
_FACTORIES: dict[object, type] = {int: Real, float: Real, Fraction: Real, list: list}
_ORDERINGS = (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)


def kind_of(value: Any) -> type | None:
    """The kind of counter that the value could be. None if it cannot be dropped."""
    if isinstance(value := unwrapped(value), Dropped):
        return value.kind
    if _is_number(value):
        return Real if _is_within(value, _MAX_NUMBER) else None
    if isinstance(real := concrete(value), Outcome):
        return Outcome
    if isinstance(real, str) and _has_known_type(real):
        return str
    if type(real) is defaultdict and real.default_factory not in _FACTORIES:
        return None
    if type(real) in _COLLECTIONS and not attributes(real):
        return _COLLECTIONS[type(real)]
    return tuple if type(real) is tuple else None


def _has_known_type(value: object) -> bool:
    """A user's own subclass of `int` or `str` may do anything."""
    return type(value).__module__.partition(".")[0] in ("builtins", "fractions", "games")


def _is_number(value: Any) -> bool:
    return isinstance(real := concrete(value), int | float | Fraction) and _has_known_type(real)


def _is_exact_proxy(number: Any) -> bool:
    """It is held in 64-bit integers, so its size needs no guard."""
    return isinstance(number, Traced) and not isinstance(number.concrete, float)


def _is_within(number: Any, limit: float) -> bool:
    return _is_exact_proxy(number) or bool(abs(number) < limit)


class _Contents(NamedTuple):
    """What holds of a collection whenever it is seen: keys that it has, and its items' kind."""

    keys: frozenset[Hashable]
    item: type | None


class Counters:
    """`names` are the attributes and inputs that are dropped, on the evidence so far."""

    def __init__(self, names: Iterable[str], quiet: frozenset[Place], own_fractions: bool) -> None:
        self.names, self.quiet = set(names), quiet
        half = (Fraction if own_fractions else ExactFraction)(1, 2)
        self.examples: dict[type, list[Any]] = {Real: [1, 0.5, half], str: [""]}
        """A format that suits these suits any value of their kind."""
        self._contents: dict[str, _Contents] = {}
        self._relied_on: set[str] = set()
        """Collections whose contents a row has assumed, so that narrowing them spoils the table."""
        self._sums: dict[str, set[tuple[str, ...]]] = {}
        """For each number, the sources of each value that it has been given."""
        self._answers: list[tuple[bool, tuple[str, ...]]] = []
        """The path of `both_ways`, which goes depth first: each test's answer and its sources."""
        self._asked = 0

    def proxy(self, name: str, kind: type = Real) -> Any:
        dropped = _PROXIES.get(kind, Dropped)(self, (name,), kind)
        return OutcomeProxy(dropped) if kind is Outcome else dropped

    def keep(self, names: Iterable[str]) -> NoReturn:
        """These may matter after all, so the table must be begun again with them."""
        for name in set(names):
            self.names.discard(name)
            self._sums.pop(name, None)
        raise Revised

    def both_ways(self, run: Callable[[], Answer]) -> Answer:
        """What `run` gives, provided that it gives the same however each test comes out."""
        self._answers = []
        answers = self._answers
        results: list[Answer] = []
        flipped: tuple[str, ...] = ()
        while True:
            self._asked = 0
            try:
                results.append(run())
            except Exception:
                if answers:
                    self.keep(flipped or answers[-1][1])
                raise
            if results[-1] != results[0] or len(results) > _MAX_RUNS:
                self.keep(flipped)
            while answers and answers[-1][0]:
                answers.pop()
            if not answers:
                return results[0]
            flipped = answers[-1][1]
            answers[-1] = True, flipped

    def answer(self, sources: tuple[str, ...]) -> bool:
        """The outcome, in this run, of the next test of a dropped value."""
        if self._asked == len(self._answers):
            if self._asked == _MAX_TESTS:
                self.keep(sources)
            self._answers.append((False, sources))
        self._asked += 1
        return self._answers[self._asked - 1][0]

    def note(self, name: str, value: Any) -> list[object]:
        """Note what a counter now holds, and list its collections, which must have no alias."""
        value = unwrapped(value)
        if isinstance(value, DroppedNumber):
            self.note_sum(name, value.sources)
        elif isinstance(value, DroppedCollection):
            if value.sources != (name,) or value.nested:
                self.keep(value.sources)
            self.narrow(name, keys=value.added if value.emptied else None)
            return [value]
        elif type(value) in _COLLECTIONS:
            return [value, *self._note_items(name, value)]
        return []

    def _note_items(self, name: str, box: Any) -> list[object]:
        if isinstance(box, set) or self._contents.get(name) == (frozenset(), None):
            return []
        is_map = isinstance(box, dict)
        items = list(box.values() if is_map else box)
        kinds = {None if isinstance(x, DroppedCollection) else kind_of(x) for x in items}
        if type(box) in (Counter, defaultdict):
            kinds.add(_FACTORIES[getattr(box, "default_factory", int)])
        keys = list(filter(_is_key, box) if is_map else range(-len(box), len(box)))
        first = _Contents(frozenset(map(pinned, keys)), list if list in kinds else Real)
        self._contents.setdefault(name, first)
        self.narrow(name, keys, kinds)
        for item in items:
            if isinstance(item, DroppedNumber):
                self.note_sum(name, item.sources)
        return items if self._contents[name].item is list else []

    def narrow(
        self, name: str, keys: Iterable[Any] | None = None, kinds: Iterable[type | None] = ()
    ) -> None:
        """The collection may have only these keys, and may have items of these kinds."""
        old = self._contents.setdefault(name, _Contents(frozenset(), None))
        if old.keys and keys is not None:
            sure = old.keys.intersection(pinned(key) for key in keys if _is_key(key))
        else:
            sure = old.keys
        new = self._contents[name] = _Contents(sure, None if {*kinds} - {old.item} else old.item)
        if new != old and name in self._relied_on:
            raise Revised

    def contents(self, name: str) -> _Contents:
        self._relied_on.add(name)
        return self._contents[name]

    def note_sum(self, name: str, terms: tuple[str, ...]) -> None:
        """A counter that feeds into itself twice, as in `x += x`, can overflow. So it is kept."""
        if terms in self._sums.setdefault(name, set()):
            return
        self._sums[name].add(terms)
        for target, sums in self._sums.items():
            fed = {target}
            for _ in self._sums:
                fed |= {x for x, its in self._sums.items() if any(map(fed.intersection, its))}
            if any(sum(term in fed for term in each) > 1 for each in sums):
                self.keep([target])


def _is_key(key: Any) -> bool:
    """Whether it is a known value that cannot change."""
    return all(map(_is_key, key)) if type(key) is tuple else is_constant(concrete(key))


class Dropped(Proxy):
    """Any value of a kind. Each operation that is not defined here keeps its `sources`.

    A source is listed twice if the value may be more than a sum of each source once.
    """

    __slots__ = ("counters", "kind", "sources")

    def __init__(self, counters: Counters, sources: tuple[str, ...], kind: type) -> None:
        self.counters, self.sources, self.kind = counters, sources, kind

    def refuse(self, *_: object, **__: object) -> NoReturn:
        self.counters.keep(self.sources)

    to_chips = to_credits = for_text = through = refuse

    def apply(self, operation: Operation, a: Any, b: Any) -> Any:
        if b is None and operation in (operator.eq, operator.ne):
            return NotImplemented
        joins = operation is operator.add and a is self and not isinstance(b, Dropped)
        if joins and self.kind in (str, tuple) and kind_of(b) is self.kind:
            return Dropped(self.counters, self.sources, self.kind)
        self.refuse()

    def passed_to(self, function: Any, values: tuple[Any, ...]) -> Any:
        """What a built-in function gives, of which this is an argument."""
        return function(self) if function in (bool, str) and len(values) == 1 else self.refuse()

    def __bool__(self) -> bool:
        return self.refuse() if self.kind is Outcome else self.counters.answer(self.sources)

    def __format__(self, specification: str = "") -> str:
        """Only for a logger that is switched off, and in a format that suits any such value."""
        examples = self.counters.examples.get(self.kind, [object()])
        if self.kind is tuple or not called_from(self.counters.quiet):
            self.refuse()
        try:
            return min(format(example, specification) for example in examples)
        except (TypeError, ValueError):
            self.refuse()

    __str__ = __repr__ = __format__


give_operators(Dropped, lambda op, a, b: (a if isinstance(a, Dropped) else b).apply(op, a, b))
for _name in (
    "getattr hash iter reversed len contains getitem setitem delitem index int float round "
    "floor ceil trunc neg pos abs invert divmod rdivmod copy deepcopy"
).split():
    setattr(Dropped, f"__{_name}__", Dropped.refuse)


class DroppedNumber(Dropped):
    """Any finite `int`, `bool`, `float` or `Fraction`."""

    __slots__ = ()

    def apply(self, operation: Operation, a: Any, b: Any) -> Any:
        other = b if a is self else a
        is_dropped = isinstance(other, DroppedNumber)
        if not (is_dropped or _is_number(other)):
            return super().apply(operation, a, b)
        if operation in _ORDERINGS:
            if type(other) is float and abs(other) == float("inf"):
                return operation(0, other) if a is self else operation(other, 0)
            return self.counters.answer(self.sources + (other.sources if is_dropped else ()))
        if operation in (operator.add, operator.sub):
            return self.plus(other)
        if is_dropped:
            other.refuse()
        # A factor that may exceed 1 lists the sources twice, so that `x *= 2` is kept.
        if operation is operator.mul and _is_within(other, _MAX_FACTOR):
            return self.plus(0 if not isinstance(other, Traced) and abs(other) <= 1 else self)
        if operation in DIVISIONS and a is self and self._divides_safely(b):
            return self.plus(0 if not isinstance(b, Traced) and abs(b) >= 1 else self)
        self.refuse()

    def _divides_safely(self, divisor: Any) -> bool:
        if _is_exact_proxy(divisor):
            return bool(divisor)
        return bool(1 / _MAX_FACTOR < abs(divisor) < _MAX_NUMBER)

    def plus(self, other: Any = 0) -> "DroppedNumber":
        """A number that is no larger than the two together."""
        terms = self.sources + (other.sources if isinstance(other, Dropped) else ())
        if kind_of(other) is not Real or len(terms) > _MAX_TERMS:
            self.counters.keep(terms)
        return DroppedNumber(self.counters, terms, Real)

    def passed_to(self, function: Any, values: tuple[Any, ...]) -> Any:
        if function in (int, float) and len(values) == 1:
            return self.plus()
        if function not in (min, max) or len(values) == 1:
            return super().passed_to(function, values)
        if len(values) == 2 and all(kind_of(value) is Real for value in values):
            return self.plus(values[values[0] is self])
        return function(values)

    def __round__(self, digits: Any = None) -> "DroppedNumber":
        safe = digits is None or (type(digits) is int and digits >= 0)
        return self.plus() if safe else self.refuse()

    __neg__ = __pos__ = __abs__ = __floor__ = __ceil__ = __trunc__ = __round__

    def __int__(self) -> int:
        return 1 if called_from(self.counters.quiet) else self.refuse()

    for_text = __int__  # type: ignore[assignment]

    def __float__(self) -> float:
        return float(int(self))


class DroppedCollection(Dropped):
    """The collection in one attribute, or a list that is `nested` in it.

    It has the keys that were `added` in this run and, unless `emptied`, those that it always has.
    """

    __slots__ = ("added", "emptied", "nested")

    def __init__(self, counters: Counters, sources: tuple[str, ...], kind: type) -> None:
        super().__init__(counters, sources, kind)
        self.added: list[Any] = []
        self.emptied = self.nested = False

    def clear(self) -> None:
        self.added, self.emptied = [], True

    def passed_to(self, function: object, values: tuple[Any, ...]) -> Any:
        if function is len and len(values) == 1:
            return DroppedNumber(self.counters, self.sources, Real)
        return super().passed_to(function, values)

    def __len__(self) -> int:
        return 1 if called_from(self.counters.quiet) else self.refuse()

    def _has(self, key: Any) -> bool:
        if self.nested or not _is_key(key):
            return False
        always = () if self.emptied else self.counters.contents(self.sources[0]).keys
        return pinned(key) in always or key in {pinned(x) for x in self.added if _is_key(x)}

    def _put(self, item: Any) -> None:
        """Only a number can be looked up again, as anything else may have an alias."""
        if not self.nested:
            self.counters.narrow(self.sources[0], kinds=[Real if kind_of(item) is Real else None])
            if isinstance(item, DroppedNumber):
                self.counters.note_sum(self.sources[0], item.sources)

    def _item(self) -> Any:
        kind = self.counters.contents(self.sources[0]).item or self.refuse()
        item = self.counters.proxy(self.sources[0], kind)
        if kind is list:
            item.nested = True
        return item

    def _check_key(self, key: Any) -> None:
        """The key must be one that can be hashed."""
        if type(key) is tuple:
            for part in key:
                self._check_key(part)
        elif not (_is_key(key) or kind_of(key) in (Real, str, Outcome)):
            self.refuse()


class DroppedSequence(DroppedCollection):
    __slots__ = ()

    def append(self, item: Any, /) -> None:
        self._put(item)

    def appendleft(self, item: Any, /) -> None:
        return self._put(item) if self.kind is deque else self.refuse()

    def extend(self, items: Iterable[Any], /) -> None:
        for item in list(items):
            self._put(item)

    def __iadd__(self, items: Iterable[Any]) -> "DroppedSequence":
        self.extend(items)
        return self

    def apply(self, operation: Operation, a: Any, b: Any) -> Any:
        if operation is operator.add and a is self and type(b) in (list, List):
            longer = self._new_list(self.emptied)
            longer.extend(b)
            return longer
        return super().apply(operation, a, b)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not slice:
            self._check_index(index)
            return self._item()
        ends = (concrete(index.start), concrete(index.stop))
        safe = index.step is None and all(end is None or type(end) is int for end in ends)
        return self._new_list(emptied=True) if safe else self.refuse()

    def __setitem__(self, index: Any, item: Any) -> None:
        self._check_index(index)
        self._put(item)

    def _check_index(self, index: Any) -> None:
        if isinstance(index, Dropped):
            index.refuse()
        if not (isinstance(concrete(index), int) and self._has(index)):
            self.refuse()

    def _new_list(self, emptied: bool) -> "DroppedSequence":
        if self.kind is not list or self.nested:
            self.refuse()
        made = DroppedSequence(self.counters, self.sources, list)
        made.emptied = emptied
        return made


class DroppedSet(DroppedCollection):
    __slots__ = ()

    def add(self, key: Any, /) -> None:
        self._check_key(key)

    discard = add

    def __contains__(self, key: Any) -> bool:
        self._check_key(key)
        return bool(self)


class DroppedMap(DroppedCollection):
    __slots__ = ()

    def __contains__(self, key: Any) -> bool:
        self._check_key(key)
        if found := bool(self):
            self.added.append(key)
        return found

    def __getitem__(self, key: Any) -> Any:
        self._check_key(key)
        if self.kind is dict and isinstance(key, Dropped):
            key.refuse()
        return self._item() if self.kind is not dict or self._has(key) else self.refuse()

    def __setitem__(self, key: Any, item: Any) -> None:
        self._check_key(key)
        self._put(item)
        self.added.append(key)

    def get(self, key: Any, default: Any = None, /) -> Any:
        self._check_key(key)
        item = self._item()
        if isinstance(item, DroppedNumber) and kind_of(default) is Real:
            return item.plus(default)
        return item if key in self else default

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        self[key] = self.get(key, default)
        return self._item()

    def update(self, keys: Any = None, /, **named: Any) -> None:
        if self.kind is not Counter or type(keys) not in (list, List, tuple) or named:
            self.refuse()
        for key in keys:
            self[key] += 1


_PROXIES: dict[type, type[Dropped]] = {Real: DroppedNumber, set: DroppedSet}
_PROXIES |= dict.fromkeys((list, deque), DroppedSequence)
_PROXIES |= dict.fromkeys((dict, Counter, defaultdict), DroppedMap)
