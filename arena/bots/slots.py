"""The places outside a player in which state can outlive a repetition."""

import copy
import random
from abc import ABC, abstractmethod
from collections import deque
from types import CellType
from typing import Any

import numpy as np

from arena.bots.seeding import Generator

MISSING = object()
Container = list[Any] | set[Any] | dict[Any, Any] | deque[Any] | np.ndarray[Any, Any]
CONTAINERS = (list, set, dict, deque, np.ndarray)


class Slot(ABC):
    """A place, and the value that it had at `first`. Looking at it costs about `size` steps."""

    size = 1

    def __init__(self) -> None:
        self.first = self.read()

    @abstractmethod
    def read(self) -> Any:
        """The present value, in a form that later changes do not reach."""

    @abstractmethod
    def write(self, value: Any) -> None:
        """Put a value that was read back in."""

    def has_changed(self) -> bool:
        """Whether it no longer holds its first value."""
        return self.read() is not self.first

    def restore(self) -> None:
        """Give it its first value."""
        if self.has_changed():
            self.write(self.first)


class Variable(Slot):
    """A global, or an attribute in an object's dictionary."""

    def __init__(self, namespace: dict[str, Any], name: str) -> None:
        self._namespace = namespace
        self._name = name
        super().__init__()

    def read(self) -> Any:
        return self._namespace.get(self._name, MISSING)

    def write(self, value: Any) -> None:
        self._namespace[self._name] = value
        if value is MISSING:
            del self._namespace[self._name]


class Cell(Slot):
    """A variable of a closure."""

    def __init__(self, cell: CellType) -> None:
        self._cell = cell
        super().__init__()

    def read(self) -> Any:
        try:
            return self._cell.cell_contents
        except ValueError:
            return MISSING

    def write(self, value: Any) -> None:
        self._cell.cell_contents = value
        if value is MISSING:
            del self._cell.cell_contents


class Attribute(Slot):
    """An attribute of a class, or of an object without a dictionary."""

    def __init__(self, owner: object, name: str) -> None:
        self._owner = owner
        self._name = name
        super().__init__()

    def read(self) -> Any:
        if isinstance(self._owner, type):
            return vars(self._owner).get(self._name, MISSING)
        return getattr(self._owner, self._name, MISSING)

    def write(self, value: Any) -> None:
        if value is not MISSING:
            setattr(self._owner, self._name, value)
        elif self.read() is not MISSING:
            delattr(self._owner, self._name)


class Contents(Slot):
    """What a list, a set, a dictionary or an array holds."""

    def __init__(self, container: Container) -> None:
        self._container = container
        self.size = 1 + (container.size // 16 if isinstance(container, np.ndarray) else len(container))
        super().__init__()

    def read(self) -> Any:
        return copy.copy(self._container)

    def write(self, value: Any) -> None:
        container = self._container
        if isinstance(container, np.ndarray):
            container[...] = value
            return
        container.clear()
        if isinstance(container, list | deque):
            container.extend(value)
        else:
            container.update(value)

    def has_changed(self) -> bool:
        if isinstance(self._container, np.ndarray):
            return self._container.tobytes() != bytes(self.first.tobytes())
        try:
            return bool(self._container != self.first)
        except ValueError:  # an array has taken the place of another
            return True


class Iteration(Slot):
    """A variable that holds an iterator, such as a cycle. Nothing rewinds one, so each repetition gets a copy."""

    def __init__(self, variable: Slot) -> None:
        self._variable = variable
        super().__init__()
        self.write(self.first)

    def read(self) -> Any:
        return copy.deepcopy(self._variable.read())

    def write(self, value: Any) -> None:
        self._variable.write(copy.deepcopy(value))


class GeneratorState(Slot):
    """The state of a random generator."""

    def __init__(self, generator: Generator) -> None:
        self.generator = generator
        super().__init__()

    def read(self) -> Any:
        if isinstance(self.generator, random.Random):
            return self.generator.getstate()
        if isinstance(self.generator, np.random.RandomState):
            return self.generator.get_state()
        return self.generator.bit_generator.state

    def write(self, value: Any) -> None:
        if isinstance(self.generator, random.Random):
            self.generator.setstate(value)
        elif isinstance(self.generator, np.random.RandomState):
            self.generator.set_state(value)
        else:
            self.generator.bit_generator.state = value
