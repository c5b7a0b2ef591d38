"""Lays an object, and all that it holds, out in one stretch of memory."""

import functools
import inspect
import os
import struct
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.compiler import types
from arena.compiler.fingerprint import Fingerprint
from arena.compiler.rng import KeyedGenerator
from arena.compiler.types import (
    EXACT_IN_FLOAT,
    SCALARS,
    UNSET,
    Array,
    Attribute,
    CannotCompile,
    List,
    Scalar,
    Struct,
    Tuple,
    Type,
    Widening,
)
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.subsets import Subsets
from arena.core.turn import Turn
from arena.specs.parameters import Parametrized
from arena.specs.registry import is_built_in

CHECK_ALL = bool(os.environ.get("ARENA_CHECKS"))  # compile built-ins with the checks that users' classes get
SHARED_FIELDS = ("rng", "_cue", "_subsets")  # every strategy begins with these, so that one handle serves them all
LONGEST_FIXED = 32
MARGIN = 16  # unused words at both ends, so that no two threads write to one cache line


@dataclass(frozen=True)
class Packed:
    """An object that already has its place in memory."""

    kind: Type
    address: int


class _Offset(int):
    """A place in the image that is being built, in bytes."""


class _NoKind(Exception):
    """Machine code cannot hold this value."""


class MemoryImage:
    """The memory of one object. What `parent` already holds is referred to, and not copied.

    Writable arrays and lists are copied in, so the image alone is the object's whole state. Constant arrays and
    memory views stay where they are. Objects whose `id` is in `frozen` cannot be written to.
    """

    def __init__(
        self,
        value: Any,
        parent: "MemoryImage | None" = None,
        checked: bool = False,
        frozen: Collection[int] = (),
        widenings: Collection[Widening] = (),
    ) -> None:
        self._widened = {widening.place: widening.kind for widening in widenings}
        self._mixed = {widening.place for widening in widenings if widening.mixed}
        self.strategies: list[tuple[int, Struct]] = []  # each one's first word, still without its entry points
        self.owners: list[int] = []  # the words that hold arrays' owners, which compiled code may set
        self.contents: dict[int, Any] = {}  # by `id`, which stays unique while they are kept
        self._checked, self._frozen, self._size = checked or CHECK_ALL, frozen, MARGIN
        self._placed: dict[int, tuple[Type, int]] = dict(parent._placed) if parent else {}
        self._chunks: list[tuple[int, Any]] = []
        self._open: set[int] = set()
        self._parent = parent
        kind, [address] = self._pack(value, None)
        self.memory = np.zeros(self._size + MARGIN, np.int64)
        self._base = self.memory.ctypes.data
        for word, chunk in self._chunks:
            if isinstance(chunk, list):
                self.memory[word : word + len(chunk)] = [self._absolute(item) for item in chunk]
            else:
                self.memory[word:].view(np.uint8)[: chunk.nbytes] = chunk.reshape(-1).view(np.uint8)
        self._placed = {key: (its_kind, self._absolute(place)) for key, (its_kind, place) in self._placed.items()}
        self.root = Packed(kind, self._absolute(address))

    def _absolute(self, word: int) -> int:
        return self._base + word if type(word) is _Offset else word

    def _reserve(self, chunk: list[int] | NDArray[Any]) -> _Offset:
        start = self._size
        self._size += len(chunk) if isinstance(chunk, list) else -(-chunk.nbytes // 8)
        self._chunks.append((start, chunk))
        return _Offset(8 * start)

    def _pack(self, value: Any, place: Attribute | None) -> tuple[Type, list[int]]:
        """A value's kind, and the words of a field that holds it."""
        if isinstance(value, Packed):
            return value.kind, [value.address]
        if _is_number(value):
            return _numbers([value], self._widened.get(place) if place else None)
        if isinstance(value, np.ndarray | memoryview):
            return self._array(value)
        if isinstance(value, tuple) and type(value) is tuple and len(value) <= LONGEST_FIXED:
            element, words = self._elements(value, place)
            return Tuple(element, len(words)), words
        if id(value) not in self._placed:
            if id(value) in self._open:
                raise _NoKind
            self._open.add(id(value))
            self._placed[id(value)] = self._place(value, place)
            self.contents[id(value)] = value
        kind, address = self._placed[id(value)]
        return kind, [address]

    def _place(self, value: Any, place: Attribute | None) -> tuple[Type, int]:
        if isinstance(value, KeyedGenerator):
            return "stream", self._reserve([0] * 6)
        if type(value) in (list, tuple):
            element, words = self._elements(value, place)
            writable = isinstance(value, list) and id(value) not in self._frozen
            kind = List(element, writable, place if element in SCALARS else None, place in self._mixed)
            return kind, self._reserve([len(words), *words])
        if type(value) is Strategy:
            return strategy_pointer_type(), 0  # a seat that is still empty
        plain = not (callable(value) or isinstance(value, ModuleType | dict | list | tuple | set))
        if not (plain and hasattr(value, "__dict__") and not overrides(type(value), "__getattribute__")):
            raise _NoKind
        if id(value) in self._frozen and not isinstance(value, Seat):
            raise _NoKind
        return self._object(value)

    def _elements(self, values: Sequence[Any], place: Attribute | None) -> tuple[Type, list[int]]:
        if values and all(map(_is_number, values)):
            return _numbers(values, self._widened.get(place) if place else None)
        packed = [self._pack(value, place) for value in values]
        if not packed or any(kind != packed[0][0] or len(words) != 1 for kind, words in packed):
            raise _NoKind
        return packed[0][0], [words[0] for _, words in packed]

    def _array(self, value: NDArray[Any] | memoryview) -> tuple[Type, list[int]]:
        array = whole = np.asarray(value)
        while isinstance(whole.base, np.ndarray):
            whole = whole.base
        dtype = _DTYPES.get(array.dtype)
        if dtype is None or array.ndim == 0 or type(value) not in (np.ndarray, memoryview):
            raise _NoKind
        writable = array.flags.writeable and id(whole) not in self._frozen
        if isinstance(value, memoryview) or not whole.flags.writeable:
            array = np.ascontiguousarray(array)
            self.contents[id(array)], address = array, array.ctypes.data
        elif array.flags.c_contiguous and whole.flags.c_contiguous:
            if id(whole) not in self._placed:  # views go on sharing memory, as they do in Python
                self._placed[id(whole)], self.contents[id(whole)] = (dtype, self._reserve(whole)), whole
            start = self._placed[id(whole)][1]
            address = start if array is whole else type(start)(start + array.ctypes.data - whole.ctypes.data)
        else:
            raise _NoKind
        return Array(dtype, array.ndim, writable), [address, 0, *array.shape]

    def _object(self, value: Any) -> tuple[Type, int]:
        cls, is_strategy = type(value), isinstance(value, Strategy)
        checked = CHECK_ALL if cls in (Turn, Subsets) else self._checked or not is_built_in(cls)
        if is_strategy:
            checked = CHECK_ALL or not is_built_in(cls)
        code, state = class_fingerprint(cls), _state(value)
        names = sorted(state.keys() & code.names if isinstance(value, Parametrized) else state)
        if is_strategy:
            names = [*SHARED_FIELDS, *(name for name in names if name not in SHARED_FIELDS)]
        fields, left_out, owners = [], [], []
        words = [0] * len(Strategy._entry_points) if is_strategy else []
        outer, self._checked = self._checked, checked
        constants = []
        for name in names:
            if type(state[name]) in (str, type(None)) and name in code.names and not isinstance(value, Seat):
                constants.append((name, state[name]))
                continue
            try:
                if isinstance(value, Seat) and name == "game":
                    raise _NoKind
                kind, its_words = self._pack(state[name], (cls.__name__, name))
            except _NoKind:
                left_out.append((name, _describe(state[name])))
            else:
                fields.append((name, kind, its_words))
        self._checked = outer
        late = {
            name: kind for (owner, name), kind in self._widened.items() if owner == cls.__name__ and name not in state
        }
        mixed = tuple(sorted(name for owner, name in self._mixed if owner == cls.__name__))
        fields += [(name, kind, [UNSET, *[0] * (types.size(kind) - 1)]) for name, kind in late.items()]
        for _, kind, its_words in fields:
            if checked and isinstance(kind, Array):
                owners.append(len(words) + 1)
            words += its_words
        layout = Struct(
            cls,
            code.digest,
            checked,
            tuple(f[:2] for f in fields),
            tuple(late),
            tuple(left_out),
            mixed,
            tuple(constants),
        )
        address = self._reserve(words)
        self.owners += [address // 8 + word for word in owners]
        if is_strategy:
            self.strategies.append((address // 8, layout))
        return strategy_pointer_type() if is_strategy else layout, address


_DTYPES: dict[np.dtype[Any], Scalar] = {np.dtype(name): name for name in SCALARS}


def overrides(cls: type, method: str) -> bool:
    """Whether a class has its own version of one of `object`'s methods."""
    return getattr(cls, method) is not getattr(object, method)


def _is_number(value: Any) -> bool:
    return isinstance(value, float | np.bool_ | np.int64) or (isinstance(value, int) and abs(value) < 2**63)


def _numbers(values: Sequence[Any], floor: Type | None) -> tuple[Type, list[int]]:
    """The narrowest kind, from `floor` up, that holds them all, and their words."""
    types = set(map(type, values))
    if floor == "float64" or any(issubclass(kind, float) for kind in types):
        if any(not isinstance(value, float) and abs(int(value)) > EXACT_IN_FLOAT for value in values):
            raise CannotCompile("an attribute holds both fractions and a whole number that no float holds exactly")
        return "float64", list(struct.unpack(f"{len(values)}q", struct.pack(f"{len(values)}d", *values)))
    return "bool" if types <= {bool, np.bool_} and floor != "int64" else "int64", list(map(int, values))


def _state(value: Any) -> dict[str, Any]:
    """An object's attributes, with its class's constants."""
    state = {}
    for base in reversed(type(value).__mro__[:-1]):
        for name, constant in vars(base).items():
            if not name.startswith("__") and base is not Parametrized and not hasattr(constant, "__get__"):
                state[name] = constant
    if isinstance(value, Seat):
        state |= {name: getattr(value, name) for name in ("n_actions", "n_sites", "n_picks")}
    return {**state, **vars(value)}


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype}" if value.dtype not in _DTYPES else "an array that is not contiguous"
    if isinstance(value, list | tuple):
        return "a list that is empty, or mixes types"
    return "None" if value is None else f"a {type(value).__name__}"


def class_fingerprint(cls: type) -> Fingerprint:
    """The fingerprint of what a class can run during play. A user's is taken anew, as its globals may change."""
    return _built_in_fingerprint(cls) if is_built_in(cls) else _fingerprint(cls)


def _fingerprint(cls: type) -> Fingerprint:
    methods = (name for name, _ in inspect.getmembers_static(cls) if not name.startswith("__"))
    return Fingerprint(cls, getattr(cls, "_entry_points", methods))


_built_in_fingerprint = functools.cache(_fingerprint)


@functools.cache
def strategy_pointer_type() -> Struct:
    """The kind of a strategy of any class, whose methods are called through their addresses."""
    fields = zip(SHARED_FIELDS, ("stream", Array("int64", 1, False), MemoryImage(Subsets(1, 1)).root.kind), strict=True)
    return Struct(Strategy, class_fingerprint(Strategy).digest, CHECK_ALL, tuple(fields))


@functools.cache
def turn_type() -> Type:
    """The kind of every turn, in any game."""
    return MemoryImage(Turn(Seat("", ["a"], 0, 1), 1)).root.kind
