"""The rounds of crash and crypto dice, for a traced strategy."""

from typing import Any, NamedTuple, cast

import numpy as np

from games.settlement import winnings
from games.targets import Crash, TargetGame
from houseedge.engines.table.compiling import draw, inlined, ticket
from houseedge.engines.table.dealt import SETTLE, deals
from houseedge.engines.tabulator.dealers import Dealer, Facts
from houseedge.engines.tabulator.numbered_game import NumberedGame
from houseedge.engines.tabulator.tabled_game import Wager
from houseedge.families.targets.proxies import PointProxy
from houseedge.inputs.setups import Setup
from houseedge.stats.columns import Array

_NUMBER = 0


class Generator(NamedTuple):
    """A multiplier reaches n hundredths with chance `back / (per * n)`. At dice, `back` is 0."""

    back: int
    per: int
    top: int

    def copy(self) -> "Generator":
        return self


@inlined
def _reaches(generator: Generator, bits: np.uint64, number: int) -> bool:
    tickets = generator.per * number
    return tickets - ticket(bits, tickets) <= generator.back


@inlined
def _play(generator: Generator, key: np.uint64, round: int, facts: Array, answer: int) -> int:
    bits = draw(key, round)
    if not generator.back:
        facts[_NUMBER] = ticket(bits, generator.top + 1)
        return SETTLE
    # A float is far quicker than a division of 128 bits, and its nearest whole number is the
    # answer or one more.
    rough = generator.back * 2.0**64 / (generator.per * (np.float64(~bits) + 1))
    number = int(min(rough + 0.5, generator.top))
    facts[_NUMBER] = max(100, number - (not _reaches(generator, bits, number)))
    return SETTLE


deals(Generator, _play)


class TargetDealer(Dealer):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._game = cast(TargetGame, setup.game)
        self.numbered = self._numbered = NumberedGame(setup)

    def compiled(self) -> Generator:
        game = self._game
        return Generator(100 * game._back * isinstance(game, Crash), game._per, game._top)

    def nets(self, bets: Any, facts: Facts) -> dict[Any, Any]:
        return {wager: self._net(wager, stake, facts[_NUMBER]) for wager, stake in bets.items()}

    def _net(self, wager: Wager | str, stake: Any, number: Any) -> Any:
        game = self._game
        if isinstance(wager, str):  # the run on real values
            return winnings(stake, game.payoff(None, wager, game._point._of(number, number)).odds)
        prefix, target = self._numbered.parts(wager)
        low, high = game._winning(prefix, target)
        # An end that the numbers cannot pass needs no test.
        is_lowest = type(low) is int and low <= game._lowest
        is_highest = type(high) is int and high >= game._top
        if (is_lowest or number >= low) and (is_highest or number <= high):
            top, bottom = game._returns(prefix, target)
            return stake * top // bottom - stake
        return -stake

    def outcome(self, facts: Facts) -> PointProxy:
        return PointProxy(self._game, facts[_NUMBER])
