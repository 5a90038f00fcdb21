"""numba, as we use it, with the random stream and a few machine instructions for the kernels."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, is_jitted, overload

from agents.streams import GOLDEN, MIX_1, MIX_2
from houseedge.engines.table.caching import KernelCache
from houseedge.engines.table.parts import Kernel, Part, PartCompiler
from houseedge.stats.columns import Array

_CACHE_LINE = 128
"""In bytes. Apple's are this long, and Intel fetches its shorter ones in pairs."""

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernels allocate nothing, so they do without numba's runtime. With it, each array handed
# to a helper is reference-counted, atomically, and a round takes several times as long.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
_INTERNAL = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": PartCompiler}


def compiled(function: Function) -> Function:
    """Compile on first use, free of the GIL, and keep the result wherever numba can write."""
    dispatcher = _jit(function, Kernel, _OPTIONS)
    with suppress(RuntimeError):  # neither the install folder nor the user's cache is writable
        KernelCache(function).serve(dispatcher)
    return cast(Function, dispatcher)


def internal(function: Function) -> Function:
    """For compiled callers alone, which makes it far quicker to compile."""
    return cast(Function, _jit(function, Part, _INTERNAL))


def inlined(function: Function) -> Function:
    """As `internal`, and written out in each caller."""
    return cast(Function, _jit(function, Part, {**_INTERNAL, "forceinline": True}))


def inlined_overload(function: Callable[..., Any]) -> Callable[[Function], Function]:
    """Gives `function` a body for some types of argument, chosen as a kernel is compiled."""
    options: Any = {**_INTERNAL, "forceinline": True}
    return cast(Callable[[Function], Function], overload(function, options, strict=False))


def _jit(function: Callable[..., Any], kind: type[Kernel], options: dict[str, Any]) -> Any:
    dispatcher = numba.njit(function, **options)
    if is_jitted(dispatcher):  # unless NUMBA_DISABLE_JIT is set
        dispatcher.__class__ = kind
    return dispatcher


def unshared(array: Array) -> Array:
    """A copy with room on each side, for a kernel to write to.

    NumPy packs small arrays together, and cores that write to one cache line wait for each other.
    """
    room = -(-_CACHE_LINE // array.itemsize)
    copy = np.empty(array.size + 2 * room, array.dtype)[room:-room].reshape(array.shape)
    copy[...] = array
    return copy


@inlined
def _mixed(key: np.uint64, counter: int) -> np.uint64:
    z = key + np.uint64(counter) * np.uint64(GOLDEN)
    z = (z ^ z >> np.uint64(30)) * np.uint64(MIX_1)
    return (z ^ z >> np.uint64(27)) * np.uint64(MIX_2)


@inlined
def draw(key: np.uint64, counter: int) -> np.uint64:
    """`agents.streams.draw`."""
    z = _mixed(key, counter)
    return z ^ z >> np.uint64(31)


@inlined
def rough_draw(key: np.uint64, counter: int, bits: int) -> np.uint64:
    """The leading bits of `draw`, up to 31, which its last step leaves alone."""
    return _mixed(key, counter) >> np.uint64(64 - bits)


@intrinsic
def _ticket(_: Any, bits: Any, tickets: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(value, wide) for value in values))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return numba.int64(numba.uint64, numba.int64), generate


@intrinsic
def _peek(_: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.load(builder.gep(data, [values[1]], inbounds=True))

    return (array.dtype(array, numba.int64), generate) if array.layout == "C" else None


@intrinsic
def _assume(_: Any, fact: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.assume(values[0])
        return context.get_dummy_value()

    return numba.none(numba.boolean), generate


assume = cast(Callable[[bool], None], _assume)
"""Tells the optimiser of something that is always so."""

ticket = cast(Callable[[np.uint64, int], int], _ticket)
"""`bits * tickets // 2**64`."""

peek = cast(Callable[[Any, int], int], _peek)
"""`array.flat[offset]`, without the sign test and the strides that lengthen every load."""
