"""Loads an object file into this process, and calls its functions. This needs LLVM, but not Numba."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from arena.compiler import stubs

if TYPE_CHECKING:
    import llvmlite.binding as llvm

_POINTER = ctypes.c_void_p
_METHOD = ctypes.CFUNCTYPE(ctypes.c_int32, _POINTER, _POINTER, _POINTER)  # of a result, an exception and an object
_METHOD_WITH_LOCK = ctypes.PYFUNCTYPE(ctypes.c_int32, _POINTER, _POINTER, _POINTER)
_SUCCESS = (0, -2)  # Numba's codes for a result and for None


@dataclass(frozen=True)
class Program:
    """Machine code that is ready to run, for as long as its `engine` lives."""

    addresses: list[int]
    allocates: bool  # and so needs Numba's runtime
    engine: object


def target_machine() -> "llvm.TargetMachine":
    """LLVM's description of this processor."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    features = llvm.get_host_cpu_features().flatten()
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(llvm.get_host_cpu_name(), features, 3, relocation, "jitdefault", jit=True)


def declare_symbols() -> None:
    """Tell LLVM the addresses that machine code knows by name."""
    import llvmlite.binding as llvm

    llvm.add_symbol("arena_interrupt", ctypes.addressof(stubs.interrupt))
    for function in stubs.C_API:
        address = ctypes.cast(getattr(ctypes.pythonapi, function.__name__), _POINTER).value
        llvm.add_symbol(f"arena_{function.__name__}", address)


def start_runtime() -> int:
    """Load Numba's support library, which code that allocates calls. Returns the address that frees an array."""
    from numba.core import registry
    from numba.core.runtime import _nrt_python, rtsys

    rtsys.initialize(registry.cpu_target.target_context)
    return int(_nrt_python.c_helpers["MemInfo_release"])


def load(code: bytes, methods: Sequence[str]) -> Program:
    """Load an object file. A byte before it says whether it allocates."""
    import llvmlite.binding as llvm

    allocates = bool(code[0])
    if allocates:
        start_runtime()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    declare_symbols()
    engine.add_object_file(llvm.ObjectFileRef.from_data(code[1:]))
    engine.finalize_object()
    return Program([engine.get_function_address(f"arena_{name}") for name in methods], allocates, engine)


def call(method: int, owner: int, calls_python: bool) -> bool:
    """Run a compiled method of one object. False if it raised; but an exception of Python code is raised here.

    Unless it `calls_python`, it gives up Python's lock, so that other threads run meanwhile.
    """
    arguments = ctypes.byref(_POINTER()), ctypes.byref(_POINTER()), owner
    if not calls_python:
        return _METHOD(method)(*arguments) in _SUCCESS
    stubs.interrupt.value |= stubs.CHECK_SIGNALS
    try:
        return _METHOD_WITH_LOCK(method)(*arguments) in _SUCCESS
    finally:
        stubs.interrupt.value &= ~stubs.CHECK_SIGNALS
