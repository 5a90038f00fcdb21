"""Mistakes in a user's strategy that raise no error, but make a run mean something else."""

import difflib
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, permutations, product
from types import CodeType, FunctionType

from agents.asking import StrategyError, learns
from agents.copying import parts_of
from agents.strategies.triggered import Triggered
from agents.strategies.wrapper import plays_own_hands, within
from agents.strategy import Strategy
from games.card_game import CardGame, has_spots
from games.errors import HouseEdgeError
from games.game import Game
from houseedge.display.blocks import Message
from houseedge.engines.purity.flows import name_of
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.misses import Misses
from houseedge.engines.purity.obstacles import Obstacle
from houseedge.stats.caveats import Caveat

_HOOK = re.compile(
    r"(on|after|handle|process|record|update)_?(results?|outcome|round|spin|roll|win|won|loss|lose)"
    r"|update_\w+|learn|observe|notify|feedback",
    re.IGNORECASE,
)


class Pitfalls:
    """Made before a run, so that it can tell afterwards what the strategy changed.

    At cards, a look-up that can never succeed is refused here and then, unless it may be guarded.
    """

    def __init__(self, strategy: Strategy, game: Game) -> None:
        self._strategy, self._game = strategy, game
        self._inspection = found = Inspection(strategy)
        misses = Misses(found.flows, found.set_uses, list(within(strategy)), game)
        self._misses: list[Message[Caveat]] = []
        for miss in misses:
            caveat = Caveat.NEVER_FOUND(what=miss.what, written=miss.written, fix=miss.fix)
            if isinstance(game, CardGame) and not misses.may_be_guarded(miss):
                raise StrategyError(f"{type(strategy).__name__}: {caveat}")
            self._misses = self._misses or [caveat]

    def caveats(self, fallback: Message[Obstacle] | None = None) -> Iterator[Message[Caveat]]:
        """`fallback` may tell of a change that was undone here, and then made on workers."""
        obstacles = [*self._inspection.obstacles, *self._inspection.watch.changes(shipped=True)]
        obstacles += [fallback] if fallback else []
        for change in [each for each in obstacles if each.kind is Obstacle.CHANGES_SHARED][:1]:
            yield Caveat.SHARED_STATE(change=change)
        held = list(parts_of(self._strategy))
        kinds = set(map(type, held))
        if any(issubclass(k, random.Random) or "numpy.random" in k.__module__ for k in kinds):
            yield Caveat.OWN_GENERATOR()
        elif any(each.kind is Obstacle.RANDOMNESS for each in obstacles):
            yield Caveat.UNREPEATABLE()
        parts, sets = list(within(self._strategy)), self._inspection.set_uses
        for method in [name for part in parts for name in self._meant_for_update(part)][:1]:
            yield Caveat.NO_UPDATE(method=method)
        if has_spots(self._game):
            yield from islice(self._plays_never_made(parts, held), 1)
        for name in list(self._copies_compared())[:1]:
            yield Caveat.COPY_COMPARED(name=name)
        if sets.reads_order_of_text():
            yield Caveat.ORDER_OF_TEXT()
        tests = [part.after for part in parts if isinstance(part, Triggered)]
        if sets.seeks_outcome_in_numbers([t for t in tests if isinstance(t, FunctionType)]):
            yield Caveat.OUTCOME_IN_NUMBERS()
        for written, proper in list(self._spellings_missed(parts))[:1]:
            yield Caveat.WAGER_SPELLING(written=written, proper=proper)
        yield from self._misses

    def leaves_no_trace(self) -> bool:
        """Whether the strategy can be tried out once more, with nobody the wiser."""
        return not self._inspection.obstacles and not self._inspection.watch.changes(shipped=True)

    def _spellings_missed(self, parts: list[Strategy]) -> Iterator[tuple[object, str]]:
        """Keys that mean a wager but will not find it, each with the name that would."""
        methods = [getattr(type(part), name) for part in parts for name in ("bet", "update")]
        functions = [each for each in methods if isinstance(each, FunctionType)]
        for keys in self._inspection.set_uses.keys_searched_for_wagers(functions):
            for key in sorted(keys, key=repr):
                with suppress(HouseEdgeError):
                    if (proper := self._game.wager(key)) not in keys:
                        yield key, proper

    def _copies_compared(self) -> Iterator[str]:
        """Lists and the like that are compared by `is` with the strategy's own copy of them."""
        flows = self._inspection.flows
        for test in (each for each in flows.all if each.kind == "IS_OP"):
            for named, own in permutations(test.operands):
                name = name_of(named)
                if name and own.kind == "attribute" and name in map(name_of, flows.aliases(own)):
                    for original, held in product(flows.values(named), flows.values(own)):
                        copied = isinstance(original, list | dict | set | Strategy)
                        if copied and type(held) is type(original) and held is not original:
                            yield name

    def _never_called(self, strategy: Strategy) -> Iterator[tuple[str, CodeType]]:
        for name in dir(type(strategy)):
            method = getattr(type(strategy), name, None)
            used = name in self._inspection.names or hasattr(Strategy, name)
            if not used and isinstance(method, FunctionType):
                yield name, method.__code__

    def _plays_never_made(
        self, parts: list[Strategy], held: list[object]
    ) -> Iterator[Message[Caveat]]:
        """An `act` or an `insure` under another name, or inside a class that does not ask it."""
        for part in parts:
            for name, code in self._never_called(part):
                takes_a_hand = code.co_varnames[1 : code.co_argcount][:1] == ("hand",)
                meant = "insure" if "insur" in name.lower() else "act" if takes_a_hand else None
                if meant and getattr(type(part), meant) is getattr(Strategy, meant):
                    yield Caveat.NEVER_CALLED(method=name, meant=meant)
        for inner in () if plays_own_hands(self._strategy) else held:
            if isinstance(inner, Strategy) and plays_own_hands(inner):
                yield Caveat.HANDS_NOT_PASSED_ON(inner=type(inner).__name__)

    def _meant_for_update(self, strategy: Strategy) -> Iterator[str]:
        """Methods that nothing calls, and that are named or written as `update` would be."""
        for name, code in () if learns(strategy) else self._never_called(strategy):
            if (
                _HOOK.fullmatch(name)
                or difflib.get_close_matches(name.lower(), ["update"], cutoff=0.8)
                or code.co_varnames[1 : code.co_argcount] == ("result",)
                or (code.co_argcount == 2 and not {"won", "lost"}.isdisjoint(code.co_names))
            ):
                yield name
