"""Finds the functions and the state that a user's code can reach by name."""

import functools
import gc
import inspect
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from types import BuiltinMethodType, FunctionType, GeneratorType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from arena.bots import slots
from arena.bots.seeding import Generator, is_own_generator, is_random_source
from arena.bots.slots import CONTAINERS, MISSING, Slot
from arena.bots.user_code import is_user_code
from arena.compiler.bytecode import OuterNames, outer_names
from arena.specs.parametrized import Parametrized

_ATOMS = {int, float, bool, str, bytes, type(None), complex, range}


class Reach:
    """Follows variables and attributes from the `roots`, through users' code and data but not through libraries.

    `slots` are the places that the code can both change and read. A log is none, since nothing reads it.
    """

    def __init__(self, roots: Iterable[object]) -> None:
        self.names = OuterNames()
        self.slots: dict[Hashable, Slot] = {}
        self.random_sources: dict[Hashable, Slot] = {}  # the variables that hold `random`, NumPy or their functions
        self.cached_functions: list[Any] = []
        self.running_generators: list[str] = []  # the variables that hold one, which nothing can set back
        self._looked_up: set[Hashable] = set()  # the tables that some variable is used only to look into
        self._seen: dict[int, object] = {}
        self._owners: list[tuple[object, set[str]]] = []  # each with the attributes that have been followed
        self._variables: list[tuple[str, Hashable, Slot]] = []
        self._named_classes: set[type] = set()
        self._waiting = deque(roots)
        while self._waiting:
            self._visit(self._waiting.popleft())
            if not self._waiting:
                self._follow_attributes()
        self._find_variable_slots()
        self._find_attribute_slots()

    @property
    def generators(self) -> list[Generator]:
        """The random generators that the code has made for itself."""
        return [slot.generator for slot in self.slots.values() if isinstance(slot, slots.GeneratorState)]

    @property
    def read_only(self) -> set[Hashable]:
        """The keys of the slots that are tables in which the code only looks things up."""
        return set() if self.names.logged else self._looked_up - self._seen.keys()

    def _visit(self, value: Any) -> None:
        if id(value) in self._seen:
            return
        self._seen[id(value)] = value
        if isinstance(value, FunctionType | type | ModuleType):
            if is_user_code(value):
                self._visit_code(value)
            else:
                self._note_library(value)
        elif isinstance(value, Generator):
            self._note_library(type(value))
            if is_own_generator(value):
                self.slots[id(value)] = slots.GeneratorState(value)
        elif isinstance(value, (*CONTAINERS, tuple, frozenset)):
            self._visit_container(value)
        elif inner := _wrapped_by(value):
            self._follow(inner)
            self.names.mentioned.add(getattr(value, "__name__", ""))
            if hasattr(value, "cache_clear"):
                self.cached_functions.append(value)
        else:
            self._visit_object(value)

    def _visit_object(self, value: object) -> None:
        self._waiting.append(type(value))
        if isinstance(value, SimpleNamespace) or is_user_code(type(value)):
            self._owners.append((value, set()))
        elif _is_plain_iterator(value):
            self._follow(gc.get_referents(value))

    def _note_library(self, code: FunctionType | type | ModuleType) -> None:
        """What the code reaches of a library counts as imported, under its own name."""
        self.names.imported.add(code.__name__ if isinstance(code, ModuleType) else str(code.__module__))
        self.names.mentioned.update(code.__name__.split("."))

    def _follow(self, values: Iterable[object]) -> None:
        for value in values:
            if type(value) not in _ATOMS:
                self._waiting.append(value)
                if isinstance(value, type):
                    self._named_classes.add(value)

    def _visit_code(self, code: FunctionType | type | ModuleType) -> None:
        self._owners.append((code, set()))
        if isinstance(code, FunctionType):
            self._visit_function(code)
        elif isinstance(code, type):
            methods = (FunctionType, staticmethod, classmethod, property)
            self._waiting += [member for member in vars(code).values() if isinstance(member, methods)]
            self._waiting += code.__bases__
            if any(isinstance(member, classmethod) for member in vars(code).values()):
                self._named_classes.add(code)

    def _visit_function(self, function: FunctionType) -> None:
        names = outer_names(function.__code__)
        self.names.update(names)
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        for name in sorted((names.read | names.assigned) - {"__class__"}):
            slot = slots.Cell(cells[name]) if name in cells else slots.Variable(function.__globals__, name)
            key = id(cells[name]) if name in cells else (id(function.__globals__), name)
            self._variables.append((name, key, slot))
            if name in names.read and slot.first is not MISSING:
                self._follow_variable(slot.first, min(count for used, count in names.lookups if used == name))
        for name in names.logged:
            log = slots.Cell(cells[name]).first if name in cells else function.__globals__.get(name)
            self._note_library(log if isinstance(log, ModuleType) else type(log))
        self._follow([*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()])

    def _follow_variable(self, value: object, lookups: int) -> None:
        tables = _find_tables(value, lookups)
        if tables is None:
            self._follow([value])
        for table in tables or ():
            self.slots.setdefault(id(table), slots.Contents(table))
            self._looked_up.add(id(table))

    def _visit_container(self, container: Any) -> None:
        is_array = isinstance(container, np.ndarray)
        if container.flags.writeable if is_array else isinstance(container, CONTAINERS):
            self.slots[id(container)] = slots.Contents(container)
        if is_array:
            self._follow(container.flat if container.dtype == object else ())
            return
        self._waiting.append(type(container))  # which may have methods of the user's own
        self._follow(container)
        if isinstance(container, dict):
            self._follow([*container.values(), getattr(container, "default_factory", None)])

    def _attributes_read(self) -> set[str]:
        if self.names.mentioned.isdisjoint(("getattr", "hasattr")):
            return self.names.attributes_read
        return self.names.attributes_read | self.names.texts

    def _is_shared(self, owner: object) -> bool:
        """A game or a strategy is copied with what its class holds, which so matters only if the class is named."""
        if not (isinstance(owner, type) and issubclass(owner, Parametrized)):
            return True
        return self._is_named(owner)

    def _is_named(self, cls: type) -> bool:
        return cls in self._named_classes or not self.names.mentioned.isdisjoint(("type", "__class__"))

    def _follow_attributes(self) -> None:
        read = self._attributes_read()
        for owner, followed in self._owners:
            if self._is_shared(owner):
                names = sorted(read.intersection(_attribute_names(owner)) - followed)
                followed.update(names)
                self._follow(_attribute_slot(owner, name).first for name in names)

    def _find_variable_slots(self) -> None:
        for name, key, slot in self._variables:
            if name not in self.names.read:
                continue
            if name in self.names.assigned:
                self.slots.setdefault(key, slot)
            elif is_random_source(slot.first):
                self.random_sources.setdefault(key, slot)
            elif isinstance(slot.first, GeneratorType):
                self.running_generators.append(name)
            elif _is_plain_iterator(slot.first) and key not in self.slots:
                self.slots[key] = slots.Iteration(slot)

    def _find_attribute_slots(self) -> None:
        changed = sorted(self.names.attributes_assigned & self._attributes_read())
        for owner, _ in self._owners:
            if isinstance(owner, type) and not self._is_named(owner):
                continue
            for name in changed:
                # A variable of a module is the same slot, whether it is reached as a global or as an attribute.
                holder = vars(owner) if isinstance(owner, ModuleType) else owner
                if self._may_have(owner, name):
                    self.slots.setdefault((id(holder), name), _attribute_slot(owner, name))

    def _may_have(self, owner: object, name: str) -> bool:
        """A function has only the attributes that code reads through a variable, which `self` is not."""
        if not isinstance(owner, FunctionType):
            return True
        return name in vars(owner) or name in self.names.texts or any(name in pair for pair in self.names.dotted)


def _find_tables(value: Any, levels: int) -> list[Any] | None:
    """The lists, sets and dictionaries in plain data. None if it is anything else, or has one below so many levels."""
    if type(value) in _ATOMS:
        return []
    is_table = type(value) in (list, set, dict)
    if not (type(value) is tuple or (is_table and levels > 0)):
        return None
    tables = [value] if is_table else []
    for item in [*value, *value.values()] if type(value) is dict else value:
        if (inner := _find_tables(item, levels - 1)) is None:
            return None
        tables += inner
    return tables


def _wrapped_by(value: Any) -> list[object]:
    """What a method, a property or another wrapper calls."""
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, BuiltinMethodType):
        return [] if value.__name__ in ("append", "add", "extend") else [value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    wrapped = inspect.getattr_static(value, "__wrapped__", None)
    return [wrapped] if isinstance(wrapped, FunctionType) else []


def _attribute_names(owner: object) -> Iterable[str]:
    return vars(owner) if hasattr(owner, "__dict__") else getattr(owner, "__slots__", ())


def _attribute_slot(owner: object, name: str) -> Slot:
    if isinstance(owner, type) or not hasattr(owner, "__dict__"):
        return slots.Attribute(owner, name)
    return slots.Variable(vars(owner), name)


def _is_plain_iterator(value: object) -> bool:
    return isinstance(value, Iterator) and type(value).__module__ in ("itertools", "builtins")
