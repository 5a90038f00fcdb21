"""Finds where a number is written into a wager's name, as in `return Bet(f"x{target}", 1)`."""

from agents.strategy import Bet
from houseedge.engines.purity.expressions import Expression, Place
from houseedge.engines.purity.flows import Flows, called, name_of, traced

_HOLDERS = ("BUILD_STRING", "BUILD_LIST", "BUILD_TUPLE", "either")


def naming_places(flows: Flows) -> frozenset[Place]:
    """The instructions whose text the strategy never looks at: it only goes to the table."""
    formats = (each for each in flows.all if each.kind.startswith("FORMAT_"))
    return frozenset(place for each in formats if _only_bet(each, flows) for place in each.places)


def _only_bet(start: Expression, flows: Flows) -> bool:
    found = traced(start, lambda each: _onward(each, flows) or ())
    return all(_onward(each, flows) is not None for each in found)


def _onward(each: Expression, flows: Flows) -> list[Expression] | None:
    """What holds its value next. None if anything else may be done with it."""
    onward: list[Expression] = []
    for user in flows.users[each]:
        if user.kind in _HOLDERS or _is_bet(user, flows):
            onward.append(user)
        elif user.kind == "store" and "@" in user.detail:  # a local name
            onward += _uses(user.detail, flows)
        elif called(user) == "append" and (box := _local_list(user.operands[0], flows)):
            onward += _uses(box, flows)
        elif user.kind == "return" and (calls := _calls(user.detail, flows)) is not None:
            onward += calls
        elif (user.kind, user.detail) != ("attribute", "append"):
            return None
    return onward if flows.users[each] else None


def _uses(name: str, flows: Flows) -> list[Expression]:
    return [each for each in flows.all if name_of(each) == name]


def _calls(function: str, flows: Flows) -> list[Expression] | None:
    """All the calls of one of the user's functions, unless it may be called in some other way."""
    uses = _uses(function, flows)
    calls = [user for use in uses for user in flows.users[use]]
    is_plain = all(call.kind == "call" and call.operands[0] in uses for call in calls)
    return calls if is_plain and (calls or function == "bet") else None


def _local_list(method: Expression, flows: Flows) -> str | None:
    """The name of the list whose method this is, if that is a local name for a new list."""
    box = method.operands[0] if method.kind == "attribute" else method
    made = flows.aliases(box) if "@" in name_of(box) else []
    return name_of(box) if made and all(each.kind == "BUILD_LIST" for each in made) else None


def _is_bet(call: Expression, flows: Flows) -> bool:
    if called(call) != "Bet":
        return False
    kinds = flows.values(call.operands[0])
    return all(kind is Bet for kind in kinds) if kinds else not flows.knows("Bet")
