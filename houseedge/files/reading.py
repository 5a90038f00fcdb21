"""Reads text as people save it: with a BOM, in UTF-16 or Windows-1252, with any line ends."""

import math
import re
import tomllib
import unicodedata
from decimal import Decimal
from typing import Any

from games.errors import InputError
from houseedge.files.paths import FilePath, expanded, protect

MAX_TOML_BYTES = 1_000_000
MAX_TOML_DEPTH = 20
MAX_TOML_DIGITS = 1000
_TOO_LONG = 10**MAX_TOML_DIGITS
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]
_UTF_16_WITHOUT_BOM = {0: ["utf_16_be"], 1: ["utf_16_le"]}
"""By which of a file's first two bytes is zero. On other files they would give nonsense."""
# tomllib takes quadratic time over the parts of a dotted key.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(
    rf"(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_TOML_DEPTH}}}", re.MULTILINE
)


def read_text(path: FilePath, max_bytes: int) -> str:
    """A file's text, with each line ended by one line feed."""
    try:
        with expanded(path).open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than {max_bytes:,} bytes, the limit; shorten it")
    text = _decoded(data)
    if text is None or "\0" in text:
        sheet = expanded(path).suffix.lower() in _SPREADSHEETS
        form = "CSV, from your spreadsheet program" if sheet else "plain text, in UTF-8"
        raise InputError(f"{path} is not a text file; save it as {form}")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str | None:
    import charset_normalizer  # slow to import

    # Its ranking expects prose, and misreads short columns of numbers, so our order decides.
    allowed = _UTF_16_WITHOUT_BOM.get(data.find(0, 0, 2), _ENCODINGS)
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False
    )
    return str(min(matches, key=lambda m: allowed.index(m.encoding))) if matches else None


def read_toml(path: FilePath) -> dict[str, Any]:
    """A TOML file's table. Decimals stay exact, as `Decimal`."""
    text = read_text(path, MAX_TOML_BYTES)
    protect(path)
    too_deep = InputError(f"{path} is nested more than {MAX_TOML_DEPTH} deep; flatten it")
    too_long = InputError(f"{path} has a number of over {MAX_TOML_DIGITS:,} digits; correct it")
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        if pasted := re.search("[\u00a0\u2018\u2019\u201c\u201d\u2212]", text):
            line = text.count("\n", 0, pasted.start()) + 1
            raise InputError(
                f"{path} is not valid TOML: {str(error)[:120]}; line {line} holds a "
                f"{unicodedata.name(pasted[0]).lower()}, so type that line again in a text editor"
            ) from error
        raise InputError(
            f"{path} is not valid TOML: {str(error)[:120]}; write each setting as key = value, "
            "with text in plain quotes"
        ) from error
    except (ValueError, ArithmeticError):
        raise too_long from None
    level: list[Any] = [table]
    for _ in range(MAX_TOML_DEPTH):
        values = [v for box in level for v in (box.values() if isinstance(box, dict) else box)]
        # Python reads hexadecimal of any length, but could not then print it in a message.
        if any(isinstance(value, int) and abs(value) >= _TOO_LONG for value in values):
            raise too_long
        level = [value for value in values if isinstance(value, dict | list)]
    if level:
        raise too_deep
    return table
