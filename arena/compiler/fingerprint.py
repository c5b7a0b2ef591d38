"""A digest of everything that some code depends on: its bytecode, what it calls, and the globals that it reads."""

import contextlib
import functools
import hashlib
import importlib
import importlib.util
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from arena.compiler.bytecode import outer_names, outer_values
from arena.version import VERSION

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__firstlineno__", "__slotnames__", "_abc_impl", "_parameters"}


def is_installed(file: str) -> bool:
    """Whether a source file belongs to Python or to an installed library."""
    return file.startswith((_STANDARD_LIBRARY, "<frozen")) or "site-packages" in file or "dist-packages" in file


class Fingerprint:
    """Walks from `subject` and its `state` through the attributes named in `roots`, and every name that it meets.

    An installed library counts by its version. With `users_code`, so does the arena, and everything else counts more
    widely, as any Python may use it: all attributes of a class, and the modules that a function imports.
    """

    def __init__(self, subject: Any, roots: Iterable[str] = (), users_code: bool = False, state: object = None) -> None:
        self._users_code = users_code
        self.names = set(roots)
        self._packages = {_package(subject)} - {"arena"} | (set() if users_code else {"arena"})
        self._hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, Any]] = {}
        self._namespaces: list[tuple[dict[str, Any], set[str]]] = []
        self._visit((subject, state))
        while self._open_namespaces():
            pass
        self.digest = self._hash.hexdigest()[:32]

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
        match value:
            case np.ndarray() if value.dtype != object:
                self._add(value.dtype, value.shape)
                self._hash.update(value.tobytes())
            case list() | np.ndarray() if type(value) in (list, np.ndarray):
                self._visit_all(value.tolist() if isinstance(value, np.ndarray) else value)
            case set() | frozenset():
                self._visit(frozenset(value))
            case dict() if type(value) is dict:
                self._visit_all(list(value.items()))
            case CodeType():
                self._visit_code(value)
            case FunctionType():
                self._visit_function(value)
            case ModuleType():
                self._namespaces.append(({} if _is_lazy(value) else vars(value), set()))
            case type():
                self._visit_class(value)
            case property():
                self._visit((value.fget, value.fset))
            case functools.cached_property():
                self._visit(value.func)
            case staticmethod() | classmethod():
                self._visit(value.__func__)
            case MethodType():
                self._visit((value.__func__, value.__self__))
            case BuiltinMethodType():
                self._visit((value.__qualname__, value.__self__))
            case _ if callable(value) and isinstance(getattr(value, "__wrapped__", None), FunctionType):
                self._visit(value.__wrapped__)
            case _:
                self._visit((type(value), getattr(value, "_fields", None) if isinstance(value, tuple) else None))
                self._visit(_contents(value))

    def _visit_code(self, code: CodeType) -> None:
        self.names.update(code.co_names)
        if self._users_code:  # a text may be the name that is given to getattr
            self.names.update(constant for constant in code.co_consts if isinstance(constant, str))
        self._visit_all([code.co_code, code.co_names, code.co_varnames, code.co_consts, code.co_exceptiontable])

    def _visit_function(self, function: FunctionType) -> None:
        variables = outer_values(function)
        self._visit_all([function.__code__, function.__defaults__, function.__kwdefaults__, variables])
        for name, attribute in sorted(outer_names(function.__code__).attributes):
            if _is_lazy(module := variables.get(name)) and not self._is_library(module):
                self._visit(getattr(module, attribute, None))
        if self._users_code:
            self._visit(vars(function))
            self._visit_all([_users_module(name) for name in sorted(outer_names(function.__code__).imported)])

    def _visit_class(self, cls: type) -> None:
        self._add(cls.__qualname__)
        if self._users_code:
            self._visit({name: value for name, value in vars(cls).items() if name not in _BOOKKEEPING})
        else:
            self._namespaces.append((dict(vars(cls)), set()))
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


def _contents(value: Any) -> Any:
    """What an object holds: what pickling would keep of it, or else its attributes."""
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
