"""A digest of everything that some code depends on: its bytecode, what it calls, and the globals that it reads."""

import contextlib
import functools
import hashlib
import importlib
import importlib.util
import operator
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from arena.compiler.bytecode import outer_names, outer_values
from arena.version import VERSION

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_HOLDERS: dict[type, tuple[str, ...]] = {
    property: ("fget", "fset"),
    functools.cached_property: ("func",),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    MethodType: ("__func__", "__self__"),
    BuiltinMethodType: ("__qualname__", "__self__"),
}
_BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__firstlineno__", "__slotnames__", "_abc_impl", "_parameters"}


def is_installed(file: str) -> bool:
    """Whether a source file belongs to Python or to an installed library."""
    return file.startswith((_STANDARD_LIBRARY, "<frozen")) or "site-packages" in file or "dist-packages" in file


def environment_read_by(code: CodeType) -> dict[str, str]:
    """The environment variables that some code names, with their values."""
    names = outer_names(code)
    if names.mentioned.isdisjoint(("getenv", "environ")):
        return {}
    return {name: os.environ[name] for name in sorted(names.texts & os.environ.keys())}


class Fingerprint:
    """Walks from `subject` and its `state` through the attributes named in `roots`, and every name that it meets.

    An installed library counts by its version. With `users_code`, so does the arena, and everything else counts more
    widely, as any Python may use it: all attributes of a class, and the modules that a function imports.
    """

    def __init__(self, subject: Any, roots: Iterable[str] = (), users_code: bool = False, state: object = None) -> None:
        self._users_code = users_code
        self.names = set(roots)
        self._packages = {_package(subject), "arena"}  # whose code is read, whether or not it is installed
        if users_code:
            self._packages.remove("arena")
        self._hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, Any]] = {}
        self._namespaces: list[tuple[Mapping[str, Any], set[str]]] = []  # each with the names that were followed
        self._functions: list[FunctionType] = []  # that are not the arena's
        self._codes: list[CodeType] = []
        self._covers_data = False
        self._visit((subject, state))
        while self._open_namespaces():
            pass
        self.digest = self._hash.hexdigest()[:32]
        self._first_bindings = self._bindings()

    def is_current(self) -> bool:
        """Whether the digest surely still holds. Data can change in place, so one that covers any may not."""
        bindings = self._bindings()
        is_same = len(bindings) == len(self._first_bindings) and all(map(operator.is_, bindings, self._first_bindings))
        return is_same and not self._covers_data

    @property
    def assigned_names(self) -> set[str]:
        """The attributes that the code assigns, to any object."""
        return {name for code in self._codes for name in outer_names(code).attributes_assigned}

    def _bindings(self) -> list[object]:
        """What the names that were followed stand for now."""
        values = [namespace[name] for namespace, _ in self._namespaces for name in self.names.intersection(namespace)]
        for function in self._functions:
            values += [function.__code__, function.__defaults__, *outer_values(function).values()]
        return values

    def _open_namespaces(self) -> bool:
        found = False
        for namespace, opened in self._namespaces:
            for name in sorted((self.names & namespace.keys()) - opened):
                opened.add(name)
                self._add(name)
                self._visit(namespace[name])
                found = True
        return found

    def _add(self, *facts: Any) -> None:
        self._hash.update(repr(facts).encode())

    def _visit(self, value: Any) -> None:
        if isinstance(value, int | float | complex | str | bytes | range | np.generic | None):
            return self._add(value)
        if type(value) in (tuple, frozenset):
            return self._visit_all(value if isinstance(value, tuple) else sorted(value, key=repr))
        if id(value) in self._seen:
            return self._add("again", self._seen[id(value)][0])
        self._seen[id(value)] = len(self._seen), value
        if isinstance(value, ModuleType | type | FunctionType) and self._is_library(value):
            package = _package(value)
            version = VERSION if package == "arena" else vars(sys.modules.get(package, sys)).get("__version__")
            return self._add(package, getattr(value, "__qualname__", value.__name__), str(version))
        return self._visit_parts(value)

    def _visit_parts(self, value: Any) -> None:
        self._covers_data |= not isinstance(value, (CodeType, FunctionType, ModuleType, type, *_HOLDERS))
        if isinstance(value, np.ndarray) and value.dtype != object:
            self._add(value.dtype, value.shape)
            self._hash.update(value.tobytes())
        elif isinstance(value, CodeType):
            self._visit_code(value)
        elif isinstance(value, FunctionType):
            self._visit_function(value)
        elif isinstance(value, ModuleType):
            self._namespaces.append(({} if _is_lazy(value) else vars(value), set()))
        elif isinstance(value, type):
            self._visit_class(value)
        else:
            self._visit_all(_parts(value))

    def _visit_code(self, code: CodeType) -> None:
        self.names.update(code.co_names)
        self._codes.append(code)
        if self._users_code:
            self.names.update(outer_names(code).texts)  # a text may be the name that is given to getattr
            self._add(environment_read_by(code))
        self._visit_all([code.co_code, code.co_names, code.co_varnames, code.co_consts, code.co_exceptiontable])

    def _visit_function(self, function: FunctionType) -> None:
        variables = outer_values(function)
        self._add(getattr(function, "is_out_of_line", False))
        self._visit_all([function.__code__, function.__defaults__, function.__kwdefaults__, tuple(variables.items())])
        if _package(function) != "arena":
            self._functions.append(function)
        for name, attribute in sorted(outer_names(function.__code__).dotted):
            if _is_lazy(module := variables.get(name)) and not self._is_library(module):
                self._visit(getattr(module, attribute, None))
        if self._users_code:
            self._visit(vars(function))
            self._visit_all([_users_module(name) for name in sorted(outer_names(function.__code__).imported)])

    def _visit_class(self, cls: type) -> None:
        self._add(cls.__qualname__, getattr(cls, "_fields", None) if issubclass(cls, tuple) else None)
        if self._users_code:
            self._visit({name: value for name, value in vars(cls).items() if name not in _BOOKKEEPING})
        else:
            self._namespaces.append((vars(cls), set()))
        self._visit_all(cls.__bases__)

    def _visit_all(self, values: Any) -> None:
        self._add(len(values))
        for value in values:
            self._visit(value)

    def _is_library(self, value: Any) -> bool:
        package = _package(value)
        return package not in self._packages and (package == "arena" or self._is_foreign(value))

    def _is_foreign(self, value: Any) -> bool:
        package = _package(value)
        if package == "arena" or package in self._packages:
            return False
        file = vars(sys.modules.get(package, sys)).get("__file__") or ""
        return package in sys.builtin_module_names or (package != "__main__" and is_installed(file))


def _package(value: Any) -> str:
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return str(name).partition(".")[0]


def _is_lazy(value: object) -> bool:
    """Whether it is a module that loads its names on demand, so that what it holds depends on what has run."""
    return isinstance(value, ModuleType) and "__getattr__" in vars(value)


def _parts(value: Any) -> Sequence[object]:
    """What a container or another object holds."""
    if type(value) is list:
        return value
    if type(value) is dict:
        return list(value.items())
    if isinstance(value, set | frozenset):
        return [frozenset(value)]
    for cls, attributes in _HOLDERS.items():
        if isinstance(value, cls):
            return [getattr(value, name) for name in attributes]
    if callable(value) and isinstance(getattr(value, "__wrapped__", None), FunctionType):
        return [value.__wrapped__]
    return [type(value), _contents(value)]


def _contents(value: Any) -> object:
    """What pickling would keep of an object, or else its attributes."""
    try:
        parts = value.__reduce_ex__(4)
    except Exception:
        return getattr(value, "__dict__", None)
    if isinstance(parts, str):
        return parts
    return [list(part) if isinstance(part, Iterator) else part for part in parts]


def _users_module(name: str) -> ModuleType | None:
    """The module of that name, unless it is a library's or cannot be imported."""
    with contextlib.suppress(Exception):
        package = importlib.util.find_spec(name.partition(".")[0])
        if package and package.origin != "built-in" and not is_installed(package.origin or ""):
            return importlib.import_module(name)
    return None
