"""Which names outside itself a function's code uses."""

import contextlib
import dis
import functools
import itertools
from collections import ChainMap, deque
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF")
_STORES = ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_DEREF")
_LOGGING_METHODS = ("append", "add", "extend")


@dataclass(frozen=True)
class OuterNames:
    """Globals and variables of a closure. One that is only ever appended to is among the `logged`, not the `read`."""

    read: frozenset[str]
    logged: frozenset[str]
    assigned: frozenset[str]
    imported: frozenset[str]


@functools.lru_cache(maxsize=4096)
def outer_names(code: CodeType) -> OuterNames:
    """The names that the code uses, with those of the functions and comprehensions inside it."""
    read: set[str] = set()
    logged: set[str] = set()
    assigned: set[str] = set()
    imported: set[str] = set()
    for instruction, following in itertools.pairwise(dis.get_instructions(code)):
        if instruction.opname in _LOADS:
            is_logged = following.opname in ("LOAD_METHOD", "LOAD_ATTR") and following.argval in _LOGGING_METHODS
            (logged if is_logged else read).add(instruction.argval)
        elif instruction.opname in _STORES:
            assigned.add(instruction.argval)
        elif instruction.opname == "IMPORT_NAME":
            imported.add(instruction.argval)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner = outer_names(constant)
            read |= inner.read
            logged |= inner.logged
            assigned |= inner.assigned
            imported |= inner.imported
    own = set(code.co_cellvars)
    return OuterNames(
        frozenset(read - own), frozenset(logged - read - own), frozenset(assigned - own), frozenset(imported)
    )


def outer_values(function: FunctionType) -> dict[str, Any]:
    """The globals and variables of its closure that a function uses, by name, without those that are only logs."""
    names = outer_names(function.__code__)
    scope = ChainMap(closure_values(function), function.__globals__)
    return {
        name: scope[name]
        for name in sorted(names.read | names.logged | names.assigned)
        if name in scope and not (name in names.logged and isinstance(scope[name], list | set | deque))
    }


def closure_values(function: FunctionType) -> dict[str, Any]:
    """The variables of a function's closure that have a value."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):
            values[name] = cell.cell_contents
    return values
