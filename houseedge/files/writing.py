"""Creating files and folders, without overwriting one unasked or leaving one cut short."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from io import FileIO
from itertools import count
from pathlib import Path
from typing import BinaryIO

from games.errors import InputError
from houseedge.files.paths import (
    FilePath,
    cannot_write,
    draft_in,
    expanded,
    is_stream,
    own_output,
    real,
    refuse_existing,
)

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl


def create(path: FilePath, overwrite: bool = False) -> BinaryIO:
    """Open a file for unbuffered writing in place, as a log is, and make its folder if need be.

    Until it is closed, no other run can do the same.
    """
    refuse_existing(path, overwrite)
    try:
        if descriptor := own_output(path):
            # Opened anew it would have a position of its own, and printing would write over it.
            return open(os.dup(descriptor), "wb", buffering=0)
        if is_stream(path):
            return expanded(path).open("wb", buffering=0)
        target = real(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as unless_returned:
            # Not emptied as it is opened: it may be another run's.
            mode = "wb" if overwrite else "xb"
            file = unless_returned.enter_context(FileIO(target, mode, opener=_without_emptying))
            if not _lock(file):
                raise InputError(f"another run is writing {path}; wait, or choose another name")
            file.truncate(0)
            unless_returned.pop_all()
        return file
    except OSError as error:
        raise cannot_write(path, error) from error


def _without_emptying(path: str, flags: int) -> int:
    return os.open(path, flags & ~os.O_TRUNC, 0o666)


def _lock(file: BinaryIO) -> bool:
    """False if another holds the lock. The system frees it, however its process ends."""
    try:
        if sys.platform == "win32":
            # This lock bars readers too, so it is on a byte far past the end.
            file.seek(2**40)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # any other error is from a file system that has no locks
        return not isinstance(error, BlockingIOError | PermissionError)
    finally:
        file.seek(0)
    return True


def write_all(file: BinaryIO, data: bytes) -> None:
    """An unbuffered file may take only part of what it is given."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


def save(path: FilePath, data: bytes | Iterable[bytes], overwrite: bool = False) -> Path:
    """Write a whole file, at once or in pieces. If that fails, whatever was there is left."""
    refuse_existing(path, overwrite)
    try:
        with create(path, overwrite) if is_stream(path) else _replacing(path, overwrite) as file:
            for piece in [data] if isinstance(data, bytes) else data:
                write_all(file, piece)
    except OSError as error:
        if isinstance(error, BrokenPipeError) and own_output(path):
            raise  # as for anything else that is printed
        raise cannot_write(path, error) from error
    return expanded(path)


@contextmanager
def _replacing(path: FilePath, overwrite: bool) -> Iterator[BinaryIO]:
    """A draft beside the file that the path leads to, which takes its place once it is whole."""
    target = real(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_in(target.parent)
    try:
        with draft.open("xb", buffering=0) as file:
            with suppress(OSError):  # there is no old file, or the disk keeps no permissions
                shutil.copymode(target, draft)
            yield file
            os.fsync(file.fileno())
        refuse_existing(path, overwrite)  # one may have appeared meanwhile
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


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
