"""Runs a trial in a Python of its own, where it leaves no trace in a well-meant strategy's files.

It is no defence against hostile code, and does not see what a library does from C.
"""

import builtins
import io
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from games.errors import HouseEdgeError

_PROGRAM = f"""
import pickle, sys
sys.path[:], job = pickle.load(sys.stdin.buffer)
from {__name__} import answer
answer(job)
"""
_ACTS = ("os.", "shutil.", "socket.", "subprocess.", "sqlite3.")
_HARMLESS = ("os.listdir", "os.scandir", "os.walk", "os.putenv", "os.unsetenv", "os.add_dll_")
_open = open


def in_other_processes(job: Callable[[], str], hash_seeds: Sequence[int]) -> list[str]:
    """What the job gives under each seed of text's hashes. Nothing, if it cannot be sent."""
    from houseedge.engines.workers.shipping import pickle_with_users_code

    try:
        packed = pickle.dumps((sys.path, pickle_with_users_code(job)))
    except HouseEdgeError:
        return []

    def run(hash_seed: int) -> subprocess.CompletedProcess[bytes]:
        environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
        command = [sys.executable, "-c", _PROGRAM]
        return subprocess.run(command, input=packed, env=environment, capture_output=True)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, len(hash_seeds))) as pool:
        return [done.stdout.decode() for done in pool.map(run, hash_seeds) if not done.returncode]


def answer(packed: bytes) -> None:
    """The other process's part. What the job writes is thrown away, and it does not sleep."""
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    builtins.open = io.open = _open_to_discard
    time.sleep = lambda seconds: None
    job = pickle.loads(packed)
    sys.addaudithook(_refuse_changes)
    output.write(job().encode())


def _open_to_discard(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    if not isinstance(file, int) and set(mode) & set("wax"):
        file, mode = os.devnull, mode.replace("x", "w")
    return _open(file, mode, *arguments, **options)


def _refuse_changes(event: str, arguments: tuple[Any, ...]) -> None:
    """Any other way to change the world ends that session of the trial."""
    if event == "open":
        path, _, flags = arguments
        changes = path != os.devnull and flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
    else:
        changes = event.startswith(_ACTS) and not event.startswith(_HARMLESS)
    if changes:
        raise PermissionError(f"{event} is not allowed in a trial")
