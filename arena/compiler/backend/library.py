"""A Numba library that stops at LLVM's IR.

Numba optimises and assembles each function together with all that it calls, and so a deep call again at every level.
`codegen` does both once, for a whole class.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary


class IROnlyLibrary(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
