"""Deques and dictionaries as plain objects of lists, which machine code can hold.

`backend.container_uses` turns the operators on them into calls of these methods.
"""

from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any

from arena.compiler.types import Attribute

KEYS = "'s keys"  # after an attribute's name, the place of its dictionary's keys


@dataclass(frozen=True)
class Items:
    """Values that are to be laid out as a growing list. `place` is what is widened if they need another kind."""

    values: list[Any]
    place: Attribute


def expect(items: list[Any], item: Any) -> None:
    """Tell the compiler that an item is of the kind that a list must hold."""


class Deque:
    """Stands for a `collections.deque`. Its changes are counted, because Python allows none during a loop over it."""

    def __init__(self, value: deque[Any], place: Attribute) -> None:
        self.maxlen = value.maxlen
        self._items: Any = Items(list(value), place)
        self._changes = 0

    def _get_item(self, index: int) -> Any:
        return self._items[index + 0]  # a slice cannot be added to, and a deque takes none

    def _set_item(self, index: int, item: Any) -> None:
        self._items[index + 0] = item

    def _contains(self, item: Any) -> bool:
        return item in self._items

    def append(self, item: Any, /) -> None:
        self._changes += 1
        self._items.append(item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            self._items.pop(0)

    def appendleft(self, item: Any, /) -> None:
        self._changes += 1
        self._items.insert(0, item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            self._items.pop()

    def pop(self) -> Any:
        self._changes += 1
        return self._items.pop()

    def popleft(self) -> Any:
        self._changes += 1
        return self._items.pop(0)

    def clear(self) -> None:
        self._changes += 1
        self._items.clear()

    def count(self, item: Any, /) -> Any:
        return self._items.count(item)


class Dictionary:
    """Stands for a small `dict`, whose keys are searched in order. A shared one raises rather than change."""

    def __init__(self, value: dict[Any, Any], place: Attribute, is_shared: bool) -> None:
        owner, name = place
        self._items: Any = Items(list(value), (owner, name + KEYS))
        self._values: Any = Items(list(value.values()), place)
        self._is_shared = is_shared
        self._changes = 0

    def _find(self, key: Any) -> int:
        keys = self._items
        expect(keys, key)
        for index in range(len(keys)):
            if keys[index] == key:
                return index
        if key != key:  # Python finds a NaN by its identity
            raise KeyError
        return -1

    def _get_item(self, key: Any) -> Any:
        index = self._find(key)
        if index < 0:
            raise KeyError
        return self._values[index]

    def _set_item(self, key: Any, value: Any) -> None:
        if self._is_shared:
            raise RuntimeError
        index = self._find(key)
        if index < 0:
            self._changes += 1
            self._items.append(key)
            self._values.append(value)
        else:
            self._values[index] = value

    def _contains(self, key: Any) -> bool:
        return self._find(key) >= 0

    def get(self, key: Any, default: Any, /) -> Any:
        index = self._find(key)
        return default if index < 0 else self._values[index]

    def setdefault(self, key: Any, default: Any, /) -> Any:
        if not self._contains(key):
            self._set_item(key, default)
        return self._get_item(key)


class DefaultDictionary(Dictionary):
    """Stands for a `defaultdict(int)` or a `defaultdict(float)`."""

    def __init__(self, value: dict[Any, Any], place: Attribute, is_shared: bool, zero: float) -> None:
        super().__init__(value, place, is_shared)
        self._zero = zero

    def _get_item(self, key: Any) -> Any:
        if not self._contains(key):
            self._set_item(key, self._zero)
        return self._values[self._find(key)]


def stand_in(value: Any, place: Attribute, is_shared: bool) -> Deque | Dictionary | None:
    """The object that takes a container's place in machine code, if any does."""
    if type(value) is deque and not is_shared:
        return Deque(value, place)
    if type(value) is dict:
        return Dictionary(value, place, is_shared)
    if type(value) is defaultdict and value.default_factory in (int, float):
        return DefaultDictionary(value, place, is_shared, 0 if value.default_factory is int else 0.0)
    return None
