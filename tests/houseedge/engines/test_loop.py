from decimal import Decimal

import pytest

from houseedge import Bet, Strategy, simulate


@pytest.mark.parametrize("others", [[], [Bet("odd", 1)]])
@pytest.mark.parametrize("engine", ["loop", "table", "agents"])
def test_equal_stakes_of_different_types_are_each_ruled_on(engine, others):
    class Alternates(Strategy):
        def bet(self, view):
            return [*others, Bet("red", 0.29 if view.round == 1 else Decimal.from_float(0.29))]

    run = simulate(strategy=Alternates, rounds=2, sessions=3, seed=1, chip=0.01, engine=engine)
    assert run.mean_staked == pytest.approx(0.29 + 0.28 + 2 * len(others))
