import dataclasses
import decimal
import json
import os
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

import houseedge
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.workers.pools import spread


def test_a_plain_script_can_use_workers_without_a_main_guard(python, tmp_path):
    (tmp_path / "script.py").write_text(
        "from houseedge import Bet, Strategy, simulate\n"
        "class Dicey(Strategy):\n"
        "    def bet(self, view): return Bet('heads', view.rng.randint(1, 3))\n"
        "runs = [simulate('coin', Dicey, rounds=2, seed=1, workers=n) for n in (1, 2)]\n"
        "print(runs[0] == runs[1], runs[1].engine)\n"
    )
    done = python("script.py", fresh=True)
    assert (done.stdout, done.stderr) == ("True loop\n", "")


def test_a_daemonic_process_plays_its_workers_share_itself(python, tmp_path):
    (tmp_path / "pooled.py").write_text(
        "import multiprocessing, houseedge\n"
        "def net(workers):\n"
        "    run = dict(sessions=6, seed=1, workers=workers, log=f'{workers}.jsonl')\n"
        "    return houseedge.simulate(**run).mean_net, houseedge.replay(run['log']).ok\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.Pool(1) as pool:\n"
        "        print(pool.apply(net, [2]) == (net(1)[0], True))\n"
    )
    done = python("pooled.py", fresh=True)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_local_workers_write_a_log_in_parts(tmp_path):
    log = tmp_path / "run.jsonl"
    run = houseedge.simulate(sessions=20, rounds=5, seed=1, workers=2, log=log)
    records = [json.loads(line)["event"] for line in log.read_text().splitlines()]
    assert records == ["header", "part", "part", "end"]
    assert houseedge.replay(log).to_dict()["mean_net"] == run.mean_net


@pytest.mark.parametrize("threads", [True, False])
def test_workers_see_the_callers_settings_run_after_run(threads, tmp_path, monkeypatch):
    def settings(*chunk):
        return decimal.getcontext().prec, os.getcwd(), os.environ["HOUSEEDGE_TEST"], sys.path[0]

    for digits in (5, 6):
        (folder := tmp_path / str(digits)).mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("HOUSEEDGE_TEST", str(digits))
        with decimal.localcontext(prec=digits):
            assert set(spread(settings, [(0, 1)] * 4, 2, threads=threads)) == {settings()}


CACHES = """
import functools
from houseedge import Bet, Strategy

class Step: pass

@functools.cache
def step(name): return Step()

@functools.lru_cache(8)
def fibonacci(n): return 1 if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

class S(Strategy):
    def __init__(self): self.at = step("first")
    @functools.cached_property
    def base(self): return 2
    @functools.cache
    def extra(self): return 100 * (self.at is step("first"))
    def bet(self, view): return Bet("red", self.base * fibonacci(4) + self.extra())
"""


@pytest.mark.parametrize("folder", ["mine", "site-packages"])
def test_cached_functions_and_markers_reach_workers(folder, python, tmp_path):
    (tmp_path / folder).mkdir()
    source = CACHES if folder == "mine" else CACHES + "FIRST = step('first')"
    (tmp_path / folder / "caches.py").write_text(source)
    done = python(
        "-c",
        f"import sys; sys.path.append({folder!r}); import caches, houseedge\n"
        "options = dict(rounds=1, sessions=4, bankroll=999, engine='loop', workers=2)\n"
        "print(houseedge.simulate(strategy=caches.S, **options).mean_staked)",
    )
    assert (done.stdout, done.stderr) == ("110.0\n", "")


def test_generated_methods_are_still_understood_on_a_worker():
    @attrs.frozen
    class Step:
        units: int = attrs.field(default=1, validator=attrs.validators.ge(0))

    @dataclasses.dataclass
    class Steps(houseedge.Strategy):
        taken: list = dataclasses.field(default_factory=list)

        def bet(self, view):
            return houseedge.Bet("red", Step().units)

    assert list(spread(lambda *_: Inspection(Steps()).obstacles, [(0, 1)], 2)) == [[]]


ENDLESS = """
import os, time
from houseedge.engines.workers.pools import spread

def job(first, count):
    os.write(1, b"playing\\n")
    time.sleep(120)
    os.write(1, b"still playing\\n")
    os._exit(0)

list(spread(job, [(0, 1), (1, 1)], 2))
"""


@pytest.mark.parametrize("end", [subprocess.Popen.terminate, subprocess.Popen.kill])
def test_workers_end_with_their_run(end):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    root = Path(__file__).parents[4]
    with subprocess.Popen([sys.executable, "-c", ENDLESS], cwd=root, **pipes) as run:
        started = [run.stdout.readline() for _ in range(2)]
        end(run)
        # The pipe ends only when every process that shares it has.
        assert (started, run.stdout.read()) == ([b"playing\n"] * 2, b"")
