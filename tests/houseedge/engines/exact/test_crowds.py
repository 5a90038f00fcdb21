import pytest

from houseedge import Bet, Strategy, exact
from houseedge.engines.exact import crowds
from tests.support.tables import already_tried


class AlwaysComing(Strategy):
    def bet(self, view):
        return Bet("come" if view.state else "pass", 1) if len(view.bets) < 3 else None


def test_moving_crowds_together_changes_no_answer(monkeypatch):
    options = {"rounds": 8, "bankroll": 4, "chip": 1}
    one_by_one, moved = exact("craps", AlwaysComing, **options), []
    for name in ("_FEWEST_SITUATIONS", "_FEWEST_ROWS", "_FEWEST_IN_A_ROW"):
        monkeypatch.setattr(crowds, name, 1)
    moves = crowds.Moves
    monkeypatch.setattr(crowds, "Moves", lambda *parts: moved.append(1) or moves(*parts))
    with already_tried():
        together = exact("craps", AlwaysComing, **options)
    assert moved
    assert together.distribution == pytest.approx(one_by_one.distribution, rel=1e-12)
    assert together.endings == pytest.approx(one_by_one.endings)
    assert together.mean_staked == pytest.approx(one_by_one.mean_staked)
