"""Copies a strategy in the midst of play. Views still share their memory, and nothing of the match comes along."""

import contextlib
import io
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from types import CellType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.core.numerics import whole_array
from arena.core.seat import Seat
from arena.specs.parametrized import Parametrized

Copied = TypeVar("Copied")
OF_THE_MATCH = ("rng", "_context", "_shared")  # the attributes that a strategy is given when it takes a seat
_ITSELF = "self"


@dataclass(frozen=True)
class LiveState:
    """The attributes of a strategy as a pickle, apart from the `constants`, which all its copies share."""

    attributes: bytes
    constants: list[object]

    @classmethod
    def of(cls, strategy: object) -> "LiveState":
        """The state as it is now."""
        file = io.BytesIO()
        pickler = _Pickler(file, strategy)
        pickler.dump(vars(strategy))
        return cls(file.getvalue(), pickler.constants)

    def put_into(self, strategy: object, given: Mapping[str, object]) -> None:
        """Overwrite a strategy's attributes. `given` has something for each name in `OF_THE_MATCH`."""
        unpickler = _Unpickler(io.BytesIO(self.attributes))
        unpickler.known = {_ITSELF: strategy, **given, **dict(enumerate(self.constants))}
        vars(strategy).update(unpickler.load())

    def build(self, cls: type[Copied]) -> Copied:
        """A strategy in this state that has no seat. Its methods can be called, in context 0."""
        strategy = object.__new__(cls)
        self.put_into(
            strategy, {"rng": np.random.default_rng(0), "_context": np.zeros(1, np.int64), "_shared": object()}
        )
        return strategy


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, strategy: object) -> None:
        super().__init__(file, protocol=4)
        self.constants: list[object] = []
        self._keys: dict[int, str | int] = {id(vars(strategy)[name]): name for name in OF_THE_MATCH}
        self._keys[id(strategy)] = _ITSELF

    def persistent_id(self, value: object) -> str | int | None:
        if id(value) not in self._keys and _is_constant(value):
            self._share(value)
        return self._keys.get(id(value))

    def _share(self, value: object) -> None:
        self._keys[id(value)] = len(self.constants)
        self.constants.append(value)

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Parametrized):
            return _blank, (type(value),), vars(value)
        if isinstance(value, FunctionType):
            blank = _without_variables(value)
            self._share(blank)
            defaults = value.__defaults__, value.__kwdefaults__
            return _function, (blank, value.__closure__), defaults, None, None, _set_defaults
        if isinstance(value, CellType):
            return CellType, (), _contents(value), None, None, _fill
        if isinstance(value, memoryview):
            return memoryview, (np.asarray(value) if value.nbytes != memoryview(value.obj).nbytes else value.obj,)
        if type(value) is np.ndarray and (whole := whole_array(value)) is not value and whole.flags.c_contiguous:
            offset = value.ctypes.data - whole.ctypes.data
            return _view, (whole, value.shape, value.dtype, offset, value.strides, value.flags.writeable)
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    known: Mapping[Any, object]

    def persistent_load(self, key: str | int) -> object:
        return self.known[key]


def _is_constant(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return not whole_array(value).flags.writeable
    if isinstance(value, FunctionType):  # one that a method has made may hold `self`
        return "<locals>" not in value.__code__.co_qualname
    return isinstance(value, type | ModuleType | Seat)


def _blank(cls: type[Copied]) -> Copied:
    return object.__new__(cls)


def _view(
    whole: NDArray[Any], shape: tuple[int, ...], dtype: Any, offset: int, strides: tuple[int, ...], is_writable: bool
) -> NDArray[Any]:
    view: NDArray[Any] = np.ndarray(shape, dtype, whole, offset, strides)
    view.flags.writeable = is_writable
    return view


def _without_variables(function: FunctionType) -> FunctionType:
    return _function(function, tuple(CellType() for _ in function.__closure__ or ()))


def _function(like: FunctionType, cells: tuple[CellType, ...] | None) -> FunctionType:
    return FunctionType(like.__code__, like.__globals__, closure=cells or None)


def _set_defaults(function: FunctionType, defaults: tuple[Any, Any]) -> None:
    function.__defaults__, function.__kwdefaults__ = defaults


def _contents(cell: CellType) -> list[object]:
    """Its value, if it has one."""
    with contextlib.suppress(ValueError):
        return [cell.cell_contents]
    return []


def _fill(cell: CellType, contents: list[object]) -> None:
    for value in contents:
        cell.cell_contents = value
