"""What is assumed of a strategy's memory. An assumption that proves wrong raises `Revised`."""

from collections.abc import Callable
from typing import TypeVar

import attrs

from agents.copying import parts_of
from agents.reach import attributes
from houseedge.engines.proxies.counters import Counters, kind_of
from houseedge.engines.proxies.functions import MethodCopies
from houseedge.engines.proxies.sequences import Windows
from houseedge.engines.proxies.tape import Revised
from houseedge.engines.purity.detection import asks_is_true, ways_to_tell
from houseedge.engines.purity.flows import Flows, name_of
from houseedge.engines.purity.inspection import Inspection, with_class_state
from houseedge.engines.purity.loggers import is_log_call, quiet_places
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.purity.wager_names import naming_places
from houseedge.inputs.setups import Setup

Answer = TypeVar("Answer")
INPUTS = {"balance": "view.balance", "round": "view.round", "net": "amounts", "stake": "amounts"}
"""Inputs that may go only into a counter, and the names under which they are dropped."""
OUTCOME = "result.outcome"
"""The name under which the outcome is dropped, in a trace that has no other proxy for it."""


class Assumptions:
    """At first no attribute is thought to influence a bet, and no list's past to be read.

    An impure strategy raises `Untabulable` here.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup = attrs.evolve(setup, strategy=with_class_state(setup.strategy))
        self.inspection = inspection = Inspection(setup.strategy)
        if inspection.obstacles:
            raise Untabulable(inspection.obstacles[0])
        flows = inspection.flows_in_play
        self.untraceable = next(ways_to_tell(inspection, setup.game), None)
        """What the code uses that rules out proxies, if anything does."""
        self.quiet, self.copies = quiet_places(flows), MethodCopies()
        self.naming = naming_places(flows) if setup.game.numbered_wagers else frozenset()
        self._logs = any(is_log_call(each, flows) for each in flows.all)
        self.real_truths = asks_is_true(flows)
        # A dropped `bool` would never be `True` itself.
        droppable = () if self.untraceable or self.real_truths else self._possible_counters()
        self.counters = Counters(droppable, self.quiet, "fractions" in inspection.packages)
        self.windows = Windows([*flows.added, *_lengthened(flows), *self._declared()], self.quiet)
        self.symbols = True
        """Whether text and outcomes get proxies too."""
        self.varied: set[str] = set()
        """The attributes whose dicts' keys, or whose text, proved too varied to be in a shape."""
        self.may_vary = True

    def _declared(self) -> list[str]:
        """Our own classes are not inspected, so one that keeps growing lists names them."""
        parts = parts_of(self.setup.strategy)
        kept = (each for part in parts for each in attributes(part).values())
        return [name for each in kept for name in getattr(type(each), "_histories", ())]

    def _possible_counters(self) -> set[str]:
        flows = self.inspection.flows_in_play
        named = {each.detail for each in flows.all if each.kind == "attribute"}
        stored = {each.detail for each in flows.all if each.kind == "store"}
        boxes = {
            name
            for part in parts_of(self.setup.strategy)
            for name, value in attributes(part).items()
            if kind_of(value) and hasattr(value, "clear")
        }
        own = {name for name in stored if "@" not in name} | boxes
        own &= {name for code in flows.codes for name in code.co_names}
        return own | {INPUTS[name] for name in named & INPUTS.keys()} | {OUTCOME}

    @property
    def has_counters(self) -> bool:
        """Whether anything may be gained by dropping them."""
        names = self.counters.names - {OUTCOME}
        return bool(names if self._logs else names - {*INPUTS.values()})

    def retrying(self, work: Callable[[], Answer]) -> Answer:
        """Do the work, again after each assumption that it corrects."""
        while True:
            try:
                return work()
            except Revised:
                continue


def _lengthened(flows: Flows) -> list[str]:
    """Lists that grow as in `self.history += [item]`."""
    sums = (each.operands for each in flows.all if (each.kind, each.detail) == ("operator", "+"))
    return [name_of(a) for a, b in sums if (a.kind, b.kind) == ("attribute", "BUILD_LIST")]
