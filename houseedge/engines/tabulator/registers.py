"""Which of a strategy's values are kept in registers, and in what form."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from games.cards.deck import Value
from games.money import ExactFraction
from games.spellings import PaddedInt
from houseedge.engines.proxies.numbers import Float, Int, ratio, recorded, terms_of, truth
from houseedge.engines.proxies.symbols import (
    SpeltInt,
    Symbol,
    Symbols,
    exact_type,
    spelt_code,
    spelt_number,
    symbol,
)
from houseedge.engines.proxies.tape import Op, Tape, float_of
from houseedge.engines.proxies.traced import Traced, concrete
from houseedge.engines.tabulator.memory import Frozen, exactly

NET, ROUND, OUTCOME, RNG_KEY, RNG_COUNT, SPANS, FACTS = range(7)
MAX_FACTS, MAX_MEASURES, MAX_VALUES = 48, 32, 1024
MEASURES = FACTS + MAX_FACTS
MEMORY = MEASURES + 2 * MAX_MEASURES
SCRATCH = MEMORY + MAX_VALUES
CONSTANTS = SCRATCH + 8192
"""The registers: the session's own, a dealer's facts, measures, memory, scratch and constants."""
IS_NONE, IS_FLOAT = 0, -1
"""A measure is a fraction's two terms, unless the second is one of these."""


class Form(Enum):
    INT = auto()
    BOOL = auto()
    FLOAT = auto()
    SPELT = auto()
    IN_CHIPS = auto()
    """A fraction over the chip's denominator. Any other takes two registers."""
    FRACTION = auto()
    TEXT = auto()
    OUTCOME = auto()


@attrs.frozen
class Fixed:
    """A value that is part of the node, and in no register."""

    key: Hashable
    value: Any = attrs.field(eq=False)


class Held(NamedTuple):
    """A value in registers. A fraction or a text has the same `exact_type` at every visit."""

    form: Form
    kind: Any


_TYPED = (Form.IN_CHIPS, Form.FRACTION, Form.TEXT)
Layout = tuple[Held | Fixed, ...]


class Registers:
    """An attribute's values are fixed until it is seen to change. Then they go into registers."""

    def __init__(self, symbols: Symbols, chip: Fraction) -> None:
        self._symbols, self._unit = symbols, chip.denominator
        self._first: dict[str, list[Hashable]] = {}
        self._changing: set[str] = set()
        self._spelt: set[str] = set()

    def store(self, frozen: Frozen) -> tuple[Layout, list[Any]]:
        """The layout for these values, and what each register is to hold."""
        self._notice(frozen)
        layout: list[Held | Fixed] = []
        held: list[Any] = []
        for value, owner in zip(frozen.values, frozen.owners, strict=True):
            form, contents = self._form(value, owner) if owner in self._changing else (None, ())
            kind = exact_type(concrete(value)) if form in _TYPED else None
            layout.append(Held(form, kind) if form else Fixed(exactly(value), value))
            held += contents
        return tuple(layout), held

    def _notice(self, frozen: Frozen) -> None:
        now: dict[str, list[Hashable]] = defaultdict(list)
        for value, owner in zip(frozen.values, frozen.owners, strict=True):
            if type(value) in (PaddedInt, SpeltInt):
                self._spelt.add(owner)
            if isinstance(value, Traced):
                self._changing.add(owner)
            elif owner not in self._changing:
                now[owner].append(exactly(value))
        self._changing.update(
            o for o, seen in now.items() if self._first.setdefault(o, seen) != seen
        )

    def _form(self, value: Any, owner: str) -> tuple[Form | None, tuple[Any, ...]]:
        kind = type(concrete(value))
        if kind is bool:
            return Form.BOOL, (value,)
        if kind is float:
            # The kernel gives up on computing a NaN, and is never given one.
            return (
                (None, ()) if type(value) is float and math.isnan(value) else (Form.FLOAT, (value,))
            )
        if kind is int or kind is PaddedInt:
            spelt = owner in self._spelt
            return (Form.SPELT, (spelt_code(value),)) if spelt else (Form.INT, (value,))
        if issubclass(kind, Fraction):
            top, bottom = terms_of(value)
            if type(bottom) is int and not self._unit % bottom:
                return Form.IN_CHIPS, (top * (self._unit // bottom),)
            return Form.FRACTION, _lowest_terms(value)
        number = value.position if isinstance(value, Symbol) else self._symbols.number(value)
        form = Form.TEXT if issubclass(kind, str) else Form.OUTCOME
        return (None, ()) if number is None else (form, (number,))

    def load(self, layout: Layout, bits: list[int], tape: Tape) -> list[Any]:
        """A proxy for each value. `bits` are the contents of the registers from `MEMORY` on."""
        inputs = (
            Int(tape, tape.term(Op.REGISTER, MEMORY + place), value)
            for place, value in enumerate(bits)
        )
        return [self._loaded(entry, inputs) for entry in layout]

    def _loaded(self, entry: Held | Fixed, inputs: Iterator[Int]) -> Any:
        if isinstance(entry, Fixed):
            return entry.value
        form, held = entry.form, next(inputs)
        if form is Form.INT:
            return held
        if form is Form.BOOL:
            return truth(held.tape, held.term, bool(held.concrete))
        if form is Form.FLOAT:
            return Float(held.tape, held.term, float_of(held.concrete))
        if form is Form.SPELT:
            return spelt_number(held)
        if form in (Form.IN_CHIPS, Form.FRACTION):
            return ratio(held, self._unit if form is Form.IN_CHIPS else next(inputs), entry.kind)
        return symbol(held, self._symbols)


def measure_terms(value: Any) -> tuple[Any, Any]:
    """What a measure's two registers hold."""
    kind = type(concrete(value))
    if value is None or kind is float:
        return (0, IS_NONE) if value is None else (value, IS_FLOAT)
    if kind not in (int, bool, PaddedInt, Value, Fraction, ExactFraction):
        raise TypeError(kind)
    return _lowest_terms(value) if issubclass(kind, Fraction) else (+value, 1)


def _lowest_terms(fraction: Any) -> tuple[Any, Any]:
    top, bottom = terms_of(fraction)
    common = recorded(Op.GCD, math.gcd(concrete(top), concrete(bottom)), top, bottom)
    return top // common, bottom // common


def measure_of(top: int, bottom: int) -> Fraction | float | None:
    if bottom in (IS_NONE, IS_FLOAT):
        return float_of(top) if bottom == IS_FLOAT else None
    return Fraction(top, bottom)
