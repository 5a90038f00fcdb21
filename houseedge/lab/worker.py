"""The process that does a lab's jobs, one at a time, and so runs users' code.

It reads pickles from standard input: the workspace, and then an `Order` for each job, or None to
interrupt the latest. It answers each order with one `Reply`, and sends None while it compiles.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pkgutil import resolve_name
from types import FrameType
from typing import IO, Any

import msgspec

from agents.strategy_calls import explain
from games.errors import HouseEdgeError
from houseedge.lab.jobs import Download, Workspace
from houseedge.lab.workers import MEMORY, Order, Reply

_TICK = 0.02
_OUT_OF_MEMORY = (
    f"this needed more than the lab's {MEMORY >> 30} GB of memory; look for a list or a number "
    "that grows without end, or ask for less"
)


def _packages(frame: FrameType | None) -> Iterator[str]:
    """Those of the calls that are under way."""
    for each, _ in traceback.walk_stack(frame) if frame else ():
        yield str(each.f_globals.get("__name__")).partition(".")[0]


class _Worker:
    def __init__(self, orders: IO[bytes], replies: IO[bytes]) -> None:
        self._orders, self._replies = orders, replies
        self._workspace: Workspace = pickle.load(orders)
        self._waiting = queue.SimpleQueue[Order]()
        self._sending = threading.Lock()
        self._latest: Order | None = None
        self._working_on: Order | None = None
        self._unwanted: Order | None = None

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        for helper in (self._listen, self._watch):
            threading.Thread(target=helper, daemon=True).start()
        with suppress(Exception):  # the first job will meet the same fault, and report it
            resolve_name("houseedge.lab.figures:warm_up")()
        self._send(Reply(b""))
        while True:
            self._send(self._reply(self._waiting.get()))

    def _send(self, reply: Reply | None) -> None:
        with self._sending:
            pickle.dump(reply, self._replies)
            self._replies.flush()

    def _listen(self) -> None:
        with suppress(EOFError):
            while True:
                if order := pickle.load(self._orders):
                    self._latest = order
                    self._waiting.put(order)
                else:
                    self._unwanted = self._latest
        os._exit(0)  # the server has gone

    def _watch(self) -> None:
        main = threading.main_thread().ident or 0
        while True:
            time.sleep(_TICK if self._working_on else 5 * _TICK)
            if order := self._working_on:
                frames = sys._current_frames()
                if any("numba" in _packages(frame) for frame in frames.values()):
                    self._send(None)
                elif order is self._unwanted and "importlib" not in _packages(frames[main]):
                    signal.raise_signal(signal.SIGINT)

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        """Once for a job, and never where it would leave a library half loaded."""
        unwanted = self._working_on and self._working_on is self._unwanted
        if unwanted and not {"importlib", "numba"}.intersection(_packages(frame)):
            self._unwanted = None
            raise KeyboardInterrupt

    def _reply(self, order: Order) -> Reply:
        try:
            try:
                self._working_on = order
                answer = resolve_name(order.function)(order.asked, self._workspace)
            finally:
                self._working_on = None
            if isinstance(answer, Download):
                return Reply(answer.data, filename=answer.name)
            return Reply(msgspec.json.encode(answer))
        except BaseException as error:  # a user's code may even call `exit()`
            return _failure(error)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _failure(error: BaseException) -> Reply:
    if any(isinstance(cause, MemoryError) for cause in _causes(error)):
        return Reply.failure(_OUT_OF_MEMORY)._replace(spent=True)
    return Reply.failure(str(error) if isinstance(error, HouseEdgeError) else explain(error))


def _limit_memory() -> None:
    """Only Linux enforces this."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


def main() -> None:
    pipes: Any = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A user's `input` and `print` must not touch the pipes.
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    _limit_memory()
    _Worker(*pipes).serve()


if __name__ == "__main__":
    main()
