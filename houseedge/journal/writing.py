"""Writes a log, as JSON Lines, through a structlog logger of its own."""

import hashlib
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import msgspec
import structlog

from games.errors import InputError
from houseedge.files import create, write_all
from houseedge.journal.compression import packer
from houseedge.journal.schema import MOST_LINE_BYTES, End, Header, Status
from houseedge.options import FilePath

_BATCH = 2048
_encode = msgspec.json.Encoder().encode


class Journal:
    """A log being written. As a context manager it closes with the right status, come what may.

    `record` takes an event. The lines are written in batches; `flush` writes them now.
    """

    def __init__(self, path: FilePath, header: Header, overwrite: bool = False) -> None:
        if len(_encode(header)) > MOST_LINE_BYTES - len(b'"seq":0,'):
            raise InputError(
                f"the rules take more than {MOST_LINE_BYTES:,} bytes, the limit for a line of a "
                "log; use fewer outcomes or wagers, or run without a log"
            )
        self.path = Path(path)
        self.end: End | None = None
        self._sink = _Sink(self.path, overwrite)
        # Built directly: `wrap_logger` would inherit the application's configuration and filters.
        self.record = _Logger(self._sink, processors=[_render], context={}).record
        self.flush = self._sink.flush
        self.record(header)
        self.flush()

    def close(self, status: Status = "complete") -> None:
        sink = self._sink
        if sink.file.closed:
            return
        with _uninterrupted(), sink.file:
            sink.flush()
            self.end = End(status, sink.lines - 1, sink.checksum.hexdigest())
            self.record(self.end)
            sink.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        if kind is None:
            self.close()
        else:
            self.close("failed" if issubclass(kind, Exception) else "interrupted")


class _Logger(structlog.BoundLoggerBase):
    def record(self, event: msgspec.Struct) -> None:
        lines, _ = self._process_event("record", None, {"event": event})
        self._logger.add(*lines)


def _render(logger: object, method: str, entry: Any) -> bytes:
    return _encode(entry["event"])


class _Sink:
    """Numbers the lines, sums them and writes them."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        self.lines = 0
        self.checksum = hashlib.sha256()
        self.file = create(path, overwrite)
        self._path = path
        self._pack = packer(path)
        self._waiting: list[bytes] = []

    def add(self, line: bytes) -> None:
        self._waiting.append(line)
        if len(self._waiting) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        with _uninterrupted():
            numbered = enumerate(self._waiting, self.lines)
            batch = b"".join([b'{"seq":%d,%b\n' % (seq, line[1:]) for seq, line in numbered])
            self.lines += len(self._waiting)
            self._waiting.clear()
            self.checksum.update(batch)
            try:
                if batch:
                    write_all(self.file, self._pack(batch))
            except OSError as error:
                self.file.close()
                raise InputError(
                    f"cannot write {self._path}: {error.strerror}; what was written so far can "
                    "be replayed. Free some space, or log to a .jsonl.zst file"
                ) from error


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C until a batch is both counted and written."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    caught: list[Any] = []
    signal.signal(signal.SIGINT, lambda *details: caught.append(details))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if caught:
        handler(*caught[0])
