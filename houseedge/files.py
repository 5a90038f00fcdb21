"""Creating files and folders without ever overwriting one unasked."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO

from games.errors import InputError, quote
from houseedge.options import FilePath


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


def check_outputs(outputs: Mapping[str, FilePath | None], overwrite: bool) -> None:
    """`refuse_existing` for each kind of output asked for. A `Chart` must name its format."""
    paths = [path for path in outputs.values() if path is not None]
    chart = outputs.get("Chart")
    if chart is not None and Path(chart).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot draw to {quote(str(chart))}; end its name in .png, .svg or .pdf")
    if len({expanded(path).resolve() for path in paths}) < len(paths):
        raise InputError("two outputs name the same file; give each its own")
    for path in paths:
        refuse_existing(path, overwrite)


def create(path: FilePath, overwrite: bool = False) -> BinaryIO:
    """Open a new file for unbuffered writing, and make its folder if need be."""
    refuse_existing(path, overwrite)
    target = expanded(path)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # A device or a pipe exists already, and writing to it overwrites nothing.
        return target.open("wb" if overwrite or target.exists() else "xb", buffering=0)
    except OSError as error:
        raise cannot_write(path, error) from error


def write_all(file: BinaryIO, data: bytes) -> None:
    """An unbuffered file may take only part of what it is given."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


def save(path: FilePath, data: bytes, overwrite: bool = False) -> Path:
    """Write a whole new file."""
    with create(path, overwrite) as file:
        try:
            write_all(file, data)
        except OSError as error:
            raise cannot_write(path, error) from error
    return expanded(path)


def cannot_write(path: FilePath, error: OSError) -> InputError:
    return InputError(
        f"cannot write {path}: {error.strerror}; free some space or choose another place"
    )


def new_folder(name: str, under: FilePath = "runs") -> Path:
    """A fresh folder for one run's files, such as `runs/NAME-20270131-093000`."""
    stem = f"{name}-{datetime.now():%Y%m%d-%H%M%S}"
    names = (Path(under) / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
    try:
        Path(under).mkdir(parents=True, exist_ok=True)
        while True:
            try:
                (folder := next(names)).mkdir()
                return folder
            except FileExistsError:
                continue
    except OSError as error:
        raise cannot_write(under, error) from error
