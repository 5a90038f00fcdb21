"""Spreads a job that logs what it plays."""

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from functools import partial
from typing import Any

from agents.events import Recorder
from houseedge.engines.spreading import Done, spread
from houseedge.journal.parts import Parts
from houseedge.journal.schema import Header, Part
from houseedge.journal.writing import Journal

_CHUNKS_A_PART = 20


def spread_logged(
    job: Callable[[int, int, Recorder], Done],
    chunks: Callable[[int], Iterable[tuple[int, int]]],
    header: Header,
    workers: int,
    options: Mapping[str, Any],
) -> Generator[Done, None, None]:
    """As `spread`, under the `WorkOptions`. `chunks` takes a multiple of their usual size.

    One worker writes the log itself. Several write it in parts, a chunk to a part.
    """
    log, overwrite = options["log"], options.get("overwrite", False)
    scheduler = options.get("scheduler")
    parts = Parts.beside(log, header, overwrite) if workers > 1 or scheduler is not None else None
    with Journal(log, header, overwrite) as journal:
        if parts is None:
            yield from (job(first, count, journal.record) for first, count in chunks(1))
            return
        written = spread(partial(_part, job, parts), chunks(_CHUNKS_A_PART), workers, scheduler)
        try:
            with closing(written):
                for done, part in written:
                    journal.record(part)
                    journal.flush()
                    yield done
        finally:
            parts.sweep()


def _part(
    job: Callable[[int, int, Recorder], Done], parts: Parts, first: int, count: int
) -> tuple[Done, Part]:
    return parts.write(first, partial(job, first, count))
