"""What is assumed of a strategy's memory. A guess that proves wrong raises `Revised`."""

from collections.abc import Callable
from typing import TypeVar

from agents.copying import parts_of
from agents.strategies.triggered import Triggered
from agents.strategies.wrapper import within
from houseedge.engines.proxies.counters import Tallies, is_data
from houseedge.engines.proxies.functions import MethodCopies
from houseedge.engines.proxies.sequences import Windows
from houseedge.engines.proxies.tape import Revised
from houseedge.engines.purity.detection import asks_is_true, catches_errors, ways_to_tell
from houseedge.engines.purity.flows import Flows, name_of
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.loggers import is_log_call, quiet_places
from houseedge.engines.purity.objects import attributes
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.inputs.setups import Setup

Answer = TypeVar("Answer")
INPUTS = {"balance": "view.balance", "round": "view.round", "net": "amounts", "stake": "amounts"}
"""Inputs that may go only into a tally, and their names among the tallies."""
OUTCOME = "result.outcome"
"""Among them too, for traces that have no proxy for an outcome."""


class Assumptions:
    """At first no attribute is thought to influence a bet, and no list's past to be read.

    `strict` is as for `Tallies`. An impure strategy raises `Untabulable` here.
    """

    def __init__(self, setup: Setup, strict: bool = True) -> None:
        self.setup = setup
        self.inspection = inspection = Inspection(setup.strategy)
        if inspection.obstacles:
            raise Untabulable(inspection.obstacles[0])
        flows = inspection.flows_in_play
        self.detects = next(ways_to_tell(inspection, setup.game), None)
        """What the code uses that rules out proxies, if anything does."""
        self.quiet, self.copies = quiet_places(flows), MethodCopies()
        self._logs = any(is_log_call(each, flows) for each in flows.all)
        self.real_truths = asks_is_true(flows)
        # An `Unknown` is never `True` itself, and never raises what the real value might.
        all_matter = self.detects or self.real_truths or catches_errors(flows)
        self.tallies = Tallies(() if all_matter else self._may_be_tallies(), self.quiet, strict)
        self.windows = Windows([*flows.added, *_lengthened(flows)], self.quiet)
        self.symbols = True
        """Whether text and outcomes get proxies too."""
        self.hands_on_outcomes = any(isinstance(part, Triggered) for part in within(setup.strategy))

    def _may_be_tallies(self) -> set[str]:
        flows = self.inspection.flows_in_play
        named = {each.detail for each in flows.all if each.kind == "attribute"}
        stored = {each.detail for each in flows.all if each.kind == "store"}
        boxes = {
            name
            for part in parts_of(self.setup.strategy)
            for name, value in attributes(part).items()
            if is_data(value) and hasattr(value, "clear")
        }
        own = {name for name in stored if "@" not in name} | boxes
        own &= {name for code in flows.codes for name in code.co_names}
        return own | {INPUTS[name] for name in named & INPUTS.keys()} | {OUTCOME}

    @property
    def has_tallies(self) -> bool:
        """Whether anything may be gained by leaving them out."""
        names = self.tallies.names - {OUTCOME}
        return bool(names if self._logs else names - {*INPUTS.values()})

    def settled(self, work: Callable[[], Answer]) -> Answer:
        """Do the work, again after each guess that it corrects."""
        while True:
            try:
                return work()
            except Revised:
                continue


def _lengthened(flows: Flows) -> list[str]:
    """Lists that grow as in `self.history += [item]`."""
    sums = (each.operands for each in flows.all if (each.kind, each.detail) == ("operator", "+"))
    return [name_of(a) for a, b in sums if (a.kind, b.kind) == ("attribute", "BUILD_LIST")]
