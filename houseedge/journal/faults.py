"""What can be wrong with a log."""

from pathlib import Path


class Fault(Exception):
    """The first bad line of a log. `file` is filled in by whoever knows which part was open."""

    def __init__(self, line: int, what: str, file: Path | None = None) -> None:
        super().__init__(line, what)
        self.line, self.what, self.file = line, what, file

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.what}"


class TooLong(Fault):
    """A line, or the empty space, is past its limit, so it was not read."""


class Cut(Fault):
    """The log stops before its run did. Nothing is wrong with the lines before this one."""

    def __str__(self) -> str:
        return f"{self.file} is incomplete at line {self.line}: {self.what}"
