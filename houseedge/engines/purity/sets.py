"""How a strategy's code uses sets.

A set's order hangs on its history, which no copy keeps, and for text on the process too.
"""

from collections import deque
from collections.abc import Callable, Container, Iterator
from enum import Enum
from functools import cache
from numbers import Number
from types import FunctionType

from agents.strategy import Bet
from games.game import Outcome
from houseedge.engines.purity.expressions import Expression, variable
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
_TEXT = _words(
    "Bet FORMAT_SIMPLE FORMAT_VALUE BUILD_STRING bets color colour format name outcome outcomes "
    "parity split str usual_wager wager wagers"
)
_NUMBERS = _words("int number range total")
_COPYING = _words("dict frozenset iter keys list reversed set sorted tuple copy")
_MAPS = _words("BUILD_CONST_KEY_MAP BUILD_MAP Counter defaultdict dict fromkeys")
_BY_KEY = _words("discard get pop remove setdefault")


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

    def seeks_outcome_in_numbers(self, tests: list[FunctionType]) -> bool:
        """`tests` are functions that are given an outcome."""
        codes = [test.__code__ for test in tests if test.__code__.co_argcount]
        outcomes = {"outcome", *(variable(code, code.co_varnames[0]) for code in codes)}

        def is_outcome(expression: Expression) -> bool:
            if expression.kind == "attribute" and expression.detail == "name":
                expression = expression.operands[0]
            return any(name_of(x) in outcomes for x in traced(expression, self._flows.aliases))

        return any(
            is_outcome(sought) and self._holds(among) == {int} for sought, among in self._look_ups()
        )

    def keys_searched_for_wagers(self, methods: list[FunctionType]) -> Iterator[set[object]]:
        """The known keys of each set or dict in which a returned wager is looked up.

        `methods` are given a view or a result, after `self`.
        """
        returned = _Returned(self._flows, methods)
        for sought, among in [*self._look_ups(_BY_KEY), *self._items()]:
            if returned.is_wager(sought) and not returned.is_bets(among) and self._hashes(among):
                yield self.keys(among)

    def silent_look_ups(self) -> Iterator[list[Expression]]:
        """What is sought, and the set or dict, wherever a missing key raises no error."""
        yield from (pair for pair in self._look_ups(_BY_KEY) if self._hashes(pair[1]))
        for sought, among in self._items():
            if any(
                called(each) in ("Counter", "defaultdict")
                or any(hasattr(value, "__missing__") for value in self._flows.values(each))
                for each in self._sources(among)
            ):
                yield [sought, among]

    def _items(self) -> list[list[Expression]]:
        pairs = (each for each in self._flows.all if len(each.operands) == 2)
        return [each.operands[::-1] for each in pairs if each.kind == "item"]

    def popped(self) -> Iterator[list[object]]:
        """For each `pop`, the objects that it is known to be called on."""

        def variables(expression: Expression) -> list[Expression]:
            return self._flows.aliases(expression) if expression.kind == "name" else []

        for each in self._flows.all:
            if each.kind == "attribute" and each.detail == "pop":
                yield from map(self._flows.values, traced(each.operands[0], variables))

    def _look_ups(self, methods: Container[str] = ("get",)) -> Iterator[list[Expression]]:
        for each in self._flows.all:
            if each.kind == "CONTAINS_OP":
                yield each.operands
            elif called(each) in methods and len(each.operands) > 1 and each.operands[0].operands:
                yield [each.operands[1], each.operands[0].operands[0]]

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

    def _hashes(self, expression: Expression) -> bool:
        """Whether it is a set or a dict. A list compares, and so finds any spelling."""
        if called(expression) == "keys" and expression.operands[0].operands:
            expression = expression.operands[0].operands[0]
        return self._is_set(expression) or any(
            (called(each) or each.kind) in _MAPS
            or any(isinstance(value, dict) for value in self._flows.values(each))
            for each in self._sources(expression)
        )

    def keys(self, expression: Expression) -> set[object]:
        """Its text and whole numbers, and tuples of them, unless `game.wager` has named any."""
        sources = traced(expression, self._keyed_from)
        if any(called(each) == "wager" for each in sources):
            return set()
        keys: set[object] = set()
        for value in (value for each in sources for value in self._flows.values(each)):
            held = value if isinstance(value, set | frozenset | dict | list | tuple) else [value]
            keys.update(filter(_is_plain_key, [value, *held]))
        return keys

    def _keyed_from(self, expression: Expression) -> list[Expression]:
        kind, operands, name = expression.kind, expression.operands, name_of(expression)
        if kind == "operator" and expression.detail not in ("|", "-", "&"):
            return []
        if kind == "each" and operands[0].kind == "each":  # one of a pair, but which?
            return []
        if called(expression) == "dict":  # of pairs, the values would pass for keys
            return [each for each in operands[1:2] if self._hashes(each)]
        if called(expression) == "fromkeys":
            return operands[1:2]
        stores = [each.operands for each in self._flows.all if name and each.kind == "STORE_SUBSCR"]
        stored = [key for _, box, key in stores if name_of(box) == name]
        return self._filled_from(expression) + stored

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
        if called(expression) in (
            "set",
            "frozenset",
            "list",
            "tuple",
            "sorted",
            "keys",
            *_DERIVING,
        ):
            return [*operands[0].operands, *operands[1:]]
        name = name_of(expression)
        return self._flows.aliases(expression) + (self._flows.added.get(name, []) if name else [])


class _Returned:
    """Tells the bets that a view or a result gives, and their wagers, from a strategy's own."""

    def __init__(self, flows: Flows, methods: list[FunctionType]) -> None:
        self._flows = flows
        codes = [each.__code__ for each in methods if each.__code__.co_argcount > 1]
        self._shown = {variable(code, code.co_varnames[1]) for code in codes}

    def is_wager(self, expression: Expression) -> bool:
        return any(map(self._names_a_bet, traced(expression, self._flows.aliases)))

    def is_bets(self, expression: Expression) -> bool:
        return any(
            name_of(each) == "bets" and any(map(self._is_shown, each.operands))
            for each in traced(expression, self._copied_from)
        )

    def _names_a_bet(self, expression: Expression) -> bool:
        if expression.kind == "attribute" and expression.detail in ("wager", "stays"):
            bets = (traced(owner, self._flows.aliases) for owner in expression.operands)
            return any(self._is_element(each) for found in bets for each in found)
        if expression.kind == "each":
            return self._is_element(expression)
        # In `for wager, stake in view.bets.items()` both come from one expression, the wager first.
        return any(
            self._is_unpacked_item(each)
            and self._flows.users[each][0].detail == name_of(expression)
            for each in self._flows.aliases(expression)
        )

    def _is_element(self, expression: Expression) -> bool:
        return expression.kind in ("each", "item") and any(
            map(self.is_bets, expression.operands[:1])
        )

    def _is_unpacked_item(self, expression: Expression) -> bool:
        if expression.kind != "each" or (pair := expression.operands[0]).kind != "each":
            return False
        return any(
            called(each) == "items" and any(map(self.is_bets, each.operands[0].operands))
            for each in traced(pair.operands[0], self._copied_from)
        )

    def _is_shown(self, expression: Expression) -> bool:
        return any(
            name in self._shown or name.partition("@")[0] in ("view", "result")
            for name in map(name_of, traced(expression, self._flows.aliases))
        )

    def _copied_from(self, expression: Expression) -> list[Expression]:
        if called(expression) in _COPYING:
            return [*expression.operands[0].operands, *expression.operands[1:2]]
        return self._flows.aliases(expression)


def _is_plain_key(key: object) -> bool:
    if type(key) is tuple:
        return all(isinstance(part, str | int | None) for part in key)
    return type(key) in (str, int)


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
