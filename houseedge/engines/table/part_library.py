"""Overrides private methods of numba's, so it is imported only for a `KNOWN_NUMBA`."""

from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary


class PartLibrary(JITCodeLibrary):  # type: ignore[misc]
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
