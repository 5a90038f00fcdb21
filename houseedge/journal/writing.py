"""Writes a log, as JSON Lines. Workers write parts: whole logs that the main log lists."""

import gzip
import hashlib
import io
import os
import re
import signal
import threading
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, Self, TypeVar

import attrs
import msgspec

from agents.events import Recorder
from games.errors import InputError
from houseedge.display.numbers import counted
from houseedge.files.paths import FilePath, expanded, is_stream
from houseedge.files.writing import create, write_all
from houseedge.inputs.options import LogTarget
from houseedge.journal.lines import refuse_giant
from houseedge.journal.reading import EVENTS, open_log
from houseedge.journal.schema import (
    MAX_LINE_BYTES,
    BadLine,
    ClosingRecord,
    Header,
    Part,
    Status,
    TooLong,
)

_BATCH = 2048
_encode = msgspec.json.Encoder(enc_hook=str.__str__).encode  # a game's words extend str
Done = TypeVar("Done")


class WriteFailed(InputError):
    """A log or one of its parts could not be written. The log's `Journal` adds what was kept."""


class Journal:
    """A log being written. As a context manager it closes with the right status, come what may.

    `record` takes an event. The lines are written in batches; `flush` writes them now.
    """

    def __init__(self, log: LogTarget, header: Header, overwrite: bool = False) -> None:
        _refuse_large(header)
        self.end: ClosingRecord | None = None
        self.listed: set[str] = set()
        """The file names of its parts."""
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
        # Ctrl-C must not leave a part in the log but out of `listed`, or salvage would delete it.
        with _uninterrupted():
            self.record(part)
            self.flush()
            self._more_in_parts += part.events - 1
            self.listed.add(Path(part.file).name)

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


class _PartJournal(Journal):
    def _report(self, failure: WriteFailed) -> NoReturn:
        raise failure  # only the main log knows what is kept in the end


@attrs.frozen
class Parts:
    """The folder `LOG.parts` beside a log. It pickles, so a job can carry it to workers."""

    folder: Path
    suffix: str
    header: Header

    @classmethod
    def beside(cls, log: FilePath, header: Header, overwrite: bool) -> "Parts":
        path = expanded(log).absolute()
        packing = path.suffix.lower() if path.suffix.lower() in (".gz", ".zst") else ""
        folder = path.with_name(f"{path.name}.parts")
        if folder.exists() and not overwrite:
            raise InputError(f"{folder} already exists; choose another name, or pass --overwrite")
        return cls(folder, f".jsonl{packing}", header)

    def clear(self) -> None:
        """Remove an earlier run's. Only the run that has the log open may do so."""
        for old in self.folder.glob("part-*.jsonl*"):
            old.unlink()

    def write(self, job: Callable[..., Done], first: int, count: int) -> tuple[Done, Part]:
        """Log the chunk that starts at session `first`. A second try replaces the first whole."""
        final = self.folder / f"part-{first:012}{self.suffix}"
        draft = self.folder / f"part-{first:012}-draft-{uuid.uuid4().hex[:8]}{self.suffix}"
        with _PartJournal(draft, self.header) as journal:
            done = job(first, count, journal.record)
        os.replace(draft, final)
        assert journal.end is not None
        name = f"{self.folder.name}/{final.name}"
        return done, Part(name, journal.end.events, journal.end.sha256)

    def salvage(self, listed: Collection[str], record: Recorder) -> None:
        """Once a run is stopped, pass on the whole sessions of the parts that it has not listed."""
        kinds = {numbered: kind for kind, numbered in EVENTS.items()}
        # A chunk may have been begun twice. The longer try is kept.
        found = sorted(self.folder.glob("part-*"), key=lambda path: path.stat().st_size)
        tries = {re.split(r"\W", path.name)[1]: path for path in found}
        for first in sorted(tries.keys() - {re.split(r"\W", name)[1] for name in listed}):
            for event in _whole_sessions(tries[first]):
                record(kinds[type(event)](*msgspec.structs.astuple(event)[:-1]))
            tries[first].unlink()

    def remove_drafts(self) -> None:
        """Remove the drafts of workers that were stopped."""
        for draft in self.folder.glob("part-*-draft-*"):
            draft.unlink(missing_ok=True)


def _whole_sessions(path: Path) -> Iterator[Any]:
    """A session is known to be whole once another follows it, or the log closes."""
    latest: list[Any] = []
    with suppress(BadLine, InputError), open_log(path) as log:
        for event in (event for batch in log.batches() for event in batch.events):
            if latest and event.session != latest[0].session:
                yield from latest
                latest = []
            latest.append(event)
        yield from latest
