"""Writes a log, as JSON Lines."""

import gzip
import hashlib
import io
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import msgspec

from games.errors import InputError
from houseedge.files.paths import expanded
from houseedge.files.writing import create, write_all
from houseedge.inputs.options import LogTarget
from houseedge.journal.schema import MAX_LINE_BYTES, End, Header, Status, TooLong
from houseedge.journal.screening import refuse_giant

_BATCH = 2048
_encode = msgspec.json.Encoder().encode


class Journal:
    """A log being written. As a context manager it closes with the right status, come what may.

    `record` takes an event. The lines are written in batches; `flush` writes them now.
    """

    def __init__(self, log: LogTarget, header: Header, overwrite: bool = False) -> None:
        if len(_encode(header)) > MAX_LINE_BYTES - len(b'"seq":0,'):
            raise InputError(
                f"the rules take more than {MAX_LINE_BYTES:,} bytes, the limit for a line of a "
                "log; use fewer outcomes or wagers, or run without a log"
            )
        try:
            refuse_giant(b'{"seq":0,' + _encode(header)[1:], 1)
        except TooLong as fault:
            raise InputError(
                f"{fault.what} for a log; use fewer tables, outcomes or wagers, or run without one"
            ) from None
        self.end: End | None = None
        self._path = expanded(log) if isinstance(log, str | os.PathLike) else None
        self._name = log if self._path else "the log's stream"
        self._file: Any = create(self._path, overwrite) if self._path else _Borrowed(log)
        self._pack = _packer(self._path) if self._path else bytes
        self._lines, self._waiting = 0, [_encode(header)]
        self._checksum = hashlib.sha256()
        self.flush()

    def record(self, event: msgspec.Struct) -> None:
        self._waiting.append(_encode(event))
        if len(self._waiting) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        with _uninterrupted(), self._explained():
            batch = _numbered(self._waiting, self._lines)
            self._lines += len(self._waiting)
            self._waiting.clear()
            self._checksum.update(batch)
            write_all(self._file, self._pack(batch) if batch else b"")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._file.close()
            if isinstance(error, BrokenPipeError) and self._path is None:
                raise
            raise InputError(
                f"cannot write {self._name}: {error.strerror}; what was written so far can "
                "be replayed. Free some space, or log to a .jsonl.zst file"
            ) from error

    def close(self, status: Status = "complete") -> None:
        if self._file.closed:
            return
        with _uninterrupted(), self._file:
            self.flush()
            self.end = End(status, self._lines - 1, self._checksum.hexdigest())
            self.record(self.end)
            self.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        failed = kind is not None and issubclass(kind, Exception)
        self.close("complete" if kind is None else "failed" if failed else "interrupted")


class _Borrowed(io.RawIOBase):
    """A user's open stream, for text or for bytes. Closing this leaves it open."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._takes_bytes = isinstance(stream, io.RawIOBase | io.BufferedIOBase) or "b" in str(
            getattr(stream, "mode", "")
        )

    def write(self, data: Any) -> int:
        self._stream.write(bytes(data) if self._takes_bytes else str(data, "utf-8"))
        getattr(self._stream, "flush", int)()
        return len(data)


def _numbered(lines: list[bytes], first: int) -> bytes:
    return b"".join([b'{"seq":%d,%b\n' % (seq, line[1:]) for seq, line in enumerate(lines, first)])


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


def _packer(path: Path) -> Callable[[bytes], bytes]:
    """Packs a batch of lines as a frame of its own, so that a crash costs only the last batch."""
    suffix = path.suffix.lower()
    if suffix == ".gz":
        return partial(gzip.compress, compresslevel=3, mtime=0)
    if suffix == ".zst":
        import zstandard

        return zstandard.ZstdCompressor(write_checksum=True).compress
    return bytes
