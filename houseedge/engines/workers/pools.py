"""Runs a job's chunks here, on threads, on processes or on a cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import copy_context
from functools import cache
from itertools import tee
from typing import Any

from agents.strategy_calls import StrategyError
from games.errors import InputError
from houseedge.casino.clock import ModelError
from houseedge.engines.workers.chunks import Chunk, Done, Job, in_order
from houseedge.engines.workers.cluster import on_cluster

_IDLE_SECONDS = 300
"""How long a worker waits for more work. With loky's own 10 seconds, one may leave in the middle
of a slow run, or just as the next begins, and loky then warns of a memory leak."""


def cores() -> int:
    """As many as this process may use, within a container's quota."""
    import loky

    return int(loky.cpu_count())


def spread(
    job: Job[Done],
    chunks: Iterable[Chunk],
    workers: int = 1,
    scheduler: Any = None,
    *,
    threads: bool = False,
) -> Generator[Done, None, None]:
    """The job's result for each chunk, in order. Close the generator to stop the work.

    Unless it runs on `threads` or on one worker, the job and its results must pickle.
    """
    if not threads and multiprocessing.current_process().daemon:
        workers = 1  # it may start no process, and the results are the same
    if scheduler is not None or (workers > 1 and not threads):
        yield from _elsewhere(job, chunks, workers, scheduler)
    elif workers == 1:
        yield from (job(*chunk) for chunk in chunks)
    else:
        pool = ThreadPoolExecutor(workers)

        def submit(*call: Any) -> Any:
            # A new thread would have the default `decimal` context, and not the caller's.
            run: Any = copy_context().run
            return pool.submit(run, *call)

        try:
            yield from in_order(submit, job, chunks, 3 * workers)
        except GeneratorExit:
            # The caller is about to change the job, so no thread may still be in it.
            pool.shutdown(cancel_futures=True)
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _elsewhere(
    job: Job[Done], chunks: Iterable[Chunk], workers: int, scheduler: Any
) -> Iterator[Done]:
    from houseedge.engines.workers.shipping import PackedJob  # cloudpickle is slow to import

    sent, awaited = tee(chunks)
    with ExitStack() as stack:
        if scheduler is None:
            pool = stack.enter_context(_processes(workers))
            results = in_order(pool.submit, PackedJob(job, local=True), sent, 3 * workers)
        else:
            results = stack.enter_context(closing(on_cluster(PackedJob(job), sent, scheduler)))
        for chunk in awaited:
            try:
                yield next(results)
            except (StrategyError, ModelError):
                # A worker has the user's code without its source. Here the error shows the line.
                job(*chunk)
                raise


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    """loky's workers, unlike `multiprocessing`'s, do not run the user's script again."""
    import loky

    pool = loky.get_reusable_executor(
        workers, timeout=_IDLE_SECONDS, initializer=_start_worker, initargs=_lifeline()[:1]
    )
    try:
        yield pool
    except BaseException as error:
        pool.shutdown(kill_workers=True)
        if isinstance(error, loky.BrokenProcessPool):
            raise InputError("a worker process died, perhaps out of memory; use fewer") from error
        raise


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe that only this process can write to. The system closes it, however we end."""
    return multiprocessing.Pipe(duplex=False)


def _start_worker(lifeline: Any) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent deals with Ctrl-C
    threading.Thread(target=end_with_parent, daemon=True).start()
