"""Packs a job for workers in other processes, with the user's own code and settings in it."""

import decimal
import functools
import io
import os
import pkgutil
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from types import FunctionType
from typing import Any

import attrs
import cloudpickle
import numpy as np

from agents.copying import can_be_marker, owner_of, place_in, view_of
from agents.isolation import module_generators
from agents.origins import is_library, is_users, package_name
from agents.reach import CachedFunction
from agents.strategy import Strategy
from games.errors import InputError
from houseedge.engines.purity.watch import entries, is_plain

_jobs: dict[str, Callable[[int, int], Any]] = {}


class PackedJob:
    """A job with the user's own code packed into it. Each worker unpacks it once.

    `local` says that the workers are this process's own.
    """

    def __init__(self, job: Callable[[int, int], Any], local: bool = False) -> None:
        self._name = uuid.uuid4().hex
        self._pickled = pickle_with_users_code(job)
        self._settings = CallerSettings.here(local)

    def __call__(self, first: int, count: int) -> Any:
        with self._settings.applied():
            job = _jobs.get(self._name)
            if job is None:
                job = cloudpickle.loads(self._pickled)
                _jobs.clear()
                _jobs[self._name] = job
            return job(first, count)


def pickle_with_users_code(job: object) -> bytes:
    """A worker may lack the user's files, so classes and functions from them travel whole."""
    registered = cloudpickle.list_registry_pickle_by_value()
    own = [m for name, m in list(sys.modules.items()) if name not in registered and is_users(name)]
    own = [module for module in own if sys.modules.get(module.__name__) is module]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(file := io.BytesIO()).dump(job)
        return file.getvalue()
    except Exception as error:
        raise InputError(f"the work cannot be sent to workers ({error}); use one worker") from error
    finally:
        for module in {module.__name__: module for module in own}.values():
            cloudpickle.unregister_pickle_by_value(module)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also sends what cloudpickle would refuse, or would silently change."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._installed = dict(_installed_markers(Strategy)) | module_generators()

    def reducer_override(self, thing: Any) -> Any:
        if id(thing) in self._installed:
            return pkgutil.resolve_name, (self._installed[id(thing)],)
        if isinstance(thing, CachedFunction) and not _is_installed(thing):
            known = {key: result for key, result in entries(thing).items() if is_plain(key)}
            making = thing.__wrapped__, thing.cache_parameters()
            return _cached, making, (known, vars(thing)), None, None, _fill_cached
        if type(thing) is functools.cached_property:  # it holds a lock before Python 3.12
            return type(thing), (thing.func,), {"attrname": thing.attrname}
        if type(thing) is np.ndarray and (owner := owner_of(thing)) is not thing:
            return view_of, (owner, *place_in(owner, thing))
        return super().reducer_override(thing)


def _is_installed(thing: Any) -> bool:
    """Whether a worker can import this class or function."""
    package = package_name(str(thing.__module__))
    with suppress(AttributeError, ImportError, ValueError):
        if package == "houseedge" or is_library(package):
            return pkgutil.resolve_name(f"{thing.__module__}:{thing.__qualname__}") is thing
    return False


def _installed_markers(kind: Any) -> Iterator[tuple[int, str]]:
    """A worker imports an installed strategy, so that it must use its own module's markers."""
    for each in kind.__subclasses__():
        yield from _installed_markers(each)
        if _is_installed(each):
            module = sys.modules[each.__module__]
            for prefix, holder in (("", module), (f"{each.__qualname__}.", each)):
                for name, value in vars(holder).items():
                    named = isinstance(value, type | FunctionType) or name.startswith("__")
                    if can_be_marker(value) and not named:
                        yield id(value), f"{each.__module__}:{prefix}{name}"


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _fill_cached(function: Any, state: tuple[dict[Any, Any], dict[str, Any]]) -> None:
    """Results travel too, as a strategy may hold one and compare it by `is`."""
    known, attributes = state
    vars(function).update(attributes)
    if function.cache_info().maxsize is None:
        entries(function).update(known)


class _WorkingFolder:
    """A process has one working folder. The last of its threads to finish puts it back."""

    def __init__(self) -> None:
        self._lock, self._count, self._way_back = threading.Lock(), 0, ExitStack()

    @contextmanager
    def moved_to(self, folder: str) -> Iterator[None]:
        with self._lock, suppress(OSError):  # another machine may have no such folder
            self._count += 1
            self._way_back.enter_context(chdir(folder))
        try:
            yield
        finally:
            with self._lock, suppress(OSError):
                self._count -= 1
                if not self._count:
                    self._way_back.close()


_working_folder = _WorkingFolder()


@attrs.frozen
class CallerSettings:
    """The caller's settings that can change what a strategy does.

    Only this machine's workers get an `environment` and a `path`: a cluster has its own.
    """

    context: decimal.Context
    folder: str
    environment: dict[str, str] | None = attrs.field(repr=False)
    path: list[str] | None

    @classmethod
    def here(cls, local: bool) -> "CallerSettings":
        machine = (dict(os.environ), list(sys.path)) if local else (None, None)
        return cls(decimal.getcontext().copy(), os.getcwd(), *machine)

    @contextmanager
    def applied(self) -> Iterator[None]:
        """A worker is used again for later runs, so what it inherited may be out of date."""
        if self.environment is not None and self.environment != dict(os.environ):
            os.environ.clear()
            os.environ.update(self.environment)
        if self.path is not None:
            sys.path[:] = self.path
        with decimal.localcontext(self.context), _working_folder.moved_to(self.folder):
            yield
