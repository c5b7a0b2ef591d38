"""Lays an object, and all that it holds, out in one stretch of memory."""

import ctypes
import enum
import functools
import struct
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.compiler import types
from arena.compiler.classes import (
    CHECK_ALL,
    SHARED_FIELDS,
    class_fingerprint,
    field_names,
    is_checked,
    overrides,
    state_of,
)
from arena.compiler.containers import Items, stand_in
from arena.compiler.rng import KeyedGenerator
from arena.compiler.types import (
    EXACT_IN_FLOAT,
    IS_NONE,
    NARROW,
    SCALARS,
    UNSET,
    WORD,
    Array,
    Attribute,
    CannotCompile,
    GrowingList,
    List,
    Member,
    Narrow,
    Scalar,
    Struct,
    Tuple,
    Type,
    Widening,
)
from arena.core.numerics import whole_array
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.core.subsets import Subsets
from arena.core.turn import RoundData, Turn
from arena.specs.registry import is_built_in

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
        self.strategies: list[tuple[int, Struct]] = []  # each one's first word, still without its entry points
        self.owners: list[int] = []  # the words that hold arrays' owners, which compiled code may set
        self.contents: dict[int, object] = {}  # by `id`, which stays unique while they are kept
        self._parent = parent
        self._checked = checked or CHECK_ALL
        self._frozen = frozen
        self._widened = {widening.place: widening.kind for widening in widenings if widening.kind}
        self._optional = {widening.place for widening in widenings if widening.optional}
        self._rebound = {widening.place for widening in widenings if widening.rebound}
        self._growing = {widening.place for widening in widenings if widening.grows}
        self._mixed = {widening.place for widening in widenings if widening.mixed}
        self._placed: dict[int, tuple[Type, int]] = dict(parent._placed) if parent else {}
        self._open: set[int] = set()
        self._size = MARGIN
        self._chunks: list[tuple[int, list[int] | NDArray[Any]]] = []
        kind, [address] = self._pack(value, None)
        self.memory = np.zeros(self._size + MARGIN, np.int64)
        self.address: int = self.memory.ctypes.data
        self._write_chunks()
        self._placed = {key: (its_kind, self._absolute(place)) for key, (its_kind, place) in self._placed.items()}
        self.root = Packed(kind, self._absolute(address))

    @property
    def struct(self) -> Struct:
        """The kind of the object."""
        assert isinstance(self.root.kind, Struct)
        return self.root.kind

    def find(self, value: object) -> tuple[Type, int] | None:
        """The kind and the address of an object, a list or an array that the image holds. A strategy's is its own."""
        found = self._placed.get(id(value))
        if found and isinstance(value, Strategy):
            return dict(self.strategies).get((found[1] - self.address) // WORD, found[0]), found[1]
        return found

    def replace(self, old: Packed, new: Packed) -> None:
        """Refer to another object of the same kind, wherever the image refers to one."""
        assert old.kind == new.kind
        self.memory[self.memory == old.address] = new.address

    def _write_chunks(self) -> None:
        for word, chunk in self._chunks:
            if isinstance(chunk, list):
                self.memory[word : word + len(chunk)] = [self._absolute(item) for item in chunk]
            else:
                self.memory[word:].view(np.uint8)[: chunk.nbytes] = chunk.reshape(-1).view(np.uint8)

    def _absolute(self, word: int) -> int:
        return self.address + word if type(word) is _Offset else word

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
        if isinstance(value, enum.Enum):
            return _member(value)
        if isinstance(value, Items):
            kind, address = self._growing_list(value.values, value.place)
            return kind, [address, 0]
        if isinstance(value, tuple) and type(value) is tuple and len(value) <= LONGEST_FIXED:
            element, words = self._elements(value, place)
            if types.size(element) == 1:
                return Tuple(element, len(words)), words
        if id(value) not in self._placed:
            if id(value) in self._open:
                raise _NoKind
            self._open.add(id(value))
            self._placed[id(value)] = self._place(value, place)
            self.contents[id(value)] = value
        kind, address = self._placed[id(value)]
        return kind, [address, 0] if isinstance(kind, GrowingList) else [address]

    def _place(self, value: Any, place: Attribute | None) -> tuple[Type, int]:
        if isinstance(value, KeyedGenerator):
            return "stream", self._reserve([0] * 6)
        if isinstance(value, ctypes.Structure):  # of whole numbers, and like a memory view it stays where it is
            fields: tuple[tuple[str, Type], ...] = tuple((name, "int64") for name, *_ in value._fields_)
            return Struct(type(value), class_fingerprint(type(value)).digest, False, fields), ctypes.addressof(value)
        if place and self._checked:
            if self._must_grow(value, place):
                return self._growing_list(value, place)
            if container := stand_in(value, place, is_shared=id(value) in self._frozen):
                return self._object(container)
        if type(value) in (list, tuple):
            element, words = self._elements(value, place)
            writable = isinstance(value, list) and id(value) not in self._frozen
            kind = List(element, writable, place if element in SCALARS else None, place in self._mixed)
            return kind, self._reserve([len(value), *words])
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
        return _of_one_kind([self._pack(value, place) for value in values])

    def _must_grow(self, value: Any, place: Attribute) -> bool:
        if type(value) is not list or id(value) in self._frozen:
            return False
        if not value or type(value[0]) is str:
            return True
        return place in self._growing and type(value[0]) is not list

    def _growing_list(self, values: Sequence[Any], place: Attribute) -> tuple[Type, int]:
        if not values:
            element, words = self._widened.get(place, "int64"), list[int]()
        elif all(type(value) is str for value in values):
            element, words = _of_one_kind([self._text(value) for value in values])
        elif len({isinstance(value, bool | np.bool_) for value in values}) > 1:
            raise _NoKind
        else:
            element, words = self._elements(values, place)
        address = self._reserve([0, len(values), *words])
        self.owners.append(address // 8)
        return GrowingList(element, place, is_settled=bool(values) or place in self._widened), address

    def _text(self, value: str) -> tuple[Type, list[int]]:
        if not value.isascii():
            raise _NoKind
        characters = np.frombuffer(value.encode() + b"\0", np.uint8)
        return "text", [self._reserve(characters), 0, len(value), 1, 1]

    def _array(self, value: NDArray[Any] | memoryview) -> tuple[Type, list[int]]:
        array = np.asarray(value)
        whole = whole_array(array)
        dtype = _DTYPES.get(array.dtype)
        if dtype is None or array.ndim == 0 or type(value) not in (np.ndarray, memoryview):
            raise _NoKind
        if dtype in NARROW and not self._checked:
            raise _NoKind
        writable = array.flags.writeable and id(whole) not in self._frozen
        if isinstance(value, memoryview) or not whole.flags.writeable:
            array = np.ascontiguousarray(array)
            self.contents[id(array)] = array
            address = array.ctypes.data
        elif array.flags.c_contiguous and whole.flags.c_contiguous:
            if id(whole) not in self._placed:  # views go on sharing memory, as they do in Python
                self._placed[id(whole)] = "int64", self._reserve(whole)
                self.contents[id(whole)] = whole
            start = self._placed[id(whole)][1]
            address = start if array is whole else type(start)(start + array.ctypes.data - whole.ctypes.data)
        else:
            raise _NoKind
        return Array(dtype, array.ndim, writable), [address, 0, *array.shape]

    def _object(self, value: object) -> tuple[Type, int]:
        outer_checked = self._checked
        self._checked = is_checked(value, outer_checked)
        layout, field_words = self._lay_out_fields(value)
        self._checked = outer_checked
        is_strategy = isinstance(value, Strategy)
        address = self._reserve([0] * len(Strategy._entry_points) + field_words if is_strategy else field_words)
        first_word = address // 8
        if layout.checked:
            self.owners += [first_word + word + 1 for word, kind in layout.slots.values() if types.has_owner(kind)]
        if not is_strategy:
            return layout, address
        self.strategies.append((first_word, layout))
        return strategy_pointer_type(), address

    def _lay_out_fields(self, value: object) -> tuple[Struct, list[int]]:
        cls = type(value)
        code = class_fingerprint(cls)
        state = state_of(value)
        fields: list[tuple[str, Type]] = []
        words: list[int] = []
        left_out = []
        constants = []
        for name in field_names(value, state, code):
            place = cls.__name__, name
            is_constant = type(state[name]) in (str, type(None)) and place not in self._widened
            is_constant |= is_built_in(cls) and name in getattr(cls, "_switches", ())
            if is_constant and name in code.names and not isinstance(value, Seat):
                constants.append((name, state[name]))
                continue
            try:
                if isinstance(value, Seat) and name == "game":
                    raise _NoKind
                kind, its_words = self._field(state[name], place)
            except _NoKind:
                left_out.append((name, _describe(state[name])))
            else:
                fields.append((name, kind))
                words += its_words
                if state[name] is None or place in self._optional:
                    fields.append((name + IS_NONE, "bool"))
                    words.append(int(state[name] is None))
        widened = [name for owner, name in self._widened if owner == cls.__name__ and name.isidentifier()]
        late = [name for name in widened if name not in state]
        for name in late:
            kind = self._widened[cls.__name__, name]
            fields.append((name, kind))
            words += [UNSET] + [0] * (types.size(kind) - 1)
        mixed = sorted(name for owner, name in self._mixed if owner == cls.__name__)
        rebound = sorted(name for owner, name in self._rebound if owner == cls.__name__)
        details = (tuple(late), tuple(left_out), tuple(mixed), tuple(constants), tuple(rebound))
        layout = Struct(cls, code.digest, self._checked, tuple(fields), *details)
        return layout, words

    def _field(self, value: Any, place: Attribute) -> tuple[Type, list[int]]:
        """As `_pack`, but also of None or a text that play is known to change."""
        if value is None and place in self._widened:
            kind = self._widened[place]
            return kind, [0] * types.size(kind)
        if type(value) is str and place in self._widened:
            return self._text(value)
        return self._pack(value, place)


def _of_one_kind(packed: Sequence[tuple[Type, list[int]]]) -> tuple[Type, list[int]]:
    """The kind that some packed values share, and all their words."""
    if not packed or any(kind != packed[0][0] for kind, _ in packed):
        raise _NoKind
    return packed[0][0], [word for _, words in packed for word in words]


def _member(value: enum.Enum) -> tuple[Type, list[int]]:
    cls = type(value)
    if isinstance(value, enum.Flag) or overrides(cls, "__eq__") or any(type(member.value) is not int for member in cls):
        raise _NoKind
    return Member(cls, repr(list(cls))), [value.value]


_DTYPES: dict[np.dtype[Any], Scalar | Narrow] = {np.dtype(name): name for name in SCALARS + NARROW}


def _is_number(value: Any) -> bool:
    return isinstance(value, float | np.bool_ | np.int64) or (isinstance(value, int) and abs(value) < 2**63)


def _numbers(values: Sequence[Any], floor: Type | None) -> tuple[Type, list[int]]:
    """The narrowest kind, from `floor` up, that holds them all, and their words."""
    types = set(map(type, values))
    if floor == "float64" or any(issubclass(kind, float) for kind in types):
        if any(not isinstance(value, float) and abs(int(value)) > EXACT_IN_FLOAT for value in values):
            raise CannotCompile("an attribute holds both fractions and a whole number above 2**53; keep them apart")
        return "float64", list(struct.unpack(f"{len(values)}q", struct.pack(f"{len(values)}d", *values)))
    return "bool" if types <= {bool, np.bool_} and floor != "int64" else "int64", list(map(int, values))


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype}" if value.dtype not in _DTYPES else "an array that is not contiguous"
    if isinstance(value, list | tuple):
        return "a list that mixes types, or holds what machine code cannot"
    if isinstance(value, dict):
        return f"a {type(value).__name__} whose keys, values or default machine code cannot hold"
    if isinstance(value, int):
        return "a whole number of more than 64 bits"
    return "None" if value is None else f"a {type(value).__name__}"


@functools.cache
def strategy_pointer_type() -> Struct:
    """The kind of a strategy of any class, whose methods are called through their addresses."""
    fields = zip(SHARED_FIELDS, ("stream", Array("int64", 1, False), MemoryImage(Subsets(1, 1)).root.kind), strict=True)
    return Struct(Strategy, class_fingerprint(Strategy).digest, CHECK_ALL, tuple(fields))


@functools.cache
def turn_type() -> Type:
    """The kind of every turn, in any game."""
    return MemoryImage(Turn(Seat("", ["a"], 0, 1), RoundData(1, 1))).root.kind
