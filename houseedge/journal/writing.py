"""Writes a log, as JSON Lines, through a structlog logger of its own."""

import gzip
import hashlib
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

import msgspec

from games.errors import InputError
from houseedge.files.paths import FilePath
from houseedge.files.writing import create, write_all
from houseedge.journal.schema import MAX_LINE_BYTES, End, Header, Status, TooLong
from houseedge.journal.screening import refuse_giant

_BATCH = 2048
_encode = msgspec.json.Encoder().encode


class Journal:
    """A log being written. As a context manager it closes with the right status, come what may.

    `record` takes an event. The lines are written in batches; `flush` writes them now.
    """

    def __init__(self, path: FilePath, header: Header, overwrite: bool = False) -> None:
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
        self.path = Path(path)
        self.end: End | None = None
        self._file, self._pack = create(self.path, overwrite), _packer(self.path)
        self._lines, self._checksum = 0, hashlib.sha256()
        self._waiting: list[bytes] = []
        import structlog  # slow to import

        # Built directly: `wrap_logger` would inherit the application's configuration and filters.
        self.record = structlog.BoundLogger(self, processors=[_render], context={}).add
        self.record(header)
        self.flush()

    def add(self, line: bytes) -> None:
        self._waiting.append(line)
        if len(self._waiting) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        with _uninterrupted():
            numbered = enumerate(self._waiting, self._lines)
            batch = b"".join([b'{"seq":%d,%b\n' % (seq, line[1:]) for seq, line in numbered])
            self._lines += len(self._waiting)
            self._waiting.clear()
            self._checksum.update(batch)
            try:
                if batch:
                    write_all(self._file, self._pack(batch))
            except OSError as error:
                self._file.close()
                raise InputError(
                    f"cannot write {self.path}: {error.strerror}; what was written so far can "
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


def _render(logger: object, method: str, entry: Any) -> bytes:
    return _encode(entry["event"])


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
