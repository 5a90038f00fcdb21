"""The caller's settings that can change what a strategy does, carried to another process."""

import decimal
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress

import attrs


class _Visits:
    """A process has one working folder. The last of its threads to finish puts it back."""

    def __init__(self) -> None:
        self._lock, self._count, self._way_back = threading.Lock(), 0, ExitStack()

    @contextmanager
    def to(self, folder: str) -> Iterator[None]:
        with self._lock, suppress(OSError):  # another machine may have no such folder
            self._count += 1
            self._way_back.enter_context(chdir(folder))
        try:
            yield
        finally:
            with self._lock, suppress(OSError):
                self._count -= 1
                if not self._count:
                    self._way_back.close()


_visits = _Visits()


@attrs.frozen
class Settings:
    """Only this machine's workers get an `environment` and a `path`: a cluster has its own."""

    context: decimal.Context
    folder: str
    environment: dict[str, str] | None = attrs.field(repr=False)
    path: list[str] | None

    @classmethod
    def here(cls, local: bool) -> "Settings":
        machine = (dict(os.environ), list(sys.path)) if local else (None, None)
        return cls(decimal.getcontext().copy(), os.getcwd(), *machine)

    @contextmanager
    def applied(self) -> Iterator[None]:
        """A worker is used again for later runs, so what it inherited may be out of date."""
        if self.environment is not None and self.environment != dict(os.environ):
            os.environ.clear()
            os.environ.update(self.environment)
        if self.path is not None:
            sys.path[:] = self.path
        with decimal.localcontext(self.context), _visits.to(self.folder):
            yield
