"""A log's bytes as blocks of whole lines, however the file is packed, encoded or line-ended."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from itertools import chain

import zstandard
from charset_normalizer.utils import identify_sig_or_bom

from houseedge.journal.schema import MAX_LINE_BYTES, BadLine, TooLong, Truncated

Block = tuple[int, int, bytes]
"""The first line's number, how many lines end in it, and their text. A file's last may not end."""

_CHUNK = 1 << 17
_DAMAGED = (zlib.error, gzip.BadGzipFile, zstandard.ZstdError, UnicodeError)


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
