"""Runs a job's chunks on a Dask cluster."""

import logging
import platform
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from games.errors import InputError, quote
from houseedge.engines.versions import version
from houseedge.engines.workers.chunks import Chunk, Done, Job, in_order

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 30
_AHEAD = 4
"""Chunks in flight for each of the cluster's threads."""
_CLOSED = "the Dask client is closed; make a new one, or give the scheduler's address"
_OTHER_VERSION = "a Dask worker has another version of houseedge; install this one on every worker"


def on_cluster(job: Job[Done], chunks: Iterable[Chunk], client: Any) -> Generator[Done, None, None]:
    """The results in order. Dask plays a lost worker's chunks again, and they come out the same."""
    from distributed import KilledWorker
    from distributed.client import ClosedClientError, FutureCancelledError

    try:
        submit = partial(client.submit, pure=False)
        ahead = _AHEAD * _threads(client)
        _check_workers(client)
        yield from in_order(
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
