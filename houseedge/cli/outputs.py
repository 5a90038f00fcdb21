"""A command's files: checked before its work, saved before it prints, and named last."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import attrs

import houseedge
from houseedge.display.charts import save_figure
from houseedge.display.results import print_result
from houseedge.display.terminal import name_files, warn
from houseedge.files.paths import FilePath, check_outputs
from houseedge.files.writing import new_folder

Saved = TypeVar("Saved")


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


def finish(files: Outputs, result: Any, json: bool) -> None:
    """Save a result's files, print it and then, unless that is JSON, say where they went."""
    files.save("CSV", lambda *where: result.to_csv(*where))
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
