"""numba's cache of compiled functions, made safe against upgrades and damage.

On its own, numba renews a function only when that function's own file changes, and pip leaves
the cache behind on an upgrade.
"""

import hashlib
import pickle
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

from houseedge.engines.versions import source_digest

COMPILED_IN = (
    "houseedge/engines/table/**/*.py",
    "houseedge/engines/tabulator/*.py",
    "houseedge/engines/proxies/*.py",
    "houseedge/engines/purity/obstacles.py",
    "houseedge/stats/columns.py",
    "games/money.py",
    "games/slots/*.py",
    "agents/rules.py",
    "agents/streams.py",
    "agents/visit.py",
)
"""The files that give the kernels a function, a constant or a record's layout."""


def _seal(code: bytes) -> bytes:
    return hashlib.sha256(source_digest(COMPILED_IN).encode() + code).digest()


class _Sealed(CompileResultCacheImpl):  # type: ignore[misc]
    """Machine code is used only if it is whole, and was made from the present source."""

    def reduce(self, compiled: Any) -> tuple[bytes, bytes]:
        code = dumps(super().reduce(compiled))
        return _seal(code), code

    def rebuild(self, context: Any, saved: tuple[bytes, bytes]) -> Any:
        seal, code = saved
        return super().rebuild(context, pickle.loads(code)) if seal == _seal(code) else None


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Whatever cannot be loaded is compiled again."""

    _impl_class = _Sealed

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that could not be replaced
            super().save_overload(signature, compiled)

    def serve(self, dispatcher: Any) -> None:
        """As the dispatcher's `enable_caching`, which takes no other kind of cache."""
        vars(dispatcher)["_cache"] = self
