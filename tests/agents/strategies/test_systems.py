import math
from fractions import Fraction

import pytest
from scipy.optimize import minimize_scalar

from agents import events
from agents.strategies.prospects import kelly_fraction, prospects
from games import Paytable
from houseedge import InputError, load_game, simulate
from tests.support.stakes import stakes_on
from tests.support.tables import assert_share, of_kind, scripted


@pytest.mark.parametrize(
    ("strategy", "results", "stakes"),
    [
        ("dalembert", "WLLLWWWWL", [1, 1, 2, 3, 4, 3, 2, 1, 1]),
        ("dalembert(stake=5)", "LLWWW", [5, 10, 15, 10, 5]),
        ("fibonacci", "LLLLLWLWWWL", [1, 1, 2, 3, 5, 8, 3, 5, 2, 1, 1]),
        ("fibonacci", "LWLLW", [1, 1, 1, 1, 2]),
        ("labouchere", "LWLWWW", [5, 6, 6, 8, 7, 5]),
        ("labouchere(line=1-2-3, stake=2)", "WLWL", [8, 4, 8, 8]),
        ("labouchere(line=[3])", "LLWW", [3, 6, 9, 3]),
        ("paroli", "WWWWLW", [1, 2, 4, 1, 2, 1]),
        ("paroli(wins=2)", "WWWL", [1, 2, 1, 2]),
        ("1-3-2-6", "WWWWWWLW", [1, 3, 2, 6, 1, 3, 2, 1]),
        ("oscars-grind", "LLWLWLLWWLLWW", [1, 1, 1, 2, 2, 2, 2, 2, 3, 1, 1, 1, 2]),
        ("oscars-grind(stake=5)", "LWWW", [5, 5, 5, 5]),
        ("fixed-fraction(fraction=0.5)", "WLLL", [50, 75, 37.5, 18.75]),
        ("bold(goal=160)", "LWWW", [60, 40, 80]),
        ("bold", "WW", [100]),
    ],
)
def test_stakes_worked_by_hand(strategy, results, stakes):
    assert stakes_on(strategy, results) == stakes


def test_oscars_grind_counts_what_was_really_staked():
    # The 3 is cut to 2, which leaves the series 1 behind; counted as 3, the last stake would be 1.
    assert stakes_on("oscars-grind", "LLLLLLWWWW", table_max=2) == [1] * 7 + [2, 2, 2]


@pytest.mark.parametrize(
    ("p", "win", "share"), [("0.6", 1, "1/5"), ("0.25", 5, "1/10"), ("0.5", 1, 0), ("0.4", 1, 0)]
)
def test_kelly_matches_the_formula_for_one_prize(p, win, share):
    weights = {"yes": Fraction(p) * 100, "no": 100 - Fraction(p) * 100}
    game = Paytable("toss", weights, {"yes": {"yes": win}})
    assert kelly_fraction(game, None, "yes") == Fraction(share)
    run = simulate(game, "kelly(scale=0.5)", rounds=1, sessions=1, engine="loop")
    assert run.mean_staked == 50 * Fraction(share)


def test_kelly_with_several_prizes_maximises_growth():
    def shrinkage(f):  # the dice game: 6, 4 and 14 throws of 24
        return -(6 * math.log1p(f * 2 / 3) + 4 * math.log1p(f * 8 / 3) + 14 * math.log1p(-f))

    best = minimize_scalar(shrinkage, bounds=(0, 0.9), options={"xatol": 1e-10}).x
    game = load_game("dice")
    assert float(kelly_fraction(game, game.start, game.usual_wager)) == pytest.approx(best, 1e-5)


def test_kelly_never_stakes_more_than_the_balance():
    game = Paytable("gift", {"yes": 1, "no": 1}, {"yes": {"yes": 1, "no": 0}})
    run = simulate(game, "kelly(scale=3)", rounds=1, sessions=1, credit=1000, engine="loop")
    assert run.mean_staked == 100


def test_the_odds_of_a_standing_bet_are_followed_to_its_decision():
    craps = load_game("craps")
    assert float(prospects(craps, None, "pass")[1]) == pytest.approx(244 / 495, abs=1e-14)
    assert kelly_fraction(craps, 4, "pass-odds") == 0


def test_haghani_and_deweys_coin_reaches_its_cap_in_95_percent():
    options = {"rule": {"p": 0.6}, "bankroll": 25, "rounds": 300, "stop_win": 225}
    run = simulate(
        "coin", "fixed-fraction(fraction=0.12)", sessions=300, seed=1, engine="loop", **options
    )
    assert_share(run.endings["stop-win"], 0.95, run.sessions)


@pytest.mark.parametrize("goal", [{"param": {"goal": 8}}, {"stop_win": 7}])
def test_bold_play_from_one_to_eight(goal):
    run = simulate("coin", "bold", rule={"p": 0.4}, bankroll=1, sessions=50_000, seed=1, **goal)
    assert_share(run.p_ahead, 0.064, run.sessions)
    assert run.best_net == 7


def test_bold_play_is_not_left_short_by_rounding():
    visit, _ = scripted("american-roulette", "bold", [17, 17], on=17)
    assert (visit.rounds, visit.net) == (1, 286 * 35)


@pytest.mark.parametrize(
    ("strategy", "words"),
    [
        ("fixed-fraction(fraction=12)", "0.12"),
        ("labouchere(line=[])", "empty"),
        ("labouchere(line=[1, -2])", "above zero"),
        ("labouchere(line=-2)", "above zero"),
        ("paroli(wins=0)", "wins"),
        ("kelly(scale=0)", "scale"),
        ("kelly(on=purple)", "no wager 'purple'"),
        ("bold(goal=50)", "the goal is a balance"),
    ],
)
def test_bad_arguments_are_refused_before_play(strategy, words):
    with pytest.raises(InputError, match=words):
        simulate(strategy=strategy)


def test_dalembert_takes_its_steps():
    rolls = "2 2 1 2 1 1 1 1 1".split()
    _, log = scripted("european-roulette", "dalembert(up=2, down=1.5)", rolls)
    stakes = [bet.stake / 100 for bet in of_kind(log, events.BetPlaced)]
    assert stakes == [1, 3, 5, 3.5, 5.5, 4, 2.5, 1, 1]
