import pytest

from houseedge import Bet, Strategy, simulate


class Sleeper(Strategy):
    """Bets 1, but a fortune after five zeros in a row."""

    zeros = 0

    def bet(self, view):
        return Bet("red", 10**9 if self.zeros == 5 else 1)

    def update(self, result):
        self.zeros = (self.zeros + 1) % 6 if result.outcome.colour == "green" else 0


def test_a_tail_that_no_session_showed_is_still_found():
    run = simulate(strategy=Sleeper, credit="unlimited", rounds=6, sessions=2000, seed=1)
    assert run.worst_net == -6
    assert "far more in one round" in run.warnings[0]
    assert run.expected_net == pytest.approx(-(6 + (10**9 - 1) / 19**5) / 19)
