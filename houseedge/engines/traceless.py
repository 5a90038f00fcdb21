"""Plays a strategy in a trial that leaves no trace.

If all that it does can be undone, the trial is played here. Otherwise it gets a Python of its own,
which throws away what it writes. That is no defence against hostile code.
"""

import builtins
import io
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TypeVar

from games.errors import HouseEdgeError
from houseedge.engines.purity.inspection import Inspection
from houseedge.engines.purity.objects import PURE_MODULES

Found = TypeVar("Found")
_CONTAINED = PURE_MODULES.union(
    "csv datetime genericpath io json logging nt ntpath os pandas pathlib pickle posix posixpath "
    "pprint random scipy secrets structlog sys textwrap time uuid warnings".split()
)
"""The libraries that can leave no trace from a trial's own process, but for `_WRITERS_IN_C`."""
_WRITERS_IN_C = frozenset("HDFStore to_clipboard to_feather to_hdf to_orc to_parquet".split())
_PROGRAM = f"""
import pickle, sys
sys.path[:], job = pickle.load(sys.stdin.buffer)
from {__name__} import answer
answer(job)
"""
_ACTS = ("os.", "shutil.", "socket.", "subprocess.", "sqlite3.")
_HARMLESS = ("os.listdir", "os.scandir", "os.walk", "os.putenv", "os.unsetenv", "os.add_dll_")
_open = open


@contextmanager
def undone(inspection: Inspection) -> Iterator[None]:
    """Hides what is printed, and afterwards puts back all that sessions share."""
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        inspection.watch.restore()


def without_trace(job: Callable[[], Found], inspection: Inspection) -> Found | None:
    """What a job that plays the inspected strategy finds. None if it could leave a trace."""
    if not inspection.can_be_undone():
        return next(iter(in_other_processes(job, inspection, [0])), None)
    before = {each.function: each.function.cache_info().misses for each in inspection.watch.caches}
    try:
        with undone(inspection):
            return job()
    finally:
        for function, misses in before.items():
            if function.cache_info().misses != misses:
                function.cache_clear()


def in_other_processes(
    job: Callable[[], Found], inspection: Inspection, hash_seeds: Sequence[int]
) -> list[Found]:
    """Under each seed of text's hashes. Empty if the job cannot be sent, or could leave a trace."""
    from houseedge.engines.workers.shipping import pickle_with_users_code

    if inspection.libraries - _CONTAINED or inspection.names & _WRITERS_IN_C:
        return []
    try:
        packed = pickle.dumps((sys.path, pickle_with_users_code(job)))
    except HouseEdgeError:
        return []

    def run(hash_seed: int) -> subprocess.CompletedProcess[bytes]:
        environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
        command = [sys.executable, "-c", _PROGRAM]
        return subprocess.run(command, input=packed, env=environment, capture_output=True)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, len(hash_seeds))) as pool:
        answers = [done.stdout for done in pool.map(run, hash_seeds) if not done.returncode]
    return [pickle.loads(each) for each in answers if each]


def answer(packed: bytes) -> None:
    """The other process's part. What the job writes is thrown away, and it does not sleep."""
    output = os.dup(1)
    os.dup2(2, 1)  # so that nothing else gets into the answer
    builtins.open = io.open = _open_to_discard
    time.sleep = lambda seconds: None
    with _open(output, "wb") as file:
        job = pickle.loads(packed)
        sys.addaudithook(_refuse_changes)
        pickle.dump(job(), file)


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
