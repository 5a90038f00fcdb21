"""Proxies for text and for outcomes. A register holds the value's number in a list."""

import operator
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import product
from typing import Any

from games.game import Outcome
from games.spellings import PaddedInt, Word
from houseedge.engines.proxies.counters import Dropped
from houseedge.engines.proxies.numbers import RANKS, WHOLE, Int, recorded, truth
from houseedge.engines.proxies.tape import MAX_INTEGER, Op
from houseedge.engines.proxies.traced import (
    CONVERSIONS,
    Operation,
    OutcomeProxy,
    Traced,
    concrete,
    give_conversions,
    give_operators,
    pinned,
    simplest,
    unwrapped,
)

_MAX_OUTCOMES = 256
_NUMERALS = 128
"""The whole numbers that a table covers, by their `spelt_code`."""
TEXT = (str, Word)


def exact_type(value: Any) -> Any:
    """Each vocabulary counts as a type, as its words refuse other spellings than another's do."""
    return value.vocabulary if type(value) is Word else type(value)


class Table(tuple[int, ...]):
    """Numbers for `looked_up`. A long one is used often, so what is asked of it all is kept."""

    @cached_property
    def is_flat(self) -> bool:
        return len(set(self)) == 1

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


class Symbols:
    """Numbers the game's outcomes, if they are few, and after them each text that is met."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.outcomes = tuple(outcomes) if len(outcomes) <= _MAX_OUTCOMES else ()
        self.values: list[Any] = list(self.outcomes)
        self._outcomes = {id(outcome): number for number, outcome in enumerate(self.outcomes)}
        self._texts: dict[Hashable, int] = {}
        self._fields: dict[str, tuple[tuple[int, ...], tuple[int, ...], list[Any]]] = {}
        self._runs: dict[Any, range] = {}
        """For an `exact_type`, the numbers of the texts that a table covers."""
        self._tables: dict[Hashable, Table] = {}

    @cached_property
    def equal_only_themselves(self) -> bool:
        """Whether outcomes can be compared by their numbers. A user's may define `==` otherwise."""
        pairs = product(self.outcomes, repeat=2)
        return all((a == b, a != b) == (a is b, a is not b) for a, b in pairs)

    def number(self, value: Any) -> int | None:
        if type(value) not in TEXT:
            return self._outcomes.get(id(value))
        if type(value) is Word and (kind := value.vocabulary) not in self._runs:
            self._runs[kind], first = range(0), len(self.values)
            for text in sorted(kind.texts)[:_MAX_OUTCOMES]:
                self.number(Word(text, kind))
            self._runs[kind] = range(first, len(self.values))
        if (key := (exact_type(value), str(value))) not in self._texts:
            self._texts[key] = len(self.values)
            self.values.append(value)
        return self._texts[key]

    def list_texts(self, texts: Sequence[str]) -> int:
        """Number these in order, before any other plain text, and give the first one's number."""
        first = len(self.values)
        for text in [*texts, *(str(spelt_number(code)) for code in range(_NUMERALS))]:
            self.number(text)
        self._runs[str] = range(first, len(self.values))
        return first

    def tabled(self, function: Callable[[Any], int], value: Any) -> Any:
        """The number that a function gives for a value, if possible without pinning that."""
        value = simplest(unwrapped(value))
        index: Any
        kind: Any
        if type(value) is OutcomeSymbol:
            index, kind, run = value.position, Outcome, range(len(self.outcomes))
        elif type(value) is Symbol:
            index, kind = value.position, exact_type(value.concrete)
            run = self._runs.get(kind, range(0))
        elif type(value) in (Int, SpeltInt):
            index, kind, run = spelt_code(value), int, range(_NUMERALS)
        else:
            return function(pinned(value))
        if not run.start <= index < run.stop:
            return function(pinned(value))
        if (function, kind) not in self._tables:
            values = map(spelt_number if kind is int else self.values.__getitem__, run)
            self._tables[function, kind] = Table(map(function, values))
        return looked_up(self._tables[function, kind], index - run.start)

    def number_as_text(self, value: Any) -> Any:
        return self.number(str(value))

    def field(self, name: str) -> tuple[tuple[int, ...], tuple[int, ...], list[Any]]:
        """For each outcome: the kind of value that it has there, its code, and the value.

        A value that no register can hold, such as None, is a kind of its own.
        """
        if name not in self._fields:
            values = [getattr(outcome, name) for outcome in self.outcomes]
            kinds: dict[Any, int] = {}
            codes = tuple(map(self._code, values))
            keys = [
                (type(value), value, repr(value))
                if code is None
                else type(value) in (bool, *TEXT) and exact_type(value)
                for value, code in zip(values, codes, strict=True)
            ]
            classes = tuple(kinds.setdefault(key, len(kinds)) for key in keys)
            self._fields[name] = classes, tuple(code or 0 for code in codes), values
        return self._fields[name]

    def _code(self, value: Any) -> int | None:
        if type(value) in (int, bool, PaddedInt) and abs(value) < MAX_INTEGER // 2:
            return int(value) if type(value) is bool else spelt_code(value)
        return self.number(value) if type(value) in TEXT else None


def spelt_code(number: Any) -> Any:
    """Twice the number, and one more if it is padded."""
    if isinstance(number, SpeltInt):
        return number.code
    return number * 2 + (type(number) is PaddedInt)


class SpeltInt(Int):
    """An integer that may be a `PaddedInt`, which equals the plain one but is another wager."""

    __slots__ = ("code",)

    def __init__(self, code: Int) -> None:
        number, self.code = code // 2, code
        super().__init__(code.tape, number.term, spelt_number(code.concrete))

    def pinned(self) -> Any:
        return spelt_number(self.code.pinned())

    def is_pinned(self) -> bool:
        return self.code.is_pinned()


RANKS[SpeltInt] = WHOLE


def spelt_number(code: Any) -> Any:
    if isinstance(code := simplest(code), Int):
        return SpeltInt(code)
    return PaddedInt(code // 2) if code % 2 else code // 2


def looked_up(table: tuple[int, ...], index: Any) -> Any:
    table = table if type(table) is Table else Table(table)
    if table.is_flat or not isinstance(simplest(index), Int):
        return table[concrete(index)]
    return Int(index.tape, index.tape.term(Op.LOOK_UP, index.term, table), table[index.concrete])


class Symbol(Traced):
    """Text, always of one `exact_type`. Any use but a test for equality pins it."""

    __slots__ = ("all_symbols", "position")

    def __init__(self, position: Int, symbols: Symbols) -> None:
        super().__init__(position.tape, position.term, symbols.values[position.concrete])
        self.position, self.all_symbols = position, symbols

    def pinned(self) -> Any:
        self.position.pinned()
        return self.concrete


class OutcomeSymbol(Symbol):
    """Its fields are looked up in tables, so one trace serves every outcome."""

    __slots__ = ()

    def through(self, function: Callable[[Any], Any]) -> Any:
        """One trace serves all the outcomes that give the same answer."""
        answers = list(map(function, self.all_symbols.outcomes))
        return answers[pinned(looked_up(tuple(map(answers.index, answers)), self.position))]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        try:
            kinds, codes, values = self.all_symbols.field(name)
        except (AttributeError, TypeError):  # only some have it, or it cannot be hashed
            return getattr(self.pinned(), name)
        pinned(looked_up(kinds, self.position))
        value = values[self.position.concrete]
        if type(value) not in (int, bool, PaddedInt, *TEXT) or self.is_pinned():
            return value
        if not isinstance(code := looked_up(codes, self.position), Int):
            return value
        if type(value) is bool:
            return truth(code.tape, code.term, value)
        return Symbol(code, self.all_symbols) if type(value) in TEXT else spelt_number(code)


def symbol(position: Any, symbols: Symbols) -> Any:
    if not isinstance(position := simplest(position), Int):
        return symbols.values[position]
    if position.concrete < len(symbols.outcomes):
        return OutcomeProxy(OutcomeSymbol(position, symbols))
    return Symbol(position, symbols)


def _apply(operation: Operation, a: Any, b: Any) -> Any:
    if isinstance(a, Dropped) or isinstance(b := unwrapped(b), Dropped):
        return NotImplemented
    if operation in (operator.eq, operator.ne) and not a.is_pinned():
        if (b := simplest(b)) is None:
            return operation(a.concrete, b)
        if type(a) is Symbol and type(b) in (Symbol, *TEXT):
            return _compare_texts(operation, a, b)
        if type(a) is type(b) and a.all_symbols.equal_only_themselves:
            return operation(a.position, b.position)
        if type(a) is OutcomeSymbol and isinstance(b, str | Outcome):
            answers = tuple(int(operation(each, b)) for each in a.all_symbols.outcomes)
            return recorded(Op.EQUAL, operation(a.concrete, b), looked_up(answers, a.position), 1)
    return operation(pinned(a), pinned(b))


def _compare_texts(operation: Operation, a: Symbol, b: Any) -> Any:
    """By their numbers, unless the comparison is a spelling error for some values."""
    if type(b) is Symbol:
        if exact_type(a.concrete) is exact_type(b.concrete):
            return operation(a.position, b.position)
        a, b = (a, b.pinned()) if type(a.concrete) is Word else (b, a.pinned())
    if type(a.concrete) is Word:
        vocabulary = a.concrete.vocabulary
        if not any(Word(text, vocabulary)._is_meant_by(b) for text in vocabulary.texts):
            return operation(a.position, a.all_symbols.number(Word(b, vocabulary)))
    elif type(b) is str:
        return operation(a.position, a.all_symbols.number(b))
    return operation(a.pinned(), b)


give_operators(Symbol, _apply)
give_conversions(Symbol, pinned, CONVERSIONS)
