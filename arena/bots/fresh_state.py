"""Lets the globals and closures of players that are Python objects start afresh in each repetition."""

import copy
import io
import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from arena.bots.seeding import Generator, PrivateRandom, is_global_draw
from arena.bots.user_code import is_user_code, user_functions
from arena.compiler.bytecode import outer_names, outer_values

LARGE_TABLE = 1_000  # entries, from which a copy is worth making without pickling


class FunctionCopier:
    """Copies a function or another callable, with the functions, globals and closures that it uses.

    Classes, modules, libraries' functions, logs and whatever cannot be pickled are not copied.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        file = io.BytesIO()
        pickler = _Pickler(file)
        pickler.dump(_shared_unless_picklable(function))
        self._pickled = file.getvalue()
        self._references = pickler.references

    def copy(self, private: PrivateRandom) -> Any:
        """A new copy, which draws from the bot's own generators."""
        values = [_resolve(reference, private) for reference in self._references]
        return _Unpickler(self._pickled, values).load()


@dataclass(frozen=True, eq=False)
class _Shared:
    value: object


def _resolve(reference: object, private: PrivateRandom) -> object:
    """What stands in a copy for something that was not pickled."""
    if isinstance(reference, _Shared):
        return private.substitute(reference.value)
    if isinstance(reference, Generator):
        return private.reseed(copy.deepcopy(reference))
    if type(reference) in (list, dict, set):
        return copy.copy(reference)
    return private.substitute(reference)


def _is_referred_to(value: object) -> bool:
    if isinstance(value, FunctionType):
        return not is_user_code(value.__code__.co_filename)
    if isinstance(value, np.ndarray):
        return not value.flags.writeable
    if isinstance(value, list | dict | set | tuple | frozenset) and type(value).__module__ == "builtins":
        entries = value.values() if isinstance(value, dict) else value
        return len(value) > LARGE_TABLE and all(map(_is_immutable, entries))
    is_random = is_global_draw(value) or value is np.random.default_rng or value is np.random.seed
    is_copied_generator = isinstance(value, Generator) and _can_copy(value)
    is_code = isinstance(value, type | ModuleType | CodeType)
    return is_random or is_copied_generator or is_code or isinstance(value, _Shared) or type(value) is object


def _is_immutable(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_immutable, value))
    return isinstance(value, int | float | str | bytes | None)


def _can_copy(generator: Generator) -> bool:
    return type(generator).__name__ != "SystemRandom"


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.references: list[object] = []
        self._numbers: dict[int, int] = {}
        self._namespaces: dict[int, _Namespace] = {}

    def persistent_id(self, value: object) -> int | None:
        if id(value) not in self._numbers and _is_referred_to(value):
            self._numbers[id(value)] = len(self.references)
            self.references.append(value)
        return self._numbers.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        """A cell or a namespace begins as the original is. Its function then puts copies of its variables in."""
        if isinstance(value, CellType):
            is_empty = value == CellType()
            return CellType, () if is_empty else (_Shared(value.cell_contents),)
        if isinstance(value, _Namespace):
            return dict, (_Shared(value.original),)
        if not isinstance(value, FunctionType):
            return NotImplemented
        namespace = self._namespaces.setdefault(id(value.__globals__), _Namespace(value.__globals__))
        variables = {name: _shared_unless_picklable(variable) for name, variable in outer_values(value).items()}
        attributes = {
            name: _shared_unless_picklable(getattr(value, name))
            for name in ("__defaults__", "__kwdefaults__", "__dict__")
        }
        arguments = value.__code__, namespace, value.__name__, None, value.__closure__
        return FunctionType, arguments, (variables, attributes), None, None, _fill_function


@dataclass(frozen=True, eq=False)
class _Namespace:
    original: dict[str, Any]


def _fill_function(function: FunctionType, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
    variables, attributes = state
    for name, value in variables.items():
        _assign(function, name, value)
    for name, value in attributes.items():
        setattr(function, name, value)


def _assign(function: FunctionType, name: str, value: object) -> None:
    """Set a variable of a function's closure, or else one of its globals."""
    if function.__closure__ and name in function.__code__.co_freevars:
        function.__closure__[function.__code__.co_freevars.index(name)].cell_contents = value
    else:
        function.__globals__[name] = value


class _TrialPickler(pickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        return 0 if isinstance(value, FunctionType) or _is_referred_to(value) else None


def _shared_unless_picklable(value: object) -> object:
    try:
        _TrialPickler(io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    except Exception:
        return _Shared(value)
    return value


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, values: list[object]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._values = values

    def persistent_load(self, number: int) -> object:
        return self._values[number]


class AssignedVariables:
    """The variables that methods assign by `global` or `nonlocal`. A class is not copied, so they are set back."""

    def __init__(self, players: Iterable[object]) -> None:
        functions = user_functions(players)
        read = {name for function in functions for name in outer_names(function.__code__).read}
        self._saved = []
        for function in functions:
            assigned = outer_names(function.__code__).assigned & read
            self._saved += [
                (function, *variable) for variable in outer_values(function).items() if variable[0] in assigned
            ]

    def restore(self) -> None:
        """Give each the value that it had at first."""
        for function, name, value in self._saved:
            _assign(function, name, value)
