import json
from fractions import Fraction
from pathlib import Path

import pytest


def test_the_dice_scenario_draws_its_chart(python, tmp_path):
    arguments = ["--rounds", 1000, "--every", 500, "--seed", 1]
    done = python("-m", "scenarios.dice_expected_value", *arguments, stdin="5\nEmmy N\n")
    assert "\n\nExperiment by: Emmy \n500\t" in done.stdout
    assert "-8/15" in done.stdout
    assert (tmp_path / done.stdout.split()[-1]).read_bytes().startswith(b"\x89PNG")


def test_six_and_eight_are_least_bad(python, tmp_path):
    arguments = ["--rule", "pays=historic", "--sessions", 500, "--seed", 1, "--json"]
    study = json.loads(python("-m", "scenarios.merry_seven", *arguments).stdout)
    assert study["least_bad"] == ["6", "8"]
    assert [row["exact"] for row in study["numbers"][4:7]] == ["1/36", "1/3", "1/36"]
    for row in study["numbers"]:
        low, high = row["interval"]
        assert abs(row["simulated"] - Fraction(row["exact"])) < high - low < 0.03
    assert (tmp_path / study["chart"]).is_file()


def test_a_powerball_ticket(python):
    ticket = json.loads(python("-m", "scenarios.lottery", "--rule", "jackpot=1e9", "--json").stdout)
    small = 25 * 10**6 + 320 * 50_000 + 28_160 * 100 + 920_640 * 7 + 10_801_392 * 4
    assert ticket["returns_without_jackpot"] == pytest.approx(0.319869, abs=5e-7)
    assert ticket["expected_value"] == pytest.approx((small + 10**9) / 292_201_338 - 2)
    assert ticket["fair_jackpot"] == 2 * 292_201_338 - small


def test_a_lottery_of_ones_own(python):
    raffle = Path(__file__).parents[2] / "examples" / "raffle.toml"
    shown = python("-m", "scenarios.lottery", "--game", raffle).stdout
    assert "Expected value: -1.400000. The ticket is not worth its price." in shown


def test_a_low_cash_out_reaches_the_goal_least_often(python):
    shown = python("-m", "scenarios.low_cash_out", "--bankroll", "20", "--goal", "30", "--json")
    lowest, *_, double, _ = json.loads(shown.stdout)["cash_outs"]
    ratio = 0.505 / 0.495  # gambler's ruin, from two stakes to three
    assert double["p_goal"] == pytest.approx((ratio**2 - 1) / (ratio**3 - 1))
    assert lowest["p_win"] > 0.98 > double["p_goal"] > lowest["p_goal"]
    assert lowest["mean_net"] == pytest.approx(-0.01 * lowest["mean_staked"])
