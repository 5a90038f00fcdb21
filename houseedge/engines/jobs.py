"""Runs a job as a `Work` asks: on its workers or its cluster, into its log, with a progress bar."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import cast

import attrs

from agents import events
from agents.events import Recorder
from houseedge.display.terminal import progress_bar
from houseedge.engines.checks import StrategyChecks
from houseedge.engines.workers.pools import Chunk, Done, client_for, spread
from houseedge.files.paths import FilePath
from houseedge.inputs.options import Work
from houseedge.journal.outputs import outputs_of
from houseedge.journal.schema import Header
from houseedge.journal.writing import Journal, Parts

_CHUNKS_A_PART = 20


@contextmanager
def started(work: Work, total: int, unit: str) -> Iterator[tuple[Work, Callable[[int], object]]]:
    """The work with its cluster connected, and a function to call with each amount done."""
    with client_for(work.scheduler) as client, progress_bar(work.progress, total, unit) as advance:
        yield attrs.evolve(work, scheduler=client), advance


def results_of(
    job: Callable[..., Done],
    chunks: Callable[[int], Iterable[Chunk]],
    header: Callable[[], Header],
    work: Work,
    checks: StrategyChecks,
) -> Generator[Done, None, None]:
    """The job's result for each chunk, in order. If anything listens, it gets a `Recorder` too.

    Several workers write a file in parts, a chunk to a part, so `chunks` takes a multiple of their
    usual size. For a logger or a stream, they send their events here instead.
    """
    if (work.workers or 1) == 1 and work.scheduler is None:
        with outputs_of(work, header) as outputs:
            yield from (job(first, count, outputs.record) for first, count in chunks(1))
        return
    checked = partial(_checked, job, checks)
    if work.log_file is not None and work.logger is None:
        results = _in_parts(checked, chunks(_CHUNKS_A_PART), header(), work, work.log_file)
    else:
        results = _relayed(checked, chunks(1), header, work)
    with closing(results):
        yield from results


def _checked(
    job: Callable[..., Done],
    checks: StrategyChecks,
    first: int,
    count: int,
    record: Recorder | None,
) -> Done:
    done = job(first, count, record)
    checks.after_chunk()
    return done


def _relayed(
    job: Callable[..., Done], chunks: Iterable[Chunk], header: Callable[[], Header], work: Work
) -> Generator[Done, None, None]:
    results = spread(
        partial(_with_events, job, work.recorded), chunks, work.workers or 1, work.scheduler
    )
    with outputs_of(work, header) as outputs, closing(results):
        for done, heard in results:
            for event in heard:
                cast(Recorder, outputs.record)(event)
            yield done


def _with_events(
    job: Callable[..., Done], wanted: bool, first: int, count: int
) -> tuple[Done, list[events.Event]]:
    heard: list[events.Event] = []
    return job(first, count, heard.append if wanted else None), heard


def _in_parts(
    job: Callable[..., Done], chunks: Iterable[Chunk], header: Header, work: Work, log: FilePath
) -> Generator[Done, None, None]:
    parts = Parts.beside(log, header, work.overwrite)
    written = spread(partial(parts.write, job), chunks, work.workers or 1, work.scheduler)
    with Journal(log, header, work.overwrite) as journal:
        parts.clear()
        try:
            with closing(written):
                for done, part in written:
                    journal.list_part(part)
                    yield done
        except BaseException:
            parts.salvage(journal.listed, journal.record)
            raise
        finally:
            parts.remove_drafts()
