"""Finds what machine code has done to an object: where an attribute lies, and all attributes at the end."""

import ctypes
import inspect
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from arena.compiler.classes import class_fingerprint
from arena.compiler.layout import MemoryImage
from arena.compiler.types import IS_NONE, SCALARS, UNSET, WORD, Array, CannotCompile, List, Struct, Tuple, Type, size
from arena.core.numerics import whole_array

# A place is three numbers. An array's address is that of its field, which leads to its data; any other has 0 axes.
ADDRESS = 0
IS_FLOAT = 1
N_AXES = 2
PLACE_LENGTH = 3
Place = tuple[int, int, int]
_WORD_SIZED = ("int64", "float64")


def locate(image: MemoryImage, root: object, path: str) -> Place:
    """Where the numbers of an attribute lie during play. The path may lead through other objects, as in `a.b`."""
    *steps, name = path.split(".")
    owner = root
    for step in steps:
        if step in class_fingerprint(type(owner)).assigned_names or _is_computed(owner, step):
            raise _unreadable(path)
        owner = getattr(owner, step)
    kind, address = image.find(owner) or (None, 0)
    if not isinstance(kind, Struct):
        raise _unreadable(path)
    if name in kind.slots and name + IS_NONE not in kind.slots:
        word, field = kind.slots[name]
        return _locate_field(field, address + WORD * word, path)
    if name in kind.slots or name in dict(kind.left_out) or _is_computed(owner, name):
        raise _unreadable(path)
    return _locate_unused(image, getattr(owner, name), path)


def _is_computed(owner: object, name: str) -> bool:
    return hasattr(inspect.getattr_static(owner, name, property()), "__get__")


def _locate_field(kind: Type, address: int, path: str) -> Place:
    if isinstance(kind, Array) and kind.dtype in _WORD_SIZED:
        return address, kind.dtype == "float64", kind.ndim
    if isinstance(kind, List) and kind.element in SCALARS:
        return _word(address) + WORD, kind.element == "float64", 0
    if isinstance(kind, Tuple) and kind.element in SCALARS:
        return address, kind.element == "float64", 0
    if kind in SCALARS:
        return address, kind == "float64", 0
    raise _unreadable(path)


def _locate_unused(image: MemoryImage, value: Any, path: str) -> Place:
    """Play does not name the attribute, but may reach its value in another way."""
    whole = whole_array(value) if isinstance(value, np.ndarray) else value
    if image.find(whole) is not None or (isinstance(value, list) and any(map(image.find, value))):
        raise _unreadable(path)
    constant = np.array(np.nan if value is None else value, float, order="C")
    image.contents[id(constant)] = constant
    return constant.ctypes.data, True, 0


def _unreadable(path: str) -> CannotCompile:
    return CannotCompile(f"its attribute {path} is recorded, and is no plain number, array or list of fixed length")


def read_back(image: MemoryImage) -> None:
    """Bring the objects from which an image was made up to date with it."""
    placed = [(value, *found) for value in image.contents.values() if (found := image.find(value))]
    filled = [(value, address) for value, _, address in placed if not isinstance(value, np.ndarray) or value.size]
    reader = _ImageReader(image, {address: value for value, address in filled})
    for value, kind, address in placed:
        reader.update(value, kind, address)


class _ImageReader:
    def __init__(self, image: MemoryImage, objects: dict[int, Any]) -> None:
        self._extent = range(image.address, image.address + image.memory.nbytes)
        self._objects = objects  # by address

    def update(self, value: Any, kind: Type, address: int) -> None:
        if isinstance(value, np.ndarray):
            value[...] = _array_at(address, value.dtype, value.shape)
        elif isinstance(kind, List) and isinstance(value, list):
            step = WORD * size(kind.element)
            for index, old in enumerate(value):
                value[index] = self._read(kind.element, address + WORD + step * index, old)
        elif isinstance(kind, Struct) and not isinstance(value, ctypes.Structure):
            self._update_fields(value, kind, address)
        elif not isinstance(kind, List | Struct) and kind != "stream":
            raise CannotCompile("a list that grows cannot be read back")

    def _update_fields(self, value: object, layout: Struct, address: int) -> None:
        if layout.cls is not type(value):
            raise CannotCompile(f"a {type(value).__name__} cannot be read back")
        for name, (word, kind) in layout.slots.items():
            field = address + WORD * word
            flag = layout.slots.get(name + IS_NONE)
            if name.endswith(IS_NONE) or (name in layout.late and _word(field) == UNSET):
                continue
            if flag and _word(address + WORD * flag[0]):
                vars(value)[name] = None
            elif name in layout.rebound or name in layout.late or not isinstance(kind, Array):
                old = getattr(value, name, None)
                new = self._read(kind, field, old, is_rebound=True)
                if new is not old:
                    vars(value)[name] = new

    def _read(self, kind: Type, address: int, old: Any, is_rebound: bool = False) -> Any:
        """The value of a field or an element. What has not changed stays the `old` object, with its own type."""
        match kind:
            case "bool" | "int64" | "float64":
                number = ctypes.c_double.from_address(address).value if kind == "float64" else _word(address)
                if number == old:
                    return old
                return bool(number) if kind == "bool" else number
            case Array():
                return self._read_array(kind, address) if is_rebound else old
            case Tuple(element, count):
                olds = old or [None] * count
                return tuple(self._read(element, address + WORD * index, olds[index]) for index in range(count))
            case Struct() | List() | "stream":
                return self._objects.get(_word(address), old)
        raise CannotCompile("a text, an enumeration or a list that grows cannot be read back")

    def _read_array(self, kind: Array, field: int) -> NDArray[Any]:
        shape = tuple(_word(field + WORD * (2 + axis)) for axis in range(kind.ndim))
        data = _word(field)
        if data not in self._objects and data not in self._extent:
            self._objects[data] = _array_at(data, np.dtype(kind.dtype), shape).copy()
        array = self._objects.get(data)
        if not isinstance(array, np.ndarray) or array.shape != shape:
            raise CannotCompile("a part of another array cannot be read back")
        return array


def _word(address: int) -> int:
    return ctypes.c_int64.from_address(address).value


def _array_at(address: int, dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    memory = (ctypes.c_char * (dtype.itemsize * int(np.prod(shape)))).from_address(address)
    return np.frombuffer(cast(bytes, memory), dtype).reshape(shape)
