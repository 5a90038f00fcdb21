"""Values worked out apart from this project, each to its printed precision."""

from fractions import Fraction

import pytest

from benchmarks.exact import martingale_in_icepool
from houseedge import BoldPlay, FixedFraction, Leave, PassWithOdds, exact, simulate
from tests.support.study import STUDY

WHEEL = "american-roulette"


def printed(value, places=6):
    return pytest.approx(value, abs=0.5 * 10**-places)


@pytest.mark.parametrize("row", STUDY, ids=lambda row: "-".join(map(str, row[:4])))
def test_the_roulette_study(row):
    strategy, on, rounds, stake, *figures = row
    for wager in {on, on.replace("red", "even")}:
        found = exact(WHEEL, strategy, on=wager, rounds=rounds, stake=stake)
        assert found.is_exact
        assert [found.p_ahead, found.p_ruin, found.mean_net, found.sd_net, found.mean_staked] == (
            printed(figures)
        )
        assert found.mean_net == pytest.approx(-found.mean_staked / 19, rel=1e-11)


@pytest.mark.parametrize(
    ("rules", "ahead", "ruin", "net"),
    [
        ({"when_short": "stop"}, 0.440843, 0.006263, printed(-12.139972)),
        ({"when_short": "restart"}, 0.440859, 0.184141, printed(-16.147318)),
        ({"table_max": 16}, 0.441148, 0.160839, printed(-15.54138, 5)),
        ({"bankroll": 63, "stop_win": 1}, 0.978744, 0.021256, printed(-0.360374)),
    ],
)
def test_the_martingale_under_other_rules(rules, ahead, ruin, net):
    found = exact(WHEEL, "martingale", **rules)
    assert (found.p_ahead, found.p_ruin, found.mean_net) == (printed(ahead), printed(ruin), net)


@pytest.mark.parametrize(("rounds", "net"), [(100, -25.59), (200, -35.00)])
def test_the_martingale_on_one_number(rounds, net):
    run = simulate(WHEEL, "martingale", on=17, rounds=rounds, sessions=300_000, seed=1)
    low, high = run.intervals["expected_net"]
    assert round(run.expected_net, 1) == round(net, 1)
    assert low - 0.02 < net < high + 0.02
    assert high - low < 0.1
    assert run.expected_net_method == "importance sampling"
    assert run.intervals["p_ahead"][1] < 0.00003
    assert "cannot be trusted" in run.warnings[0]


@pytest.mark.parametrize(
    ("strategy", "chance"), [("flat", 0.0203013481), (BoldPlay(goal=8), 0.064)]
)
def test_from_one_to_eight(strategy, chance):
    found = exact("coin", strategy, rule={"p": 0.4}, bankroll=1, stop_win=7, rounds="unlimited")
    assert found.distribution[8] == printed(chance, 10)


def test_from_fifty_to_a_hundred():
    found = exact(WHEEL, "flat", bankroll=50, stop_win=50, rounds="unlimited")
    assert (found.p_ahead, found.mean_rounds) == (printed(0.005127), printed(940.258, 3))
    assert found.p_ahead == pytest.approx(1 / (Fraction(10, 9) ** 50 + 1), rel=1e-12)


@pytest.mark.slow
def test_haghani_and_deweys_coin():
    strategy = FixedFraction(fraction=0.12)
    found = exact("coin", strategy, rule={"p": 0.6}, bankroll=25, rounds=300, stop_win=225)
    assert found.is_exact
    assert found.endings["stop-win"] == printed(0.95, 2)


@pytest.mark.parametrize(
    ("game", "on", "stake", "edge", "sd"),
    [
        (WHEEL, "17", 1, Fraction(1, 19), printed(5.762617)),
        ("craps", "pass", 1, Fraction(7, 495), printed(0.9999, 4)),
        ("craps", "dont-pass", 1, Fraction(3, 220), printed(0.986, 3)),
        ("french-roulette", "red", 1, Fraction(1, 74), printed(0.989721)),
        ("dice", None, 3, Fraction(-1, 36), printed(4.112143)),
    ],
)
def test_one_bet_played_out(game, on, stake, edge, sd):
    found = exact(game, "flat", on=on, stake=stake, rounds=1)
    assert found.mean_net == pytest.approx(-edge * stake, rel=1e-11)
    assert found.sd_net == sd


def test_a_pass_bet_takes_557_rolls_in_165_bets():
    found = exact("craps", "flat", rounds=1)
    assert found.mean_rounds == pytest.approx(557 / 165, rel=1e-12)
    assert found.longest_rounds is None


class OneHand(PassWithOdds):
    begun = False

    def bet(self, view):
        if self.begun and not view.bets:
            return Leave()
        self.begun = True
        return super().bet(view)


def test_pass_with_full_odds():
    found = exact("craps", OneHand, rounds="unlimited")
    assert found.is_exact
    assert found.sd_net == printed(4.915632)
    assert -found.mean_net / found.mean_staked == printed(0.00374, 5)


def test_icepool_gives_the_same_distribution():
    theirs = martingale_in_icepool(30, bankroll=40)
    chances = {balance: count / theirs.denominator() for balance, count in theirs.items()}
    ours = exact(WHEEL, "martingale", rounds=30, bankroll=40).distribution
    assert ours == pytest.approx(chances, rel=1e-12, abs=0)


@pytest.mark.parametrize(("start", "win"), [(10, 10), (3, 7), (200, 300)])
def test_a_fair_game_has_an_expected_net_of_exactly_zero(start, win):
    rules = {"bankroll": start, "stop_win": win, "rounds": "unlimited"}
    found = exact("coin", "flat", **rules)
    assert (found.expected_net, found.mean_rounds) == (0, pytest.approx(start * win))
    slight = exact("coin", "flat", rule={"p": "0.500000001"}, **rules)
    assert slight.expected_net == pytest.approx(2e-9 * start * win, rel=1e-3)
