"""The process that does a lab's jobs, one at a time, and so runs users' code.

It reads pickles from standard input: the workspace, and then an `Order` for each job, or None to
interrupt the latest. It answers each order with one `Reply`, and sends None while it compiles
a kernel or solves a game.
"""

import io
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path
from pkgutil import resolve_name
from types import FrameType
from typing import IO

import msgspec

from agents.strategy_calls import explain
from games.errors import HouseEdgeError
from houseedge.catalog import SOLVING
from houseedge.display.blocks import clipped
from houseedge.lab.jobs import Download, Workspace
from houseedge.lab.workers import MEMORY, Order, Reply

_TICK = 0.02
_MOST_PRINTED = 10_000
_OUT_OF_MEMORY = (
    f"this needed more than the lab's {MEMORY >> 30} GB of memory; look for a list or a number "
    "that grows without end, or ask for less"
)


def _is_inside(frame: FrameType | None, *modules: str) -> bool:
    """Whether a call that is under way is in a module whose name starts so."""
    calls = traceback.walk_stack(frame) if frame else ()
    return any(str(each.f_globals.get("__name__")).startswith(modules) for each, _ in calls)


def _signal_main_thread() -> None:
    """Only a signal to that very thread ends a sleep or a wait, and Windows has none."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


class _Printed(io.StringIO):
    """The start of what a user's code prints."""

    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED - self.tell()])
        return len(text)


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
        while True:
            time.sleep(_TICK if self._working_on else 5 * _TICK)
            if order := self._working_on:
                frames = sys._current_frames().values()
                if any(_is_inside(frame, "numba.core.compiler") for frame in frames):
                    self._send(None)
                elif order is self._unwanted:
                    _signal_main_thread()
                elif any(_is_inside(frame, *SOLVING) for frame in frames):
                    self._send(None)

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        """Never where it would leave a library half loaded: `_watch` will try again."""
        unwanted = self._working_on and self._working_on is self._unwanted
        if unwanted and not _is_inside(frame, "importlib", "numba", "llvmlite"):
            self._unwanted = None
            raise KeyboardInterrupt

    def _reply(self, order: Order) -> Reply:
        printed = _Printed()
        try:
            with redirect_stdout(printed):
                try:
                    self._working_on = order
                    answer = resolve_name(order.function)(order.asked, self._workspace)
                finally:
                    self._working_on = None
            if isinstance(answer, Download):
                return Reply(answer.data, filename=answer.name)
            if isinstance(answer, dict) and printed.tell():
                answer = {**answer, "printed": printed.getvalue()}
            return Reply(msgspec.json.encode(answer))
        except BaseException as error:  # a user's code may even call `exit()`
            if spent := any(isinstance(cause, MemoryError) for cause in _causes(error)):
                message = _OUT_OF_MEMORY
            else:
                message = str(error) if isinstance(error, HouseEdgeError) else explain(error)
            more = {"at": self._line_of(error), "printed": printed.getvalue()}
            return Reply.failure(clipped(message, 2000), 400, **more)._replace(spent=spent)

    def _line_of(self, error: BaseException) -> int | None:
        """The line of the editor's code at which it was raised."""
        folder, file = self._workspace.folder.resolve(), self._workspace.file
        own = file.resolve() if file and self._workspace.kind == "strategy" else None
        for cause in reversed(list(_causes(error))):
            calls = traceback.walk_tb(cause.__traceback__)
            places = [(frame.f_code.co_filename, line) for frame, line in calls]
            if isinstance(cause, SyntaxError):
                places.append((cause.filename or "", cause.lineno or 1))
            for name, line in reversed(places):
                if Path(name) == own or Path(name).is_relative_to(folder):
                    return line
        return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _limit_memory() -> None:
    """Only Linux enforces this."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


def main() -> None:
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A user's `input` and `print` must not touch the pipes.
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    _limit_memory()
    _Worker(orders, replies).serve()


if __name__ == "__main__":
    main()
