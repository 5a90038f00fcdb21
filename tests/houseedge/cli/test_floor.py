import json

import pytest

from houseedge import simulate_floor
from tests.support.floors import SMALL
from tests.support.tables import assert_refused


@pytest.fixture(autouse=True)
def small(tmp_path):
    (tmp_path / "small.toml").write_text(SMALL)


def test_json_is_what_python_gives(cli):
    flags = "--sessions 4 --seed 1 --tables Wheel=1 --bank 90 --risk 10% --json".split()
    done = cli("floor", "small.toml", *flags)
    run = simulate_floor("small.toml", sessions=4, seed=1, tables={"wheel": 1}, bank=90, risk=0.1)
    assert json.loads(done.stdout) == run.to_dict()
    assert (run.bank, run.table_counts) == (90, {"wheel": 1})
    assert "needs at least 36 nights" in done.stderr


def test_the_report_fits_80_columns_and_its_files_are_never_overwritten(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    flags = "--sessions 3 --seed 1 --chart floor.png --log floor.jsonl".split()
    done = cli("floor", "small.toml", *flags)
    assert done.returncode == 0
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "too few nights" in done.stdout
    assert (tmp_path / "floor.png").read_bytes().startswith(b"\x89PNG")
    assert cli("replay", "floor.jsonl").returncode == 0
    assert_refused(cli("floor", "small.toml", "--chart", "floor.png"), "--overwrite")
    assert_refused(cli("floor", "small.toml", "--log", "floor.jsonl"), "--overwrite")


def test_a_users_strategy_is_supplied_by_name(cli, tmp_path):
    (tmp_path / "small.toml").write_text(SMALL + 'strategy = "shy"\n')
    (tmp_path / "shy.py").write_text(
        "from houseedge import Strategy\n"
        "class Shy(Strategy):\n"
        "    def __init__(self, stake): pass\n"
        "    def bet(self, view): return None\n"
    )
    assert_refused(cli("floor", "small.toml"), "players.tourist.strategy", "--strategy NAME=")
    done = cli("floor", "small.toml", "--strategy", "shy=shy.py:Shy", "--sessions", 2, "--json")
    assert json.loads(done.stdout)["mean_staked"] == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--tables", "3"], "NAME=N"),
        (["--tables", "wheel=many"], "tables.wheel.count"),
        (["--sessions", "0"], "from 1 up"),
        (["--chart", "floor.doc"], ".png"),
    ],
)
def test_bad_flags(cli, flags, words):
    assert_refused(cli("floor", "small.toml", *flags), words)


def test_a_schedule_by_flag_with_a_csv_and_a_report(cli, tmp_path):
    (tmp_path / "small.toml").write_text(SMALL)
    flags = "--tables wheel=1,3 --sessions 2 --csv a.csv --report a.html --json".split()
    assert json.loads(cli("floor", "small.toml", *flags).stdout)["tables"]["wheel"]["schedule"] == [
        1,
        3,
    ]
    assert "mean_theoretical_win" in (tmp_path / "a.csv").read_text()
    assert "1 to 3 wheel" in (tmp_path / "a.html").read_text()
    assert_refused(cli("floor", "small.toml", "--tables", "wheel=1,2,3"), "wheel.count", "2 hours")
