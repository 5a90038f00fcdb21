import csv
import json

import pytest

from houseedge import Bet, Strategy, TakeDown, backtest
from tests.support import logs
from tests.support.tables import assert_refused

RUN = ["simulate", "--strategy", "martingale", "--rounds", 10, "--sessions", 40, "--seed", 1]


@pytest.fixture
def ran(cli):
    return json.loads(cli(*RUN, "--log", "run.jsonl", "--json").stdout)


def test_json_has_the_verdict_beside_the_summary(cli, ran):
    done = cli("replay", "run.jsonl", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["ok"], found["problem"]) == (0, True, None)
    assert ran.keys() <= found.keys()
    for key in ("seed", "sessions", "p_ahead", "mean_net", "worst_net", "quantiles", "endings"):
        assert found[key] == found["players"]["martingale"][key] == ran[key]


def test_damage_is_status_1_with_the_line(cli, ran, tmp_path):
    records = logs.read(tmp_path / "run.jsonl")
    at = logs.find(records, "settlement", session=3)
    logs.write(tmp_path / "run.jsonl", logs.altered(records, at, net=12345))
    for extra in ([], ["--json"], ["--session", 3], ["--session", 9], ["--strategy", "flat"]):
        done = cli("replay", "run.jsonl", *extra)
        assert done.returncode == 1
        assert f"line {at + 1}: expected net {records[at]['net']}" in done.stderr
    found = json.loads(cli("replay", "run.jsonl", "--json").stdout)
    assert (found["ok"], found["line"], found["sessions"]) == (False, at + 1, 3)


def test_another_strategy_takes_the_top_level(cli, ran):
    flat = json.loads(cli(*RUN[:1], *RUN[3:], "--on", "odd", "--engine", "loop", "--json").stdout)
    other = ["replay", "run.jsonl", "--strategy", "flat", "--on", "odd"]
    found = json.loads(cli(*other, "--json").stdout)
    assert (found["strategy"], found["mean_net"]) == ("flat", flat["mean_net"])
    assert found["players"]["martingale"]["mean_net"] == ran["mean_net"]
    assert "(logged)" in cli(*other).stdout

    def rolls(*arguments):
        story = json.loads(cli(*arguments, "--session", 5, "--json").stdout)["session"]
        return [round["outcome"] for round in story["rounds"]]

    assert rolls(*other) == rolls("replay", "run.jsonl")
    assert "1 on odd" in cli(*other, "--session", 5).stdout


def test_a_flag_alone_changes_just_that(cli, ran):
    direct = json.loads(cli(*RUN, "--stop-loss", 3, "--json").stdout)
    found = json.loads(cli("replay", "run.jsonl", "--stop-loss", 3, "--json").stdout)
    assert (found["strategy"], found["mean_net"]) == ("martingale", direct["mean_net"])
    assert direct["mean_net"] != ran["mean_net"]


def test_a_what_if_is_saved_and_its_worst_session_shown(cli, ran, tmp_path):
    files = "--csv", "rows.csv", "--save-log", "new.jsonl"
    assert "Less the logged play" in cli("replay", "run.jsonl", "--stop-loss", 3, *files).stdout
    with open(tmp_path / "rows.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert sum(float(row["logged_net"]) for row in rows) == pytest.approx(40 * ran["mean_net"])
    worst = min(rows, key=lambda row: float(row["net"]))["session"]
    for log in (["run.jsonl", "--stop-loss", 3], ["new.jsonl"]):
        done = cli("replay", *log, "--session", "worst")
        assert (done.returncode, done.stdout.split(".")[0]) == (0, f"Session {worst}")


def test_bad_requests(cli, ran):
    assert_refused(cli("replay", "run.jsonl", "--session", 40), "no session 40", "0-39")
    assert_refused(cli("replay", "run.jsonl", "--session", "x"), "whole number")
    assert_refused(cli("replay", "run.jsonl", "--strategy", "flat", "--player", "x"), "martingale")
    assert_refused(cli("replay", "run.jsonl", "--strategy", "flat", "--rule", "p=1"), "keeps")


def test_a_game_at_the_console_can_be_played_again(cli, python):
    play = ["play", "merry-seven", "--seed", 1, "--log", "a.jsonl"]
    python("-m", "houseedge", *play, stdin="10\n3\ny\n20\n7\nn\n")
    found = json.loads(cli("replay", "a.jsonl", "--strategy", "flat", "--json").stdout)
    assert (found["ok"], found["mean_rounds"], found["mean_staked"]) == (True, 2, 2)
    assert found["players"]["person"]["mean_staked"] == 30


class Shooter(Strategy):
    def bet(self, view):
        return {
            1: [Bet("pass", 50), Bet("come", 5)],
            2: [Bet("come", 5), Bet("place-8", 6), TakeDown("pass")],
            3: [TakeDown("place-8")],
        }.get(view.round)


def test_a_session_in_words(cli, tmp_path):
    (tmp_path / "dice.txt").write_text("2 2\n3 3\n1 3\n3 4\n")
    options = {"table_max": 10, "sessions": 10, "log": tmp_path / "a.jsonl"}
    backtest(tmp_path / "dice.txt", game="craps", strategy=Shooter, **options)
    assert cli("replay", "a.jsonl", "--session", 0).stdout.splitlines()[1:-1] == [
        "Round 1: 2+2",
        "  Shooter: 50 on pass becomes 10: over the table maximum",
        "  Shooter: 5 on come refused: there is no point yet",
        "  Shooter: 10 on pass stands; balance 90",
        "Round 2 (on 4): 3+3",
        "  Shooter: take-down on pass refused: a contract bet cannot be taken down",
        "  Shooter: 10 on pass stands, 5 on come moves to come-6, 6 on place-8 stands; balance 79",
        "Round 3 (on 4): 1+3",
        "  Shooter: 6 on place-8 taken down",
        "  Shooter: 10 on pass wins 10, 5 on come-6 stands; balance 105",
        "Round 4: 3+4",
        "  Shooter: 5 on come-6 loses; balance 105",
    ]
