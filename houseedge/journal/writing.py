"""Writes a log, as JSON Lines."""

import gzip
import hashlib
import io
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, Self

import msgspec

from games.errors import InputError
from houseedge.display.numbers import counted
from houseedge.files.paths import expanded, is_stream
from houseedge.files.writing import create, write_all
from houseedge.inputs.options import LogTarget
from houseedge.journal.schema import MAX_LINE_BYTES, ClosingRecord, Header, Part, Status, TooLong
from houseedge.journal.screening import refuse_giant

_BATCH = 2048
_encode = msgspec.json.Encoder(enc_hook=str.__str__).encode  # a game's words extend str


class WriteFailed(InputError):
    """A log or one of its parts could not be written. The log's `Journal` adds what was kept."""


class Journal:
    """A log being written. As a context manager it closes with the right status, come what may.

    `record` takes an event. The lines are written in batches; `flush` writes them now.
    """

    def __init__(self, log: LogTarget, header: Header, overwrite: bool = False) -> None:
        _refuse_large(header)
        self.end: ClosingRecord | None = None
        self._path = expanded(log) if isinstance(log, str | os.PathLike) else None
        self._name = log if self._path else "the log's stream"
        self._file: Any = create(self._path, overwrite) if self._path else _Borrowed(log)
        self._is_file = self._path is not None and not is_stream(self._path)
        self._pack = _packer(self._path) if self._path else bytes
        self._waiting, self._checksum = [_encode(header)], hashlib.sha256()
        self._lines = self._size = 0
        """Of what has reached the file."""
        self._more_in_parts = 0
        """How many more events the listed parts hold than the lines that list them."""
        self._failure: WriteFailed | None = None

    def __enter__(self) -> Self:
        try:
            self.flush()
        except BaseException as error:
            self.__exit__(type(error), error)
            raise
        return self

    def record(self, event: msgspec.Struct) -> None:
        self._waiting.append(_encode(event))
        if len(self._waiting) >= _BATCH:
            self.flush()

    def list_part(self, part: Part) -> None:
        self.record(part)
        self.flush()
        self._more_in_parts += part.events - 1

    def flush(self) -> None:
        if self._failure:
            raise self._failure
        with _uninterrupted():
            try:
                self._write(len(self._waiting))
            except OSError as error:
                if isinstance(error, BrokenPipeError) and self._path is None:
                    self._file.close()
                    raise
                self._write_what_fits()
                self._failure = WriteFailed(f"cannot write {self._name}: {error.strerror}")
                raise self._failure from error

    def _write(self, count: int) -> None:
        """Write so many of the waiting lines. A file takes all of them, or none."""
        batch = _numbered(self._waiting[:count], self._lines)
        packed = self._pack(batch) if batch else b""
        try:
            write_all(self._file, packed)
        except OSError:
            if self._is_file:  # half of a compressed frame cannot be read
                with suppress(OSError):
                    self._file.truncate(self._file.seek(self._size))
            raise
        del self._waiting[:count]
        self._checksum.update(batch)
        self._lines += count
        self._size += len(packed)

    def _write_what_fits(self) -> None:
        count = len(self._waiting) if self._is_file else 0
        while count := count // 2:
            with suppress(OSError):
                self._write(count)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, *_: object
    ) -> None:
        if self._file.closed:
            return
        failed = isinstance(error, Exception)
        status: Status = "failed" if failed else "interrupted" if error else "complete"
        with _uninterrupted(), self._file, suppress(WriteFailed):
            self.flush()
            end = ClosingRecord(status, self._lines - 1, self._checksum.hexdigest())
            self.record(end)
            self.flush()
            self.end = end
        if failure := error if isinstance(error, WriteFailed) else self._failure:
            self._report(failure)

    def _report(self, failure: WriteFailed) -> NoReturn:
        events = self._lines - 1 - bool(self.end) + self._more_in_parts
        kept = f"{self._name} holds {counted(events, 'event')}, which can be replayed"
        if not self._is_file:
            kept = "the log is incomplete"
        elif events < 1:
            kept = "no event was kept"
        packed = ", or log to a .jsonl.zst file" if self._pack is bytes else ""
        raise InputError(f"{failure}; {kept}. Free some space{packed}") from failure


def _refuse_large(header: Header) -> None:
    line = _numbered([_encode(header)], 0).rstrip()
    if len(line) > MAX_LINE_BYTES:
        raise InputError(
            f"the rules take more than {MAX_LINE_BYTES:,} bytes, the limit for a line of a "
            "log; use fewer outcomes or wagers, or run without a log"
        )
    try:
        refuse_giant(line, 1)
    except TooLong as fault:
        raise InputError(
            f"{fault.what} for a log; use fewer tables, outcomes or wagers, or run without one"
        ) from None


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
