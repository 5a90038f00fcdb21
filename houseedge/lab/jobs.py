"""What a page may ask for. The server reads this list, and a worker does the work.

A job is a function `(asked, workspace)`. `asked` is the page's JSON object, and is not to be
trusted. It returns JSON values or a `Download`, or raises a `HouseEdgeError` for the page to show.
"""

from pathlib import Path
from typing import Literal, NamedTuple

FileKind = Literal["strategy", "game", "model", "floor", "log"]


class Job(NamedTuple):
    function: str
    """As `module:name`, so that only a worker loads it."""
    seconds: float = 20
    shared: bool = False
    """Whether a shared lab offers it. It must then name no file, and bound its own work."""


JOBS = {
    "start": Job("houseedge.lab.forms:start", shared=True),
    "figures": Job("houseedge.lab.figures:figures", shared=True),
}


class Workspace(NamedTuple):
    folder: Path
    """For uploads and drafts. It is removed when the lab stops."""
    shared: bool = False
    file: Path | None = None
    """The one given on the command line."""
    kind: FileKind | None = None


class Download(NamedTuple):
    name: str
    data: bytes
