import json
from fractions import Fraction

import pytest

from agents.streams import seeded_rolls
from games import AmericanRoulette
from houseedge import Bet, InputError, Strategy, StrategyError, simulate
from houseedge.studies import new_figure
from tests.support.study import STUDY
from tests.support.tables import assert_share

SESSIONS = 200_000


@pytest.mark.parametrize("row", STUDY, ids=lambda row: "-".join(map(str, row[:4])))
def test_the_roulette_study(row):
    strategy, on, rounds, stake, ahead, ruin, net, deviation, staked = row
    run = simulate(strategy=strategy, on=on, rounds=rounds, stake=stake, sessions=SESSIONS, seed=1)
    assert (run.engine, run.warnings) == ("table", ())
    assert_share(run.p_ahead, ahead, SESSIONS)
    assert_share(run.p_ruin, ruin, SESSIONS)
    assert run.mean_net == pytest.approx(net, abs=4 * deviation / SESSIONS**0.5)
    # The standard error of a deviation is sd * sqrt((kurtosis - 1) / 4n); kurtosis is under 15.
    assert run.sd_net == pytest.approx(deviation, rel=4 * (14 / 4 / SESSIONS) ** 0.5)
    low, high = run.intervals["mean_staked"]
    assert run.mean_staked == pytest.approx(staked, abs=high - low + 1e-6)


@pytest.mark.parametrize(
    ("options", "ahead", "ruin", "net"),
    [
        ({"when_short": "stop"}, 0.440843, 0.006263, -12.139972),
        ({"when_short": "restart"}, 0.440859, 0.184141, -16.147318),
        ({"table_max": 16}, 0.441148, 0.160839, -15.54138),
        ({"bankroll": 63, "stop_win": 1}, 0.978744, 0.021256, -0.360374),
    ],
)
def test_the_martingale_under_other_rules(options, ahead, ruin, net):
    run = simulate(strategy="martingale", sessions=SESSIONS, seed=2, **options)
    assert_share(run.p_ahead, ahead, SESSIONS)
    assert_share(run.p_ruin, ruin, SESSIONS)
    assert run.mean_net == pytest.approx(net, abs=4 * run.sd_net / SESSIONS**0.5)


def test_stakes_past_64_bits_stay_exact():
    run = simulate(
        strategy="martingale", on=17, credit="unlimited", sessions=60, seed=4, engine="table"
    )
    assert run.mean_staked > 2**63
    game = AmericanRoulette()
    for number in range(run.sessions):
        net, stake, spin = 0, 1, seeded_rolls(game, 4, number)
        for round in range(1, 101):
            hit = spin(None, round).name == "17"
            net, stake = (net + 35 * stake, 1) if hit else (net - stake, 2 * stake)
        assert run.session(number).net == net


def test_a_session_replays_on_the_agents(tmp_path):
    run = simulate(strategy="martingale", sessions=5000, seed=1)
    session = run.replay(4711, log=tmp_path / "one.jsonl")
    assert session == run.session(4711)
    assert (session.balances[0], session.balances[-1]) == (100, session.final_balance)
    assert run.session(run.worst_session).net == run.worst_net
    assert run.session(run.best_session).net == run.best_net
    assert run.session(run.median_session).net == run.quantiles["0.5"]


def test_the_log_changes_nothing(tmp_path):
    logged = simulate(strategy="martingale", sessions=20, seed=9, log=tmp_path / "a.jsonl")
    plain = simulate(strategy="martingale", sessions=20, seed=9)
    assert (logged.engine, plain.engine) == ("agents", "table")
    assert [logged.session(n) for n in range(20)] == [plain.session(n) for n in range(20)]


def test_a_seed_left_out_is_drawn_and_repeats_the_run():
    run = simulate(sessions=500)
    assert simulate(sessions=500, seed=run.seed) == run


def test_the_summary_is_plain_json():
    summary = simulate(stake=Fraction(1, 4), sessions=50, seed=1).to_dict()
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary


@pytest.mark.parametrize("engine", ["agents", "loop", "table"])
def test_an_error_names_the_strategy_session_round_and_line(engine):
    class Fragile(Strategy):
        losses = 0

        def bet(self, view):
            return Bet("red", 1 / (9 - self.losses))

        def update(self, result):
            self.losses = self.losses + 1 if result.lost else 0

    with pytest.raises(StrategyError) as expected:
        simulate(strategy=Fragile, seed=1, engine="loop")
    with pytest.raises(StrategyError, match=r"Fragile failed in session \d+, round \d+") as caught:
        simulate(strategy=Fragile, seed=1, engine=engine)
    assert "1 / (9 - self.losses)" in str(caught.value)
    assert str(caught.value) == str(expected.value)


@pytest.mark.parametrize("bet", [Bet("red", -1), Bet("red", float("nan")), Bet("mauve", 1), 5])
def test_an_impossible_request_is_the_strategys_error(bet):
    class Wrong(Strategy):
        def bet(self, view):
            return bet

    with pytest.raises(StrategyError, match="Wrong failed in session 0, round 1"):
        simulate(strategy=Wrong)


def test_an_error_in_a_state_never_reached_is_no_error():
    class Sure(Strategy):
        def bet(self, view):
            return Bet("red", 1)

        def update(self, result):
            if result.outcome.name == "00":
                raise ValueError

    assert simulate(strategy=Sure, rounds=1, sessions=3, seed=1, engine="table").mean_rounds == 1


def test_a_session_that_cannot_end_is_given_up():
    with pytest.raises(InputError, match="has not ended"):
        simulate(rounds="unlimited", credit="unlimited", stop_win=10**6, seed=1)


def test_a_misspelt_option_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'bankroll'"):
        simulate(bankrol=5)


@pytest.mark.parametrize("game", ["craps", "baccarat"])
def test_a_chart_draws_the_balances_that_the_agents_give(game):
    run = simulate(game, "martingale", sessions=3, rounds=30, seed=1, engine="loop")
    lines = run.plot_paths(new_figure(5, 4).subplots()).lines
    drawn = [list(line.get_ydata()) for line in lines if line.get_linewidth() == 0.9]
    assert drawn == [list(map(float, run.replay(number).balances)) for number in range(3)]
