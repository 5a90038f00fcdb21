"""A command's files: checked before its work, saved before it prints, and named last."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import attrs

import houseedge
from games.errors import InputError, quote
from houseedge.cli.flags import only_value
from houseedge.display.charts import save_figure
from houseedge.display.results import print_result
from houseedge.display.terminal import name_files, warn
from houseedge.files.paths import FilePath, check_outputs
from houseedge.files.writing import new_folder

Saved = TypeVar("Saved")
_ROWS = ("Sessions", "Visits", "Series", "Summary")


@attrs.define
class Outputs:
    """The files of a command, or of `study_outputs`.

    Attributes:
        paths: The path of each kind of file, less those that could not be written.
    """

    paths: dict[str, FilePath]
    _overwrite: bool
    _failures: list[BaseException] = attrs.Factory(list)

    def save(self, kind: str, write: Callable[[FilePath, bool], Saved]) -> Saved | None:
        """Call `write(path, overwrite)` if the file was asked for. A failure is kept for later."""
        if kind in self.paths and KeyboardInterrupt not in map(type, self._failures):
            try:
                return write(self.paths[kind], self._overwrite)
            except (Exception, KeyboardInterrupt) as failure:
                self._failures.append(failure)
        self.paths.pop(kind, None)
        return None

    def name(self) -> None:
        """Print where each file went."""
        name_files(self.paths)


def rows_to_save(texts: Iterable[str] | None) -> dict[str, str]:
    """The paths in `--rows ROWS=FILE`, by the kind of file, for `finish` to write."""
    paths: dict[str, list[str]] = {}
    for text in texts or ():
        rows, _, path = text.partition("=")
        if (kind := rows.strip().title()) not in _ROWS:
            raise InputError(
                f"--rows {quote(text)} names no rows; write sessions=FILE, visits=FILE, "
                "series=FILE or summary=FILE"
            )
        if Path(path).suffix.lower() not in (".csv", ".parquet"):
            raise InputError(f"cannot save to {quote(path)}; end its name in .csv or .parquet")
        paths.setdefault(kind, []).append(path)
    return {kind: only_value(f"--rows {kind.lower()}", each) for kind, each in paths.items()}


def _save_rows(result: Any, rows: str, path: FilePath, overwrite: bool) -> object:
    write = result.to_csv if Path(path).suffix.lower() == ".csv" else result.to_parquet
    return write(path, overwrite, rows=None if rows == "summary" else rows)


def finish(files: Outputs, result: Any, json: bool) -> None:
    """Save a result's files, print it and then, unless that is JSON, say where they went."""
    files.save("CSV", lambda *where: result.to_csv(*where))
    for kind in _ROWS:
        files.save(kind, partial(_save_rows, result, kind.lower()))
    files.save("Chart", lambda *where: save_figure(result.figure(), *where))
    files.save("Report", lambda *where: houseedge.write_report(result, *where))
    print_result(result, json)
    if not json:
        files.name()


@contextmanager
def outputs(
    paths: Mapping[str, Any], overwrite: bool, inputs: Iterable[object] = ()
) -> Iterator[Outputs]:
    """Inside it, do the work, `save` each file, and then print.

    So a closed pipe loses no file. A file that fails loses no figures either, nor the other
    files: its error is raised on the way out. The arguments are those of `check_outputs`.
    """
    check_outputs(paths, overwrite, inputs)
    files = Outputs({kind: path for kind, path in paths.items() if path is not None}, overwrite)
    try:
        yield files
    finally:
        if files._failures:
            for failure in files._failures[:-1]:
                warn(failure, "error")
            raise files._failures[-1]


@contextmanager
def study_outputs(name: str, files: Mapping[str, str]) -> Iterator[Outputs]:
    """A context manager for a study's files, in a new folder that is removed if left empty.

    It gives `Outputs`. Inside it, do the work, `save` each file, print, and `name()` the files. If
    one cannot be written, the error is raised on the way out, after the figures.

    Args:
        name: What the folder under `runs/` is named after.
        files: The name of each kind of file, such as `{"Chart": "chart.png"}`.
    """
    folder = new_folder(name)
    try:
        with outputs({kind: folder / file for kind, file in files.items()}, False) as made:
            yield made
    finally:
        with suppress(OSError):
            folder.rmdir()
