"""Packs a job, with the user's own code in it, for workers in other processes."""

import sys
import uuid
from typing import Any

import cloudpickle

from games.errors import InputError
from houseedge.engines.workers.chunks import Job
from houseedge.inputs.origins import is_users

_jobs: dict[str, Job[Any]] = {}


class PackedJob:
    """A job with the user's own code packed into it. Each worker unpacks it once."""

    def __init__(self, job: Job[Any]) -> None:
        self._name = uuid.uuid4().hex
        self._pickled = _pickle_with_users_code(job)

    def __call__(self, first: int, count: int) -> Any:
        job = _jobs.get(self._name)
        if job is None:
            job = cloudpickle.loads(self._pickled)
            _jobs.clear()
            _jobs[self._name] = job
        return job(first, count)


def _pickle_with_users_code(job: Job[Any]) -> bytes:
    """A worker may lack the user's files, so classes and functions from them travel whole."""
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
