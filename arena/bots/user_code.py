"""Tells users' code from the arena's and the libraries', and finds all of it that a player can run."""

import functools
import importlib.util
import os
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType, MethodType

from arena.compiler.bytecode import outer_values
from arena.compiler.fingerprint import is_installed


@functools.cache
def own_folders() -> tuple[str, ...]:
    """Where the arena, its games and its strategies are."""
    specs = map(importlib.util.find_spec, ("arena", "arena.games", "arena.strategies"))
    return tuple(f"{Path(spec.origin).parent}{os.sep}" for spec in specs if spec and spec.origin)


def is_user_code(file: str) -> bool:
    """Whether code from that file belongs to neither a library nor the arena."""
    return not is_installed(file) and not file.startswith(own_folders())


def user_functions(players: Iterable[object]) -> list[FunctionType]:
    """The users' functions and methods that these functions or objects can call by name."""
    waiting = list(players)
    seen: dict[int, object] = {}
    functions = []
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, FunctionType):
            if is_user_code(value.__code__.co_filename):
                functions.append(value)
                waiting += outer_values(value).values()
        elif isinstance(value, MethodType):
            waiting += [value.__func__, value.__self__]
        elif isinstance(value, functools.partial):
            waiting.append(value.func)
        elif isinstance(value, type):
            waiting += [method for method in vars(value).values() if isinstance(method, FunctionType)]
            waiting += value.__bases__
        elif hasattr(value, "__dict__"):
            waiting.append(type(value))
    return functions
