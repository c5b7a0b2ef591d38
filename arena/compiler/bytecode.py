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
_LOGGING_METHODS = ("append", "add", "extend", "update", "setdefault")
_READING_METHODS = ("get", "index", "count")
_READING_FUNCTIONS = ("len", "choice", "sum", "min", "max")
_LOOK_AHEAD = 24  # instructions


@dataclass
class OuterNames:
    """The globals, the variables of a closure, and the attributes that some code uses.

    What is only added to, or counted up, is a log, and does not count as read.
    """

    read: set[str] = field(default_factory=set)
    logged: set[str] = field(default_factory=set)
    assigned: set[str] = field(default_factory=set)
    imported: set[str] = field(default_factory=set)
    attributes_read: set[str] = field(default_factory=set)
    attributes_assigned: set[str] = field(default_factory=set)
    dotted: set[tuple[str, str]] = field(default_factory=set)  # each attribute with the variable that it is read from
    mentioned: set[str] = field(default_factory=set)  # every name, and "is" for an identity that is in doubt
    texts: set[str] = field(default_factory=set)
    lookups: set[tuple[str, int]] = field(default_factory=set)  # each use of a variable, with its `count_lookups`

    def update(self, other: "OuterNames") -> None:
        """Add the names of other code."""
        for kind, names in vars(other).items():
            vars(self)[kind] |= names


@functools.lru_cache(maxsize=4096)
def outer_names(code: CodeType) -> OuterNames:
    """The names that the code uses, with those of the functions and comprehensions inside it."""
    names = OuterNames(mentioned=set(code.co_names))
    instructions = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, instruction in enumerate(instructions):
        _note_use(names, instructions[place - 1], instruction, instructions[place + 1 : place + _LOOK_AHEAD])
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names.update(outer_names(constant))
        elif isinstance(constant, str):
            names.texts.add(constant)
    names.logged -= names.read
    for variables in (names.read, names.logged, names.assigned):
        variables.difference_update(code.co_cellvars)
    return names


def _note_use(
    names: OuterNames, previous: dis.Instruction, instruction: dis.Instruction, following: Sequence[dis.Instruction]
) -> None:
    name = instruction.argval
    if instruction.opname in _LOADS:
        variables = names.logged if _only_logs(following) else names.read
        variables.add(name)
        names.lookups.add((name, count_lookups(previous, following)))
        if following[0].opname in _ATTRIBUTE_LOADS:
            names.dotted.add((name, following[0].argval))
    elif instruction.opname in _STORES:
        names.assigned.add(name)
    elif instruction.opname in _ATTRIBUTE_LOADS and not _only_logs(following):
        names.attributes_read.add(name)
    elif instruction.opname == "STORE_ATTR":
        names.attributes_assigned.add(name)
    elif instruction.opname == "IMPORT_NAME":
        names.imported.add(name)
        names.mentioned.update(name.split("."))
    elif instruction.opname == "IS_OP" and not isinstance(previous.argval, bool | None):
        names.mentioned.add("is")


def _only_logs(following: Sequence[dis.Instruction]) -> bool:
    """Whether the instructions after a value is loaded add to it, count it up or set one of its items."""
    depth = 1  # of the stack, from that value up
    for place, instruction in enumerate(following):
        if instruction.opname in _ATTRIBUTE_LOADS and depth == 1:
            return instruction.argval in _LOGGING_METHODS
        if instruction.opcode in dis.hasjrel or instruction.opname == "RETURN_VALUE":
            return False
        depth += dis.stack_effect(instruction.opcode, instruction.arg)
        if instruction.opname == "STORE_SUBSCR":
            return depth == -1 or (depth == 0 and following[place - 1].opname == "SWAP")
        is_item = instruction.opname == "BINARY_SUBSCR" or instruction.argrepr == "[]"
        if depth <= 1 and not is_item:
            return depth == 1 and instruction.argrepr == "+=" and any(map(_stores, following[place + 1 : place + 2]))
    return False


def count_lookups(previous: dis.Instruction, following: Sequence[dis.Instruction]) -> int:
    """How many levels of a value that is loaded are surely only read: 2 in `table[a][b]`, and 0 in `f(table)`."""
    first = following[0]
    is_argument = previous.argval in _READING_FUNCTIONS and first.opname in ("PRECALL", "CALL") and first.arg == 1
    if (
        is_argument
        or first.opname == "CONTAINS_OP"
        or (first.opname in _ATTRIBUTE_LOADS and first.argval in _READING_METHODS)
    ):
        return 1
    count = 0
    depth = 1  # of the stack, from that value up
    for instruction in following:
        if instruction.opcode in dis.hasjrel or instruction.opname in ("RETURN_VALUE", "COPY", "SWAP"):
            break
        before = depth
        depth += dis.stack_effect(instruction.opcode, instruction.arg)
        is_item = instruction.opname == "BINARY_SUBSCR" or instruction.argrepr == "[]"
        if depth <= 1 and not (is_item and depth == 1):
            break
        if before == 1 and instruction.opname in _ATTRIBUTE_LOADS:
            break
        if instruction.opname == "BUILD_SLICE" and depth == 2:  # a slice holds the same items, one level up
            break
        count += int(is_item and depth == 1)
    return count


def _stores(instruction: dis.Instruction) -> bool:
    """Whether the instruction puts a sum back into a variable or, after a swap, into an attribute."""
    return instruction.opname in (*_STORES, "SWAP")


def outer_values(function: FunctionType) -> dict[str, Any]:
    """The globals and variables of its closure that a function uses, by name, without those that are only logs."""
    names = outer_names(function.__code__)
    scope = ChainMap(closure_values(function), function.__globals__)
    return {
        name: scope[name]
        for name in sorted(names.read | names.logged | names.assigned)
        if name in scope and not (name in names.logged and isinstance(scope[name], list | set | dict | deque))
    }


def closure_values(function: FunctionType) -> dict[str, Any]:
    """The variables of a function's closure that have a value."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):
            values[name] = cell.cell_contents
    return values
