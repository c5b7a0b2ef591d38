"""Machine code for a struct's entry points: from this process's memory, from the disk cache, or compiled anew."""

import contextlib
import functools
import hashlib
import importlib.metadata
import os
import re
import sys
import tempfile
import threading
import time
from pathlib import Path

import platformdirs

from arena.compiler import loader
from arena.compiler.layout import MemoryImage, strategy_pointer_type, turn_type
from arena.compiler.types import CannotCompile, LayoutChanged, Struct, Widening

MAX_UNUSED_DAYS = 30
_ENTRY_NAME = re.compile("[0-9a-f]{40}")
_WIDENING = b"widening "
_SEAL = hashlib.sha256().digest_size

_lock = threading.RLock()
_loaded: dict[Struct, loader.Program] = {}
_refused: dict[Struct, str] = {}
_widenings: dict[Struct, Widening] = {}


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
                _loaded[layout] = loader.load(program, layout.entry_points)
        if layout in _widenings:
            raise LayoutChanged(_widenings[layout])
        return _loaded[layout].addresses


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
    return layout in _loaded and _loaded[layout].allocates


def run(image: MemoryImage, calls_python: bool = False) -> bool:
    """Call the one entry point of an object. False if it raised."""
    [method] = entry_points(image.struct)
    return loader.call(method, image.root.address, calls_python)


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
            with contextlib.suppress(OSError):
                path.touch()  # which keeps it from being pruned
            return sealed[_SEAL:]
    return None


def _write(path: Path, program: bytes) -> None:
    with contextlib.suppress(OSError):  # without a cache, the next run compiles again
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(hashlib.sha256(program).digest() + program)
        Path(file.name).replace(path)
    prune(path.parent)


@functools.cache
def prune(folder: Path) -> None:
    """Once in a process, delete the machine code that has not been used for `MAX_UNUSED_DAYS`."""
    oldest = time.time() - MAX_UNUSED_DAYS * 24 * 3600
    for path in folder.glob("*"):
        with contextlib.suppress(OSError):
            if _ENTRY_NAME.fullmatch(path.name) and path.stat().st_mtime < oldest:
                path.unlink()
