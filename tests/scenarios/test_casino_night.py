import json

import pytest

from houseedge import replay
from tests.support.floors import SMALL
from tests.support.tables import assert_refused

SCENARIO = "-m", "scenarios.casino_night", "--seed", 1, "--workers", 1


@pytest.mark.slow
def test_the_example_gets_a_count_a_schedule_and_charts(python, tmp_path):
    most = [f"--most={name}=1" for name in ("roulette", "blackjack", "baccarat", "craps")]
    done = python(*SCENARIO, "--sessions", 2, "--lose", 0.9, "--risk", 0.7, *most)
    assert done.returncode == 0, done.stderr
    for words in ("how many roulette tables", "in each hour", "worst hour", "To take every bet"):
        assert words in done.stdout
    charts = tmp_path.glob("runs/casino_night-*/*")
    assert sorted(chart.name for chart in charts) == ["chart.png", "schedule.png"]


def test_a_floor_without_costs_gets_a_count_and_its_log(python, tmp_path):
    (tmp_path / "small.toml").write_text(SMALL.replace("reserve = 150", ""))
    done = python(*SCENARIO, "small.toml", "--sessions", 16, "--json", "--log", "a.jsonl")
    answer = json.loads(done.stdout)
    chosen = answer["chosen"]
    assert (chosen["tables"]["wheel"]["count"], answer["enough"]) == (answer["count"], True)
    assert chosen["intervals"]["p_lost"][1] <= 0.1
    assert (answer["schedule"], answer["worst_hour"]) == (None, "21:00")
    assert replay(tmp_path / "a.jsonl").house_net == chosen["mean_win"] * chosen["sessions"]


def test_the_schedule_is_searched_only_if_asked_for(python, tmp_path):
    (tmp_path / "small.toml").write_text(SMALL.replace("seats", "cost_per_hour = 1\nseats"))
    done = python(*SCENARIO, "small.toml", "--sessions", 2, "--lose", 0.9)
    assert "Add --schedule" in done.stdout
    assert [chart.name for chart in tmp_path.glob("runs/casino_night-*/*")] == ["chart.png"]


def test_unknown_tables_are_refused(python):
    assert_refused(python(*SCENARIO, "--vary", "poker"), "poker", "roulette")


def test_two_limits_on_one_kind_of_table_are_refused(python):
    done = python(*SCENARIO, "--most", "craps=1", "--most", "craps=2")
    assert_refused(done, "craps is given twice")
