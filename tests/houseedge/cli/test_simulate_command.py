import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.tables import assert_refused

ROOT = Path(__file__).parents[3]


def test_json_is_one_object_and_warnings_go_to_standard_error(cli):
    done = cli("simulate", "--strategy", "martingale", "--on", 17, "--seed", 1, "--json")
    summary = json.loads(done.stdout)
    assert (summary["seed"], summary["sessions"], summary["engine"]) == (1, 10_000, "table")
    assert summary["warnings"][0] in done.stderr


def test_the_report_states_the_rules_and_the_seed(cli):
    done = cli("simulate", "--when-short", "Stop", "--sessions", "1e3", "--seed", 0)
    assert "1,000 sessions, seed 0" in done.stdout
    assert "when-short: stop" in " ".join(done.stdout.split())


def test_a_users_class_takes_its_arguments(cli):
    own = f"{ROOT / 'examples' / 'tripler.py'}:Tripler"
    done = cli("simulate", "--strategy", own, "--stake", 2.5, "--on", 17, "--rounds", 1, "--json")
    summary = json.loads(done.stdout)
    assert (summary["engine"], summary["worst_net"], summary["best_net"]) == ("table", -2.5, 87.5)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--on 37", "no wager '37'"),
        ("--sessions 0", "from 1 up"),
        ("--sessions 2.5", "whole number"),
        ("--stake -1", "above zero"),
        ("--stake 0", "above zero"),
        ("--stake nan", "finite number"),
        ("--table-min 10 --table-max 5", "above the maximum"),
        ("--bankroll 0", "cannot cover"),
        ("--bankroll 0.001 --chip 0.01", "whole number of chips"),
        ("--credit -5", "negative"),
        ("--rounds unlimited --credit unlimited", "nothing would end"),
        ("--when-short borrow", "all-in, restart, stop"),
        ("--strategy martingal", "'martingale'"),
        ("--strategy missing.py:S", "cannot read"),
        ("--game rulette", "roulette"),
        ("--param speed=2", "no argument 'speed'"),
        ("--rule sides", "NAME=VALUE"),
        ("--engine table --log a.jsonl", "cannot keep a log"),
        ("--engine loop --bank 100", "finite bank"),
        ("--workers 0", "from 1 up"),
        ("--seed -1", "from 0 up"),
        ("--sesions 5", "--sessions"),
    ],
)
def test_a_bad_option_gets_one_line(cli, arguments, words):
    assert_refused(cli("simulate", *arguments.split()), words)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("class S(:", "line 1"),
        ("import nowhere", "nowhere"),
        ("class S: pass", "subclass of houseedge.Strategy"),
        ("from houseedge import Strategy\nclass S(Strategy): pass", "lacks bet()"),
        (
            "from houseedge import Strategy\nclass S(Strategy):\n def bet(s, v): return s.stak",
            "S failed in session 0, round 1: AttributeError: 'S' object has no attribute 'stak' "
            "(mine.py, line 3: def bet(s, v): return s.stak)",
        ),
    ],
)
def test_a_faulty_strategy_file_gets_one_line(cli, tmp_path, source, words):
    (tmp_path / "mine.py").write_text(source)
    assert_refused(cli("simulate", "--strategy", "mine.py:S"), words)


def test_a_log_is_never_overwritten_unasked(cli, tmp_path):
    (log := tmp_path / "a.jsonl").write_text("precious")
    assert_refused(cli("simulate", "--sessions", 1, "--log", log), "already exists")
    assert log.read_text() == "precious"
    assert cli("simulate", "--sessions", 1, "--log", log, "--overwrite").returncode == 0
    assert log.read_text().startswith('{"seq":0,"event":"header"')


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_cleanly_and_closes_the_log(tmp_path):
    log = tmp_path / "a.jsonl"
    command = [sys.executable, "-m", "houseedge", "simulate", "--sessions", "1e6", "--log", log]
    # A shell starts background jobs with SIGINT ignored, and children inherit that.
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.PIPE, cwd=ROOT, preexec_fn=listen) as process:
        while process.poll() is None and not (log.exists() and log.stat().st_size > 200_000):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].split() == [b"interrupted"]
    assert process.returncode == 130
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert (lines[-1]["status"], lines[-1]["events"]) == ("interrupted", len(lines) - 2)


@pytest.mark.parametrize("file", ["games.py", "agents/__init__.py", "agents/player.py"])
def test_a_users_own_games_or_agents_is_named(python, tmp_path, file):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("")
    assert_refused(
        python("-m", "houseedge", "simulate", fresh=True), str(tmp_path / file), "rename"
    )


def test_output_suits_a_console_without_unicode(python):
    done = python(
        "-m",
        "houseedge",
        "simulate",
        "--engine",
        "loop",
        "--sessions",
        40,
        env={"PYTHONIOENCODING": "ascii"},
    )
    assert done.returncode == 0
    assert "Ahead" in done.stdout
    assert "\\u" not in done.stdout


def test_csv_has_a_row_for_each_session(cli, tmp_path):
    done = cli("simulate", "--sessions", 40, "--rounds", 9, "--csv", "a.csv", "--json")
    heading, *rows = (line.split(",") for line in (tmp_path / "a.csv").read_text().splitlines())
    nets = [int(row[heading.index("net")]) for row in rows]
    assert sum(nets) / 40 == json.loads(done.stdout)["mean_net"]
    assert_refused(cli("simulate", "--sessions", "1e7", "--csv", "b.csv"), "at most 1,000,000")
