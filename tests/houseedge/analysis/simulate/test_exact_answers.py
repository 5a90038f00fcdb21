import json
import math
import random
from fractions import Fraction

import pytest
from matplotlib.figure import Figure

from houseedge import Bet, InputError, Strategy, StrategyError, compare, exact, simulate
from tests.support.tables import assert_refused, assert_share

WHEEL = "american-roulette"


class Dithers(Strategy):
    def bet(self, view):
        return Bet("red", random.randint(1, 2))


class Draws(Strategy):
    def bet(self, view):
        return Bet("red", view.rng.randint(1, 2))


class Sulks(Strategy):
    def bet(self, view):
        return Bet("red", 1) if view.balance >= 100 else None


class Trips(Strategy):
    losses = 0

    def bet(self, view):
        return Bet("red", 1)

    def update(self, result):
        self.losses += result.lost
        self.spare = 1 / (30 - self.losses)


class ByTheClock(Strategy):
    def bet(self, view):
        return Bet("heads", 1) if view.round % 2 else None


@pytest.mark.parametrize(("strategy", "cause"), [(Dithers, "random"), (Draws, "view.rng")])
def test_hidden_state_is_refused_by_name(strategy, cause):
    with pytest.raises(InputError, match=f"{cause}.*use simulate"):
        exact(WHEEL, strategy)


def test_an_error_in_any_possible_session_is_reported():
    assert exact(WHEEL, Trips, rounds=29).is_exact
    with pytest.raises(StrategyError, match=r"round 30.*ZeroDivisionError.*line \d+"):
        exact(WHEEL, Trips, rounds=30)


def test_sessions_that_never_end_are_refused():
    with pytest.raises(InputError, match="never end"):
        exact(WHEEL, Sulks, rounds="unlimited", stop_win=5)


def test_a_strategy_that_reads_the_round_needs_no_round_limit():
    found = exact("coin", ByTheClock, bankroll=1, stop_win=3, rounds="unlimited")
    low, high = found.intervals["p_ahead"]
    assert low <= 1 / 4 <= high < low + 1e-9
    assert found.mean_rounds == pytest.approx(2 * 3 - 1)


def test_a_large_chain():
    found = exact("coin", "flat", bankroll=1500, stop_win=2000, rounds="unlimited")
    assert (found.p_ahead, found.mean_rounds) == pytest.approx((3 / 7, 1500 * 2000), rel=1e-9)


def test_a_chain_with_no_end_is_cut_off_and_says_so():
    found = exact(WHEEL, "flat", rounds="unlimited")
    assert not found.is_exact
    assert found.intervals["mean_staked"][0] <= 1900 <= found.intervals["mean_staked"][1]
    assert "mean_rounds" not in found.intervals


def test_amounts_past_64_bits():
    found = exact(WHEEL, "martingale", credit="unlimited")
    # The stake in round n is 2^k after exactly k losses in a row.
    staked = stake = Fraction(1)
    for _ in range(99):
        stake = Fraction(9, 19) + Fraction(20, 19) * stake
        staked += stake
    assert found.mean_net == pytest.approx(float(-staked / 19), rel=1e-11)
    assert found.worst_net == 1 - 2**100


@pytest.mark.parametrize(
    ("game", "options"),
    [
        (WHEEL, {"strategy": "martingale", "on": "dozen-1", "rounds": 80}),
        ("craps", {"strategy": "martingale", "rounds": 60, "chip": 1}),
        ("coin", {"strategy": "martingale", "rule": {"p": 0.55}, "rounds": 120, "bankroll": 1000}),
    ],
)
def test_bounds_hold_the_true_values(game, options):
    true, rough = exact(game, **options), exact(game, **options, budget=800_000)
    assert (true.engine, rough.engine) == ("exact", "bounds")
    assert rough.p_pruned > 0
    assert rough.warnings[0].startswith("not exact")
    assert {"p_ahead", "mean_net"} <= rough.intervals.keys()
    for name, (low, high) in rough.intervals.items():
        assert low <= getattr(true, name) <= high, name


def test_the_martingale_on_one_number_gives_bounds():
    found = exact(WHEEL, "martingale", on=17, budget=4_000_000)
    assert found.intervals["p_ahead"][1] < 0.0002
    assert found.intervals["mean_net"][0] < -25.59 < found.intervals["mean_net"][1] < -20
    assert found.expected_net == pytest.approx(-25.59, abs=0.02)
    assert "exact" not in (found.engine, found.expected_net_method)


def test_craps_agrees_with_simulation_through_the_play_out():
    options = {"rounds": 4, "bankroll": 60, "chip": 1, "rule": {"winners_stay": True}}
    found = exact("craps", "iron-cross", **options)
    run = simulate("craps", "iron-cross", **options, sessions=50_000, seed=1)
    assert "no true best_net" in found.warnings[0]
    assert_share(run.p_ahead, found.p_ahead, 50_000)
    assert_share(run.p_ruin, found.p_ruin, 50_000)
    assert abs(run.mean_net - found.mean_net) < 4 * found.sd_net / math.sqrt(50_000)


def test_quantiles_and_chart():
    found = exact("coin", "flat", rounds=2)
    assert [found.quantiles[level] for level in ("0.25", "0.5", "0.75", "0.95")] == [-2, 0, 0, 2]
    ax = found.plot_distribution(Figure().subplots())
    assert [bar.get_height() for bar in ax.patches if bar.get_height()] == [25, 50, 25]


def test_the_command(cli):
    done = cli("exact", "--game", "coin", "--rounds", 2, "--json")
    assert json.loads(done.stdout)["distribution"] == [[98, 0.25], [100, 0.5], [102, 0.25]]
    assert "56.9%" in cli("exact", "--strategy", "martingale").stdout


def test_the_command_never_calls_bounds_exact(cli):
    done = cli("exact", "--rounds", "unlimited")
    assert "Certain bounds" in done.stdout
    assert "exact" not in done.stdout.lower()
    assert "not exact" in done.stderr


def test_refusals(cli):
    endless = ("--rounds", "1e9", "--credit", "unlimited", "--budget", "2e6")
    assert_refused(cli("exact", *endless), "too large", "simulate")
    assert_refused(cli("exact", "--budget", "lots"), "the budget")
    with pytest.raises(InputError, match="takes no seed"):
        exact(seed=1)


def test_bounds_allow_for_certain_ruin_in_a_fair_game():
    class AllOrNothing(Strategy):
        def bet(self, view):
            return Bet("heads", view.balance)

    low, high = exact("coin", AllOrNothing, rounds="unlimited").intervals["mean_net"]
    assert low <= -100 <= high


@pytest.mark.parametrize(
    ("rule", "is_exact"),
    [({"decks": 1, "penetration": 0}, False), ({"decks": "infinite"}, True)],
)
def test_approximate_splits_are_not_called_exact(rule, is_exact, capsys):
    answer = exact("blackjack", rule=rule, rounds=1)
    assert answer.is_exact is answer.to_dict()["is_exact"] is is_exact
    answer.show()
    assert ("Exact" in capsys.readouterr().out) is is_exact


def test_no_mean_is_given_where_the_pruned_sessions_have_no_bound(capsys):
    endless = {"credit": "unlimited", "rounds": "unlimited", "stop_win": 3}
    both = compare("european-roulette", ["martingale", "martingale"], engine="exact", **endless)
    answer = both.results[0]
    assert answer.p_goal == pytest.approx(1)
    assert answer.to_dict()["mean_net"] is answer.to_dict()["expected_net"] is None
    assert both.to_dict()["differences"][0]["expected_net"] is None
    for result in (answer, both):
        result.show()
        shown = capsys.readouterr()
        assert "unknown" in shown.out
        assert "no mean net is given" in shown.err
