import random
from fractions import Fraction

import pytest

from games import Paytable
from houseedge import Bet, Martingale, Strategy, exact, simulate
from houseedge.analysis.simulate import heavy_tails
from houseedge.engines.exact import estimating

WHEEL = "american-roulette"
PRIZES = {10**8: 1, 10**6: 25, 50_000: 320, 100: 28_160, 7: 920_640, 4: 10_801_392}
TICKETS = 292_201_338
POWERBALL = Paytable(
    "powerball",
    {**PRIZES, 0: TICKETS - sum(PRIZES.values())},
    {"ticket": lambda prize: Fraction(prize, 2) - 1},
    usual_stake=2,
)
calls = []


class Counted(Martingale):
    def bet(self, view):
        calls.append(random.Random(0))
        return super().bet(view)


class LetsItRide(Strategy):
    stake = 1

    def bet(self, view):
        return Bet(17, self.stake)

    def update(self, result):
        self.stake = self.stake * 36 if result.won else 1


def assert_honest(run, true):
    """The interval, stretched for the one seed in twenty, holds the true mean."""
    low, high = run.intervals["expected_net"]
    assert abs(run.expected_net - true) <= high - low, run
    assert run.warnings


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(estimating, "_BUDGET", 1_000_000)


@pytest.mark.parametrize("sessions", [30, 3_000])
@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        ("martingale", {"credit": "unlimited"}),
        ("martingale", {"bankroll": 10**7}),
        ("martingale", {"bankroll": 10**6, "stop_win": 1}),
        ("martingale", {"credit": "unlimited", "stop_win": 10}),
        ("martingale", {"credit": "unlimited", "on": 17, "rounds": 12}),
        (LetsItRide, {"rounds": 6, "credit": "unlimited"}),
    ],
)
def test_no_narrow_wrong_interval_goes_unwarned(strategy, options, sessions, hasty):
    options = {"rounds": 40, **options}
    true = exact(WHEEL, strategy, **options)
    for seed in range(2):
        run = simulate(WHEEL, strategy, **options, sessions=sessions, seed=seed)
        if abs(true.sd_net / (run.sd_net or 1e-9) - 1) > 0.5 or run.warnings:
            assert_honest(run, true.mean_net)
        else:
            assert abs(run.mean_net - true.mean_net) < 4 * run.sd_net / sessions**0.5


@pytest.mark.parametrize(("rounds", "sessions"), [(1, 100), (20, 10_000)])
def test_a_lottery_counts_the_prizes_that_nobody_won(rounds, sessions, hasty):
    run = simulate(POWERBALL, "flat", rounds=rounds, sessions=sessions, seed=1)
    assert_honest(run, rounds * (sum(p * n for p, n in PRIZES.items()) / TICKETS - 2))
    assert run.expected_net == pytest.approx(rounds * (0.319869 + 10**8 / TICKETS - 2), rel=0.01)


def test_the_estimate_is_the_same_whatever_the_engine(hasty):
    options = {"on": 17, "sessions": 200, "rounds": 50}
    ways = [{"engine": "loop"}, {"engine": "table", "workers": 2}, {"engine": "agents"}]
    runs = [simulate(WHEEL, "martingale", **options, **way, seed=3) for way in ways]
    assert len({(run.expected_net, run.intervals["expected_net"]) for run in runs}) == 1
    assert simulate(WHEEL, "martingale", **options, seed=4).expected_net != runs[0].expected_net


def test_hidden_state_is_not_called_for_an_estimate():
    calls.clear()
    run = simulate(WHEEL, Counted(17), sessions=100, seed=1)
    assert len(calls) == round(run.mean_rounds * 100)
    assert run.expected_net_in_doubt
    assert "no better estimate" in run.warnings[-1]


def test_a_sure_win_on_endless_credit_and_time_is_not_estimated_away():
    run = simulate(WHEEL, "martingale", credit="unlimited", rounds="unlimited", stop_win=1, seed=1)
    assert run.expected_net == 1
    assert "alike" in run.warnings[0]


@pytest.mark.parametrize(
    "options",
    [{}, {"on": 17}, {"on": 17, "stake": 10}, {"strategy": "martingale"}, {"game": "craps"}],
)
def test_a_light_tail_costs_nothing(options, monkeypatch):
    monkeypatch.setattr(heavy_tails, "estimates", None)
    run = simulate(**options, seed=1)
    assert (run.expected_net, run.warnings) == (run.mean_net, ())


def test_a_rare_but_modest_win_is_cleared():
    run = simulate(WHEEL, "flat", bankroll=50, stop_win=50, rounds="unlimited", seed=1)
    assert run.p_ruin > 0.99
    assert (run.expected_net, run.warnings) == (run.mean_net, ())
