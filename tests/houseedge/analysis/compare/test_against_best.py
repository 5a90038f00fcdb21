"""Comparisons with the best play, exact sweeps, ranges, and picking a sweep's best cell."""

import json
import math

import pytest
from matplotlib.figure import Figure

from houseedge import InputError, compare, exact, simulate, sweep, write_report

ROULETTE = "american-roulette"
LIMITED = {"bankroll": 57, "stop_win": 43, "table_max": 30, "rounds": "unlimited"}
SHORT = {"bankroll": 20, "stop_win": 10, "rounds": 12}


def test_bold_play_falls_short_of_the_best(capsys):
    both = compare(ROULETTE, "bold", on="red", against_best=True, engine="exact", **LIMITED)
    assert [run.p_goal for run in both] == pytest.approx([0.521184584, 0.521579321], abs=1e-9)
    assert both.solution.value == pytest.approx(both["best"].p_goal, abs=1e-12)
    assert both.difference("bold", "best").p_goal == pytest.approx(-0.000394737, abs=1e-9)
    both.show()
    printed = " ".join(capsys.readouterr().out.split())
    assert "best reaches the goal more often" in printed
    assert "Points short of it" in printed
    assert "bold 0.0395" in printed
    assert "95%" not in printed
    assert "can pass it" not in printed


def test_a_system_that_passes_the_best_off_its_grid_is_explained(capsys):
    table = {"bankroll": 7.5, "stop_win": 7.5, "rounds": 1, "on": "red", "engine": "exact"}
    compare(ROULETTE, "bold", against_best=True, **table).show()
    assert "A smaller --step" in " ".join(capsys.readouterr().out.split())
    assert compare(ROULETTE, "bold", against_best=True, step=0.5, **table)["best"].p_goal > 0.47


def test_the_best_play_is_simulated_and_logged_like_any_other(cli):
    line = "compare --strategy bold --against-best --bankroll 57 --stop-win 43 --table-max 30"
    found = json.loads(
        cli(*line.split(), *"--sessions 400 --seed 1 --log a.jsonl --json".split()).stdout
    )
    bold, best = found["results"]
    assert (bold["strategy"], best["strategy"], best["warnings"]) == ("bold", "best", [])
    assert found["solution"]["value"] == pytest.approx(0.548233, abs=1e-6)
    assert abs(best["p_goal"] - 0.548233) < 4 * math.sqrt(0.25 / 400)
    assert json.loads(cli("replay", "a.jsonl", "--json").stdout)["ok"]


def test_the_best_play_is_solved_at_each_point_and_is_never_picked():
    table = {"bankroll": 50, "stop_win": 50, "rounds": "unlimited", "on": "red", "engine": "exact"}
    over = {"table_max": [10, 50]}
    swept = sweep(ROULETTE, {"best": "flat"}, over, against_best=True, best="p_goal", **table)
    assert [cell.strategy for cell in swept.cells] == ["best", "best play"] * 2
    assert [each.value for each in swept.solutions] == pytest.approx([0.371262944, 18 / 38])
    assert (swept.best.strategy, swept.best.tied) == ("best", ("best, table_max=50",))


def test_points_that_share_a_problem_share_its_solution():
    over = {"game": ["coin", "dice"], "stake": [3, 6]}
    first, second, third, _ = sweep(
        "coin", "flat", over, against_best=True, engine="exact", **SHORT
    ).solutions
    assert first is second
    assert (first.game, third.game) == ("coin", "dice")


def test_an_exact_sweep_gives_exacts_own_answers(tmp_path):
    swept = sweep(ROULETTE, "martingale", {"stake": "1..4"}, engine="exact", best="p_goal", **SHORT)
    chances = [exact(ROULETTE, "martingale", stake=n, **SHORT).p_goal for n in range(1, 5)]
    assert swept.to_frame()["p_goal"].tolist() == chances
    assert swept.cells[2].difference.p_goal == chances[2] - chances[0]
    best = swept.to_dict()["best"]
    assert best["settings"] == {"stake": chances.index(max(chances)) + 1}
    assert (best["value"], best["seed"], best["clear"]) == (max(chances), None, True)
    [line, *_] = swept.plot(Figure().subplots(), "p_goal").lines
    assert list(line.get_ydata()) == [100 * chance for chance in chances]
    with pytest.raises(InputError, match="no sessions to replay"):
        swept.comparison.replay([0])
    assert f"{chances[2]:.1%}" in write_report(swept, tmp_path / "a.html").read_text("utf-8")


def test_engines_can_be_swept_side_by_side(capsys):
    swept = sweep(
        "coin", "flat", {"engine": ["exact", "loop"]}, sessions=200, seed=1, best="p_ahead", **SHORT
    )
    swept.show()
    assert swept.best.tied
    low, high = swept.comparison.difference("flat, engine=loop", "flat, engine=exact").intervals[
        "p_ahead"
    ]
    assert low < 0 < high


def test_the_winner_is_measured_again_on_a_fresh_seed():
    swept = sweep(
        ROULETTE, "flat", {"stake": [1, 10]}, best="p_goal", sessions=2000, seed=1, **SHORT
    )
    best = swept.best
    again = simulate(ROULETTE, "flat", stake=10, sessions=2000, seed=best.seed, **SHORT)
    assert (best.settings, best.clear, best.swept_value) == (
        {"stake": 10},
        True,
        swept.cells[1].run.p_goal,
    )
    assert (best.value, best.interval) == (again.p_goal, again.intervals["p_goal"])
    assert best.seed != 1


@pytest.mark.slow
def test_luck_is_not_reported_as_skill():
    """Every number is as good as any other, so the leader's lead is all luck."""
    table = {"sessions": 150, "rounds": 1, "engine": "loop", "best": "p_ahead"}
    picks = [sweep(ROULETTE, "flat", {"on": range(1, 9)}, seed=s, **table).best for s in range(25)]
    error = math.sqrt(1 / 38 * 37 / 38 / 150 / 25)
    assert sum(best.swept_value for best in picks) / 25 > 1 / 38 + 4 * error
    assert abs(sum(best.value for best in picks) / 25 - 1 / 38) < 4 * error
    assert sum(best.clear for best in picks) <= 2


@pytest.mark.parametrize(
    ("figure", "stake"),
    [
        ("p_ruin", 1),
        ("max:p_ruin", 10),
        ("Expected-Net", 1),
        ("mean_rounds", 1),
        ("min:mean_rounds", 10),
    ],
)
def test_which_way_is_better(figure, stake):
    swept = sweep(ROULETTE, "flat", {"stake": [1, 10]}, best=figure, engine="exact", **SHORT)
    assert swept.best.settings == {"stake": stake}


def test_a_measure_can_be_the_figure(capsys):
    options = {"measure": "multiple", "best": "multiple", "rounds": 2, "sessions": 300, "seed": 1}
    swept = sweep("coin", "martingale", {"param.factor": [2, 9]}, **options)
    assert (swept.best.settings, swept.best.clear) == ({"param.factor": 9}, True)
    assert swept.best.value == swept.best.run.measures["multiple"]
    swept.show()
    assert "The highest multiple" in capsys.readouterr().out


def test_the_command_says_when_the_leaders_are_level(cli):
    line = "compare --sweep on=red,black,17 --best p_ahead --rounds 1 --sessions 500 --seed 1"
    printed = " ".join(cli(*line.split()).stdout.split())
    assert "Measured again on the fresh seed" in printed
    assert printed.partition("cannot be told apart from: ")[2].count("flat, on=") == 1


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("stake=1..4", [1, 2, 3, 4]),
        ("stake=1..6:2,10", [1, 3, 5, 10]),
        ("stake=0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("on=35..36", ["35", "36"]),
    ],
)
def test_ranges(text, values, cli):
    found = json.loads(
        cli("compare", "--sweep", text, *"--engine exact --rounds 1 --json".split()).stdout
    )
    assert [value for row in found["results"] for value in row["settings"].values()] == values


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--sweep stake=5..1", "runs backwards"),
        ("--sweep stake=0.1..0.5", "needs a step"),
        ("--sweep stake=1..5:0", "above zero"),
        ("--sweep stake=1..1e30", "at most 1,000 runs"),
        ("--sweep stake=1,2 --best p_gaol", "did you mean 'p_goal'"),
        ("--sweep stake=1,2 --best p_goal", "--stop-win"),
        ("--sweep stake=1,2 --best mean_drawdown --engine exact", "no drawdowns"),
        ("--sweep stake=1,2 --engine exact --bank 50", "takes no bank"),
        ("--sweep stake=1,2 --step 2", "--against-best"),
        ("--strategy flat --strategy kelly --best p_ahead", "add a --sweep"),
        ("--strategy flat --against-best", "--stop-win"),
        ("--strategy flat --against-best --stop-win 5 --bank 500", "leave out --bank"),
    ],
)
def test_bad_input(flags, words, cli):
    done = cli("compare", *flags.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr


def test_an_exact_answer_as_a_data_frame():
    frame = exact("coin", "flat", rounds=2, stake=0.5).to_frame()
    assert frame.to_dict("list") == {
        "final_balance": [99, 100, 101],
        "net": [-1, 0, 1],
        "probability": [0.25, 0.5, 0.25],
    }
