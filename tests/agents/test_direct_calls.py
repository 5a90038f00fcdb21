"""Calls in place of messages, and remembered rulings, must change nothing that happens."""

import pytest

from agents import remembered
from agents.croupier import Croupier
from houseedge import Bet, Strategy, simulate, simulate_floor
from tests.support.floors import night
from tests.support.random_floors import random_floor, scheduled_floor


@pytest.mark.parametrize("seed", range(200, 210))
@pytest.mark.parametrize("make", [random_floor, scheduled_floor])
def test_a_night_is_the_same_by_messages_alone(make, seed, monkeypatch):
    def play():
        return night(make(seed), seed)[0], simulate_floor(make(seed), sessions=1, seed=seed)

    with_calls = play()
    monkeypatch.setattr(Croupier, "is_alone", lambda _: False)
    monkeypatch.setattr(Croupier, "_may_call_players", lambda _: False)
    monkeypatch.setattr(remembered, "_MAX_KEPT", 1)
    assert play() == with_calls


def test_a_view_that_a_strategy_keeps_goes_on_showing_its_own_round():
    class Keeper(Strategy):
        first = None

        def bet(self, view):
            self.first = self.first or view
            return Bet("heads", self.first.round)

    assert (
        simulate("coin", Keeper(), rounds=9, sessions=1, seed=1, engine="agents").mean_staked == 9
    )
