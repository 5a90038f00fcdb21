"""A real Dask scheduler and workers, started on loopback."""

import decimal
import json
import os
import platform
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from distributed import Client

import houseedge
from scenarios.casino_night import EXAMPLE
from tests.support.tables import assert_refused

ROOT = Path(__file__).parents[4]


class Cluster:
    def __init__(self, folder, root=ROOT, workers=2):
        self.folder, self.root, self.processes = folder, root, []
        file = folder / "scheduler.json"
        self._start("scheduler", "--port", "0", "--scheduler-file", file)
        self.workers = [self.add_worker(file) for _ in range(workers)]
        self.client = Client(scheduler_file=str(file), timeout=120, set_as_default=False)
        self.client.wait_for_workers(workers, timeout=120)
        self.address = self.client.scheduler.address

    def add_worker(self, file):
        return self._start("worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny")

    def _start(self, role, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", role, *local, *arguments]
        env = os.environ | {"PYTHONPATH": str(self.root)}
        process = subprocess.Popen(command, cwd=self.folder, env=env, stderr=subprocess.DEVNULL)
        self.processes.append(process)
        return process

    def close(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.close()


def test_a_users_file_runs_on_workers_that_cannot_see_it(cluster, cli, tmp_path):
    (tmp_path / "steps_of_mine.py").write_text("def step(n):\n    return [1, 2, 5][n]\n")
    (tmp_path / "mine.py").write_text(
        "import attrs\nfrom houseedge import Bet, Strategy\nfrom steps_of_mine import step\n"
        "@attrs.define\nclass S(Strategy):\n    n: int = 0\n"
        "    def bet(self, view): return Bet('red', step(self.n))\n"
        "    def update(self, result): self.n = (self.n + result.lost) % 3\n"
    )
    run = ["simulate", "--strategy", "mine.py:S", "--seed", 1, "--sessions", 50_000, "--json"]
    spread = json.loads(cli(*run, "--scheduler", cluster.address).stdout)
    assert spread["engine"] == "table"
    assert spread == json.loads(cli(*run).stdout)


def test_workers_write_parts_that_replay_and_query_as_one_log(cluster, tmp_path):
    options = {"strategy": "martingale", "sessions": 150, "rounds": 10, "seed": 2}
    log = tmp_path / "run.jsonl.zst"
    run = houseedge.simulate(scheduler=cluster.client, log=log, **options)
    assert len(list((tmp_path / "run.jsonl.zst.parts").iterdir())) > 1
    assert run.mean_net == houseedge.simulate(**options).mean_net
    replayed = houseedge.replay(log).to_dict()
    assert (replayed["ok"], replayed["mean_net"], replayed["sessions"]) == (True, run.mean_net, 150)


@pytest.mark.slow
def test_sweeps_and_a_floor_come_out_as_they_do_locally(cluster):
    def evening(casino, gift):
        guest = casino.open_table("coin").seat("flat", rounds=5)
        casino.bank.transfer(guest, gift, reason="gift")

    def both(**where):
        options = {"sessions": 2000, "seed": 1, **where}
        swept = houseedge.sweep("coin", ["flat", "martingale"], {"stake": [1, 5]}, **options)
        floor = houseedge.simulate_floor(EXAMPLE, sessions=4, seed=1, **where)
        grid = houseedge.sweep_casino(evening, {"gift": [0, 1, 2]}, sessions=7, seed=1, **where)
        return swept.to_dict(), floor.to_dict(), grid.to_dict()

    assert both(scheduler=cluster.address) == both()


def test_an_error_on_a_worker_is_the_usual_one(cluster):
    class Fragile(houseedge.Strategy):
        def bet(self, view):
            return houseedge.Bet("red", 1 / (view.round - 3) ** 2)

    with pytest.raises(houseedge.StrategyError, match=r"session 0, round 3.*view\.round - 3"):
        houseedge.simulate(strategy=Fragile, engine="loop", scheduler=cluster.client)


def test_workers_round_and_find_files_as_the_caller_does(cluster, tmp_path, monkeypatch):
    class Reads(houseedge.Strategy):
        def bet(self, view):
            return houseedge.Bet("red", decimal.Decimal(Path("stake").read_text()).quantize(1))

    monkeypatch.chdir(tmp_path)
    Path("stake").write_text("2.9")
    with decimal.localcontext(rounding=decimal.ROUND_DOWN):
        run = houseedge.simulate(strategy=Reads, rounds=1, sessions=9, scheduler=cluster.client)
    assert run.mean_staked == 2
    assert set(cluster.client.run(os.getcwd).values()) == {str(cluster.folder.resolve())}


@pytest.mark.parametrize("change", ["a constant", "no way to tell"])
def test_workers_of_another_version_are_refused(change, tmp_path):
    other = tmp_path / "other"
    for package in ("games", "agents", "houseedge"):
        shutil.copytree(ROOT / package, other / package, ignore=shutil.ignore_patterns("__py*"))
    if change == "a constant":
        streams = other / "agents/streams.py"
        streams.write_text(streams.read_text().replace("OUTCOMES = 0", "OUTCOMES = 9"))
    else:
        (other / "houseedge/engines/versions.py").unlink()
    cluster = Cluster(tmp_path, other, workers=1)
    try:
        with pytest.raises(houseedge.InputError, match="another version of houseedge"):
            houseedge.simulate(sessions=9, engine="loop", scheduler=cluster.client)
    finally:
        cluster.close()


def test_a_worker_on_another_python_is_refused_by_name(cluster):
    def claim(version):
        import platform

        def python_version():
            return version

        platform.python_version = python_version

    cluster.client.run(claim, "3.9.1")
    try:
        with pytest.raises(houseedge.InputError, match=r"worker has Python 3\.9\.1, and this run"):
            houseedge.simulate(sessions=9, engine="loop", scheduler=cluster.client)
    finally:
        cluster.client.run(claim, platform.python_version())


def test_a_closed_client_gets_a_clear_error(cluster):
    (client := Client(cluster.address, set_as_default=False)).close()
    with pytest.raises(houseedge.InputError, match="client is closed"):
        houseedge.simulate(sessions=9, scheduler=client)


def test_a_worker_killed_midway_changes_nothing(cluster):
    options = {"strategy": "martingale", "sessions": 4000, "engine": "loop", "seed": 3}
    busy_when_killed = []

    def kill_one():
        deadline = time.monotonic() + 60
        while not busy_when_killed and time.monotonic() < deadline:
            work = list(cluster.client.processing().values())
            if len(work) == 2 and all(work):
                cluster.workers[0].kill()
                busy_when_killed.append(True)

    killer = threading.Thread(target=kill_one)
    killer.start()
    spread = houseedge.simulate(scheduler=cluster.address, **options)
    killer.join()
    assert busy_when_killed
    assert spread == houseedge.simulate(**options)


def test_an_unreachable_scheduler_gets_a_clear_error(cli, monkeypatch):
    monkeypatch.setattr("houseedge.engines.workers.pools._CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        done = cli("simulate", "--sessions", 10, "--scheduler", address)
    assert_refused(done, "no Dask scheduler answers", address)
