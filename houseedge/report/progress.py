"""A progress bar on standard error, for runs that turn out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(
    total: int, wanted: bool, unit: str = "sessions"
) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done. Only a terminal gets the bar."""
    started, done = time.monotonic(), 0
    shown: list[Any] = []

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        if (
            not shown
            and wanted
            and sys.stderr.isatty()
            and time.monotonic() - started > _QUIET_SECONDS
        ):
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            shown.extend([bar, bar.add_task(f"{total:,} {unit}", total=total)])
        if shown:
            shown[0].update(shown[1], completed=done)

    with ExitStack() as stack:
        yield advance
