"""Every command checks its files first, saves them next, and prints last."""

import errno
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import houseedge
from tests.support.tables import assert_refused

SMALL = "--rounds 3 --sessions 4 --seed 1 --engine loop"
SIMULATE = f"simulate {SMALL} --game wheel --strategy mine.py:Mine"
COMPARE = f"compare {SMALL} --game wheel --strategy flat --strategy capped(mine.py:Mine)"
FLOOR = "floor floor --sessions 2 --seed 1"
QUERY = 'query run.jsonl FROM"bets"'
COMMANDS = [
    (f"{SIMULATE} --csv", "out.csv", "Ahead"),
    (f"{SIMULATE} --report", "out.html", "Ahead"),
    (f"{COMPARE} --csv", "out.csv", "Ahead"),
    (f"{COMPARE} --chart", "out.svg", "Ahead"),
    (f"{COMPARE} --report", "out.html", "Ahead"),
    (f"{FLOOR} --chart", "out.svg", "nights"),
    (f"{QUERY} --csv", "out.csv", "stake"),
    (f"{QUERY} --parquet", "out.parquet", "stake"),
    ("report run.jsonl --json --report", "out.html", '"ok": true'),
]


@pytest.fixture(autouse=True)
def inputs(cli):
    Path("wheel").write_bytes(
        (Path(__file__).parents[3] / "examples/prize_wheel.toml").read_bytes()
    )
    Path("mine.py").write_text("from houseedge import Flat\nclass Mine(Flat): pass\n")
    Path("floor").write_text(
        'hours = 1\n[tables.a]\ngame = "coin"\nseats = 2\n'
        "[players.b]\narrivals = 3\nstay_minutes = 5\n"
    )
    Path("spins.txt").write_text("1\n2\n3\n")
    houseedge.simulate("coin", rounds=2, sessions=2, seed=1, log="run.jsonl")


@pytest.fixture
def no_work(monkeypatch):
    for name in ("simulate", "compare", "simulate_floor", "query", "replay"):
        monkeypatch.setattr(houseedge, name, lambda *_, **__: pytest.fail("the work began"))


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    "line",
    [
        f"{SIMULATE} --csv wheel",
        f"{SIMULATE} --log ./mine.py",
        f"{COMPARE} --report mine.py",
        f"{COMPARE} --csv wheel",
        f"{FLOOR} --log floor",
        f"{QUERY} --csv run.jsonl",
        f"{QUERY} --parquet run.jsonl",
        "report run.jsonl --report run.jsonl",
        "backtest spins.txt --log spins.txt",
        "play wheel --log wheel",
    ],
)
def test_an_input_is_refused_before_the_work(cli, no_work, line):
    target = Path(line.split()[-1])
    before = target.read_bytes()
    assert_refused(cli(*line.split(), "--overwrite"), "even --overwrite")
    assert target.read_bytes() == before


@pytest.mark.parametrize(("line", "file", "_"), COMMANDS)
def test_a_place_that_cannot_be_written_is_refused_before_the_work(
    cli, no_work, monkeypatch, line, file, _
):
    assert_refused(cli(*line.split(), f"spins.txt/{file}"), "cannot write")
    monkeypatch.setattr(Path, "touch", failing(OSError(errno.EROFS, "Read-only file system")))
    assert_refused(cli(*line.split(), f"new/{file}"), "cannot write", "Read-only")


@pytest.mark.parametrize(("line", "file", "_"), COMMANDS)
def test_a_closed_pipe_loses_no_file(cli, monkeypatch, line, file, _):
    closed = failing(BrokenPipeError(errno.EPIPE, "Broken pipe"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(write=closed, flush=closed))
        assert cli(*line.split(), file).returncode == 141
    assert Path(file).stat().st_size


@pytest.mark.parametrize("line", ["--help", "--version"])
def test_help_into_a_closed_pipe_ends_quietly(cli, monkeypatch, line):
    closed = failing(BrokenPipeError(errno.EPIPE, "Broken pipe"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(write=closed, flush=closed))
        assert cli(line).returncode == 141


@pytest.mark.parametrize(("line", "file", "figures"), COMMANDS)
def test_a_full_disk_loses_neither_the_old_file_nor_the_figures(
    cli, monkeypatch, line, file, figures
):
    Path(file).write_text("old")
    monkeypatch.setattr(os, "fsync", failing(OSError(errno.ENOSPC, "No space left")))
    done = cli(*line.split(), file, "--overwrite")
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(f"error: cannot write {file}: No space left")
    assert figures in done.stdout
    assert file not in done.stdout
    assert (Path(file).read_text(), list(Path().glob(".*"))) == ("old", [])


def test_one_failure_does_not_stop_the_next_file_but_ctrl_c_does(cli, monkeypatch):
    line = f"{SIMULATE} --csv a.csv --report".split()
    monkeypatch.setattr(houseedge.Run, "to_csv", failing(houseedge.InputError("no")))
    assert "Report: a.html" in cli(*line, "a.html").stdout
    monkeypatch.setattr(houseedge.Run, "to_csv", failing(KeyboardInterrupt()))
    done = cli(*line, "b.html")
    assert (done.returncode, "Ahead" in done.stdout, Path("b.html").exists()) == (130, True, False)
