import dataclasses
import random

import pytest

from games import Game, Outcome, Payoff
from houseedge import InputError, exact, simulate

WIN, LOSE = Outcome("win"), Outcome("lose")


@dataclasses.dataclass
class Biased(Game):
    wins: int = 40
    wagers = ("win",)

    def outcomes(self, state):
        return {WIN: self.wins, LOSE: 100 - self.wins}

    def payoff(self, state, wager, outcome):
        return Payoff(1 if outcome == WIN else -1)


def test_a_dataclass_game_may_be_changed_between_runs():
    game = Biased()
    assert exact(game, rounds=20).mean_net == pytest.approx(-4)
    game.wins = 60
    assert exact(game, rounds=20).mean_net == pytest.approx(4)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"start": []}, "a list as its state"),
        ({"outcomes": lambda *_: {WIN: 0.5}}, "the weight 0.5"),
        ({"outcomes": lambda *_: {}}, "no outcomes"),
        ({"payoff": lambda *_: 1}, "return Payoff"),
        ({"payoff": lambda *_: 1 / 0}, "ZeroDivisionError"),
        ({"next_state": lambda *_: random.random()}, "different next states"),
    ],
)
def test_a_faulty_game_is_named_and_not_the_strategy(members, words):
    with pytest.raises(InputError, match=f"the game Faulty .*{words}"):
        simulate(type("Faulty", (Biased,), members))
