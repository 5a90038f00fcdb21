"""`p_goal`, wherever figures go."""

import csv
import json
import math

import pytest

from houseedge import (
    Bet,
    Martingale,
    Strategy,
    compare,
    exact,
    rehearse,
    replay,
    simulate,
    simulate_casino,
    solve,
    write_report,
)

FAIR = {"bankroll": 3, "stop_win": 7, "rounds": "unlimited"}


def test_a_fair_coin_reaches_the_goal_in_proportion_to_the_bankroll():
    assert exact("coin", "flat", **FAIR).p_goal == pytest.approx(0.3, abs=1e-12)
    run = simulate("coin", "flat", sessions=20_000, seed=1, **FAIR)
    error = math.sqrt(0.3 * 0.7 / 20_000)
    assert abs(run.p_goal - 0.3) < 4 * error
    assert run.p_goal == run.endings["stop-win"]
    low, high = run.intervals["p_goal"]
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.02)


def test_bounds_hold_the_true_chance():
    options = {"stop_win": 60, "rounds": 150, "on": "dozen-1"}
    rough = exact("european-roulette", "dalembert", budget=900_000, **options)
    low, high = rough.intervals["p_goal"]
    assert not rough.is_exact
    assert low <= exact("european-roulette", "dalembert", **options).p_goal <= high < low + 0.011


def test_the_difference_is_taken_session_by_session():
    both = compare("coin", ["flat", "bold"], rule={"p": 0.4}, sessions=4000, seed=1, **FAIR)
    [gap] = both.differences
    signs = [
        (both["bold"].session(n).ending == "stop-win")
        - (both["flat"].session(n).ending == "stop-win")
        for n in range(4000)
    ]
    mean = sum(signs) / 4000
    error = math.sqrt((sum(map(abs, signs)) / 4000 - mean**2) / 4000)
    assert gap.p_goal == mean == -both.difference("flat", "bold").p_goal
    assert gap.intervals["p_goal"] == pytest.approx(
        (mean - 1.96 * error, mean + 1.96 * error), abs=5e-4
    )


@pytest.mark.parametrize(
    "command",
    [
        "simulate --sessions 50",
        "exact",
        "compare --strategy flat --strategy paroli --sessions 50",
        "compare --sweep stake=1,2 --sessions 50",
    ],
)
def test_it_is_printed_with_a_stop_win_even_if_never_reached(command, cli):
    assert "Reached goal" in cli(*command.split(), "--rounds", 3, "--stop-win", 50).stdout
    assert "goal" not in cli(*command.split(), "--rounds", 3).stdout


def test_logs_pages_and_casinos_show_it(cli, tmp_path, capsys):
    options = {"rounds": 3, "stop_win": 50, "sessions": 5, "seed": 1}
    both = compare("coin", ["flat", "paroli"], log=tmp_path / "a.jsonl", **options)
    assert "Reached goal" in cli("replay", "a.jsonl").stdout
    write_report(both, tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "Reached goal, in points" in page
    assert "Reaching the goal" in page
    simulate_casino(lambda c: c.open_table().seat(rounds=1, stop_win=9), sessions=2, seed=1).show()
    assert "Goal" in capsys.readouterr().out


def test_exports_hold_it_with_its_interval(cli, tmp_path):
    line = "compare --strategy flat --strategy martingale --stop-win 5 --sessions 200 --seed 1"
    found = json.loads(cli(*line.split(), "--csv", "a.csv", "--json").stdout)
    with (tmp_path / "a.csv").open() as file:
        row = list(csv.DictReader(file))[1]
    result, gap = found["results"][1], found["differences"][0]
    assert [float(row[f"p_goal{end}"]) for end in ("", "_low", "_high")] == [
        result["p_goal"],
        *result["intervals"]["p_goal"],
    ]
    assert float(row["diff_p_goal"]) == gap["p_goal"] > 0


@pytest.mark.parametrize(
    ("factor", "stakes"), [(None, [2, 4, 8, 2]), (3, [2, 6, 18, 2]), (1.5, [2, 3, 4.5, 2])]
)
def test_the_martingale_multiplies_by_its_factor(factor, stakes):
    spins = ["black", "black", "red", "red"]
    assert rehearse(Martingale("red", 2, factor), spins).stakes == stakes


class FieldAndLay(Strategy):
    def bet(self, view):
        return [Bet("field", 10), Bet("lay-4", 20)]


def test_a_goal_that_standing_bets_take_away_again_does_not_count():
    # The field wins on 16 throws, but 3 are fours, which lose the lay. After the other 13 the lay
    # is played out, and wins 2 times in 3.
    options = {"rounds": 1, "stop_win": 10}
    answer = exact("craps", FieldAndLay, **options)
    assert answer.endings["stop-win"] == pytest.approx(13 / 36)
    # A 4 loses the lay and wins the field, which is no gain. After any of the 5s, 6s and 8s, the
    # lay's win only makes up for the field.
    assert answer.p_goal == pytest.approx(13 / 36 * 2 / 3)
    both = compare("craps", [FieldAndLay, "flat"], sessions=500, seed=1, **options)
    run = both.results[0]
    kept = sum(run.session(n).net >= 10 for n in range(500)) / 500
    assert run.p_goal == kept == -both.differences[0].p_goal < run.endings["stop-win"]
    assert answer.warnings == run.warnings == ()


def test_a_goal_that_is_won_after_the_last_round_counts():
    options = {"on": "pass", "rounds": 1, "stop_win": 1}
    assert exact("craps", "flat", **options).p_goal == pytest.approx(244 / 495)
    assert solve("craps", bankroll=1, **options).value == pytest.approx(244 / 495)


def test_each_visit_to_a_casino_has_its_own_goal(tmp_path):
    def model(casino):
        table = casino.open_table("craps")
        for stop_win in (10, 11):
            table.seat(FieldAndLay, name=str(stop_win), kind="guest", rounds=1, stop_win=stop_win)

    log = tmp_path / "a.jsonl"
    guests = simulate_casino(model, sessions=200, seed=1, log=log)["guest"]
    alone = simulate("craps", FieldAndLay, rounds=1, sessions=200, seed=1)
    nets = [alone.session(n).net for n in range(200)]
    assert guests.p_goal == sum((net >= 10) + (net >= 11) for net in nets) / 400
    assert replay(log).summary.p_goal == guests.p_goal
