"""The one check of strategies for mistakes that raise no error. Every way of playing uses it."""

from collections.abc import Iterable
from itertools import permutations, product
from typing import Any

from agents.copying import parts_of
from agents.isolation import inherited_containers
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from agents.strategy_calls import StrategyError
from houseedge.casino.subclasses import check_strategy
from houseedge.display.blocks import Message, Wording, clipped
from houseedge.engines.independence import Independence
from houseedge.engines.purity.flows import called, name_of, traced
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.obstacles import Obstacle
from houseedge.engines.rounding import rounding_caveats
from houseedge.engines.trial import try_out
from houseedge.family import family_of
from houseedge.inputs.policies import other_terms
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveat, Caveats

_UNSEEDED = frozenset({"secrets", "uuid", "urandom", "getrandom", "SystemRandom"})
_GENERATORS = ("Random", "RandomState", "default_rng")


class StrategyChecks:
    """Made before play, and asked after it. Strategies go by the names of their setups.

    A copy that is sent to a worker starts afresh there. A model checks its strategies' methods as
    it seats them, and their independence along with its own, for which it passes `of_model`.
    """

    def __init__(
        self,
        setups: Iterable[Setup] = (),
        of_model: Independence | None = None,
        tried: Iterable[str] = (),
    ) -> None:
        self._of_model, self._tried = of_model, set(tried)
        self._setups: dict[str, Setup] = {}
        self._inspections: dict[str, Inspection] = {}
        self._independence: dict[str, Independence] = {}
        for setup in setups:
            self.watch(setup)

    def __reduce__(self) -> tuple[Any, ...]:
        return StrategyChecks, (list(self._setups.values()), None, self._tried)

    def __contains__(self, name: str) -> bool:
        return name in self._setups

    def watch(self, setup: Setup) -> None:
        name, strategy = setup.name, setup.strategy
        if name in self._setups:
            return
        if self._of_model is None:
            check_strategy(strategy, setup.game)
            self._independence[name] = Independence()
        self.try_once(setup)
        independence = self._of_model or self._independence[name]
        inspection = independence.watch(f"the strategy {type(strategy).__name__}", strategy)
        _refuse_telling_copies_apart(strategy, inspection)
        self._setups[name], self._inspections[name] = setup, inspection

    def try_once(self, setup: Setup) -> None:
        if setup.name not in self._tried:
            self._tried.add(setup.name)
            try_out(setup)

    def leave_no_trace(self) -> bool:
        """Whether no strategy could tell, or show, in which process it was played."""
        inspections = self._inspections.values()
        return not any(each.obstacles or each.watch.changes(shipped=True) for each in inspections)

    def after_chunk(self) -> None:
        """For a worker, as what a strategy changes there never comes back."""
        for name, independence in self._independence.items():
            if independence.is_due():
                independence.check_alone(self._setups[name])

    def caveats(self, name: str) -> Caveats:
        """Raises an error if the strategy's sessions depend on each other."""
        if name not in self._setups:
            return ()
        setup, inspection = self._setups[name], self._inspections[name]
        if name in self._independence:
            self._independence[name].check_alone(setup)
        found: list[Message[Wording]] = []
        if _has_unseeded_randomness(inspection):
            found.append(Caveat.UNREPEATABLE())
        for terms in other_terms(setup.strategy, setup.game, setup.rules):
            found.append(Caveat.OTHER_TERMS(terms=clipped(terms, 400)))
        for part in within(setup.strategy):
            found += family_of(setup.game).check_strategy(part, setup.rules)
        found += rounding_caveats(setup)
        return tuple({caveat.kind: caveat for caveat in found}.values())


def _has_unseeded_randomness(inspection: Inspection) -> bool:
    """From the operating system, directly or through a generator that is made in play."""
    if not any(each.kind is Obstacle.RANDOMNESS for each in inspection.obstacles):
        return False
    calls = (each for each in inspection.flows_in_play.all if called(each) in _GENERATORS)
    named = inspection.names | inspection.packages
    return not _UNSEEDED.isdisjoint(named) or any(len(call.operands) == 1 for call in calls)


def _refuse_telling_copies_apart(strategy: Strategy, inspection: Inspection) -> None:
    """A session plays on copies of the strategy's lists. Refuse code that would notice."""
    flows, title = inspection.flows_in_play, type(strategy).__name__
    inherited = {name for part in parts_of(strategy) for name in inherited_containers(part)}
    changed = set(map(name_of, flows.changed())) & inherited
    uses = [each for each in flows.all if each.kind == "attribute" and each.detail in changed]
    through_class = {name_of(each) for each in uses if flows.is_of_a_class(each)}
    for name in through_class & {name_of(each) for each in uses if not flows.is_of_a_class(each)}:
        raise StrategyError(
            f"{title} changes {name}, and reaches it both through self and through its class; "
            "self has a copy for each session, so use only that, and make it in __init__"
        )
    flows = inspection.flows
    for test in (each for each in flows.all if each.kind == "IS_OP"):
        for named, own in permutations(test.operands):
            name = name_of(named)
            if not name or own.kind != "attribute":
                continue
            outside = named.kind == "name" or flows.is_of_a_class(named)
            sources = set(map(name_of, traced(own, flows.aliases)))
            for original, held in product(flows.values(named), flows.values(own)):
                is_copy = name in sources and type(held) is type(original) and held is not original
                is_adopted = (
                    outside and sources & inherited and (held is original or name in sources)
                )
                if isinstance(original, list | dict | set | Strategy) and (is_copy or is_adopted):
                    raise StrategyError(
                        f"{title} tests whether something is {name}, but each session starts with "
                        "a copy of that, which is not; use ==, or an Enum as the marker"
                    )
