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
        ({"wagers": Game.wagers}, "has no wagers"),
        ({"wagers": "win"}, "'win' as its wagers"),
        ({"wagers": [1, 2]}, "list their names"),
        ({"wagers": {"win", "lose"}}, "list their names"),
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


class SetUpByHand(Game):
    def __init__(self, prize=3):
        self.pays = {"lose": (LOSE, 1), "win": (WIN, prize)}
        self.wagers = list(self.pays)
        self.usual_wager, self.usual_limits = "win", {"chip": 1}
        self.start, self.settings = 1, {"prize": prize}

    def outcomes(self, state):
        return {WIN: state, LOSE: 4}

    def payoff(self, state, wager, outcome):
        on, odds = self.pays[wager]
        return Payoff(odds if outcome == on else -1)


def test_a_game_may_set_its_members_in_init():
    assert exact(SetUpByHand(), rounds=10).mean_net == pytest.approx(-2)
    assert exact(SetUpByHand, rule={"prize": 9}, rounds=10).mean_net == pytest.approx(10)
