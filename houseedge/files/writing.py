"""Creating files and folders without ever overwriting one unasked."""

from collections.abc import Iterable
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO

from games.errors import InputError
from houseedge.files.paths import FilePath, expanded, refuse_existing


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


def save(path: FilePath, data: bytes | Iterable[bytes], overwrite: bool = False) -> Path:
    """Write a whole new file, at once or in pieces."""
    with create(path, overwrite) as file:
        try:
            for piece in [data] if isinstance(data, bytes) else data:
                write_all(file, piece)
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
