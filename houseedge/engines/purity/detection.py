"""Whether a strategy's code could tell a stand-in from the value whose place it takes.

Such code is never given one. It could take another branch unseen, which no guard would record.
"""

import dis
from collections.abc import Iterator
from enum import Enum
from types import FunctionType

from agents.markers import can_be_marker
from games.game import Game, Outcome
from houseedge.engines.purity.expressions import Expression
from houseedge.engines.purity.flows import Flows
from houseedge.engines.purity.inspection import Inspection

_LOOKS_INSIDE = frozenset(
    "isinstance issubclass type callable dir vars bytes bytearray complex memoryview sumprod "
    "is_ is_not singledispatch singledispatchmethod __class__ __dict__ __getattribute__".split()
)
_NEEDS_REAL_VALUES = ("numpy", "decimal", "statistics", "numbers", "re", "cmath", "string", "types")
_STEPS = {
    "PUSH_EXC_INFO": "try or with",
    "MATCH_CLASS": "a class pattern",
    "MATCH_SEQUENCE": "a sequence pattern",
    "MATCH_MAPPING": "a mapping pattern",
}
_HARMLESS = ("wager", "net")
"""Of a game's methods. A card game's `net` only does sums, and `result.net` has its name."""


def ways_to_tell(inspection: Inspection, game: Game) -> Iterator[str]:
    """Each completes "it uses ..."."""
    yield from (package for package in _NEEDS_REAL_VALUES if package in inspection.packages)
    if inspection.watch.caches:
        yield "functools.cache"
    flows = inspection.flows_in_play
    for code in flows.codes:
        for name in code.co_names:
            if name in _LOOKS_INSIDE:
                yield name
            elif name not in _HARMLESS and isinstance(
                getattr(type(game), name, None), FunctionType
            ):
                yield from () if flows.knows(name) else [f"the game's {name}()"]
        yield from (_STEPS[s.opname] for s in dis.get_instructions(code) if s.opname in _STEPS)
    yield from sorted(_LOOKS_INSIDE & inspection.built_ins - {"type"})
    for each in flows.all:
        if each.kind == "IS_OP" and not any(_is_marker(x, flows) for x in each.operands):
            yield "`is` on what may be a number, a text or a list"


def _is_marker(expression: Expression, flows: Flows) -> bool:
    """Whether it always stands for an object that no stand-in ever replaces."""
    if expression.kind == "constant":
        return expression.detail is None or expression.detail is ...
    values = [] if flows.aliases(expression) else flows.values(expression)
    return bool(values) and all(
        isinstance(value, Enum) or (can_be_marker(value) and not isinstance(value, Outcome))
        for value in values
    )
