"""Makes numba compile a kernel's parts once, where on its own it does so many times over.

It would compile a function again for each constant that is passed to it. It would also optimise
every part and turn it into machine code, and then do both again within each caller. numba has
no public way to stop either, so this applies only to a `KNOWN_NUMBA`. None of it changes what a
kernel does: with any other version, compiling only takes longer.
"""

import logging
from functools import cache
from typing import Any, NoReturn

import numba
from numba.core import types
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

KNOWN_NUMBA = numba.__version__.startswith(tuple(f"0.{minor}." for minor in range(62, 69)))
"""0.62 to 0.68. To add a version, widen this and run the kernels' tests on it."""


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """A compiled function for which a constant is a number like any other."""

    if KNOWN_NUMBA:

        def get_call_template(self, args: Any, kws: Any) -> Any:
            constants = types.IntegerLiteral, types.BooleanLiteral
            plain: Any = types.unliteral
            args = [plain(each) if isinstance(each, constants) else each for each in args]
            return super().get_call_template(args, kws)


class Part(Kernel):
    def __call__(self, *args: Any) -> NoReturn:
        raise TypeError(f"only a kernel can call {self.__name__}; use `compiled` for Python")


@cache
def _say_so() -> None:
    """Python prints this on standard error, unless the program has set up logging of its own."""
    logging.getLogger("houseedge.compiling").warning(
        "Compiling for this machine, which takes some seconds. Later runs will start at once."
    )


class PartCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        _say_so()
        return super().define_pipelines()

    if KNOWN_NUMBA:

        def compile_extra(self, function: Any) -> Any:
            from houseedge.engines.table.part_library import PartLibrary

            self.state.library = PartLibrary(self.state.targetctx.codegen(), function.__qualname__)
            return super().compile_extra(function)
