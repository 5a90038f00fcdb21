"""What of a strategy's memory its `act` may read. Attributes of one name count as one."""

import dis
from collections.abc import Collection, Iterable
from types import CodeType

from agents.reach import codes_in
from agents.strategy import Strategy
from houseedge.engines.purity.expressions import Expression
from houseedge.engines.purity.flows import Flows, name_of
from houseedge.engines.purity.inspection import Inspection

_STORES = ("STORE_ATTR", "DELETE_ATTR", "STORE_GLOBAL", "DELETE_GLOBAL")


def memory_read_by_act(strategy: Strategy) -> set[str]:
    """The attributes and variables that `act` names, and that its other code changes in play."""
    flows = Inspection(strategy).flows_in_play
    # An inspection leaves out the built-in strategies, whose memory a subclass can read too.
    inherited = (
        member.__code__
        for base in type(strategy).__mro__
        for name, member in vars(base).items()
        if base.__module__.startswith("agents.") and name != "__init__"
        if hasattr(member, "__code__")
    )
    codes = [*flows.codes, *inherited]

    def called_from(start: Iterable[CodeType], never: Collection[str] = ()) -> set[CodeType]:
        found: set[CodeType] = set()
        waiting = set(start)
        while waiting:
            found |= {part for code in waiting for part in codes_in(code)}
            names = {name for code in found for name in _named_in(code)}.difference(never)
            values = (x for name in names for x in flows.values(Expression("name", name)))
            waiting = {each.__code__ for each in values if hasattr(each, "__code__")}
            waiting = (waiting | {code for code in codes if code.co_name in names}) - found
        return found

    act = getattr(strategy.act, "__code__", None)
    # In an `act`, `update` is a dict's or a set's.
    acting = called_from([act], never=("bet", "update")) if act else set(codes)
    others = called_from(set(codes) - acting)
    changed = set(map(name_of, Flows([*others], {}).changed())).union(*map(_stored_by, others))
    return changed & {name for code in acting for name in _named_in(code)}


def _named_in(code: CodeType) -> set[str]:
    return {*code.co_names, *code.co_freevars, *_texts_for(code, "getattr", "hasattr")}


def _stored_by(code: CodeType) -> set[str]:
    return _texts_for(code, "setattr") | {
        step.argval
        for step in dis.get_instructions(code)
        if step.opname in _STORES
        or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
    }


def _texts_for(code: CodeType, *functions: str) -> set[str]:
    uses = any(each in code.co_names for each in functions)
    return {each for each in code.co_consts if uses and type(each) is str}
