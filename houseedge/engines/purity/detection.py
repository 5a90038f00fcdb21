"""Whether a strategy's code could tell a proxy from the value whose place it takes.

Such code is never given one. It could take another branch unseen, which no guard would record.
"""

import dis
from abc import ABCMeta
from collections.abc import Iterator
from enum import Enum
from itertools import takewhile
from types import CodeType, FunctionType, NoneType

from agents.copying import can_be_marker
from agents.origins import package_of
from agents.strategy import Bet, Leave, Strategy, TakeDown
from agents.streams import chances_of
from games.game import Game, Outcome
from houseedge.engines.purity.expressions import Expression
from houseedge.engines.purity.flows import Flows, name_of
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.objects import is_generated

_LOOKS_INSIDE = frozenset(
    "isinstance issubclass type callable dir vars locals bytes bytearray complex memoryview "
    "sumprod is_ is_not singledispatch singledispatchmethod "
    "__class__ __dict__ __getattribute__".split()
)
_NEEDS_REAL_VALUES = ("numpy", "decimal", "statistics", "numbers", "re", "cmath", "string", "types")
_PADDING = ("NOP", "NOT_TAKEN", "EXTENDED_ARG")
_STEPS = {
    "MATCH_CLASS": "a class pattern",
    "MATCH_SEQUENCE": "a sequence pattern",
    "MATCH_MAPPING": "a mapping pattern",
}
_SAME_ERRORS = ("IndexError", "KeyError", "LookupError", "ZeroDivisionError")
"""A proxy raises these just when its value would, and a guard records why."""
_OTHER_HANDLER = "a try other than `except IndexError:`, `KeyError` or `ZeroDivisionError`"
_NOT_OPERATORS = frozenset(
    "__new__ __init__ __post_init__ __attrs_post_init__ __hash__ __str__ __repr__".split()
)
_HARMLESS = ("wager", "net")
"""Of a game's methods. A card game's `net` only does sums, and `result.net` has its name."""


def ways_to_tell(inspection: Inspection, game: Game) -> Iterator[str]:
    """Each completes "it uses ..."."""
    yield from _ways_in_code(inspection, game)
    for method in _methods_given_values(inspection.flows_in_play, game):
        for way in _ways_in_code(Inspection(method), game):
            yield f"{way}, in {method.__qualname__}()"


def _methods_given_values(flows: Flows, game: Game) -> Iterator[FunctionType]:
    """Those of a user's own outcomes and state to which the strategy could pass a proxy."""
    names = {name for code in flows.codes for name in code.co_names}
    kinds = [type(game.start)] if "state" in names else []
    if "outcome" in names and package_of(type(game)) != "houseedge" and not game._sampler:
        kinds += dict.fromkeys(map(type, chances_of(game)[game.start].outcomes))
    for base in (base for kind in kinds for base in kind.__mro__):
        for name, member in vars(base).items() if package_of(base) != "houseedge" else ():
            method = getattr(member, "__func__", member)
            if type(method) is FunctionType and not is_generated(method):
                is_operator = name.startswith("__") and name not in _NOT_OPERATORS
                if is_operator or name in names:
                    yield method


def _ways_in_code(inspection: Inspection, game: Game) -> Iterator[str]:
    yield from (package for package in _NEEDS_REAL_VALUES if package in inspection.packages)
    if inspection.watch.caches:
        yield "functools.cache"
    flows = inspection.flows_in_play
    for code in flows.codes:
        for name in code.co_names:
            if name in _LOOKS_INSIDE:
                yield from () if name == "isinstance" and _tests_only_kinds_kept(flows) else [name]
            elif _could_tell(getattr(type(game), name, None), name):
                yield from () if flows.knows(name) else [f"the game's {name}()"]
        if not {"hasattr", "getattr"}.isdisjoint(code.co_names):
            yield from (repr(x) for x in code.co_consts if type(x) is str and x.startswith("__"))
        yield from (_STEPS[s.opname] for s in dis.get_instructions(code) if s.opname in _STEPS)
        if not all(_catches_same_errors(steps, flows) for steps in _handlers(code)):
            yield _OTHER_HANDLER
    yield from sorted(_LOOKS_INSIDE & inspection.built_ins - {"type"})
    for each in flows.all:
        if each.kind == "IS_OP" and not any(_is_marker(x, flows) for x in each.operands):
            yield "`is` on what may be a number, a text or a list"


def _could_tell(member: object, name: str) -> bool:
    """A machine's `outcome` takes only real text, and `result.outcome` has its name."""
    if not isinstance(member, FunctionType) or name in _HARMLESS:
        return False
    return name != "outcome" or package_of(member) != "houseedge"


def asks_is_true(flows: Flows) -> bool:
    """Such code may have proxies, but none for a `bool`."""
    tests = (each for each in flows.all if each.kind == "IS_OP")
    return any(x.kind == "constant" and type(x.detail) is bool for t in tests for x in t.operands)


def _handlers(code: CodeType) -> list[list[dis.Instruction]]:
    """For each handler, the instructions from its start on."""
    steps = [step for step in dis.get_instructions(code) if step.opname not in _PADDING]
    return [steps[n + 1 :] for n, step in enumerate(steps) if step.opname == "PUSH_EXC_INFO"]


def _catches_same_errors(steps: list[dis.Instruction], flows: Flows) -> bool:
    """Whether each clause names only `_SAME_ERRORS`, and throws the error itself away."""
    while steps[0].opname != "RERAISE":
        named = list(takewhile(lambda s: s.opname in ("LOAD_GLOBAL", "BUILD_TUPLE"), steps))
        names = [step.argval for step in named if step.opname == "LOAD_GLOBAL"]
        check, jump, drop = [*steps, *steps[-1:] * 3][len(named) :][:3]
        if (check.opname, drop.opname) != ("CHECK_EXC_MATCH", "POP_TOP"):
            return False
        if any(name not in _SAME_ERRORS or flows.knows(name) for name in names):
            return False
        steps = [step for step in steps if step.offset >= jump.argval]
    return True


def _tests_only_kinds_kept(flows: Flows) -> bool:
    """Whether `isinstance` only ever asks for a request or a strategy, which stay themselves."""

    def is_kept(kind: Expression) -> bool:
        if kind.kind in ("BUILD_TUPLE", "operator"):
            return all(map(is_kept, kind.operands))
        values = [] if flows.aliases(kind) else flows.values(kind)
        return bool(values) and all(
            type(each) in (type, ABCMeta) and issubclass(each, Bet | TakeDown | Leave | Strategy)
            for each in values
        )

    return all(
        [(user.kind, user.operands[0], len(user.operands)) for user in flows.users[each]]
        == [("call", each, 3)]
        and is_kept(flows.users[each][0].operands[2])
        for each in flows.all
        if name_of(each) == "isinstance"
    )


def _is_marker(expression: Expression, flows: Flows) -> bool:
    """Whether it always stands for an object that no proxy will replace."""
    if expression.kind == "constant":
        return expression.detail is ... or type(expression.detail) in (NoneType, bool)
    values = [] if flows.aliases(expression) else flows.values(expression)
    return bool(values) and all(
        isinstance(value, Enum) or (can_be_marker(value) and not isinstance(value, Outcome))
        for value in values
    )
