"""What is public in Python. The reference shows it, and tests/contracts/interface.txt pins it.

Public are the names in the `__all__` of `MODULES`, and the classes in `RETURNED`. Of a class, so
are the members that `dir` finds and those under "Attributes:" in its docstring, unless they start
with an underscore.
"""

import inspect
from importlib import import_module
from pkgutil import resolve_name
from typing import Any, get_args, is_typeddict

import griffe

from houseedge import Strategy

MODULES = ("houseedge", "games", "houseedge.play", "houseedge.studies")
PACKAGES = ("agents", "games", "houseedge")

RETURNED = """
    agents.seen:CardsSeen
    agents.view:BetResult
    agents.view:Neighbour
    games.baccarat:Coup
    games.blackjack.game:BlackjackHand
    games.blackjack.game:SpotResult
    games.poker.game:Poker
    games.poker.game:PokerHand
    games.poker.game:PokerResult
    games.poker.hands:HandRank
    games.slots.mechanism:Spin
    houseedge.analysis.compare.best_cell:Best
    houseedge.families.blackjack.count_runs:RampSearch
    houseedge.families.blackjack.ramps:AtCount
    houseedge.families.blackjack.odds:HandOdds
    houseedge.families.cards.odds:CardOdds
    houseedge.families.blackjack.departures:Departure
    houseedge.families.blackjack.indexing:IndexPlay
    houseedge.analysis.compare.cells:Cell
    houseedge.families.poker.odds:PokerOdds
    houseedge.families.poker.odds:ResultOdds
    houseedge.families.poker.pricing:Mistake
    houseedge.families.slots.par_sheet:MachineOdds
    houseedge.families.slots.par_sheet:WinSize
    houseedge.families.slots.par_sheet:Fall
    houseedge.analysis.models.differences:CasinoDifference
    houseedge.analysis.models.differences:VisitDifference
    houseedge.analysis.odds.tuning:Tuning
    houseedge.analysis.odds.wagers:Combination
    houseedge.analysis.odds.wagers:Prize
    houseedge.analysis.odds.wagers:WagerOdds
    houseedge.casino.story:DealtHand
    houseedge.casino.story:Round
    houseedge.casino.story:Story
    houseedge.casino.story:Turn
    houseedge.cli.outputs:Outputs
    houseedge.floor.estimates:Quantile
    houseedge.floor.estimates:Reserve
    houseedge.history.backtesting:Rank
    houseedge.history.recording_errors:Fault
    houseedge.history.fairness:RunsTest
    houseedge.logs.diff_inputs:DifferingInput
    houseedge.logs.diff_result:FirstDifference
    houseedge.logs.played_rounds:PlayedRound
""".split()
"""Classes that users are handed and never import. Their members are promised, their names not."""


def public_names() -> dict[str, Any]:
    """Each public thing, under the name that pins it: `games.Coin`, or `(Turn)` if returned."""
    modules = map(import_module, MODULES)
    exported = {f"{m.__name__}.{name}": getattr(m, name) for m in modules for name in m.__all__}
    return exported | {f"({kind.__name__})": kind for kind in map(resolve_name, RETURNED)}


def sections(thing: Any) -> list[griffe.DocstringSection]:
    """The parts of a Google-style docstring. A class's is its own, and never inherited."""
    text = vars(thing).get("__doc__") if inspect.isclass(thing) else thing.__doc__
    return griffe.Docstring(text or "").parse("google", warnings=False)


def described(thing: Any) -> dict[str, str]:
    """The entries under "Attributes:" or "Args:" in a docstring."""
    kinds = griffe.DocstringSectionAttributes | griffe.DocstringSectionParameters
    lists = (section.value for section in sections(thing) if isinstance(section, kinds))
    return {entry.name: entry.description for entries in lists for entry in entries}


def ancestry(kind: type) -> list[type]:
    """The class and its bases, nearest first, as far as they are ours."""
    return [base for base in kind.__mro__ if base.__module__.partition(".")[0] in PACKAGES]


def attributes(kind: type) -> dict[str, str]:
    """The entries under a class's own "Attributes:"."""
    lists = (s.value for s in sections(kind) if isinstance(s, griffe.DocstringSectionAttributes))
    return {entry.name: entry.description for entries in lists for entry in entries}


def members(kind: type) -> dict[str, list[type]]:
    """Each public member of a class, with the classes that define it, nearest first."""
    found: dict[str, list[type]] = {}
    for base in ancestry(kind):
        for name in attributes(base) | dict(vars(base)):
            if not name.startswith("_"):
                found.setdefault(name, []).append(base)
    return found


def is_method(kind: type, name: str) -> bool:
    member = getattr(kind, name, None)
    return inspect.isfunction(member) or inspect.ismethod(member)


def is_built_by_users(name: str, kind: type) -> bool:
    """Whether a class's arguments are public. Results and agents are only ever built by us."""
    if name.startswith("games."):
        return kind.__name__ not in ("Card", "Window")
    return issubclass(kind, Strategy) or kind.__name__ in ("Bet", "Casino", "Leave", "TakeDown")


def parameters(function: Any) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def options(parameter: inspect.Parameter) -> list[str]:
    """The keys that `**options: Unpack[SomeOptions]` takes."""
    kinds = get_args(parameter.annotation) if parameter.kind is parameter.VAR_KEYWORD else ()
    return [key for kind in kinds if is_typeddict(kind) for key in kind.__annotations__]
