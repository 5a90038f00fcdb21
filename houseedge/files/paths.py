"""BalanceRecorder as users give them, and the checks that no file is overwritten unasked."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from games.errors import InputError, quote

FilePath = str | os.PathLike[str]


def expanded(path: FilePath) -> Path:
    """With `~` as the home folder. `~spins.csv` is a file's name, unless there is such a user."""
    if "\0" in str(path):
        raise InputError(f"{quote(str(path))} cannot be a file's name; check the path")
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path)


def refuse_existing(path: FilePath, overwrite: bool) -> None:
    """Fail before long work, rather than after it, if its file could not be created."""
    target = expanded(path)
    if target.is_dir():
        raise InputError(f"{quote(str(path))} is a folder; name a file")
    if not overwrite and target.is_file():
        raise InputError(f"{path} already exists; choose another name, or pass --overwrite")


def check_outputs(outputs: Mapping[str, Any], overwrite: bool) -> None:
    """`refuse_existing` for each kind of output asked for. A `Chart` must name its format."""
    paths = [path for path in outputs.values() if isinstance(path, str | os.PathLike)]
    chart = outputs.get("Chart")
    if chart is not None and Path(chart).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot draw to {quote(str(chart))}; end its name in .png, .svg or .pdf")
    if len({expanded(path).resolve() for path in paths}) < len(paths):
        raise InputError("two outputs name the same file; give each its own")
    for path in paths:
        refuse_existing(path, overwrite)
