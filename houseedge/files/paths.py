"""Paths as users give them, and the checks that writing to one will work and lose nothing."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import permutations
from pathlib import Path
from typing import Any

from games.errors import InputError, quote

FilePath = str | os.PathLike[str]

_settings_files: set[Path] = set()
"""The game, strip and floor files read so far. They stay protected from every output."""


def expanded(path: FilePath) -> Path:
    """With `~` as the home folder. `~spins.csv` is a file's name, unless there is such a user."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a file's path is needed here, not a {type(path).__name__}")
    if "\0" in str(path):
        raise InputError(f"{quote(str(path))} cannot be a file's name; check the path")
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path)


def real(path: FilePath) -> Path:
    """Where a path leads, past any links, whether or not a file is there yet."""
    return Path(os.path.realpath(expanded(path)))


def draft_in(folder: Path) -> Path:
    """A name that no other file has, and that nobody would take for a finished one."""
    return folder / f".houseedge-{os.urandom(8).hex()}.tmp"


def protect(path: FilePath) -> None:
    """Have this process refuse the file as an output from now on."""
    _settings_files.add(real(path))


def check_outputs(
    outputs: Mapping[str, Any], overwrite: bool, inputs: Iterable[object] = ()
) -> None:
    """Fail before long work, rather than after it, if an output could not be written.

    A `Chart` must name its format. Whichever of `inputs` are paths are never replaced.
    """
    paths = {kind: path for kind, path in outputs.items() if isinstance(path, str | os.PathLike)}
    chart, inputs = outputs.get("Chart"), list(inputs)
    if chart is not None and Path(chart).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot draw to {quote(str(chart))}; end its name in .png, .svg or .pdf")
    for kind, path in paths.items():
        refuse_existing(path, overwrite, inputs)
        # A log that exists is written in place, so its folder does not matter.
        if not is_stream(path) and not (kind == "Log" and real(path).exists()):
            _try_folder(path)
    if any(real(one).is_relative_to(real(other)) for one, other in permutations(paths.values(), 2)):
        raise InputError("two outputs name the same file; give each its own")


def refuse_existing(path: FilePath, overwrite: bool, inputs: Iterable[object] = ()) -> None:
    """Refuse a folder, an input, a read-only file, and without `overwrite` any file."""
    found = _status(path)
    if str(path).endswith(("/", os.sep)) or (found and stat.S_ISDIR(found.st_mode)):
        raise InputError(f"{quote(str(path))} is a folder; name a file")
    if not found or not stat.S_ISREG(found.st_mode):
        return
    if what := _as_input(real(path), found, inputs):
        raise InputError(
            f"{path} is {what}, which even --overwrite does not replace; choose another name"
        )
    if not overwrite:
        raise InputError(f"{path} already exists; choose another name, or pass --overwrite")
    if not os.access(expanded(path), os.W_OK):
        raise cannot_write(path, OSError(errno.EACCES, "it is read-only"))


def is_stream(path: FilePath) -> bool:
    """Whether it is a device, a pipe or our own output, which are written to and not replaced."""
    found = _status(path)
    return found is not None and (not stat.S_ISREG(found.st_mode) or bool(own_output(path)))


def own_output(path: FilePath) -> int | None:
    """The descriptor of standard output or error, if the path leads there, as /dev/stdout does."""
    for descriptor in (1, 2):
        with suppress(OSError):
            found = os.fstat(descriptor)
            # On Windows, every device and pipe has the number 0.
            if found.st_ino and os.path.samestat(found, expanded(path).stat()):
                return descriptor
    return None


def cannot_write(path: FilePath, error: OSError) -> InputError:
    fix = "free some space or choose" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "choose"
    return InputError(f"cannot write {path}: {error.strerror}; {fix} another place")


def _status(path: FilePath) -> os.stat_result | None:
    try:
        return expanded(path).stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise cannot_write(path, error) from error


def _as_input(target: Path, found: os.stat_result, inputs: Iterable[object]) -> str | None:
    """What makes an existing file an input. Names count too, as a run reads its files later."""
    # Not getattr, which would have a lazy module import things.
    code = [getattr(each, "__dict__", {}).get("__file__") for each in list(sys.modules.values())]
    sources = (*inputs, *_settings_files, *code)
    for source in (each for each in sources if isinstance(each, str | os.PathLike)):
        with suppress(OSError, ValueError):
            if os.path.samestat(found, os.stat(os.path.expanduser(source))):
                return "itself an input"
    if target.parent.suffix == ".parts" and target.match("part-*.jsonl*"):
        return "a part of a log"
    kinds = {".py": "Python source", ".toml": "a TOML file"}
    return kinds.get(target.suffix.lower())


def _try_folder(path: FilePath) -> None:
    """By making a file, as permissions do not tell of quotas, mounts or Windows' access lists."""
    draft = draft_in(next(filter(os.path.exists, real(path).parents), Path(path)))
    try:
        draft.touch(exist_ok=False)
        draft.unlink()
    except OSError as error:
        raise cannot_write(path, error) from error
