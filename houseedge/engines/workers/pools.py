"""Runs a job's chunks here, on threads, on processes or on a Dask cluster."""

import logging
import multiprocessing
import os
import platform
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import copy_context
from functools import cache, partial
from itertools import tee
from typing import Any, TypeVar

from agents.strategy_calls import StrategyError
from games.errors import InputError, quote
from houseedge.casino.clock import ModelError
from houseedge.engines.versions import version

Done = TypeVar("Done")
Chunk = tuple[int, int]
"""The first session, and how many there are."""
Job = Callable[[int, int], Done]
_IDLE_SECONDS = 300
"""How long a worker waits for more work. With loky's own 10 seconds, one may leave in the middle
of a slow run, or just as the next begins, and loky then warns of a memory leak."""
_CONNECT_SECONDS = 5
_WORKER_SECONDS = 30
_AHEAD = 4
"""Chunks in flight for each of the cluster's threads."""
_CLOSED = "the Dask client is closed; make a new one, or give the scheduler's address"
_OTHER_VERSION = "a Dask worker has another version of houseedge; install this one on every worker"


def _in_order(
    submit: Callable[..., Any], job: Job[Done], chunks: Iterable[Chunk], ahead: int
) -> Iterator[Done]:
    """`submit` is an executor's or a Dask client's. At most `ahead` chunks are sent ahead."""
    waiting: deque[Any] = deque()
    try:
        for chunk in chunks:
            waiting.append(submit(job, *chunk))
            if len(waiting) >= ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        waiting.clear()  # Dask cancels a task once nothing refers to its future


def chunks_between(first: int, end: int, size: int, workers: int | None) -> Iterator[Chunk]:
    """Of `size` sessions each, or of fewer if some worker would get none."""
    size = max(1, min(size, -(-(end - first) // (workers or 1))))
    return ((start, min(size, end - start)) for start in range(first, end, size))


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
            yield from _in_order(submit, job, chunks, 3 * workers)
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
            results = _in_order(pool.submit, PackedJob(job, local=True), sent, 3 * workers)
        else:
            results = stack.enter_context(closing(_on_cluster(PackedJob(job), sent, scheduler)))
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


def _on_cluster(
    job: Job[Done], chunks: Iterable[Chunk], client: Any
) -> Generator[Done, None, None]:
    """The results in order. Dask plays a lost worker's chunks again, and they come out the same."""
    from distributed import KilledWorker
    from distributed.client import ClosedClientError, FutureCancelledError

    try:
        submit = partial(client.submit, pure=False)
        ahead = _AHEAD * _threads(client)
        _check_workers(client)
        yield from _in_order(
            submit, partial(_if_alike, platform.python_version(), version(), job), chunks, ahead
        )
    except ClosedClientError as error:
        raise InputError(_CLOSED) from error
    except KilledWorker as error:
        raise InputError("one chunk killed worker after worker; give them more memory") from error
    except FutureCancelledError as error:
        raise InputError("the scheduler went away; start it again and repeat the run") from error
    except ModuleNotFoundError as error:
        raise InputError(f"a worker has no {error.name}; install it on every worker") from error


def _check_workers(client: Any) -> None:
    """Another version could play other sessions for a seed, and nothing would show it."""
    for found in client.run(platform.python_version, on_error="return").values():
        if isinstance(found, str):
            _refuse_another_python(platform.python_version(), found)
    for found in client.run(version, on_error="return").values():
        if isinstance(found, ModuleNotFoundError) and "." not in (found.name or ""):
            raise found
        if found != version() and not isinstance(found, OSError):  # as from a worker just lost
            raise InputError(_OTHER_VERSION)


def _refuse_another_python(ours: str, theirs: str) -> None:
    """A user's code is sent as bytecode, which would crash it."""
    if ours.split(".")[:2] != theirs.split(".")[:2]:
        raise InputError(
            f"a Dask worker has Python {theirs}, and this run has {ours}; "
            "start every worker with the same Python"
        )


def _if_alike(python: str, expected: str, job: Job[Done], first: int, count: int) -> Done:
    """For a worker that joins during the run."""
    _refuse_another_python(python, platform.python_version())
    if version() != expected:
        raise InputError(_OTHER_VERSION)
    return job(first, count)


@contextmanager
def client_for(scheduler: Any) -> Iterator[Any]:
    """A client of the user's is left open; one made from an address is closed again."""
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("a scheduler needs Dask; install houseedge's `cluster` extra") from error
    if isinstance(scheduler, Client):
        if scheduler.status in ("closing", "closed"):
            raise InputError(_CLOSED)
        yield scheduler
        return
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"the scheduler must be an address or a Client, not {quote(scheduler)}")
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"no Dask scheduler answers at {quote(scheduler)}; start one with `dask scheduler`, "
            "and give its address as tcp://HOST:PORT"
        ) from error
    with client:
        yield client


def _threads(client: Any) -> int:
    if not client.nthreads():
        logging.getLogger(__name__).warning("waiting for a Dask worker")
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(
                "the scheduler has no workers; start one with `dask worker`"
            ) from error
    return max(1, sum(client.nthreads().values()))
