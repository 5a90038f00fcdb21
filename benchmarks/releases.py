"""Runs the same call on the first release, which is taken from this clone's history, and here."""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import seconds

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "555156c"
_SERVER = """
import json, sys, houseedge
for line in sys.stdin:
    name, options = json.loads(line)
    run = getattr(houseedge, name)(**options, seed=1, workers=1)
    print(json.dumps(run.to_dict()), flush=True)
"""


@contextmanager
def against_first_release() -> Iterator[Callable[[str, dict[str, Any]], list[float]]]:
    """Gives a function that times a call then and now, once it has seen the same figures."""
    with ExitStack() as stack:
        old = stack.enter_context(tempfile.TemporaryDirectory())
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=old, check=True)
        servers = [stack.enter_context(_server(folder)) for folder in (old, ROOT)]

        def timed(name: str, options: dict[str, Any]) -> list[float]:
            calls = [partial(_call, server, name, options) for server in servers]
            assert _same_figures(*(call() for call in calls))
            return seconds(*calls)

        yield timed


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
