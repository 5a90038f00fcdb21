"""Makes numba compile a kernel's parts once, where on its own it does so many times over.

It would compile a function again for each constant that is passed to it. It would also optimise
every part and turn it into machine code, and then do both again within each caller. None of this
changes what a kernel does: if numba stops calling these methods, compiling only takes longer.
"""

import logging
from functools import cache
from typing import Any, NoReturn

from llvmlite.binding import Linkage
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """A compiled function for which a constant is a number like any other."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        constants = types.IntegerLiteral, types.BooleanLiteral
        plain: Any = types.unliteral
        args = [plain(each) if isinstance(each, constants) else each for each in args]
        return super().get_call_template(args, kws)


class Part(Kernel):
    def __call__(self, *args: Any) -> NoReturn:
        raise TypeError(f"only a kernel can call {self.__name__}; use `compiled` for Python")


class _PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Keeps its functions for callers to link in, and makes no machine code of them."""

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for function in self._shared_module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = Linkage.available_externally

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = str(self.codegen.target_data)


@cache
def _say_so() -> None:
    """Python prints this on standard error, unless the program has set up logging of its own."""
    logging.getLogger("houseedge.compiling").warning(
        "Compiling for this machine, which takes some seconds. Later runs will start at once."
    )


class PartCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        _say_so()
        self.state.library = _PartLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
