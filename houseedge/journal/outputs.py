"""Sends one stream of events to a run's log, its structlog logger, both or neither."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import attrs

from agents.events import Recorder, both
from houseedge.inputs.options import Work
from houseedge.journal.readable import to_logger
from houseedge.journal.schema import Header
from houseedge.journal.writing import Journal


@attrs.frozen
class Outputs:
    """`record` is None if nothing listens. `flush` writes out what the log still holds back."""

    record: Recorder | None = None
    flush: Callable[[], object] = int


@contextmanager
def outputs_of(work: Work, header: Callable[[], Header]) -> Iterator[Outputs]:
    """The file is written first, and by us, so nothing in a logger's set-up can change it."""
    if not work.recorded:
        yield Outputs()
        return
    start = header()
    send = None if work.logger is None else to_logger(work.logger, start)
    if work.log is None:
        yield Outputs(send)
        return
    with Journal(work.log, start, work.overwrite) as journal:
        yield Outputs(both(journal.record, send) if send else journal.record, journal.flush)
