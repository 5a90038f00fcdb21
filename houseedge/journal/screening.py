"""Refuses lines that no run writes, and that would be unsafe to go on with."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

import msgspec

from games.errors import InputError, quote
from games.money import positive
from houseedge.journal.schema import MAX_DEPTH, BadLine, TooLong

MAX_HEADER_VALUES, MAX_HEADER_BOXES = 2_400_000, 800_000
"""Enough for any floor whose header fits a line. Each takes some hundreds of bytes, laid out."""
_MAX_STAKE = 10**308
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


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
