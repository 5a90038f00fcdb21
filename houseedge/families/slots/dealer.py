"""A slot machine's rounds, for a traced strategy."""

from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, Self, cast

import numpy as np

from games.money import Amount, to_credits
from games.settlement import Bets
from games.slots import steps
from games.slots.machine import SlotMachine
from games.slots.mechanism import Mechanism, Spin
from games.slots.steps import Cells, Tables, play_round
from houseedge.display.blocks import Wording
from houseedge.engines.purity.obstacles import Untabulable
from houseedge.engines.table.compiling import draw, inlined
from houseedge.engines.table.dealt import GIVE_UP, SETTLE, deals
from houseedge.engines.tabulator.dealers import Dealer, Facts
from houseedge.families.slots.reels import new_cells, tables_of
from houseedge.stats.columns import Array

_WIN, _FREE_SPINS = range(2)


class SlotObstacle(Wording):
    READS_STOPS = "uses more of result.outcome than its win, free_spins and jackpot"


class Cabinet(NamedTuple):
    tables: Tables
    cells: Cells

    def copy(self) -> "Cabinet":
        return Cabinet(self.tables, new_cells(self.tables))


@inlined
def _play(cabinet: Cabinet, key: np.uint64, round: int, facts: Array, answer: int) -> int:
    win, spins, jackpot = play_round(cabinet.tables, cabinet.cells, draw(key, round), None)
    facts[_WIN], facts[_FREE_SPINS] = win, spins - 1
    return GIVE_UP if win == steps.GIVE_UP or jackpot else SETTLE


deals(Cabinet, _play)


class _Spin:
    """Acts as a `Spin` whose stops are never needed. It is a plain object, so it can be kept."""

    __slots__ = ("_free_spins", "_units", "_units_won")
    jackpot = False
    """A session in which it is hit is played on `loop`, which keeps the meter."""

    def __init__(self, units_won: Any, units: int, free_spins: Any) -> None:
        self._units_won, self._units, self._free_spins = units_won, units, free_spins

    @property
    def win(self) -> Amount:
        return to_credits(self._units_won, Fraction(1, self._units))

    @property
    def free_spins(self) -> Any:
        return self._free_spins

    def __getattr__(self, name: str) -> NoReturn:
        if hasattr(Spin, name) and not name.startswith("__"):
            self._refuse()
        raise AttributeError(name)

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    def _refuse(self, *_: object) -> NoReturn:
        raise Untabulable(SlotObstacle.READS_STOPS())

    __copy__ = __deepcopy__
    __eq__ = __ne__ = __hash__ = __repr__ = __format__ = _refuse


class SlotDealer(Dealer):
    @property
    def _mechanism(self) -> Mechanism:
        return cast(SlotMachine, self.setup.game).mechanism

    def compiled(self) -> Cabinet:
        return Cabinet(tables := tables_of(self._mechanism), new_cells(tables))

    def nets(self, bets: Bets, facts: Facts) -> dict[str, Any]:
        units = self._mechanism.units
        return {wager: stake * facts[_WIN] // units - stake for wager, stake in bets.items()}

    def outcome(self, facts: Facts) -> _Spin:
        return _Spin(facts[_WIN], self._mechanism.units, facts[_FREE_SPINS])
