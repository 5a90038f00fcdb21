"""Tells one copy of houseedge from another by its source, as edits leave the number alone."""

import hashlib
from functools import cache
from pathlib import Path

from agents.origins import ROOT, is_our_file


@cache
def source_digest(patterns: tuple[str, ...]) -> str:
    """A hash of the files that match, which is the same for any system's line endings."""
    digest = hashlib.sha256()
    found = (path for pattern in patterns for path in ROOT.glob(pattern))
    for path in sorted(filter(is_our_file, found), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def version() -> str:
    """The same wherever sessions are played by the same code."""
    return source_digest(("games/**/*.py", "agents/**/*.py", "houseedge/**/*.py"))[:12]
