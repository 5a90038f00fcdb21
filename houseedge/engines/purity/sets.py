"""How a strategy's code uses sets.

A set's order hangs on its history, which no copy keeps, and for text on the process too.
"""

from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from numbers import Number

from agents.strategy import Bet
from games.game import Outcome
from houseedge.engines.purity.expressions import Expression
from houseedge.engines.purity.flows import Flows, called, name_of, traced


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MAKERS = _words("set frozenset <setcomp>")
_DERIVING = _words("copy difference intersection symmetric_difference union")
_BLIND_METHODS = _DERIVING | _words(
    "add clear discard remove update difference_update intersection_update "
    "symmetric_difference_update isdisjoint issubset issuperset"
)
_BLIND_CALLS = _MAKERS | _BLIND_METHODS | _words("all any bool isinstance len max min sorted sum")
_BLIND_STEPS = ("CONTAINS_OP", "COMPARE_OP", "IS_OP", "TO_BOOL", "UNARY_NOT", "POP_", "JUMP_IF")
_LISTING = _words("list tuple iter map filter deque <listcomp> <genexpr>")
_READING = _LISTING | _words(
    "<dictcomp> array chain cycle enumerate extend fromkeys islice join max min sorted zip"
)
_KEEPING_ITEMS = _DERIVING | _words("frozenset keys list set sorted tuple")
_TEXT = _words(
    "Bet FORMAT_SIMPLE FORMAT_VALUE BUILD_STRING bets color colour format name outcome outcomes "
    "parity split str usual_wager wager wagers"
)
_NUMBERS = _words("int number range total")


class SetUses:
    def __init__(self, flows: Flows) -> None:
        self._flows = flows
        self._sources: Callable[[Expression], set[Expression]] = cache(
            lambda expression: traced(expression, self._made_from)
        )
        self.ignores_order_of = cache(self._ignores_order_of)

    def _ignores_order_of(self, attribute: str) -> bool:
        """Whether every use of the set in this attribute is one in which order plays no part."""
        flows = self._flows
        if any(
            name_of(each) in ("vars", "__dict__", "astuple", "asdict")
            or (each.kind == "constant" and type(each.detail) is str and each.detail == attribute)
            for each in flows.all
        ):
            return False
        return all(
            self._is_blind(user)
            for each, users in flows.users.items()
            if any(name_of(source) == attribute for source in self._sources(each))
            for user in users
        )

    def reads_order_of_text(self) -> bool:
        return any(
            self._is_set(each) and str in self._holds(each)
            for each, users in self._flows.users.items()
            if any(_reads_order(user) and not self._is_blind(user) for user in users)
        )

    def popped(self) -> Iterator[list[object]]:
        """For each `pop`, the objects that it is known to be called on."""

        def variables(expression: Expression) -> list[Expression]:
            return self._flows.aliases(expression) if expression.kind == "name" else []

        for each in self._flows.all:
            if each.kind == "attribute" and each.detail == "pop":
                yield from map(self._flows.values, traced(each.operands[0], variables))

    def _is_blind(self, use: Expression) -> bool:
        """Whether it ignores its operand's order, or hands it on to what is judged in turn."""
        if use.kind == "attribute":
            return use.detail in _BLIND_METHODS
        if _is_hidden_loop(use):
            return True
        if use.kind in ("each", "spread"):
            return use.detail is not None and self._is_blind_list(use.detail)
        if called(use) in _LISTING:
            return self._is_blind_list(use)
        if use.kind == "call":
            # With a key, the order settles ties.
            return called(use) in _BLIND_CALLS and not self._has_key(use)
        return use.kind in ("store", "either", "operator") or use.kind.startswith(_BLIND_STEPS)

    def _has_key(self, call: Expression) -> bool:
        return bool(call.detail) and any(each.kind != "constant" for each in call.operands[2:])

    def _is_blind_list(self, made: Expression) -> bool:
        users = self._flows.users.get(made, [])
        return made.kind == "BUILD_SET" or (
            bool(users) and all(user.kind == "call" and self._is_blind(user) for user in users)
        )

    def _made_from(self, expression: Expression) -> list[Expression]:
        """The sets whose order may live on in this one."""
        if expression.kind == "operator":
            return expression.operands
        if called(expression) in _MAKERS | _DERIVING:
            return [*expression.operands[0].operands, *expression.operands[1:]]
        if expression.kind == "BUILD_SET":
            loops = [each for each in self._flows.all if each.detail is expression]
            return [each.operands[0] for each in loops if not _is_hidden_loop(each)]
        return self._flows.aliases(expression)

    def _is_set(self, expression: Expression) -> bool:
        return any(
            each.kind == "BUILD_SET"
            or called(each) in _MAKERS
            or any(isinstance(value, set | frozenset) for value in self._flows.values(each))
            for each in self._sources(expression)
        )

    def _holds(self, expression: Expression) -> set[type]:
        """`str` if it may hold anything that is hashed as text, and `int` for any number."""
        kinds: set[type] = set()
        for each in traced(expression, self._filled_from):
            word = called(each) or (
                name_of(each) if each.kind == "attribute" else each.kind.upper()
            )
            known = self._flows.values(each)
            kinds.update(*map(_kinds_in, known))
            if not known:
                kinds |= {str} if word in _TEXT else {int} if word in _NUMBERS else set()
        return kinds

    def _filled_from(self, expression: Expression) -> list[Expression]:
        kind, operands = expression.kind, expression.operands
        if kind == "operator" and expression.detail in ("-", "&"):
            return operands[:1]
        if kind == "BUILD_MAP":
            return operands[::2]
        if kind == "BUILD_CONST_KEY_MAP":
            return operands[-1:]
        if kind in ("operator", "each", "spread", "BUILD_SET", "BUILD_LIST", "BUILD_TUPLE"):
            return operands
        if called(expression) in _KEEPING_ITEMS:
            return [*operands[0].operands, *operands[1:]]
        name = name_of(expression)
        return self._flows.aliases(expression) + (self._flows.added.get(name, []) if name else [])


def _is_hidden_loop(use: Expression) -> bool:
    """The loop of a comprehension that is a function, which is judged where it is called."""
    return use.kind == "each" and name_of(use.operands[0]).startswith(".")


def _reads_order(use: Expression) -> bool:
    return (
        use.kind in ("each", "spread", "CALL_FUNCTION_EX")
        or called(use) in _READING
        or (use.kind, use.detail) in (("attribute", "pop"), ("return", "bet"))
    )


def _kinds_in(value: object, depth: int = 3) -> set[type]:
    if isinstance(value, set | frozenset | list | tuple | dict | deque):
        return set().union(*(_kinds_in(each, depth - 1) for each in value if depth))
    if isinstance(value, Number | range):
        return {int}
    return {str} if isinstance(value, str | bytes | Outcome | Enum | Bet) else set()
