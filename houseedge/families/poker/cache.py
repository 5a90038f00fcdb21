"""Solutions on disk, so that a game is solved once. A file is used only if it is whole, and was
made from the same rules by the same code."""

import hashlib
import io
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import zstandard
from platformdirs import user_cache_path

from games.errors import InputError
from houseedge.engines.versions import source_digest
from houseedge.files.writing import save
from houseedge.stats.columns import Array

Arrays = Mapping[str, Array]
_SOURCE = ("games/poker/*.py", "houseedge/families/poker/*.py")
_SUFFIX, _MAX_FILES = ".solved", 200


def cache_folder() -> Path:
    return Path(os.environ.get("HOUSEEDGE_CACHE") or user_cache_path("houseedge", appauthor=False))


def cached(key: object, solve: Callable[[], Arrays]) -> Arrays:
    """The `repr` of the key must say all that the answer depends on."""
    name = hashlib.sha256(repr(key).encode()).hexdigest()[:32]
    path = cache_folder() / f"{name}{_SUFFIX}"

    def seal(packed: bytes) -> bytes:
        return hashlib.sha256(f"{source_digest(_SOURCE)}{name}".encode() + packed).digest()

    with suppress(OSError):
        data = path.read_bytes()
        if data[:32] == seal(data[32:]):
            with np.load(io.BytesIO(zstandard.decompress(data[32:])), allow_pickle=False) as file:
                return dict(file)
    arrays = solve()
    np.savez(buffer := io.BytesIO(), **arrays)  # type: ignore[arg-type]
    packed = zstandard.compress(buffer.getvalue())
    with suppress(OSError, InputError):  # with nowhere to write, it is solved each time
        save(path, seal(packed) + packed, overwrite=True)
        for old in sorted(path.parent.glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-_MAX_FILES]:
            old.unlink()
    return arrays
