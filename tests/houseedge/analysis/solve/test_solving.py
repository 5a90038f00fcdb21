"""`solve` as users meet it: its strategy, its display, its command and its refusals."""

import csv
import json
import math
import re

import pytest
from matplotlib.figure import Figure

from games import Craps, Game, Outcome, Payoff, Paytable
from houseedge import Bet, Capped, InputError, Leave, exact, rehearse, replay, simulate, solve

ROULETTE = "american-roulette"
SMALL = {"bankroll": 6, "goal": 15, "rounds": 8, "table_max": 4}
CRAPS = {"on": ["pass", "pass-odds"], "bankroll": 3, "goal": 8, "rounds": "unlimited"}


@pytest.mark.parametrize(("game", "options"), [(ROULETTE, SMALL), ("craps", CRAPS)])
def test_the_strategy_plays_alike_on_every_engine(game, options, tmp_path):
    best = solve(game, **options)
    run = simulate(game, best.strategy, engine="table", sessions=20_000, seed=1, **best.options)
    assert abs(run.p_goal - best.value) < 4 * math.sqrt(best.value * (1 - best.value) / 20_000)
    for more in ({"engine": "loop", "workers": 2}, {"log": tmp_path / "a.jsonl"}):
        other = simulate(game, best.strategy, sessions=60, seed=1, **more, **best.options)
        assert [other.session(n) for n in range(60)] == [run.session(n) for n in range(60)]
    assert replay(tmp_path / "a.jsonl").ok


def test_it_can_be_rehearsed_and_wrapped():
    best = solve(ROULETTE, on="red", bankroll=25, goal=100, rounds="unlimited")
    assert rehearse(best.strategy, ["red", "red"], **best.options).stakes == [25, 50]
    assert exact(ROULETTE, Capped(best.strategy, at=10), **best.options).p_goal < best.value


def test_with_rounds_to_spare_it_does_not_idle():
    best = solve(ROULETTE, on="red", bankroll=50, goal=100, rounds=100)
    assert (best.value, best.move()) == (pytest.approx(18 / 38), Bet("red", 50))


def test_a_goal_caps_what_counts_and_a_stop_win_does_not():
    game = Paytable("long shot", {"win": 1, "lose": 1}, {"win": {"win": 9}})
    table = {"bankroll": 1, "rounds": 1, "maximise": "mean"}
    assert solve(game, stop_win=3, **table).value == pytest.approx(5)
    assert solve(game, goal=4, **table).value == pytest.approx(2)


def test_a_goal_that_is_met_with_money_still_at_stake_must_be_kept():
    best = solve("craps", on=["pass", "come"], bankroll=3, goal=5, rounds="unlimited")
    played = exact("craps", best.strategy, **best.options)
    kept = sum(p for balance, p in played.distribution.items() if balance >= 5)
    assert best.value == pytest.approx(kept)
    assert solve("craps", **CRAPS).warnings == ()


def test_a_policy_plays_on_its_own_terms_by_default():
    best = solve("coin", bankroll=3, goal=8, rounds=5)
    played = exact("coin", best.strategy)
    assert (played.p_goal, played.warnings) == (pytest.approx(best.value), ())


def test_a_cut_card_is_not_passed_over():
    with pytest.raises(InputError, match="fresh shoe"):
        solve("baccarat", rule={"penetration": 0.5}, goal=101, rounds=1)


def test_other_terms_draw_a_warning():
    best = solve("coin", rule={"p": 0.6}, **SMALL)
    assert exact("coin", best.strategy, **best.options).warnings == ()
    for change in ({"rule": {"p": 0.5}}, {"rounds": 3}, {"bankroll": 100}):
        [warning] = exact("coin", best.strategy, **best.options | change).warnings
        assert "coin (p=0.6) with --bankroll 6 --table-max 4 --stop-win 9 --rounds 8" in warning


def test_moves_beyond_what_was_solved():
    best = solve("coin", rule={"p": 0.6}, bankroll=10, rounds=2, maximise="log")
    assert best.move(0) == solve("coin", **SMALL).move(20) == Leave()
    with pytest.raises(InputError, match="cannot come up"):
        best.move(500)


def test_the_table_and_the_grid_are_printed(cli):
    line = "solve --game coin --rule p=0.6 --bankroll 6 --goal 16 --rounds 4 --step 2 --table-max 7"
    printed = " ".join(cli(*line.split()).stdout.split())
    best = solve("coin", rule={"p": 0.6}, bankroll=6, goal=16, rounds=4, step=2, table_max=7)
    assert f"chance of reaching 16 is {100 * best.value:.9g}%" in printed
    assert "on any wager, and stakes from 2 to 6 in steps of 2" in printed
    assert "Balance 4 left 3 left 2 left 1 left Chance" in printed
    assert " 10 " in printed
    assert "leave" in printed
    assert "<table" in best._repr_html_()


def test_the_command_writes_its_files_and_says_how_to_play(cli, tmp_path):
    line = "solve --game craps --rule odds=2 --on pass --on odds --bankroll 3 --goal 6 --rounds 4"
    done = cli(*line.split(), *"--save best.json --csv a.csv --chart a.png".split())
    assert "1 on pass" in done.stdout
    flags = done.stdout.partition("To play it: houseedge simulate ")[2].split()
    played = json.loads(cli("exact", *flags, "--json").stdout)
    found = json.loads(cli(*line.split(), "--json").stdout)
    assert (played["p_goal"], played["warnings"]) == (pytest.approx(found["value"]), [])
    assert (found["wagers"], found["step"], found["goal"]) == (["pass", "pass-odds"], 1, 6)
    with (tmp_path / "a.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {"pass", "pass-odds", ""} == {row["wager"] for row in rows}
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "already exists" in cli(*line.split(), "--save", "best.json").stderr
    assert "itself an input" in cli("simulate", *flags, "--csv", "best.json", "--overwrite").stderr


def test_the_charts_hold_the_stakes():
    best = solve("coin", rule={"p": 0.6}, **SMALL)
    stakes = best.plot(Figure().subplots()).images[0].get_array()
    assert stakes.shape == (8, 14)
    assert [stakes[7, 5], stakes[0, 11]] == [best.move(6, 8).stake, 3]
    best = solve("coin", rule={"p": 0.6}, **SMALL | {"rounds": "unlimited"})
    [line] = best.plot(Figure().subplots()).lines
    assert line.get_xydata().tolist() == [[balance, 1] for balance in range(1, 15)]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--goal 100", "not above the bankroll"),
        ("--goal 0", "not above the bankroll"),
        ("--goal -5", "negative"),
        ("", "no goal to reach"),
        ("--goal 200 --stop-win 5", "only one"),
        ("--maximise mean --rounds unlimited", "unbounded"),
        ("--goal 200 --credit unlimited", "table maximum"),
        ("--goal 200 --credit unlimited --table-max 5 --rounds unlimited", "stop-loss"),
        ("--maximise median", "goal, mean, log"),
        ("--maximise log --bankroll 0 --credit 5", "no logarithm"),
        ("--goal 200 --step 0", "above zero"),
        ("--goal 200 --step 0.001 --chip 0.01", "whole number of chips"),
        ("--goal 200 --step 7 --table-max 5", "no multiple of the step"),
        ("--goal 200 --on purple", "no wager"),
        ("--goal 200 --save best.txt", ".json"),
        ("--goal 200 --game blackjack", "advise"),
        ("--goal 200 --rounds 1e9", "fewer rounds"),
        ("--goal 200 --chip 1e-18", "larger chip"),
        ("--goal 1e30 --rounds unlimited", "no --step would fit"),
        ("--goal 200 --game craps", "--on"),
    ],
)
def test_bad_input(flags, words, cli):
    done = cli("solve", *flags.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"utility": math.log}, "balance of 0 fails with ValueError"),
        ({"utility": lambda balance: math.inf if balance == 9 else 0}, "balance of 9 is inf"),
        ({"utility": lambda balance: math.nan}, "is nan"),
        ({"utility": lambda balance: 10**400}, "finite number"),
        ({"utility": lambda balance: None}, "is None"),
        ({"utility": 3}, "must be a function"),
        ({"utility": abs, "maximise": "mean"}, "either"),
        ({"on": []}, "no wager"),
        ({"stake": 2}, "no option 'stake'"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(InputError, match=words):
        solve("coin", **SMALL, **options)


def test_a_game_of_many_prizes_is_sized_by_them():
    prizes = Paytable("raffle", dict.fromkeys(range(3000), 1), {"ticket": lambda n: n - 1})
    with pytest.raises(InputError, match="bets and results; --step 2 would fit"):
        solve(prizes, bankroll=2000, goal=2001, rounds=1)


def test_bets_that_never_end_are_refused():
    class Limbo(Game):
        wagers = ("held",)

        def outcomes(self, state):
            return {Outcome("only"): 1}

        def payoff(self, state, wager, outcome):
            return Payoff(0, "held")

    assert solve(Limbo(), **SMALL).value == 0
    with pytest.raises(InputError, match="win for ever"):
        solve(Craps(winners_stay=True), on="place-4", rounds=2, bankroll=2, utility=abs)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("coin", {"bankroll": 10**6, "goal": 2 * 10**6, "rounds": 3}),
        ("craps", {"on": ["pass", "pass-odds"], "bankroll": 50, "goal": 100, "rounds": 2}),
        ("coin", {"bankroll": 50, "goal": 100, "step": 1e-6, "chip": 1e-6, "rounds": 1}),
    ],
)
def test_the_step_that_is_named_does_fit(game, options):
    with pytest.raises(InputError, match="too large") as refusal:
        solve(game, **options)
    step = re.search(r"--step ([\d.]+) would fit", str(refusal.value))[1]
    assert 0.2 < solve(game, **options | {"step": step}).value <= 0.5 + 1e-12
