"""Which notation a game's histories are written in."""

from games.baccarat import Coup
from games.draws import Lottery
from games.game import Game
from games.roulette import Pocket
from games.slots.machine import SlotMachine
from games.throws import Throw
from houseedge.history.baccarat import CoupNotation
from houseedge.history.dice import DiceNotation
from houseedge.history.lotteries import PrizeNotation
from houseedge.history.notation import Notation
from houseedge.history.roulette import SpinNotation
from houseedge.history.slots import MachineNotation


def notation_of(game: Game, signs: object = None) -> Notation:
    if isinstance(game, SlotMachine):
        return MachineNotation(game, signs)
    if isinstance(game, Lottery):
        return PrizeNotation(game, signs)
    outcomes = Notation(game).outcomes
    for kind, notation in ((Pocket, SpinNotation), (Coup, CoupNotation), (Throw, DiceNotation)):
        if all(isinstance(outcome, kind) for outcome in outcomes):
            return notation(game, signs)
    return Notation(game, signs)
