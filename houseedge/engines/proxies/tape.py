"""The record of one traced call: what was computed, and which tests it depended on."""

import inspect
import struct
from collections.abc import Container
from enum import IntEnum, auto
from types import FrameType
from typing import Any, NamedTuple, cast

from agents.origins import is_library, is_ours, package_name
from houseedge.engines.purity.expressions import Place


class Op(IntEnum):
    """What the kernel can do. A register holds 64 bits: an integer, or a float's bits."""

    MISSING = 0
    # Only in a term
    CONSTANT = auto()
    REGISTER = auto()
    # Integers
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    FLOOR_DIVIDE = auto()
    MODULO = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    MIN = auto()
    MAX = auto()
    GCD = auto()
    LESS = auto()
    AT_MOST = auto()
    EQUAL = auto()
    UNEQUAL = auto()
    LOOK_UP = auto()
    DRAW = auto()
    # Floats
    TO_FLOAT = auto()
    FLOAT_ADD = auto()
    FLOAT_SUBTRACT = auto()
    FLOAT_MULTIPLY = auto()
    FLOAT_DIVIDE = auto()
    FLOAT_FLOOR_DIVIDE = auto()
    FLOAT_MODULO = auto()
    FLOAT_MIN = auto()
    FLOAT_MAX = auto()
    PRODUCT_ERROR = auto()
    ABSOLUTE = auto()
    NEAREST = auto()
    ROOT = auto()
    # From floats to integers
    FLOAT_LESS = auto()
    FLOAT_AT_MOST = auto()
    FLOAT_EQUAL = auto()
    FLOOR = auto()
    CHIPS = auto()
    # Only in a program: guards, and the ends of traces
    IF_LESS = auto()
    IF_AT_MOST = auto()
    IF_EQUAL = auto()
    IF_UNEQUAL = auto()
    SWITCH = auto()
    MOVE = auto()
    PLACED = auto()
    SETTLED = auto()
    MEASURED = auto()


MAX_INTEGER = 2**62 - 1
"""Two integers within this can be added without wrapping. Past it, `loop` plays the session."""
MAX_GUARDS = 2_000
Line = tuple[str, int]
"""A function's name, and a line's number in its file."""
_TRACER = "houseedge.engines.tabulator.tracing"
_FLOAT, _INTEGER = struct.Struct("d"), struct.Struct("q")


class Revised(BaseException):
    """An assumption about the strategy's memory was wrong, and is now corrected: start afresh.

    It is no `Exception`, so that it is never taken for a fault in the strategy.
    """


class CannotFollow(Exception):
    """The strategy did something with a proxy that the tape cannot record."""


class Guard(NamedTuple):
    """The rest of a trace holds only while a term has this value, or else this truth."""

    term: int
    value: int
    truth_only: bool


class Tape:
    """Terms are numbered as they are made. Each is an operation and its two operands.

    `quiet` has the places where a value is only formatted for a log that nobody reads. With
    `real_truths`, each `bool` is pinned as it is made, so that `is True` can be asked of it.
    """

    def __init__(self, quiet: Container[Place] = (), real_truths: bool = False) -> None:
        self.real_truths = real_truths
        self.symbols: Any = None
        """If wagers are values, the `Symbols` with which a wager's name can be made a proxy."""
        self.naming: Container[Place] = ()
        """The places where a number is written only into the name of a numbered wager."""
        self.written: list[Any] = []
        """The numbers that were written there."""
        self.exact_uses: list[tuple[Line, float]] = []
        """Each value that was pinned, and the user's line that needed it."""
        self.terms: list[tuple[Op, Any, Any]] = []
        self.guards: list[Guard] = []
        self.pinned: set[int] = set()
        self.closed = False
        """After the trace ends, a proxy that was left behind in a cache acts as its plain value."""
        self._numbers: dict[tuple[Op, Any, Any], int] = {}
        self._tested: set[int] = set()
        self._quiet = quiet

    def term(self, op: Op, a: Any, b: Any = None) -> int:
        key = op, a, b
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self.terms)
            self.terms.append(key)
        return number

    def constant(self, value: float) -> int:
        return self.term(Op.CONSTANT, bits_of(value), isinstance(value, float))

    def pin(self, term: int, value: float) -> None:
        if term not in self.pinned:
            self.pinned.add(term)
            if frame := _users_frame():
                self.exact_uses.append(((frame.f_code.co_name, frame.f_lineno), value))
            self._add(Guard(term, bits_of(value), False))

    def test(self, term: int, truth: bool) -> None:
        if term not in self._tested and term not in self.pinned:
            self._tested.add(term)
            self._add(Guard(term, truth, True))

    def _add(self, guard: Guard) -> None:
        if len(self.guards) >= MAX_GUARDS:
            raise CannotFollow
        if not self.closed:
            self.guards.append(guard)

    def close(self) -> None:
        self.closed = True

    def is_quiet(self) -> bool:
        return called_from(self._quiet)


def called_from(places: Container[Place]) -> bool:
    """Whether the user's code that is using a proxy is at one of these places."""
    frame = _users_frame() if places else None
    return frame is not None and (frame.f_code, frame.f_lasti) in places


def outside_caller() -> FrameType:
    frame = cast(FrameType, inspect.currentframe())
    while frame.f_globals.get("__package__") == __package__ and frame.f_back:
        frame = frame.f_back
    return frame


def _users_frame() -> FrameType | None:
    """The innermost call of a strategy's own code, past ours and any library's."""
    frame = inspect.currentframe()
    while frame and (module := str(frame.f_globals.get("__name__"))) != _TRACER:
        if not is_ours(module) and not is_library(package_name(module)):
            return frame
        frame = frame.f_back
    return None


def bits_of(value: float) -> int:
    return int(_INTEGER.unpack(_FLOAT.pack(value))[0] if isinstance(value, float) else value)


def float_of(bits: int) -> float:
    return float(_FLOAT.unpack(_INTEGER.pack(bits))[0])
