"""A log has one writer, and a writer that fails says what it kept."""

import io
import re
import sys
from fractions import Fraction

import pytest

from houseedge import Bet, Flat, InputError, Strategy, replay, simulate
from tests.support import logs
from tests.support.tables import assert_refused

needs_limits = pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on a file's size")


def within(python, size, *arguments):
    code = (
        "import resource; from houseedge.cli.main import main; "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size})); main()"
    )
    return python("-B", "-c", code, "simulate", "--seed", 1, *arguments, fresh=True)


@needs_limits
@pytest.mark.parametrize(
    ("name", "size", "workers"),
    [
        ("a.jsonl", 100_000, 1),
        ("a.jsonl.gz", 8192, 1),
        ("a.jsonl.zst", 8192, 1),
        ("a.jsonl.zst", 8192, 2),
    ],
)
def test_a_full_disk_keeps_as_many_events_as_it_says(python, tmp_path, name, size, workers):
    done = within(python, size, "coin", "--rounds", 10, "--workers", workers, "--log", name)
    assert_refused(done, "cannot write", f"{name} holds")
    found = replay(tmp_path / name)
    assert found.incomplete
    assert f"{found.events:,}" == re.search(r"holds (\S+) events", done.stderr)[1]
    assert ("log to a .jsonl.zst" in done.stderr) == (name == "a.jsonl")
    last = max(found.session_numbers)
    same = simulate("coin", rounds=10, sessions=last + 1, seed=1, engine="loop")
    assert found.session(last).players["flat"] == same.session(last)


@needs_limits
def test_a_disk_too_full_for_the_header_keeps_nothing(python):
    done = within(python, 100, "five-reel-slot", "--log", "a.jsonl.zst")
    assert_refused(done, "cannot write a.jsonl.zst", "no event was kept")


def test_nothing_is_promised_of_a_stream_that_fails():
    class Full(io.StringIO):
        def write(self, text):
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match="No space left on device; the log is incomplete"):
        simulate("coin", sessions=1, log=Full())


@pytest.mark.parametrize("workers", [1, 2])
def test_a_second_run_cannot_write_the_same_log(tmp_path, workers):
    log, refusals = tmp_path / "a.jsonl", []
    (part := tmp_path / "a.jsonl.parts" / "part-000000000000.jsonl").parent.mkdir()
    part.touch()

    class Intruder:
        def info(self, event, **fields):
            if event == "departure":
                with pytest.raises(InputError, match="another run is writing") as refusal:
                    simulate("coin", Flat, sessions=4, log=log, overwrite=True, workers=workers)
                refusals.append(refusal)

    first = simulate("coin", sessions=10, seed=1, log=log, logger=Intruder())
    assert (len(refusals), part.exists()) == (10, True)
    assert logs.played(replay(log).summary) == logs.played(first)
    simulate("coin", sessions=2, log=log, overwrite=True, workers=workers)
    assert replay(log).ok


@pytest.mark.parametrize("command", ["replay", "report"])
def test_reading_shows_its_progress_through_a_log_and_its_parts(
    cli, tmp_path, monkeypatch, command
):
    import tqdm

    simulate("coin", sessions=4, rounds=5, log=tmp_path / "a.jsonl", workers=2)
    size, bars = sum(f.stat().st_size for f in tmp_path.rglob("*.jsonl")), []

    class Shown(tqdm.tqdm):
        def __init__(self, **options):
            super().__init__(**options | {"disable": False})
            bars.append(self)

    monkeypatch.setattr(tqdm, "tqdm", Shown)
    assert cli(command, "a.jsonl").returncode == 0
    assert (bars[0].n, bars[0].total) == (size, size)


@pytest.mark.parametrize(
    ("stake", "asked"), [(Fraction(10, 3), "10/3"), (1e-20, "0.00000000000000000001")]
)
def test_a_requested_stake_is_logged_exactly(tmp_path, stake, asked):
    class Asks(Strategy):
        def bet(self, view):
            return Bet("heads", stake)

    log = tmp_path / "a.jsonl"
    simulate("coin", Asks, chip=0.01, sessions=1, rounds=1, log=log)
    records = logs.read(log)
    assert records[logs.find(records, "adjustment")]["asked"] == asked
    assert replay(log).ok
