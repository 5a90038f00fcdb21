"""numba's cache of compiled functions, made safe against upgrades, damage and races.

On its own, numba renews a function only when that function's own file changes, and pip leaves
the cache behind on an upgrade. It also saves without a lock, so two runs that compile one
function for different types can both choose the same file.
"""

import hashlib
import pickle
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from houseedge.engines.table.parts import KNOWN_NUMBA
from houseedge.engines.versions import source_digest

COMPILED_IN = (
    "houseedge/engines/table/**/*.py",
    "houseedge/engines/tabulator/arrays.py",
    "houseedge/engines/tabulator/budget.py",
    "houseedge/engines/tabulator/dealers.py",
    "houseedge/engines/tabulator/registers.py",
    "houseedge/engines/tabulator/tabulating.py",
    "houseedge/engines/tabulator/tracing.py",
    "houseedge/engines/proxies/tape.py",
    "houseedge/engines/purity/obstacles.py",
    "houseedge/stats/columns.py",
    "games/money.py",
    "games/*/*.py",
    "houseedge/family.py",
    "houseedge/families/**/*.py",
    "agents/rules.py",
    "agents/streams.py",
    "agents/visit.py",
)
"""The files that give the kernels a function, a constant or a record's layout."""


def _seal(code: bytes) -> bytes:
    return hashlib.sha256(source_digest(COMPILED_IN).encode() + code).digest()


class _SealedFiles:
    """Machine code is used only if it is whole, from the present source, and saved for this key."""

    def __init__(self, files: Any) -> None:
        self._files, self.flush = files, files.flush

    def save(self, key: Any, compiled: Any) -> None:
        code = dumps(compiled)
        self._files.save(key, (key, _seal(code), code))

    def load(self, key: Any) -> Any:
        if (saved := self._files.load(key)) is None:
            return None
        saved_for, seal, code = saved
        return pickle.loads(code) if (saved_for, seal) == (key, _seal(code)) else None


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Whatever cannot be loaded is compiled again."""

    _cache_file: Any

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(self._cache_file)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            if not KNOWN_NUMBA:
                return super().load_overload(signature, context)
            # numba would first load all that it needs to compile, and SciPy: a third of a second.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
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
