"""Keeps a few warm processes for the lab's jobs, and stops or replaces one that will not finish."""

import asyncio
import json
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, NamedTuple

from houseedge.lab.jobs import Workspace

MEMORY = 2 << 30
_GRACE = 1.0
"""The seconds that an interrupted job has to end, before its process is killed."""
_HEAD_START = 2.0
_MOST_PREPARING = 300
_TOO_LONG = (
    "this was stopped after {:g} seconds; ask for fewer sessions or rounds or, if it ran your "
    "code, look for a loop that never ends"
)
_CRASHED = "the process that was working on this ended suddenly; if it ran your code, check that"


class Order(NamedTuple):
    function: str
    asked: dict[str, Any]


class Reply(NamedTuple):
    """JSON, or with a `filename` a download. A worker that is `spent` must be replaced."""

    body: bytes
    status: int = 200
    filename: str | None = None
    spent: bool = False

    @classmethod
    def failure(cls, message: str, status: int = 400, **more: object) -> "Reply":
        return cls(json.dumps({"error": message, **more}).encode(), status)


class _Process:
    def __init__(self, workspace: Workspace) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "houseedge.lab.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
            # Even a plain word may be taken for a file's name, so a shared lab works where none is.
            cwd=workspace.folder if workspace.shared else None,
            start_new_session=True,
        )
        self._prepared_at = 0.0
        self.send(workspace)

    def send(self, message: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has ended, as `reply` will find
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def reply(self) -> asyncio.Future[Reply]:
        return asyncio.get_running_loop().run_in_executor(None, self._read)

    def _read(self) -> Reply:
        assert self._process.stdout
        try:
            while (reply := pickle.load(self._process.stdout)) is None:
                self._prepared_at = time.monotonic()
        except (EOFError, pickle.UnpicklingError):
            return Reply.failure(_CRASHED)._replace(spent=True)
        return Reply(*reply)

    async def finishes(self, reply: asyncio.Future[Reply], seconds: float) -> bool:
        """The time counts from the last compiling or solving, which a first run may need."""
        start = time.monotonic()
        while not reply.done():
            since = min(max(start, self._prepared_at), start + _MOST_PREPARING)
            if (left := since + seconds - time.monotonic()) <= 0:
                return False
            await asyncio.wait([reply], timeout=left)
        return True

    def kill(self) -> None:
        """With any processes that it started."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()


async def _fails_soon(reply: asyncio.Future[Reply]) -> bool:
    """An interrupted job says which line it had reached."""
    await asyncio.wait([reply], timeout=_GRACE)
    return reply.done() and reply.result().status != 200


class Workers:
    """The first starts at once. The others wait for it, so as not to slow the first answer."""

    def __init__(self, workspace: Workspace, count: int = 2) -> None:
        self._workspace, self._count = workspace, count
        self._processes = [_Process(workspace)]
        self._idle = asyncio.LifoQueue[_Process]()
        self._tasks = set[asyncio.Task[None]]()

    def start(self) -> None:
        self._in_background(self._begin())

    async def _begin(self) -> None:
        await self._enlist(self._processes[0])
        await asyncio.sleep(_HEAD_START)
        self._top_up()

    def stop(self) -> None:
        self._count = 0
        while self._processes:
            self._processes.pop().kill()

    async def answer(self, order: Order, seconds: float) -> Reply:
        """If this is cancelled the job is stopped, while another worker takes the next."""
        process = await self._idle.get()
        process.send(order)
        reply = process.reply()
        try:
            if await process.finishes(reply, seconds):
                return reply.result()
            process.send(None)
            where = json.loads(reply.result().body) if await _fails_soon(reply) else {}
            return Reply.failure(_TOO_LONG.format(seconds), at=where.get("at"))
        finally:
            self._in_background(self._take_back(process, reply))

    async def _take_back(self, process: _Process, reply: asyncio.Future[Reply]) -> None:
        if not reply.done():
            process.send(None)
        if await process.finishes(reply, _GRACE) and not reply.result().spent:
            self._idle.put_nowait(process)
        elif process in self._processes:
            self._processes.remove(process)
            process.kill()
            self._top_up()

    def _top_up(self) -> None:
        while len(self._processes) < self._count:
            self._processes.append(_Process(self._workspace))
            self._in_background(self._enlist(self._processes[-1]))

    async def _enlist(self, process: _Process) -> None:
        await process.reply()  # it is warm
        self._idle.put_nowait(process)

    def _in_background(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
