"""A file is written whole or not at all, and never over an input."""

import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from houseedge import InputError, backtest, load_game, query, replay, simulate, write_report
from houseedge.files.writing import save

EXAMPLES = Path(__file__).parents[3] / "examples"
SMALL = {"rounds": 3, "sessions": 4, "seed": 1}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("old", [{}, {"a.csv": b"old"}])
@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space"), InputError)],
)
def test_a_failure_leaves_the_folder_as_it_was(tmp_path, old, failure, raised):
    def pieces():
        yield b"new"
        assert old.items() <= contents(tmp_path).items()
        raise failure

    for name, data in old.items():
        (tmp_path / name).write_bytes(data)
    with pytest.raises(raised):
        save(tmp_path / "a.csv", pieces(), overwrite=True)
    assert contents(tmp_path) == old


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    def pieces():
        (tmp_path / "a").write_bytes(b"theirs")
        yield b"ours"

    with pytest.raises(InputError, match="already exists"):
        save(tmp_path / "a", pieces())
    assert contents(tmp_path) == {"a": b"theirs"}


@posix
def test_links_and_permissions_are_kept(tmp_path):
    link, target = tmp_path / "link", tmp_path / "there" / ("a" * 255)
    link.symlink_to(target)
    save(link, b"first")
    target.chmod(0o600)
    save(link, b"second", overwrite=True)
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"second", 0o600)


@posix
def test_devices_and_pipes_are_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as thread:
        heard = thread.submit(pipe.read_bytes)
        save(pipe, [b"a", b"b"])
    assert (heard.result(), pipe.is_fifo()) == (b"ab", True)


@posix
def test_standard_output_keeps_its_order_even_in_a_file(capfd):
    os.write(1, b"a")
    save("/dev/stdout", b"b", overwrite=True)
    os.write(1, b"c")
    assert capfd.readouterr().out == "abc"


def test_a_read_only_file_is_kept(tmp_path, monkeypatch):
    save(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # as root may write to anything
    with pytest.raises(InputError, match="read-only"):
        save(tmp_path / "a", b"new", overwrite=True)


def test_no_export_replaces_its_log_or_a_part(tmp_path):
    log = tmp_path / "run.jsonl"
    simulate("coin", log=log, workers=2, **SMALL)
    log, part = log.rename(tmp_path / "renamed.jsonl"), next(tmp_path.glob("*.parts/*"))
    os.link(log, alias := tmp_path / "alias")
    before, answer = contents(tmp_path), query(log, "FROM bets")
    for target in (log, alias, part):
        for write in (
            answer.to_csv,
            answer.to_parquet,
            lambda *where: write_report(log, *where),
            lambda *where: write_report(replay(log), *where),
        ):
            with pytest.raises(InputError, match="even --overwrite"):
                write(target, True)
    assert contents(tmp_path) == before


def test_a_log_that_was_read_can_be_made_again(tmp_path):
    for _ in range(2):
        simulate("coin", log=tmp_path / "a.jsonl", overwrite=True, **SMALL)
        assert replay(tmp_path / "a.jsonl").ok


def test_no_output_replaces_a_game_a_strategy_or_a_history_whatever_its_name(tmp_path):
    wheel, mine, spins = tmp_path / "wheel", tmp_path / "mine", tmp_path / "spins"
    wheel.write_bytes((EXAMPLES / "prize_wheel.toml").read_bytes())
    mine.write_text("from houseedge import Flat\nclass Mine(Flat): pass\n")
    spins.write_text("1\n2\n3\n")
    before, game = contents(tmp_path), load_game(wheel)
    run = simulate(game, f"{mine}:Mine", engine="loop", **SMALL)
    for target in (wheel, mine):
        for write in (
            run.to_csv,
            lambda *where: run.replay(0, *where),
            lambda *where: write_report(run, *where),
            lambda log, _: simulate(game, f"{mine}:Mine", log=log, overwrite=True, **SMALL),
        ):
            with pytest.raises(InputError, match="itself an input"):
                write(target, True)
    with pytest.raises(InputError, match="itself an input"):
        backtest(spins, log=spins, overwrite=True)
    assert contents(tmp_path) == before
