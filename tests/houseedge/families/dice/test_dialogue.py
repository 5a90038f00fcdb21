import io

from games import DiceGame, Payoff
from houseedge.play import play


class Generous(DiceGame):
    def payoff(self, state, wager, outcome):
        return Payoff(100)


def test_a_subclass_is_played_by_its_own_rules_and_not_as_the_experiment(monkeypatch, capsys):
    game = Generous()
    monkeypatch.setattr("sys.stdin", io.StringIO(f"2 {game.usual_wager}\nquit\n"))
    play(game, seed=1)
    assert "Total: 200" in capsys.readouterr().out
