"""Compiles a struct's entry points, and writes them as one object file that needs no Numba to load."""

import ctypes
import os
import re
import traceback
import warnings
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import registry
from numba.core.runtime import _nrt_python, rtsys

from arena.compiler import cache
from arena.compiler.backend import lowering
from arena.compiler.backend.passes import compiled
from arena.compiler.layout import strategy_pointer_type
from arena.compiler.types import CannotCompile, LayoutChanged, Struct
from arena.core.strategy import Strategy


def start_runtime() -> int:
    """Load Numba's support library, which code that allocates calls. Returns the address that frees an array."""
    rtsys.initialize(registry.cpu_target.target_context)
    return int(_nrt_python.c_helpers["MemInfo_release"])


def program(layout: Struct) -> tuple[bytes, bool]:
    """The object file, after one byte that says whether it needs the runtime; and whether it may be cached."""
    llvm.add_symbol("arena_interrupt", ctypes.addressof(cache.interrupt))
    try:
        with warnings.catch_warnings(action="ignore"):
            results = {name: _entry_point(layout, name) for name in layout.cls._entry_points}  # type: ignore[attr-defined]
    except (CannotCompile, LayoutChanged):
        raise
    except Exception as error:
        if os.environ.get("ARENA_DEBUG"):
            traceback.print_exc()
        raise CannotCompile(_one_line(error)) from error
    module = llvm.parse_assembly("")
    for name, result in results.items():
        part = llvm.parse_assembly(result.library.get_llvm_str())
        for value in [*part.functions, *part.global_variables]:
            if value.name == result.fndesc.llvm_func_name:
                value.name, value.linkage = f"arena_{name}", "external"
            elif not value.is_declaration:
                value.linkage = "internal"
        module.triple, module.data_layout = part.triple, part.data_layout
        module.link_in(part)
    machine = cache.target_machine()
    for _ in range(2 if layout.checked else 1):  # the second time, without the reference counts that cancel out
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
        manager = passes.getModulePassManager()
        manager.add_refprune_pass()
        manager.run(module, passes)
    foreign = [value.name for value in [*module.functions, *module.global_variables] if value.is_declaration]
    needs_runtime = any(name.startswith(("NRT_", "numba_", "Py", "_Py")) for name in foreign)
    portable = not any(value.name.startswith("numba.dynamic.globals") for value in module.global_variables)
    return bytes([needs_runtime]) + machine.emit_object(module), portable


def _entry_point(layout: Struct, name: str) -> Any:
    if not issubclass(layout.cls, Strategy):
        return _compile(getattr(layout.cls, name), layout, ())
    wanted, method = lowering.signatures()[name], getattr(layout.cls, name)
    if method is getattr(Strategy, name):
        layout = strategy_pointer_type()  # compiled once for all classes
    result = _compile(method, layout, wanted.args)
    returned = result.signature.return_type
    if name == "act" and not isinstance(returned, types.Integer | types.Boolean):
        raise CannotCompile(f"act returns {returned}, where machine code needs a whole number")
    if name == "pick" and not isinstance(getattr(returned, "dtype", None), types.Integer):
        raise CannotCompile(f"pick returns {returned}, where machine code needs whole numbers")
    if name == "pick" and (returned != wanted.return_type or layout.checked) and layout != strategy_pointer_type():
        return _compile(_held_picks, layout, ())
    if name == "act" and types.unliteral(returned) != types.int64:
        return _compile(_whole_action, layout, ())
    if wanted.return_type == types.none and returned != types.none:
        raise CannotCompile(f"{name} returns a value")
    return result


def _compile(function: Any, layout: Struct, arguments: tuple[Any, ...]) -> Any:
    dispatcher, signature = compiled(function, layout.checked), (lowering.StructType(layout), *arguments)
    dispatcher.compile(signature)
    return dispatcher.overloads[signature]


def _held_picks(self: Strategy) -> Any:
    return self._subsets.hold(self.pick())


def _whole_action(self: Strategy) -> int:
    return self.act() + 0


def _one_line(error: Exception) -> str:
    """The gist of one of Numba's page-long messages."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip() and "Failed in" not in line]
    if source := re.search(r'File "[^"]*", line (\d+):\n(?:.*\n){1,3}?\s*(.+)\n\s*\^', text):
        return f"Numba cannot compile line {source[1]} ({source[2].strip()}): {lines[0]:.100}"
    return f"Numba cannot compile it: {lines[0] if lines else type(error).__name__:.150}"
