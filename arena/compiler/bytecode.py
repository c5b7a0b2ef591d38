"""Which names outside itself a function's code uses."""

import contextlib
import dis
import functools
from collections import ChainMap, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF")
_STORES = ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_DEREF")
_ATTRIBUTE_LOADS = ("LOAD_METHOD", "LOAD_ATTR")
_LOGGING_METHODS = ("append", "add", "extend")


@dataclass
class OuterNames:
    """Globals and variables of a closure. One that is only appended to or counted up is `logged`, and not `read`."""

    read: set[str] = field(default_factory=set)
    logged: set[str] = field(default_factory=set)
    assigned: set[str] = field(default_factory=set)
    imported: set[str] = field(default_factory=set)
    attributes: set[tuple[str, str]] = field(default_factory=set)  # each with the variable that it is read from
    compares_identity: bool = False  # with anything but None


@functools.lru_cache(maxsize=4096)
def outer_names(code: CodeType) -> OuterNames:
    """The names that the code uses, with those of the functions and comprehensions inside it."""
    names = OuterNames()
    instructions = list(dis.get_instructions(code))
    for place, instruction in enumerate(instructions):
        if instruction.opname in _LOADS:
            uses = names.logged if _only_logs(instruction.argval, instructions[place + 1 : place + 4]) else names.read
            uses.add(instruction.argval)
            if instructions[place + 1].opname in _ATTRIBUTE_LOADS:
                names.attributes.add((instruction.argval, instructions[place + 1].argval))
        elif instruction.opname in _STORES:
            names.assigned.add(instruction.argval)
        elif instruction.opname == "IMPORT_NAME":
            names.imported.add(instruction.argval)
        elif instruction.opname == "IS_OP" and instructions[place - 1].argval is not None:
            names.compares_identity = True
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner = outer_names(constant)
            names.read |= inner.read
            names.logged |= inner.logged
            names.assigned |= inner.assigned
            names.imported |= inner.imported
            names.attributes |= inner.attributes
            names.compares_identity |= inner.compares_identity
    names.logged -= names.read
    for uses in (names.read, names.logged, names.assigned):
        uses.difference_update(code.co_cellvars)
    return names


def _only_logs(name: str, following: Sequence[dis.Instruction]) -> bool:
    """Whether the instructions after a variable is loaded append to it, or count it up."""
    if following[0].opname in _ATTRIBUTE_LOADS:
        return following[0].argval in _LOGGING_METHODS
    is_sum = len(following) == 3 and following[1].argrepr == "+="
    return is_sum and following[2].opname in _STORES and following[2].argval == name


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
