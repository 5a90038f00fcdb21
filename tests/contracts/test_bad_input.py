"""Inputs that once gave a traceback or took far too long. `benchmarks.fuzz` looks for more."""

import gzip
import sys
from fractions import Fraction

import pytest
import zstandard

from houseedge import (
    InputError,
    fairness,
    load_game,
    odds,
    query,
    replay,
    simulate,
    simulate_floor,
)
from houseedge.history import reading
from houseedge.journal.schema import MAX_BLANK_BYTES
from tests.support import logs
from tests.support.tables import assert_refused

COIN = '[wheel]\nup = 1\ndown = 1\n[wagers]\nup = { on = "up", odds = 1 }\n'
FLOOR = (
    'hours = 1\n[tables.t]\ngame = "coin"\nseats = 2\n[players.p]\narrivals = 5\nstay_minutes = 5\n'
)
HEXADECIMAL = "0x" + "f" * 4000


@pytest.fixture
def log(tmp_path):
    simulate("coin", sessions=1, rounds=1, seed=1, log=tmp_path / "run.jsonl")
    return tmp_path / "run.jsonl"


@pytest.fixture
def toml(tmp_path):
    def write(text, name="mine.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress])
def test_a_log_that_unpacks_to_endless_empty_lines(log, pack):
    sound, blank = log.read_bytes(), pack(b"\n" * 1_000_000) * 2000
    log.write_bytes(pack(sound) + blank)
    assert "empty lines fill more than" in replay(log).problem
    log.write_bytes(blank + pack(sound))
    with pytest.raises(InputError, match="empty lines fill more than"):
        replay(log)


def test_empty_lines_up_to_the_limit_are_no_change(log):
    clean = replay(log)
    log.write_bytes(b"\n" * MAX_BLANK_BYTES + log.read_bytes())
    assert replay(log) == clean


def test_a_part_that_is_listed_twice_is_queried_once(log):
    header, *_, end = logs.read(log)
    part = {"event": "part", "file": log.name, "events": end["events"], "sha256": end["sha256"]}
    main = log.with_name("main.jsonl")
    logs.forge(main, [header, part, part | {"file": f"./{log.name}"}, end])
    answer = query(main, "SELECT count(*) FROM bets")
    assert answer.rows == [(1,)]
    assert "listed twice" in answer.problem


def test_a_log_with_a_vast_table(log):
    header, arrival, *_, end = logs.read(log)
    arrivals = [arrival | {"player": f"p{n}", "seat": n} for n in range(20_000)]
    logs.forge(log, [header, *arrivals, arrival | {"seat": 7}, end])
    logs.assert_bad_line(log, 20_002, "seat 20000")


def test_a_log_with_very_many_kinds_of_player(log, capsys):
    header, *rest = logs.read(log)
    terms = header["players"]["flat"]
    header["players"] |= {f"k{n}": terms | {"bankroll": n // 2} for n in range(4000)}
    replay(logs.forge(log, [header, *rest])).show()
    assert "k3998, k3999: " in capsys.readouterr().out


def test_a_log_whose_balance_is_past_any_float(log):
    header, arrival, bet, staked, roll, settlement, paid, _, end = logs.read(log)
    header["chip"], net = "1/3", 100 * 10**400
    header["tables"][0]["game"]["states"][0]["wagers"]["heads"]["pays"][0]["odds"] = "1e400"
    won = [settlement | {"net": net}, paid | {"change": net + 100, "balance": net + 10_000}]
    found = replay(logs.forge(log, [header, arrival, bet, staked, roll, *won, end]))
    assert found.to_dict()["unfinished"] == {"flat": round(Fraction(net + 10_000, 3))}


@pytest.mark.parametrize("sql", ["SELECT '\udce9'", "SELECT INTERVAL 2000000000 MONTH"])
def test_sql_that_python_and_duckdb_cannot_pass_between_them(log, sql):
    with pytest.raises(InputError, match="the query failed"):
        query(log, sql).to_dict()


def test_a_run_of_too_many_tosses_is_refused_before_it_is_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_RESULTS", 1000)
    (path := tmp_path / "tosses.txt").write_text("HT" * 100_000)
    listed = []
    monkeypatch.setattr(reading, "Entries", lambda cells, *_: listed.append(cells))
    with pytest.raises(InputError, match="at most 1,000 results"):
        fairness(path, "coin")
    assert not listed


@pytest.mark.parametrize(
    "line",
    [
        f"on = {HEXADECIMAL}",
        f"tables = [{HEXADECIMAL}]",
        "on = " + "9" * 5000,
        "on = 1e" + "9" * 30,
    ],
    ids=["hexadecimal", "in a list", "decimal", "exponent"],
)
def test_a_number_too_long_to_print_in_a_file(toml, line):
    with pytest.raises(InputError, match="a number of over 1,000 digits"):
        simulate_floor(toml(FLOOR + line), sessions=1)


@pytest.mark.parametrize(
    "value", [HEXADECIMAL, f"[{HEXADECIMAL}]", "9" * 400 + "+1j"], ids=["alone", "list", "complex"]
)
def test_a_number_too_long_to_print_in_a_call(value):
    with pytest.raises(InputError, match="has no wager"):
        simulate("coin", f"flat(on={value})", sessions=1)


UNLIKE = [f'"1/{10**25 + n}"' for n in range(300)]
WITH_UNLIKE_FRACTIONS = {
    "prizes": "[prizes]\n"
    + "".join(f"p{n} = {{ weight = 1, prize = {prize} }}\n" for n, prize in enumerate(UNLIKE)),
    "odds": "[dice]\nsides = 300\n"
    + "".join(f"[[wagers.w]]\ntotal = {n}\nodds = {net}\n" for n, net in enumerate(UNLIKE, 1)),
    "weights": f"[dice]\nfaces = {[1] * 300}\nweights = [{', '.join(UNLIKE)}]\n"
    "[wagers]\nw = { total = 1, odds = 1 }",
}


@pytest.mark.parametrize("what", WITH_UNLIKE_FRACTIONS)
def test_fractions_whose_sum_is_too_long_to_print(toml, what):
    with pytest.raises(InputError, match=f"has {what} whose common denominator passes 1e100"):
        load_game(toml(WITH_UNLIKE_FRACTIONS[what]))


def test_two_hundred_small_denominators_are_within_the_limit(toml):
    rows = "".join(f'p{n} = {{ weight = 1, prize = "1/{n}" }}\n' for n in range(1, 201))
    returned = sum(Fraction(1, n) for n in range(1, 201)) / 200
    assert odds(toml("[prizes]\n" + rows))["ticket"].house_edge == 1 - returned


@pytest.mark.skipif(sys.platform == "win32", reason="any name after ~ is taken for a user's")
def test_a_name_that_starts_with_a_tilde_is_a_file(toml, log, monkeypatch):
    monkeypatch.chdir(toml(COIN, "~$coin.toml").parent)
    assert load_game("~$coin.toml").wagers == ("up",)
    assert replay(log.rename("~$run.jsonl")).ok
    floor = toml(FLOOR.replace('"coin"', '"~$coin.toml"'))
    assert simulate_floor(floor, sessions=1, seed=1).sessions == 1


def test_a_name_in_a_floor_cannot_break_a_line(toml):
    with pytest.raises(InputError, match=r"'a\\nb' cannot be a name"):
        simulate_floor(toml(FLOOR.replace("tables.t", 'tables."a\\nb"')), sessions=1)


def test_a_floor_that_names_an_impossible_file(toml):
    with pytest.raises(InputError, match="cannot be a file's name"):
        simulate_floor(toml(FLOOR.replace('"coin"', '"a\\u0000.toml"')), sessions=1)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, a file's name must be Unicode")
def test_a_game_whose_file_name_is_not_utf8_can_be_logged(toml, tmp_path):
    simulate(toml(COIN, "caf\udce9.toml"), sessions=1, log=tmp_path / "run.jsonl")
    assert replay(tmp_path / "run.jsonl").summary.game == "caf?"


def test_probabilities_that_miss_one_are_not_rescaled(cli, tmp_path):
    wheel = '[wheel]\nbig = 0.01\nlose = {}\n[wagers]\na = [{{ on = "big", odds = 40 }}]\n'
    (tmp_path / "short.toml").write_text(wheel.format(0.9))
    assert_refused(cli("odds", "short.toml"), "wheel", "add up to 0.91")
    (tmp_path / "whole.toml").write_text(wheel.format(0.99))
    assert "59/100" in cli("odds", "whole.toml").stdout


def test_a_second_column_of_pockets_is_named(cli, tmp_path):
    rows = "".join(f"{n},{n * 7 % 37},5,{n * 11 % 37}\n" for n in range(1, 30))
    (tmp_path / "bets.csv").write_text(f"Spin,Number,Stake,Landed\n{rows}")
    assert_refused(cli("fairness", "bets.csv"), "'Landed')", "--column")


def test_an_output_may_start_with_a_tilde(cli, tmp_path):
    assert cli("simulate", "--sessions", 1, "--log", "~zz.jsonl").returncode == 0
    assert (tmp_path / "~zz.jsonl").exists()


def test_amounts_that_a_summary_could_not_hold_are_refused(cli):
    vast = ["simulate", "--chip", "1e18", "--rounds", 3, "--sessions", 9, "--stake", "1e299"]
    assert_refused(cli(*vast, "--bankroll", "1e309"), "at most 1e300")
    assert cli(*vast, "--bankroll", "1e300", "--report", "a.html").returncode == 0
