"""What a page may ask for. The server reads this list, and a worker does the work.

A job is a function `(asked, workspace)`. `asked` is the page's JSON object, and is not to be
trusted. It returns JSON values or a `Download`, or raises a `HouseEdgeError` for the page to show.
"""

from pathlib import Path
from typing import Literal, NamedTuple

NOT_SHARED = "a shared lab runs no code and opens no files; start your own, with houseedge lab"
FileKind = Literal["strategy", "game", "model", "floor", "log"]


class Job(NamedTuple):
    function: str
    """As `module:name`, so that only a worker loads it."""
    seconds: float = 20
    shared: bool = False
    """Whether a shared lab offers it. It must then name no file, and bound its own work."""


JOBS = {
    "start": Job("houseedge.lab.forms:start", shared=True),
    "game": Job("houseedge.lab.forms:game", shared=True),
    "source": Job("houseedge.lab.forms:source"),
    "classes": Job("houseedge.lab.forms:classes", seconds=10),
    "figures": Job("houseedge.lab.figures:figures", shared=True),
    "paths": Job("houseedge.lab.figures:paths", shared=True),
    "exact": Job("houseedge.lab.figures:exact", shared=True),
    "odds": Job("houseedge.lab.figures:odds", seconds=60, shared=True),
    "csv": Job("houseedge.lab.exports:csv", shared=True),
    "log": Job("houseedge.lab.exports:log", seconds=60, shared=True),
    "report": Job("houseedge.lab.exports:report", seconds=60, shared=True),
    "session": Job("houseedge.lab.watching:session", shared=True),
    "recording": Job("houseedge.lab.watching:recording", seconds=600),
    "lessons": Job("houseedge.lab.lessons:lessons", shared=True),
    "answer": Job("houseedge.lab.lessons:answer", shared=True),
    "averages": Job("houseedge.lab.lessons:averages", shared=True),
    "clicks": Job("houseedge.lab.lessons:clicks", shared=True),
}


class Workspace(NamedTuple):
    folder: Path
    """For uploads and the editor's code. It is removed when the lab stops."""
    shared: bool = False
    file: Path | None = None
    """The one given on the command line."""
    kind: FileKind | None = None


class Download(NamedTuple):
    name: str
    data: bytes
