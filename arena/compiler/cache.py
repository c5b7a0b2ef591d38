"""Machine code for a struct's entry points: from this process's memory, from the disk cache, or compiled anew."""

import contextlib
import ctypes
import functools
import hashlib
import importlib.metadata
import os
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import platformdirs

from arena.compiler.layout import strategy_pointer_type, turn_type
from arena.compiler.types import CannotCompile, LayoutChanged, Struct, Widening

# Raised to end a user's compiled loop that Ctrl-C cannot reach. Machine code knows it as `arena_interrupt`.
interrupt = ctypes.c_int64(0)

_lock = threading.RLock()
_loaded: dict[Struct, tuple[list[int], Any]] = {}
_allocating: set[Struct] = set()
_refused: dict[Struct, str] = {}
_widenings: dict[Struct, Widening] = {}
_WIDENING = b"widening "
_SEAL = hashlib.sha256().digest_size


def is_ready(layout: Struct) -> bool:
    """Whether a struct's machine code can be had without compiling."""
    return layout in _loaded or os.path.exists(_path(layout))  # noqa: PTH110 (Path.exists raises when not permitted)


def entry_points(layout: Struct) -> list[int]:
    """The addresses of the methods that a struct's class names in `_entry_points`."""
    with _lock:
        if layout in _refused:
            raise CannotCompile(_refused[layout])
        if layout not in _loaded and layout not in _widenings:
            program = _read(_path(layout)) or _compile(layout)
            if program.startswith(_WIDENING):
                _widenings[layout] = Widening.from_json(program.removeprefix(_WIDENING))
            else:
                _loaded[layout] = _load(program, layout)
        if layout in _widenings:
            raise LayoutChanged(_widenings[layout])
        return _loaded[layout][0]


def _compile(layout: Struct) -> bytes:
    """A struct's program or, where it has to be laid out again, its widening. Either is cached."""
    from arena.compiler.backend import codegen

    try:
        program, portable = codegen.program(layout)
    except CannotCompile as reason:
        _refused[layout] = str(reason)
        raise
    except LayoutChanged as widened:
        program = _WIDENING + widened.widening.to_json()
        portable = True
    if portable:
        _write(_path(layout), program)
    return program


def allocates(layout: Struct) -> bool:
    """Whether a struct's machine code is loaded, and needs Numba's runtime."""
    return layout in _allocating


def call(address: int, argument: int) -> bool:
    """Run a compiled method of one object, letting other threads run meanwhile. False if it raised."""
    pointer = ctypes.c_void_p
    function = ctypes.CFUNCTYPE(ctypes.c_int32, pointer, pointer, pointer)(address)
    return function(ctypes.byref(pointer()), ctypes.byref(pointer()), argument) in (0, -2)  # Numba's two for success


def target_machine() -> Any:
    """LLVM's description of this processor."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target, features = llvm.Target.from_triple(llvm.get_process_triple()), llvm.get_host_cpu_features().flatten()
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(llvm.get_host_cpu_name(), features, 3, reloc, "jitdefault", jit=True)


def _load(program: bytes, layout: Struct) -> tuple[list[int], Any]:
    import llvmlite.binding as llvm

    if program[0]:
        from arena.compiler.backend import codegen

        codegen.start_runtime()
        _allocating.add(layout)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    llvm.add_symbol("arena_interrupt", ctypes.addressof(interrupt))
    engine.add_object_file(llvm.ObjectFileRef.from_data(program[1:]))
    engine.finalize_object()
    names = layout.cls._entry_points  # type: ignore[attr-defined]
    return [engine.get_function_address(f"arena_{name}") for name in names], engine


def cache_folder() -> Path:
    """Where machine code is kept."""
    return Path(os.environ.get("ARENA_CACHE") or platformdirs.user_cache_dir("nash-arena"))


def _path(layout: Struct) -> Path:
    return cache_folder() / hashlib.sha256(f"{_toolchain()}{layout.key}".encode()).hexdigest()[:40]


@functools.cache
def _toolchain() -> str:
    """All that machine code depends on, apart from the struct itself."""
    import llvmlite.binding as llvm

    sources = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return repr(
        (
            sources.hexdigest(),
            sys.version,
            importlib.metadata.version("numba"),
            processor,
            strategy_pointer_type(),
            turn_type(),
        )
    )


def _read(path: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        sealed = path.read_bytes()
        if hashlib.sha256(sealed[_SEAL:]).digest() == sealed[:_SEAL]:
            return sealed[_SEAL:]
    return None


def _write(path: Path, program: bytes) -> None:
    with contextlib.suppress(OSError):  # without a cache, the next run compiles again
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(hashlib.sha256(program).digest() + program)
        Path(file.name).replace(path)
