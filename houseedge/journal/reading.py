"""Streams a log's events, and checks its frame: line numbering, parts and the checksum."""

import hashlib
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import reduce
from itertools import chain
from operator import or_
from pathlib import Path
from typing import Any

import attrs
import msgspec

from agents import events
from games.errors import InputError, quote
from houseedge.display.terminal import progress_bar
from houseedge.files.paths import FilePath, expanded
from houseedge.journal.lines import (
    Block,
    Screen,
    blocks,
    refuse_deep,
    refuse_doubled_keys,
    refuse_giant,
)
from houseedge.journal.schema import (
    FORMAT,
    MAX_BLANK_BYTES,
    BadLine,
    ClosingRecord,
    Header,
    Part,
    TooLong,
    Truncated,
    Upgrade,
)


def _numbered(kind: type[msgspec.Struct]) -> type[msgspec.Struct]:
    """The record as a line holds it: with its `seq`, and with no field that we do not know."""
    return msgspec.defstruct(
        kind.__name__,
        [("seq", int)],
        bases=(kind,),
        tag=kind.__struct_config__.tag,
        kw_only=True,
        forbid_unknown_fields=True,
    )


EVENTS: dict[type[events.Event], Any] = {
    kind: _numbered(kind)
    for name, kind in vars(events).items()
    if isinstance(kind, type) and issubclass(kind, events.Event) and kind is not events.Event
    if not name.startswith("_")
}
"""Every kind of event, and the subclass of it that reading yields."""

_ANY_EVENT: Any = reduce(or_, EVENTS.values())
_FRAMING: Any = _numbered(Part) | _numbered(Upgrade) | _numbered(ClosingRecord)
_decode_events = msgspec.json.Decoder(_ANY_EVENT).decode_lines
_decode_record = msgspec.json.Decoder(_ANY_EVENT | _FRAMING).decode
_OURS = re.compile(rb'\s*\{(\s*"seq"\s*:\s*\d+\s*,\s*"event"|.*"event"\s*:\s*"header")')
_FORMAT = re.compile(rb'"format"\s*:\s*(\d{1,9})\b')
_Advance = Callable[[int], object]
_BLANK_BYTES_A_LINE = 100
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


@attrs.frozen
class EventBatch:
    """Events on consecutive lines of one file, from `line` on. `text` is those lines."""

    file: Path
    line: int
    events: list[Any]
    text: bytes


class Log:
    """One pass over a log. Past the last sound line, `batches` raises a `BadLine`."""

    def __init__(
        self, path: Path, source: Iterator[Block], main: "Log | None", advance: _Advance
    ) -> None:
        self.path, self._main, self._advance = path, main, advance
        self.end: ClosingRecord | None = None
        self.end_line = self._seq = self._blank_bytes = 0
        self._parts: set[Path] = set()
        try:
            line, text, rest = self._first_line(source)
            refuse_giant(text, line)
        except TooLong as fault:
            if main:
                raise
            raise InputError(f"{path} cannot be a log: {fault.what}") from None
        self._source = chain([(line + 1, rest.count(b"\n"), rest)], source)
        self.header_text, self._header_line = text, line
        self._checksum = hashlib.sha256(text + b"\n")
        self._seq = 1
        if main is not None and text not in (main.header_text, _in_format_1(main.header_text)):
            raise BadLine(line, f"expected the same header as in {main.path}", path)
        self.header: Header = main.header if main else self._read_header(line, text, rest)
        self._screen = Screen(self.header.chip)

    def _first_line(self, source: Iterator[Block]) -> tuple[int, bytes, bytes]:
        for line, _, block in source:
            if rest := block.lstrip():
                text, self._header_ended, after = rest.partition(b"\n")
                return line + block.count(b"\n", 0, len(block) - len(rest)), text.strip(), after
            self._pass_over(line, len(block))
        if self._main:
            raise BadLine(1, "expected a header, but the part is empty", self.path)
        raise InputError(f"{self.path} is empty; name a log, as written by --log")

    def _pass_over(self, line: int, blank_bytes: int) -> None:
        """A small packed file can hold empty lines enough to take hours."""
        self._blank_bytes += blank_bytes
        if self._blank_bytes > MAX_BLANK_BYTES + _BLANK_BYTES_A_LINE * self._seq:
            raise TooLong(line, f"empty lines fill more than {MAX_BLANK_BYTES:,} bytes, the limit")

    def _read_header(self, line: int, text: bytes, rest: bytes) -> Header:
        if not any(_OURS.match(start[:1000]) for start in [text, *rest.split(b"\n", 2)[:2]]):
            raise InputError(f"{self.path} is not a houseedge log; name a file written by --log")
        if (found := _FORMAT.search(text)) and int(found[1]) > FORMAT:
            raise InputError(
                f"{self.path} is in log format {int(found[1])}, and this version reads up to "
                f"{FORMAT}; upgrade houseedge"
            )
        refuse_deep(text, line)
        refuse_doubled_keys(text, line)
        try:
            return msgspec.json.decode(text, type=Header)
        except _UNREADABLE as error:
            if not self._header_ended:
                raise Truncated(line, "it breaks off within the header") from None
            raise BadLine(line, f"expected the header ({error!s:.120})") from None

    def header_fault(self, what: str) -> BadLine:
        return BadLine(self._header_line, f"in the header, {what}", self.path)

    def batches(self) -> Iterator[EventBatch]:
        following = self._header_line + 1
        with _blamed_on(self.path):
            try:
                for line, count, block in self._source:
                    following = line + count
                    if (batch := self._at_once(line, block, count)) is not None:
                        yield batch
                    else:
                        yield from self._one_by_one(line, block)
            except Truncated:
                if self.end is None:
                    raise
            if self.end is None:
                raise Truncated(following, "it stops with no closing record")
            if self.end.status != "complete":
                how = "failed" if self.end.status == "failed" else "was interrupted"
                raise Truncated(self.end_line, f"the run {how}")

    def _at_once(self, line: int, block: bytes, count: int) -> EventBatch | None:
        """The quick way, for a block of nothing but sound events."""
        if self.end or not block.startswith(b"{") or not block.endswith(b"}\n"):
            return None
        if block.count(b'}\n{"seq":') != count - 1:
            return None
        try:
            found = _decode_events(block)
        except _UNREADABLE:
            return None
        if [event.seq for event in found] != list(range(self._seq, self._seq + count)):
            return None
        if not self._screen.passes(block, found):
            return None
        self._seq += count
        self._checksum.update(block)
        return EventBatch(self.path, line, found, block)

    def _one_by_one(self, first: int, block: bytes) -> Iterator[EventBatch]:
        texts = block.split(b"\n")
        for line, whole in enumerate(texts, first):
            if not (text := whole.strip()):
                self._pass_over(line, len(whole) + 1)
                continue
            if self.end:
                raise BadLine(line, "expected nothing after the closing record")
            record = self._record(line, text, ended=line < first + len(texts) - 1)
            if isinstance(record, ClosingRecord):
                self._close(line, record)
                continue
            self._seq += 1
            self._checksum.update(text + b"\n")
            if isinstance(record, Part):
                yield from self._part(line, record)
            elif not isinstance(record, Upgrade):
                yield EventBatch(self.path, line, [record], text + b"\n")

    def _record(self, line: int, text: bytes, ended: bool) -> Any:
        try:
            record = _decode_record(text)
        except _UNREADABLE as error:
            refuse_deep(text, line)
            if not ended and not isinstance(error, msgspec.ValidationError):
                raise Truncated(line, "it breaks off within this line") from None
            raise BadLine(
                line, f"expected an event with seq {self._seq} ({error!s:.120})"
            ) from None
        self._screen.check(text, record, line)
        if record.seq != self._seq:
            cause = "missing" if record.seq > self._seq else "doubled"
            raise BadLine(
                line,
                f"expected seq {self._seq}, found {quote(record.seq)}: "
                f"a line is {cause} or out of order",
            )
        return record

    def _close(self, line: int, end: ClosingRecord) -> None:
        if end.events != self._seq - 1:
            raise BadLine(line, f"expected {self._seq - 1} events, found {quote(end.events)}")
        if end.sha256 != (checksum := self._checksum.hexdigest()):
            raise BadLine(
                line, f"expected the checksum {checksum}: this line or an earlier one was changed"
            )
        self.end, self.end_line = end, line

    def _part(self, line: int, part: Part) -> Iterator[EventBatch]:
        if self._main:
            raise BadLine(line, "expected an event: a part cannot have parts of its own")
        path = self.path.parent / part.file
        try:
            # Resolved, so that a link cannot lead out of the folder either.
            there = path.resolve().is_relative_to(self.path.parent.resolve()) and path.is_file()
        except (OSError, ValueError, RuntimeError):
            there = False
        if not there:
            raise BadLine(line, f"expected the part {part.file[:200]!r} inside the log's folder")
        if path.resolve() in self._parts:
            raise BadLine(line, f"expected a new part, but {part.file[:200]!r} is listed twice")
        self._parts.add(path.resolve())
        with _opened(path, self, self._advance) as log:
            yield from log.batches()
        if log.end is None or (log.end.events, log.end.sha256) != (part.events, part.sha256):
            raise BadLine(line, f"expected the count and checksum that close {path}")


@contextmanager
def open_log(path: FilePath, progress: bool = False) -> Iterator[Log]:
    """A file that is no log raises `InputError`, and a log with a damaged header a `BadLine`."""
    path, size = expanded(path), 0
    with suppress(OSError):  # reading has the words for that
        size = sum(each.stat().st_size for each in [path, *Path(f"{path}.parts").glob("part-*")])
    with progress_bar(progress, size, "bytes") as advance, _opened(path, None, advance) as log:
        yield log


@contextmanager
def _opened(path: Path, main: Log | None, advance: _Advance) -> Iterator[Log]:
    with closing(_blocks_of(path, advance)) as source:
        with _blamed_on(path):
            log = Log(path, source, main, advance)
        yield log


def _in_format_1(header: bytes) -> bytes:
    """A log in format 2 could have parts in format 1."""
    return header.replace(b'"format":2', b'"format":1', 1)


def _blocks_of(path: Path, advance: _Advance) -> Generator[Block, None, None]:
    try:
        with path.open("rb") as file:
            done = 0
            for block in blocks(file):
                if file.seekable():
                    advance(file.tell() - done)
                    done = file.tell()
                yield block
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except BadLine as fault:
        fault.file = fault.file or path
        raise
