"""Floors and the agents, against the first release, which is taken from this clone's history."""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import Figure, seconds
from houseedge import simulate_floor

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "555156c"
BUSY = str(Path(__file__).with_name("busy_floor.toml"))
SMALL = str(ROOT / "tests/golden/release-1/casino_night.toml")
_AGENTS = {"game": "american-roulette", "strategy": "martingale", "engine": "agents"}
WORK: list[tuple[str, float, str, dict[str, Any]]] = [
    ("A floor of 5 tables and 240 visitors", 2, "simulate_floor", {"floor": BUSY, "sessions": 10}),
    ("A floor of short visits", 2, "simulate_floor", {"floor": SMALL, "sessions": 30}),
    ("The agents, 100 rounds", 1, "simulate", _AGENTS | {"sessions": 400}),
    ("The agents, 5 rounds", 1, "simulate", _AGENTS | {"sessions": 3000, "rounds": 5}),
]
_SERVER = """
import json, sys, houseedge
for line in sys.stdin:
    name, options = json.loads(line)
    run = getattr(houseedge, name)(**options, seed=1, workers=1)
    print(json.dumps(run.to_dict()), flush=True)
"""


def _server(folder: Path | str) -> "subprocess.Popen[str]":
    """A Python that imports the houseedge in this folder, and stays warm between calls."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-c", _SERVER]
    return subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True)


def _call(server: Any, name: str, options: dict[str, Any]) -> Any:
    print(json.dumps([name, options]), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


def _same_figures(then: Any, now: Any) -> bool:
    """Later releases add keys, and may word things otherwise."""
    if isinstance(then, dict):
        return all(
            _same_figures(value, now[key]) for key, value in then.items() if key != "warnings"
        )
    if isinstance(then, list):
        return len(then) == len(now) and all(map(_same_figures, then, now))
    if isinstance(then, int | float):
        return math.isclose(then, now)
    return type(then) is type(now)


def measure() -> Iterator[Figure]:
    with ExitStack() as stack:
        old = stack.enter_context(tempfile.TemporaryDirectory())
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=old, check=True)
        servers = [stack.enter_context(_server(folder)) for folder in (old, ROOT)]
        for title, target, name, options in WORK:
            calls = [partial(_call, server, name, options) for server in servers]
            assert _same_figures(*(call() for call in calls))
            then, now = (time / options["sessions"] * 1000 for time in seconds(*calls))
            detail = f"{now:.3g} against {then:.3g} ms a session"
            yield Figure(f"{title}, against release 1", then / now, target, detail=detail)

    long = partial(simulate_floor, BUSY, sessions=80, seed=1)
    one, default = seconds(partial(long, workers=1), long, repeats=2)
    yield Figure("A long floor run by default, against one core", one / default, 1.5)
