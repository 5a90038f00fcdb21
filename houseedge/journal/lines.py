"""A log's raw lines: read however they are packed or encoded, and refused if unsafe to parse."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain
from typing import Any

import msgspec
import zstandard
from charset_normalizer.utils import identify_sig_or_bom

from games.errors import InputError, quote
from games.money import positive
from houseedge.journal.schema import MAX_DEPTH, MAX_LINE_BYTES, BadLine, TooLong, Truncated

Block = tuple[int, int, bytes]
"""The first line's number, how many lines end in it, and their text. A file's last may not end."""

_CHUNK = 1 << 17
_DAMAGED = (zlib.error, gzip.BadGzipFile, zstandard.ZstdError, UnicodeError)
MAX_HEADER_VALUES, MAX_HEADER_BOXES = 2_400_000, 800_000
"""Enough for any floor whose header fits a line. Each takes some hundreds of bytes, laid out."""
_MAX_STAKE = 10**308
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def blocks(file: io.BufferedReader) -> Iterator[Block]:
    line, size = 1, 0
    unended: list[bytes] = []
    try:
        for chunk in _line_fed(_as_utf8(_unpacked(file))):
            end = chunk.rfind(b"\n") + 1
            size += chunk.find(b"\n") if end else len(chunk)
            if size > MAX_LINE_BYTES:
                raise TooLong(line, f"the line is longer than {MAX_LINE_BYTES:,} bytes, the limit")
            if end:
                count = chunk.count(b"\n")
                yield line, count, b"".join([*unended, chunk[:end]])
                line += count
                unended, size = [], len(chunk) - end
            unended.append(chunk[end:])
    except EOFError:
        raise Truncated(line, "the compressed data breaks off") from None
    except _DAMAGED as error:
        raise BadLine(line, f"the file is damaged from here on ({error})") from None
    if size:
        yield line, 0, b"".join(unended)


def _unpacked(file: io.BufferedReader) -> Iterator[bytes]:
    """By its first bytes and not its name, so that a renamed log still opens."""
    magic, read = file.peek(4), file.read1
    if magic.startswith(b"\x1f\x8b"):
        read = gzip.GzipFile(fileobj=file).read1
    elif magic.startswith(zstandard.FRAME_HEADER):
        read = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True).read1
        return _not_cut_at_once(iter(lambda: read(_CHUNK), b""), magic)
    elif magic[1:] and zstandard.FRAME_HEADER.startswith(magic):
        raise EOFError
    return iter(lambda: read(_CHUNK), b"")


def _not_cut_at_once(chunks: Iterator[bytes], start: bytes) -> Iterator[bytes]:
    """Zstandard's reader ends in silence at a cut, so one in the first frame looks like no text."""
    if first := next(chunks, b""):
        return chain([first], chunks)
    frame = zstandard.ZstdDecompressor().decompressobj()
    frame.decompress(start)
    if not frame.eof:
        raise EOFError
    return chunks


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    encoding, mark = identify_sig_or_bom(first)
    if encoding is None or encoding == "utf_8":
        return chain([first.removeprefix(mark)], chunks)
    decode = codecs.getincrementaldecoder(encoding)().decode
    return (decode(chunk).encode() for chunk in chain([first], chunks))


def _line_fed(chunks: Iterator[bytes]) -> Iterator[bytes]:
    after_return = False
    for chunk in chunks:
        if after_return:
            chunk = chunk.removeprefix(b"\n")
        after_return = chunk.endswith(b"\r")
        yield chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk


def refuse_giant(header: bytes, line: int) -> None:
    """Counted on the text, as it is the parsed header that fills the memory."""
    if max(header.count(b","), header.count(b'"') // 2) > MAX_HEADER_VALUES:
        raise TooLong(line, f"the header has more than {MAX_HEADER_VALUES:,} values, the limit")
    if header.count(b"[") + header.count(b"{") > MAX_HEADER_BOXES:
        raise TooLong(
            line, f"the header has more than {MAX_HEADER_BOXES:,} lists and objects, the limit"
        )


def refuse_deep(text: bytes, line: int) -> None:
    """Parsers recurse, so the depth is measured without one."""
    brackets = _STRING.sub(b"", text).translate(None, _ALL_BUT_BRACKETS)
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
    if any(depth > MAX_DEPTH for depth in depths):
        raise BadLine(line, f"the line is nested more than {MAX_DEPTH} deep, the limit")


def refuse_doubled_keys(text: bytes, line: int) -> None:
    """Parsers differ on which of the two counts, so the audit might pass what a query misreads."""

    def check(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise BadLine(line, f"expected each key once, but {quote(key)} is doubled")

    with suppress(ValueError, RecursionError):  # the decoder has better words for those
        json.loads(text, object_pairs_hook=check, parse_int=len)


class Screen:
    """Checks a log's records against the text that they were decoded from."""

    def __init__(self, chip: str) -> None:
        self._most = _MAX_STAKE
        with suppress(InputError):  # a bad chip is a fault of the header
            self._most = int(_MAX_STAKE // max(1, positive(chip, "the chip")))

    def passes(self, text: bytes, records: Sequence[Any]) -> bool:
        """A quick test of many lines. It passes none that `check` would refuse."""
        # A stake near the limit has 290 digits or more, which show in every 16th byte.
        if b"0" * 18 in text[::16].translate(_AS_ZEROS) and any(map(self._too_large, records)):
            return False
        # A doubled key has a colon that the records lack when they are written anew.
        anew = msgspec.json.encode(records)
        return b"\\u003" not in text and text.count(b":") == anew.count(b":")

    def check(self, text: bytes, record: Any, line: int) -> None:
        if not self.passes(text, [record]):
            refuse_doubled_keys(text, line)
        if self._too_large(record):
            raise BadLine(
                line, "expected a stake of at most 1e308, the limit in chips and in credits"
            )

    def _too_large(self, record: Any) -> bool:
        return getattr(record, "stake", 0) > self._most
