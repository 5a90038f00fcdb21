"""Spreads a job's chunks over threads, processes or a Dask cluster."""

import os
import sys
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import tee
from typing import Any, TypeVar

from agents.asking import StrategyError
from games.errors import InputError
from games.money import whole

Done = TypeVar("Done")
Job = Callable[[int, int], Done]
"""Takes the first session of a chunk, and how many there are."""

MOST_WORKERS = 1024
_jobs: dict[str, Job[Any]] = {}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_workers(value: object) -> int | None:
    return None if value is None else whole(value, "workers", 1, MOST_WORKERS)


def spread(
    job: Job[Done],
    chunks: Iterable[tuple[int, int]],
    workers: int = 1,
    scheduler: Any = None,
    *,
    threads: bool = False,
) -> Generator[Done, None, None]:
    """The job's result for each chunk, in order. Close the generator to stop the work.

    Unless it runs on `threads` or on one worker, the job and its results must pickle.
    """
    if scheduler is not None or (workers > 1 and not threads):
        yield from _elsewhere(job, chunks, workers, scheduler)
    elif workers == 1:
        yield from (job(*chunk) for chunk in chunks)
    else:
        pool = ThreadPoolExecutor(workers)
        try:
            yield from _in_order(pool, job, chunks, 3 * workers)
        except GeneratorExit:
            # The caller is about to change the job, so no thread may still be in it.
            pool.shutdown(cancel_futures=True)
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A Dask client for an address or a client, or None for None."""
    if scheduler is None:
        yield None
        return
    from houseedge.engines.cluster import client_for

    with client_for(scheduler) as client:
        yield client


def _elsewhere(
    job: Job[Done], chunks: Iterable[tuple[int, int]], workers: int, scheduler: Any
) -> Iterator[Done]:
    sent, awaited = tee(chunks)
    with ExitStack() as stack:
        if scheduler is None:
            pool = stack.enter_context(_processes(workers))
            results = _in_order(pool, _Shipped(job), sent, 3 * workers)
        else:
            from houseedge.engines.cluster import on_cluster

            results = stack.enter_context(closing(on_cluster(_Shipped(job), sent, scheduler)))
        for chunk in awaited:
            try:
                yield next(results)
            except StrategyError:
                # A worker has the user's code without its source. Here the error shows the line.
                job(*chunk)
                raise


def _in_order(
    pool: Executor, job: Job[Done], chunks: Iterable[tuple[int, int]], ahead: int
) -> Iterator[Done]:
    waiting: deque[Future[Done]] = deque()
    for chunk in chunks:
        waiting.append(pool.submit(job, *chunk))
        if len(waiting) >= ahead:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    """loky's workers, unlike `multiprocessing`'s, do not run the user's script again."""
    import loky

    pool = loky.get_reusable_executor(workers, initializer=_leave_ctrl_c_to_the_parent)
    try:
        yield pool
    except BaseException as error:
        pool.shutdown(kill_workers=True)
        if isinstance(error, loky.BrokenProcessPool):
            raise InputError("a worker process died, perhaps out of memory; use fewer") from error
        raise


def _leave_ctrl_c_to_the_parent() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


class _Shipped:
    """A job with the user's own code packed into it. Each worker unpacks it once."""

    def __init__(self, job: Job[Any]) -> None:
        self._name = uuid.uuid4().hex
        self._pickled = _pickle_with_users_code(job)

    def __call__(self, first: int, count: int) -> Any:
        import cloudpickle

        job = _jobs.get(self._name)
        if job is None:
            job = cloudpickle.loads(self._pickled)
            _jobs.clear()
            _jobs[self._name] = job
        return job(first, count)


def _pickle_with_users_code(job: Job[Any]) -> bytes:
    """A worker may lack the user's files, so classes and functions from them travel whole."""
    import cloudpickle

    from houseedge.origins import is_users

    registered = cloudpickle.list_registry_pickle_by_value()
    own = [m for name, m in list(sys.modules.items()) if name not in registered and is_users(name)]
    own = [module for module in own if sys.modules.get(module.__name__) is module]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(job))
    except Exception as error:
        raise InputError(f"the work cannot be sent to workers ({error}); use one worker") from error
    finally:
        for module in {module.__name__: module for module in own}.values():
            cloudpickle.unregister_pickle_by_value(module)
