"""A subclass that changes a payoff must never get its parent's figures."""

import pytest

from games import Blackjack, Payoff, SlotMachine
from houseedge import InputError, odds, simulate, simulate_floor


def floor_of(game, **players):
    visitors = {"arrivals": 20, "stay_minutes": 30, **players}
    return {"hours": 1, "tables": {"t": {"game": game, "seats": 5}}, "players": {"p": visitors}}


class AlwaysLoses(Blackjack):
    def payoff(self, state, wager, outcome):
        return Payoff(-1)


def test_the_theoretical_win_follows_a_subclass_of_blackjack():
    run = simulate_floor(floor_of(AlwaysLoses()), sessions=2, seed=1)
    assert run.mean_theoretical_win == pytest.approx(run.mean_staked)
    assert run.mean_staked > 0


class Doubled(SlotMachine):
    def payoff(self, state, wager, outcome):
        return Payoff(2 * outcome.win - 1)


@pytest.mark.parametrize("ask", [odds, simulate, lambda game: simulate_floor(floor_of(game))])
def test_a_machine_cannot_pay_apart_from_its_design(ask):
    with pytest.raises(InputError, match=r"Doubled\.payoff\(\) would be left out"):
        ask(Doubled("m", ["A B"] * 3, {"A": {3: 4}}, rows=1))


def test_a_floors_warning_of_rounding_names_no_flag():
    floor = floor_of("craps", on="place-6", stake=1) | {"chip": 1}
    [warning] = (w for w in simulate_floor(floor, sessions=2, seed=1).warnings if "rounded" in w)
    assert "set a smaller chip" in warning
    assert "--" not in warning
