"""Where the values in a strategy's code come from. Attributes of one name count as one."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import CodeType
from typing import Any

from houseedge.engines.purity.expressions import Expression, expressions, result_of, variable

_ADDING = ("add", "append", "extend", "update")
_CHANGING = frozenset(_ADDING).union(
    "appendleft clear discard extendleft insert move_to_end pop popitem popleft remove reverse "
    "rotate setdefault sort subtract difference_update intersection_update".split()
)
_CHANGING_ARGUMENT = ("shuffle", "heapify", "heappop", "heappush", "insort")
_GIVING_ITEMS = ("get", "items", "setdefault", "values")


class Flows:
    """`named` has the objects that each global, attribute and closure held before the run."""

    def __init__(self, codes: Sequence[CodeType], named: Mapping[str, list[Any]]) -> None:
        self.codes = codes
        self.all = [each for code in codes for each in expressions(code)]
        self.users: dict[Expression, list[Expression]] = defaultdict(list)
        """The expressions of which each one is an operand."""
        self.added: dict[str, list[Expression]] = defaultdict(list)
        """What is put into the collection of each name."""
        self._named = named
        self._stored: dict[str, list[Expression]] = defaultdict(list)
        for each in self.all:
            for operand in each.operands:
                self.users[operand].append(each)
            if each.kind in ("store", "return"):
                self._stored[each.detail] += each.operands
            elif each.kind == "call":
                self._pass_arguments(each, codes)

    def _pass_arguments(self, call: Expression, codes: Sequence[CodeType]) -> None:
        callee, *arguments = call.operands
        if callee.kind == "attribute" and callee.detail in _ADDING:
            self.added[name_of(callee.operands[0])] += arguments
        for code in [inline] if (inline := code_of(callee)) else codes:
            if inline or code.co_name == called(call):
                names = code.co_varnames[: code.co_argcount]
                names = names[1:] if names[:1] in (("self",), ("cls",)) else names
                for name, argument in zip(names, arguments, strict=False):
                    self._stored[variable(code, name)].append(argument)

    def changed(self) -> set[Expression]:
        """The variables and attributes whose containers the code is seen to change in place."""

        def holders(part: Expression) -> list[Expression]:
            if called(part) in _GIVING_ITEMS:
                return part.operands[0].operands
            return part.operands[:1] if part.kind in ("item", "each") else self.aliases(part)

        targets: list[Expression] = []
        for each in self.all:
            if each.kind == "attribute" and each.detail in _CHANGING:
                targets += each.operands
            elif called(each) in _CHANGING_ARGUMENT:
                targets += each.operands[1:2]
            elif each.kind in ("STORE_SUBSCR", "DELETE_SUBSCR", "STORE_SLICE"):
                targets += each.operands[each.kind != "DELETE_SUBSCR" :][:1]
            elif each.kind == "store":  # as in `self.line += [stake]`
                sums = (value for value in each.operands if value.kind == "operator")
                targets += [x for s in sums for x in s.operands[:1] if name_of(x) == each.detail]
        return {part for target in targets for part in traced(target, holders) if name_of(part)}

    def only_added_to(self) -> set[int]:
        """The ids of the containers that the code adds to, and never reads."""
        only: dict[int, bool] = {}
        for each in filter(name_of, self.all):
            adds = all(x.kind == "attribute" and x.detail in _ADDING for x in self.users[each])
            only |= {id(value): adds and only.get(id(value), True) for value in self.values(each)}
        return {key for key, adds in only.items() if adds}

    def is_of_a_class(self, expression: Expression) -> bool:
        """Whether it is an attribute such as `Name.line`, `type(self).line` or `cls.line`."""
        owners = expression.operands if expression.kind == "attribute" else []
        return any(
            called(each) == "type"
            or name_of(each).partition("@")[0] in ("cls", "__class__")
            or (each.kind == "name" and any(isinstance(x, type) for x in self.values(each)))
            for owner in owners
            for each in traced(owner, self.aliases)
        )

    def knows(self, name: str) -> bool:
        """Whether the user's code defines or stores anything under this name."""
        return bool(self._named.get(name) or self._stored.get(name))

    def values(self, expression: Expression) -> list[Any]:
        """The objects that it is known to stand for."""
        if expression.kind == "constant":
            return [expression.detail]
        if expression.kind == "item":
            items: list[Any] = []
            for box in self.values(expression.operands[0]):
                if isinstance(box, dict | list | tuple | deque):
                    items += box.values() if isinstance(box, dict) else box
            return items
        return self._named.get(name_of(expression), [])

    def aliases(self, expression: Expression) -> list[Expression]:
        """The expressions whose value it takes, unchanged."""
        if expression.kind == "either":
            return expression.operands
        if expression.kind == "call":
            code = code_of(expression.operands[0])
            return self._stored.get(result_of(code) if code else called(expression), [])
        return self._stored.get(name_of(expression), [])


def name_of(expression: Expression) -> str:
    """Of a variable or an attribute, and else empty."""
    return str(expression.detail) if expression.kind in ("name", "attribute") else ""


def called(expression: Expression) -> str:
    """The name of the function or method that it calls, and else empty."""
    if expression.kind != "call":
        return ""
    code = code_of(expression.operands[0])
    return code.co_name if code else name_of(expression.operands[0])


def code_of(expression: Expression) -> CodeType | None:
    """The code of a lambda or a comprehension that is made here."""
    if expression.kind in ("MAKE_FUNCTION", "SET_FUNCTION_ATTRIBUTE"):
        return code_of(expression.operands[-1])
    return expression.detail if isinstance(expression.detail, CodeType) else None


def traced(
    start: Expression, back: Callable[[Expression], Iterable[Expression]]
) -> set[Expression]:
    """The expression, and all that are found by going `back` from it any number of times."""
    found, waiting = {start}, [start]
    while waiting:
        new = set(back(waiting.pop())) - found
        found |= new
        waiting += new
    return found
