"""Runs a job as a `Work` asks: on its workers or its cluster, into its log, with a progress bar."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import attrs

from houseedge.engines.workers.chunks import Chunk, Done
from houseedge.engines.workers.cluster import client_for
from houseedge.engines.workers.pools import spread
from houseedge.inputs.options import Work
from houseedge.journal.parts import Parts
from houseedge.journal.schema import Header
from houseedge.journal.writing import Journal

_CHUNKS_A_PART = 20


@contextmanager
def started(work: Work, total: int, unit: str) -> Iterator[tuple[Work, Callable[[int], object]]]:
    """The work with its cluster connected, and a function to call with each amount done."""
    with client_for(work.scheduler) as client, ExitStack() as stack:
        advance: Callable[[int], object] = int
        if work.progress:
            from tqdm import tqdm

            # Only a terminal gets the bar, and only once a run has turned out to be long.
            bar = tqdm(total=total, unit=f" {unit}", delay=1, leave=False, disable=None)
            advance = stack.enter_context(bar).update
        yield attrs.evolve(work, scheduler=client), advance


def results_of(
    job: Callable[..., Done],
    chunks: Callable[[int], Iterable[Chunk]],
    header: Callable[[], Header],
    work: Work,
) -> Generator[Done, None, None]:
    """As `spread`. With a log, the job gets a `Recorder` after its chunk.

    One worker writes the log itself. Several write it in parts, a chunk to a part, so `chunks`
    takes a multiple of their usual size.
    """
    workers, scheduler = work.workers or 1, work.scheduler
    if work.log is None:
        yield from spread(job, chunks(1), workers, scheduler)
        return
    log = work.log, header(), work.overwrite
    parts = Parts.beside(*log) if workers > 1 or scheduler is not None else None
    with Journal(*log) as journal:
        if parts is None:
            yield from (job(first, count, journal.record) for first, count in chunks(1))
            return
        written = spread(partial(parts.write, job), chunks(_CHUNKS_A_PART), workers, scheduler)
        try:
            with closing(written):
                for done, part in written:
                    journal.record(part)
                    journal.flush()
                    yield done
        finally:
            parts.remove_drafts()
