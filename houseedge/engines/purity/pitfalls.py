"""Mistakes in a user's strategy that raise no error, but make a run mean something else."""

from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType

from agents.asking import StrategyError
from agents.strategies.triggered import Triggered
from agents.strategies.wrapper import within
from agents.strategy import Strategy
from games.card_game import CardGame
from games.errors import HouseEdgeError
from games.game import Game
from houseedge.display.blocks import Message
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.misses import Misses
from houseedge.stats.caveats import Caveat


class Pitfalls:
    """Made before a run, so that it can tell afterwards what the strategy changed.

    At cards, a look-up that can never succeed is refused here and then, unless it may be guarded.
    """

    def __init__(self, strategy: Strategy, game: Game, found: Inspection) -> None:
        self._strategy, self._game = strategy, game
        self._inspection = found
        misses = Misses(found.flows, found.set_uses, list(within(strategy)), game)
        self._misses: list[Message[Caveat]] = []
        for miss in misses:
            caveat = Caveat.NEVER_FOUND(what=miss.what, written=miss.written, fix=miss.fix)
            if isinstance(game, CardGame) and not misses.may_be_guarded(miss):
                raise StrategyError(f"{type(strategy).__name__}: {caveat}")
            self._misses = self._misses or [caveat]

    def caveats(self) -> Iterator[Message[Caveat]]:
        parts, sets = list(within(self._strategy)), self._inspection.set_uses
        if sets.reads_order_of_text():
            yield Caveat.ORDER_OF_TEXT()
        tests = [part.after for part in parts if isinstance(part, Triggered)]
        if sets.seeks_outcome_in_numbers([t for t in tests if isinstance(t, FunctionType)]):
            yield Caveat.OUTCOME_IN_NUMBERS()
        for written, proper in list(self._spellings_missed(parts))[:1]:
            yield Caveat.WAGER_SPELLING(written=written, proper=proper)
        yield from self._misses

    def _spellings_missed(self, parts: list[Strategy]) -> Iterator[tuple[object, str]]:
        """Keys that mean a wager but will not find it, each with the name that would."""
        methods = [getattr(type(part), name) for part in parts for name in ("bet", "update")]
        functions = [each for each in methods if isinstance(each, FunctionType)]
        for keys in self._inspection.set_uses.keys_searched_for_wagers(functions):
            for key in sorted(keys, key=repr):
                with suppress(HouseEdgeError):
                    if (proper := self._game.wager(key)) not in keys:
                        yield key, proper
