"""The one check of strategies for mistakes that raise no error. Every way of playing uses it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from agents.strategies import CardCounter
from agents.strategies.wrapper import within
from games.blackjack.game import Blackjack
from games.blackjack.indices import changes_for_hitting_soft_17, index_plays, lists_in
from games.blackjack.rules import SURRENDER
from games.counts import HI_LO, CountSystem
from houseedge.display.blocks import Message, clipped
from houseedge.engines.purity.obstacles import Obstacle
from houseedge.engines.purity.pitfalls import Pitfalls
from houseedge.engines.rounding import rounding_caveats
from houseedge.inputs.policies import other_terms
from houseedge.inputs.setups import Setup
from houseedge.stats.caveats import Caveat, Caveats

Found = dict[str, Caveats]


class StrategyChecks:
    """Made before play, and asked after it. Strategies go by the names of their setups.

    A copy that is sent to a worker starts afresh there, and its findings come back through `add`.
    """

    def __init__(self, setups: Iterable[Setup] = ()) -> None:
        self._setups: dict[str, Setup] = {}
        self._pitfalls: dict[str, Pitfalls] = {}
        self._found: dict[str, dict[Caveat, Message[Caveat]]] = defaultdict(dict)
        for setup in setups:
            self.watch(setup)

    def __reduce__(self) -> tuple[Any, ...]:
        return StrategyChecks, (list(self._setups.values()),)

    def __contains__(self, name: str) -> bool:
        return name in self._setups

    def watch(self, setup: Setup) -> None:
        if setup.name not in self._setups:
            self._setups[setup.name] = setup
            self._pitfalls[setup.name] = Pitfalls(setup.strategy, setup.game)

    def leave_no_trace(self) -> bool:
        """Whether no strategy could tell, or show, in which process it was played."""
        return all(pitfalls.leaves_no_trace() for pitfalls in self._pitfalls.values())

    def found_here(self) -> Found:
        return {name: tuple(pitfalls.caveats()) for name, pitfalls in self._pitfalls.items()}

    def add(self, found: Found) -> None:
        for name, caveats in found.items():
            self._found[name] = {caveat.kind: caveat for caveat in caveats} | self._found[name]

    def caveats(self, name: str, fallback: Message[Obstacle] | None = None) -> Caveats:
        """`fallback` is why the strategy left the table engine, if it did."""
        here: list[Message[Caveat]] = []
        if pitfalls := self._pitfalls.get(name):
            here += pitfalls.caveats(fallback)
            setup = self._setups[name]
            for terms in other_terms(setup.strategy, setup.game, setup.rules):
                here.append(Caveat.OTHER_TERMS(terms=clipped(terms, 400)))
            for part in within(setup.strategy):
                if isinstance(part, CardCounter) and isinstance(setup.game, Blackjack):
                    here += counter_caveats(setup.game, setup.rules.count, part)
            if pitfalls.leaves_no_trace():
                here += rounding_caveats(setup)
        return tuple((self._found[name] | {caveat.kind: caveat for caveat in here}).values())


def counter_caveats(
    game: Blackjack, system: CountSystem, counter: CardCounter
) -> Iterator[Message[Caveat]]:
    """Index plays that are made as they were given, yet do not suit this table."""
    if type(counter).act is not CardCounter.act:
        return  # a subclass that plays its own way may keep anything in `indices`
    indices = counter.indices
    rules, plays = game.rules, index_plays(indices)
    differences = {
        "another count": system.tags != HI_LO.tags,
        "peek=false": not rules.peek,
        "surrender=early": rules.surrender == "early",
    }
    if lists_in(indices) and any(differences.values()):
        yield Caveat.INDICES_FOR_ANOTHER_GAME(
            what=" and ".join(filter(differences.get, differences))
        )
    elif rules.soft17 == "hit" and (changes := changes_for_hitting_soft_17(indices)):
        yield Caveat.INDICES_FOR_SOFT_17(changes=", ".join(changes))
    if rules.surrender == "none" and any(SURRENDER in each for each in plays.values()):
        yield Caveat.INDICES_NEED_SURRENDER()
