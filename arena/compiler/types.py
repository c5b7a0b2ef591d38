"""What a value is, as far as machine code cares. Every kind takes a whole number of 8-byte words."""

import dataclasses
import enum
import functools
import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from numpy.typing import NDArray

from arena.core.strategy import Strategy

Value = TypeVar("Value")
Scalar = Literal["bool", "int64", "float64"]
SCALARS: tuple[Scalar, ...] = ("bool", "int64", "float64")  # each can hold those before it
Narrow = Literal["int8", "int16", "int32"]
NARROW: tuple[Narrow, ...] = ("int8", "int16", "int32")  # only in a user's arrays
WORD = 8  # bytes
IS_NONE = "?"  # "last?" is the field that says whether the attribute last is None
EXACT_IN_FLOAT = 2**53  # the greatest whole number up to which floats miss none
UNSET = 0x7FF4_5EED_0BAD_F00D  # in the first word of an attribute that play has yet to assign
Attribute = tuple[str, str]  # the names of a class and of one of its attributes


@dataclass(frozen=True)
class Array:
    """A contiguous array: the address of its data, of its owner if compiled code allocated it, and its shape."""

    dtype: Scalar | Narrow
    ndim: int
    writable: bool


@dataclass(frozen=True)
class Tuple:
    """A short tuple: its elements, one word each."""

    element: "Type"
    count: int


@dataclass(frozen=True)
class List:
    """A list that keeps its length: the address of that length, which the elements follow."""

    element: "Type"
    writable: bool
    place: Attribute | None = field(default=None, repr=False)
    mixed: bool = False  # whether in Python it holds both truth values and numbers


@dataclass(frozen=True)
class GrowingList:
    """A list that may change its length: the address of its first contents, and its owner if it was assigned anew.

    The first contents are an owner, a length and the elements. Machine code makes a list of them when it needs one.
    """

    element: "Type"
    place: Attribute
    is_settled: bool  # an empty list's kind of element is a guess until something is put in


@dataclass(frozen=True)
class Member:
    """A member of an enumeration of whole numbers: its value."""

    cls: type[enum.Enum]
    members: str  # their names and values, on which machine code depends


@dataclass(frozen=True, repr=False, eq=False)
class Struct:
    """An object: the address of its fields. A strategy's begin with the addresses of its entry points.

    `code` is the fingerprint of the class. `checked` code keeps Python's bounds and division checks.
    """

    cls: type
    code: str
    checked: bool
    fields: tuple[tuple[str, "Type"], ...]
    late: tuple[str, ...] = ()
    left_out: tuple[tuple[str, str], ...] = ()  # attributes that have no kind, each with what it is
    mixed: tuple[str, ...] = ()  # attributes that in Python hold now a truth value, now a number
    constants: tuple[tuple[str, str | bool | None], ...] = ()  # attributes that are part of the machine code
    rebound: tuple[str, ...] = ()  # arrays that play assigns anew; the others keep their address and shape

    @functools.cached_property
    def key(self) -> str:
        """A name that two structs share only if the same machine code serves both."""
        details = (self.late, self.left_out, self.mixed, self.constants, self.rebound)
        facts = (self.code, self.checked, self.fields, *details)
        return f"{self.cls.__name__}_{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}"

    @property
    def entry_points(self) -> tuple[str, ...]:
        """The methods that are called from outside its machine code."""
        return tuple(getattr(self.cls, "_entry_points", ()))

    @functools.cached_property
    def slots(self) -> dict[str, tuple[int, "Type"]]:
        """The word at which each field begins, and its kind."""
        slots = {}
        word = len(Strategy._entry_points) if issubclass(self.cls, Strategy) else 0
        for name, kind in self.fields:
            slots[name] = word, kind
            word += size(kind)
        return slots

    def __repr__(self) -> str:
        return self.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Struct) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


# A text is the address of its ASCII characters, their owner, their number, their width and whether they are ASCII.
Type = Scalar | Literal["stream", "text"] | Array | Tuple | List | GrowingList | Member | Struct


@dataclass(frozen=True)
class Widening:
    """What an attribute turns out to need: a float though it starts as 0, or a place though `start` sets none.

    It is `mixed` if it holds both truth values and numbers, `optional` if it is None at times, and `grows` if it is
    a list that needs more than reading and writing its elements. It is `rebound` if play assigns it another array.
    """

    place: Attribute
    kind: Type | None = None
    mixed: bool = False
    optional: bool = False
    grows: bool = False
    rebound: bool = False

    def to_json(self) -> bytes:
        """The form in which it is cached."""
        return json.dumps(dataclasses.asdict(self)).encode()

    @classmethod
    def from_json(cls, text: bytes) -> "Widening":
        """The widening that `to_json` wrote."""
        place, kind, *flags = json.loads(text).values()
        if isinstance(kind, dict):
            kind = Array(**kind) if "ndim" in kind else Tuple(**kind)
        return cls(tuple(place), kind, *flags)


def size(kind: Type) -> int:
    """The number of words that a field of this kind takes."""
    if isinstance(kind, Array):
        return 2 + kind.ndim
    if isinstance(kind, GrowingList):
        return 2
    if kind == "text":
        return 5
    return kind.count if isinstance(kind, Tuple) else 1


def has_owner(kind: Type) -> bool:
    """Whether the second word of such a field holds what machine code has allocated for it."""
    return kind == "text" or isinstance(kind, Array | GrowingList)


class CannotCompile(Exception):
    """A class cannot be turned into machine code that does what Python does. The message says why, in a line."""


class LayoutChanged(Exception):
    """The object must be laid out again, with a widening."""

    def __init__(self, widening: Widening) -> None:
        super().__init__(widening)
        self.widening = widening


class PythonOnly(Generic[Value]):
    """Holds a value that is not laid out, such as one that only an error's message needs."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value


def in_place(array: NDArray[Any]) -> Any:
    """A view that machine code uses where it lies. An array itself would be copied into the object's memory."""
    return array.data
