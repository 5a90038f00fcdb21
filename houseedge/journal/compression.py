"""A log's name says how it is packed: `.gz`, `.zst` or not at all."""

import gzip
from collections.abc import Callable
from functools import partial
from pathlib import Path


def packer(path: Path) -> Callable[[bytes], bytes]:
    """Packs a batch of lines as a frame of its own, so that a crash costs only the last batch."""
    suffix = path.suffix.lower()
    if suffix == ".gz":
        return partial(gzip.compress, compresslevel=3, mtime=0)
    if suffix == ".zst":
        import zstandard

        return zstandard.ZstdCompressor(write_checksum=True).compress
    return bytes
