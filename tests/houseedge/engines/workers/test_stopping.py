"""Logged runs whose workers are stopped midway."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from houseedge import replay, simulate, simulate_floor
from houseedge.files.writing import write_all
from houseedge.journal import writing
from scenarios.casino_night import EXAMPLE

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

ROOT = Path(__file__).parents[4]
CHUNK = 128
STALLING = """
import signal, sys, time
from pathlib import Path
from houseedge import Bet, Strategy, simulate

signal.signal(signal.SIGINT, signal.default_int_handler)
log, *stalls = sys.argv[1:]

class Stalls(Strategy):
    def bet(self, view):
        if str(view.session) in stalls and view.round == 50:
            Path(f"stalled-{view.session}").touch()
            time.sleep(600)
        return Bet("red", 1)

simulate(strategy=Stalls, sessions=256, rounds=100, seed=1, workers=2, log=log)
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.slow
def test_a_floor_that_loses_a_worker_comes_out_the_same_and_replays(tmp_path):
    options, log = {"sessions": 6, "seed": 3}, tmp_path / "floor.jsonl.zst"
    parts, drafts = tmp_path / "floor.jsonl.zst.parts", set()

    def begun(count):
        drafts.update(parts.glob("*-draft-*.zst"))
        return len(drafts) >= count or running.done()

    with (
        ThreadPoolExecutor(1) as thread,
        LocalCluster(
            host="127.0.0.1",
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=tmp_path,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        running = thread.submit(
            simulate_floor, EXAMPLE, scheduler=client, workers=2, log=log, **options
        )
        wait_for(lambda: begun(2))
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        wait_for(lambda: begun(3))
        disturbed = running.result(timeout=120)

    assert len(drafts) == 3, "one of the two chunks is begun again"
    assert not list(parts.glob("*draft*"))
    calm = simulate_floor(EXAMPLE, log=tmp_path / "calm.jsonl.zst", **options)
    assert disturbed.to_dict() | {"log": None} == calm.to_dict() | {"log": None}
    replayed, expected = replay(log), replay(tmp_path / "calm.jsonl.zst")
    assert replayed.ok
    assert replayed.to_dict() | {"log": None} == expected.to_dict() | {"log": None}


def test_ctrl_c_just_as_a_part_is_listed_loses_nothing(tmp_path, monkeypatch):
    def write_and_interrupt(file, data):
        write_all(file, data)
        if b'"event":"part"' in data:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(writing, "write_all", write_and_interrupt)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            simulate(sessions=8, rounds=5, seed=1, workers=2, log=tmp_path / "run.jsonl")
    finally:
        signal.signal(signal.SIGINT, before)
    found = replay(tmp_path / "run.jsonl")
    assert found.incomplete
    assert list(found.session_numbers)[:4] == [0, 1, 2, 3]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "stalls"),
    [("run.jsonl", [60, 188]), ("run.jsonl.zst", [60]), ("run.jsonl.gz", [188])],
    ids=["both in progress", "the second done but not listed", "the first listed"],
)
def test_ctrl_c_keeps_the_finished_sessions_of_chunks_in_progress(tmp_path, name, stalls):
    log, parts = tmp_path / name, tmp_path / f"{name}.parts"
    ends = {0: CHUNK, CHUNK: 2 * CHUNK} | {stall - stall % CHUNK: stall for stall in stalls}

    def is_stuck():
        assert process.poll() is None
        done = len(list(parts.glob(f"part-{'?' * 12}.*")))
        return len(list(tmp_path.glob("stalled-*"))) == len(stalls) == 2 - done

    command = [sys.executable, "-c", STALLING, name, *map(str, stalls)]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stderr=subprocess.PIPE) as process:
        try:
            wait_for(is_stuck)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=120)[1]
        finally:
            process.kill()

    found = replay(log)
    assert found.incomplete
    assert "was interrupted" in found.problem
    assert not found.unfinished
    assert not list(parts.glob("*draft*"))
    kept = list(found.session_numbers)
    assert kept == sorted(set(kept))
    for first, end in ends.items():
        chunk = [number for number in kept if first <= number < first + CHUNK]
        # A worker is killed with its last batch of lines, a few sessions' worth, unwritten.
        unwritten = 8 if end in stalls else 0
        assert chunk == list(range(first, first + len(chunk)))
        assert end - unwritten <= first + len(chunk) <= end
    whole = simulate(on="red", stake=1, sessions=256, rounds=100, seed=1, engine="loop")
    for number, story in zip(kept, found.sessions(kept), strict=True):
        assert [each.net for each in story.players.values()] == [whole.session(number).net]
