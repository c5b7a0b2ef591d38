"""Tells users' code from the arena's and the libraries', and pickles it."""

import contextlib
import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType, ModuleType

import cloudpickle

from arena.compiler.fingerprint import is_installed
from arena.specs.registry import is_built_in


@functools.cache
def own_folders() -> tuple[str, ...]:
    """Where the arena, its games and its strategies are."""
    specs = map(importlib.util.find_spec, ("arena", "arena.games", "arena.strategies"))
    return tuple(f"{Path(spec.origin).parent}{os.sep}" for spec in specs if spec and spec.origin)


@functools.cache
def arena_digest() -> str:
    """Covers the source of the arena, of its games and of its strategies."""
    files = {file for folder in own_folders() for file in Path(folder).rglob("*.py")}
    digests = sorted(hashlib.sha256(file.read_text("utf-8").encode()).hexdigest() for file in files)
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:32]


def is_user_file(file: str) -> bool:
    """Whether code from that file belongs to neither a library nor the arena."""
    return not is_installed(file) and not file.startswith(own_folders())


def is_user_code(code: FunctionType | type | ModuleType) -> bool:
    """Whether a function, a class or a module belongs to neither a library nor the arena."""
    if isinstance(code, FunctionType):
        return is_user_file(code.__code__.co_filename)
    if isinstance(code, type) and is_built_in(code):
        return False
    name = code.__name__ if isinstance(code, ModuleType) else code.__module__
    if name in sys.builtin_module_names:
        return False
    module = code if isinstance(code, ModuleType) else sys.modules.get(name)
    return name == "__main__" or is_user_file(getattr(module, "__file__", None) or "")


def pickle_with_code(value: object, code: Iterable[object]) -> bytes:
    """A pickle that also holds the users' modules of these classes and functions, which others cannot import."""
    names = {getattr(part, "__module__", "") for part in code} - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names & sys.modules.keys()]
    with contextlib.ExitStack() as undo:
        for module in modules:
            if is_user_file(getattr(module, "__file__", None) or ""):
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(value))
