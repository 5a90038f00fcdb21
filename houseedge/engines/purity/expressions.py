"""Reads bytecode back into expressions, as a strategy from a notebook or a worker has no source."""

import dis
from functools import lru_cache
from types import CodeType
from typing import Any

import attrs

Place = tuple[CodeType, int]
"""An instruction in a user's code, by its offset."""


@attrs.define(eq=False, repr=False)
class Expression:
    """`kind` is the instruction's name, or one of these, which are the same in every Python:

    `constant`; `name`, `attribute`, `store` and `return`, each with the name as its `detail`;
    `call`, of its first operand; `item`; `operator`; `each`, an element in a loop; `spread`,
    as in `[*x]`; and `either`, where branches meet.
    """

    kind: str
    detail: Any = None
    operands: list["Expression"] = attrs.field(factory=list)
    places: tuple[Place, ...] = ()


_NULL, _UNKNOWN = Expression("null"), Expression("unknown")
_IGNORED = frozenset("CACHE EXTENDED_ARG GET_ITER NOP NOT_TAKEN PRECALL RESUME".split())
_NO_RESULT = ("STORE_", "DELETE_", "POP_", "JUMP", "RAISE_", "RERAISE", "MAKE_CELL")
_NO_NEXT = ("JUMP_FORWARD", "JUMP_BACKWARD", "RETURN_VALUE", "RETURN_CONST", "RAISE_", "RERAISE")
_ADDS = ("SET_ADD", "LIST_APPEND", "MAP_ADD")
_SPREADS = ("SET_UPDATE", "LIST_EXTEND", "DICT_UPDATE", "DICT_MERGE")


def variable(code: CodeType, name: str) -> str:
    """A name for a function's variable that no other function's has, unless they share it."""
    return name if name in code.co_cellvars + code.co_freevars else f"{name}@{id(code)}"


def result_of(code: CodeType) -> str:
    """The name under which what a function returns is stored."""
    return variable(code, "return") if code.co_name.startswith("<") else code.co_name


@lru_cache(maxsize=1024)
def _read(code: CodeType, _: int) -> list[Expression]:
    """Equal code may be another function's, so its id is part of the key."""
    return _Reader(code).made


def expressions(code: CodeType) -> list[Expression]:
    """Every expression and statement in the code, each of its parts included."""
    return _read(code, id(code))


class _Reader:
    """Runs through the instructions once, with expressions on the stack in place of values."""

    def __init__(self, code: CodeType) -> None:
        self.made: list[Expression] = []
        self._code, self._named = code, False
        self._stack: list[Expression] = []
        ahead: dict[int, list[Expression]] = {}
        resume = 0
        self._places: tuple[Place, ...] = ()
        for step in dis.get_instructions(code):
            if step.offset < resume:
                continue
            self._stack = self._joined(self._stack, ahead.pop(step.offset, []))
            top = self._peek(1)
            if step.opcode in dis.hasjrel and step.argval > step.offset:
                depth = len(self._stack) + dis.stack_effect(step.opcode, step.arg, jump=True)
                there = [*self._stack, _UNKNOWN][: max(depth, 0)]
                ahead[step.argval] = self._joined(there, ahead.get(step.argval, []))
                # Python 3.14 writes `any(...)` out as a loop, and then again as the call.
                if any(each.kind == "LOAD_COMMON_CONSTANT" for each in top.operands):
                    self.made.remove(top)  # the `is` that chooses between them is not the user's
                    resume, self._stack = step.argval, []
                    continue
            self._places += ((code, step.offset),)
            if step.opname not in _IGNORED:
                self._read(step)
                self._places = ()
            if step.opname.startswith(_NO_NEXT):
                self._stack = []

    def _joined(self, one: list[Expression], other: list[Expression]) -> list[Expression]:
        if len(one) != len(other):
            return max(one, other, key=len)
        pairs = zip(one, other, strict=True)
        return [a if a is b else self._make("either", None, [a, b]) for a, b in pairs]

    def _make(self, kind: str, detail: Any, operands: list[Expression]) -> Expression:
        self.made.append(Expression(kind, detail, operands, self._places))
        return self.made[-1]

    def _peek(self, depth: int) -> Expression:
        # An exception's handler starts with values that no instruction pushed.
        self._stack[:0] = [_UNKNOWN] * (depth - len(self._stack))
        return self._stack[-depth]

    def _pop(self, count: int) -> list[Expression]:
        return [self._peek(1) and self._stack.pop() for _ in range(count)][::-1]

    def _push(self, kind: str, detail: Any = None, count: int = 0) -> None:
        operands = [each for each in self._pop(count) if each is not _NULL]
        self._stack.append(self._make(kind, detail, operands))

    def _read(self, step: dis.Instruction) -> None:
        name, number, stack = step.opname, step.arg or 0, self._stack
        effect = dis.stack_effect(step.opcode, step.arg, jump=False)
        if name.startswith(("LOAD_FAST", "STORE_FAST", "LOAD_DEREF", "STORE_DEREF")):
            self._read_variables(step)
        elif name in ("LOAD_CONST", "LOAD_SMALL_INT"):
            self._push("constant", step.argval)
        elif name in ("LOAD_GLOBAL", "LOAD_NAME"):
            stack += [_NULL] * (effect - 1)  # below, as an attribute of the name may be read next
            self._push("name", step.argval)
        elif name in ("LOAD_ATTR", "LOAD_METHOD"):
            self._push("attribute", step.argval, 1)
            stack += [_NULL] * effect
        elif name in ("STORE_ATTR", "STORE_GLOBAL"):
            self._make("store", step.argval, self._pop(-effect)[:1])
        elif name in ("RETURN_VALUE", "YIELD_VALUE"):
            stack.append(self._make("return", result_of(self._code), self._pop(1)))
        elif name == "PUSH_NULL":
            stack.append(_NULL)
        elif name == "KW_NAMES":
            self._named = True
        elif name in ("CALL", "CALL_KW"):
            self._pop(name == "CALL_KW")
            # The detail says whether any argument is named.
            self._push("call", self._named or name == "CALL_KW", number + 2)
            self._named = False
        elif name == "COPY":
            stack.append(self._peek(number))
        elif name == "SWAP":
            stack[-1], stack[-number] = self._peek(number), self._peek(1)
        elif name == "BINARY_SUBSCR" or step.argrepr == "[]":
            self._push("item", None, 2)
        elif name == "BINARY_OP":
            self._push("operator", step.argrepr.rstrip("="), 2)
        elif name == "FOR_ITER":
            building, over = self._peek(2), self._peek(1)
            stack.append(self._make("each", None, [over]))
            if building.kind in ("BUILD_SET", "BUILD_LIST") and not building.operands:
                stack[-1].detail = building  # a comprehension
        elif name.startswith("UNPACK_"):
            stack += [self._make("each", None, self._pop(1))] * (effect + 1)
        elif name in _ADDS + _SPREADS:
            added = self._pop(-effect)[:1]
            building = self._peek(number)
            if building is not _UNKNOWN:
                building.operands += (
                    added if name in _ADDS else [self._make("spread", building, added)]
                )
        elif name == "END_FOR":  # on Python 3.12 it also discards the iterator
            self._pop(-effect)
        elif name.startswith(_NO_RESULT):
            self._make(name, step.argval, self._pop(-effect))
        else:
            self._push(name, step.argval, max(1 - effect, 0))
            stack += [_UNKNOWN] * (effect - 1)

    def _read_variables(self, step: dis.Instruction) -> None:
        """One instruction may do two things, as `STORE_FAST_LOAD_FAST` does."""
        actions = [word for word in step.opname.split("_") if word in ("LOAD", "STORE")]
        names = step.argval if isinstance(step.argval, tuple) else [step.argval]
        for action, name in zip(actions, names, strict=True):
            if action == "LOAD":
                self._push("name", variable(self._code, name))
            else:
                self._make("store", variable(self._code, name), self._pop(1))
