"""A started player's whole state as bytes. Equal bytes are equal states, and so will play alike."""

import io
import pickle
from collections.abc import Hashable, Mapping, Sequence
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from arena.attacks.listing.branches import CannotList
from arena.bots.slots import MISSING, Slot
from arena.core.game import Game
from arena.core.seat import Seat
from arena.core.strategy import Strategy
from arena.specs.registry import is_built_in

_ARENAS_FIELDS = {"rng", "_context", "_subsets", "_shared", "_spec", "_first_values", "_is_snapshot", "_training"}
_PLAIN = {int, float, bool, str, bytes, type(None), tuple}
_NUMPY_NUMBERS = (np.int64, np.float64, np.bool_)
_CONSTANT = (type, ModuleType, Seat, Game, np.dtype)


class Snapshots:
    """Saves and restores the attributes of a player's `members`, and the `slots` outside them that it can change.

    The `constants`, and the containers that are slots, are referred to and not copied.
    """

    def __init__(
        self, members: Sequence[Strategy], slots: Mapping[Hashable, Slot], constants: Sequence[object]
    ) -> None:
        if any(vars(cls).get("__slots__") for member in members for cls in type(member).__mro__):
            raise CannotList("the player keeps attributes in __slots__")
        self._members = members
        self._slots = slots
        self._kept = {id(value): value for value in (*members, *constants, MISSING)}
        self._fixed = [{name: vars(its)[name] for name in _ARENAS_FIELDS & vars(its).keys()} for its in members]
        self._buffer = io.BytesIO()
        self._pickler = _Pickler(self._buffer, self._kept, slots)

    def keep(self, constant: object) -> None:
        """Add to the constants."""
        self._kept[id(constant)] = constant

    def save(self) -> bytes:
        """The present state."""
        inside = [
            {name: value for name, value in vars(member).items() if name not in _ARENAS_FIELDS}
            for member in self._members
        ]
        outside = {place: slot.read() for place, slot in enumerate(self._slots.values()) if slot.has_changed()}
        self._buffer.seek(0)
        self._buffer.truncate()
        self._pickler.clear_memo()
        self._pickler.dump((inside, outside))
        return self._buffer.getvalue()

    def restore(self, state: bytes) -> None:
        """Go back to a state that was saved."""
        unpickler = _Unpickler(io.BytesIO(state))
        unpickler.kept = self._kept
        inside, outside = unpickler.load()
        for member, fixed, attributes in zip(self._members, self._fixed, inside, strict=True):
            member.__dict__ = fixed | attributes
        for place, slot in enumerate(self._slots.values()):
            if place in outside:
                slot.write(outside[place])
            else:
                slot.restore()


class _Pickler(pickle.Pickler):
    def __init__(self, buffer: io.BytesIO, kept: dict[int, object], slots: Mapping[Hashable, Slot]) -> None:
        super().__init__(buffer, protocol=4)
        self._kept = kept
        self._slots = slots

    def persistent_id(self, value: Any) -> int | None:
        if type(value) in _PLAIN:
            return None
        if id(value) in self._kept or id(value) in self._slots or _is_constant(value):
            self._kept[id(value)] = value
            return id(value)
        return None

    def reducer_override(self, value: Any) -> Any:
        """NumPy's own way takes ten times as long, and would part a view from its array."""
        if type(value) in _NUMPY_NUMBERS:
            return type(value), (value.item(),)
        if type(value) is not np.ndarray or value.dtype.hasobject:
            return NotImplemented
        if isinstance(value.base, np.ndarray) and value.base.flags.writeable:
            if not value.base.flags.c_contiguous:
                raise CannotList("the player keeps a view of an array that cannot be copied")
            offset = value.ctypes.data - value.base.ctypes.data
            return np.ndarray, (value.shape, value.dtype, value.base, offset, value.strides)
        return _make_array, (value.tobytes(), value.dtype, value.shape)


class _Unpickler(pickle.Unpickler):
    kept: dict[int, object]

    def persistent_load(self, key: int) -> object:
        return self.kept[key]


def _make_array(contents: bytes, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Any:
    return np.frombuffer(contents, dtype).reshape(shape).copy()


def _is_constant(value: object) -> bool:
    if type(value) in (list, dict):
        return False
    if isinstance(value, FunctionType):
        if (value.__closure__ or value.__defaults__ or value.__kwdefaults__) and not is_built_in(value):
            raise CannotList("the player keeps a function that may have a state of its own")
        return True
    if isinstance(value, np.ndarray):
        return value.base is None and not value.flags.writeable
    return isinstance(value, _CONSTANT)
