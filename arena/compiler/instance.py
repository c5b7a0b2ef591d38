"""Objects as machine code sees them: linked to their code, and put back to their first state by one copy."""

import ctypes
import weakref
from collections.abc import Collection
from typing import Any

import numpy as np

from arena.compiler import cache, loader, reading
from arena.compiler.layout import MemoryImage, Packed
from arena.compiler.stubs import copy_words, release
from arena.compiler.types import CannotCompile, LayoutChanged, Struct, Widening
from arena.core.numerics import Ints, read_only


class Snapshot:
    """Gives out one compiled object again and again, each time in its first state."""

    def __init__(self, image: MemoryImage, saved: Ints) -> None:
        self.target = image.root
        self.live = image.address
        self.saved = saved.ctypes.data
        self.count = len(saved)
        self.owners = self.live + 8 * np.array(image.owners, np.int64)
        read_only(self.owners)
        may_allocate = not image.strategies or any(cache.allocates(layout) for _, layout in image.strategies)
        self.release = loader.start_runtime() if image.owners and may_allocate else 0
        if self.release:
            weakref.finalize(image, _release_all, image.memory, image.owners, self.release).atexit = False

    def take(self) -> Packed:
        """The object, as it was after `start`."""
        for owner in self.owners:
            release(owner, self.release)
        copy_words(self.live, self.saved, self.count)
        return self.target


def _release_all(memory: Ints, owners: list[int], function: int) -> None:
    """Free the arrays and lists that the last repetition has left in an image."""
    free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(function)
    for word in owners:
        if memory[word]:
            free(int(memory[word]))
            memory[word] = 0


class CompiledObject:
    """A started match or player in memory. `shared` holds what it refers to but does not own."""

    def __init__(self, value: Any, shared: MemoryImage, frozen: Collection[int] = (), checked: bool = False) -> None:
        self.value = value
        self._shared = shared
        self._frozen = frozen
        self._checked = checked
        self._widenings: list[Widening] = []
        self._lay_out()

    def _lay_out(self) -> None:
        self._image = MemoryImage(self.value, self._shared, self._checked, self._frozen, self._widenings)
        self._snapshot: MemoryImage | None = None
        self._is_linked = False

    def widen(self, widening: Widening) -> None:
        """Lay the object out again, with what compiling has shown it to need."""
        if widening in self._widenings:
            raise CannotCompile(f"{widening.place[1]} is assigned values of different types")
        self._widenings.append(widening)
        self._lay_out()

    def locate(self, owner: object, path: str) -> reading.Place:
        """Where an attribute of something in it lies during play."""
        return reading.locate(self._image, owner, path)

    def read_back(self) -> None:
        """Bring the `value` up to date with what machine code has done to it."""
        reading.read_back(self._image)

    @property
    def layouts(self) -> list[Struct]:
        """The structs of the strategies in it."""
        return [layout for _, layout in self._image.strategies]

    @property
    def factory(self) -> Packed:
        """The `Snapshot` from which the loop takes it."""
        if self._snapshot is None:
            self._saved = self._image.memory.copy()
            self._snapshot = MemoryImage(Snapshot(self._image, self._saved))
        return self._snapshot.root

    def link(self) -> Packed:
        """Give every strategy in it its machine code. Returns its factory."""
        while not self._is_linked:
            try:
                for word, layout in self._image.strategies:
                    addresses = cache.entry_points(layout)
                    self._image.memory[word : word + len(addresses)] = addresses
            except LayoutChanged as change:
                self.widen(change.widening)
            else:
                self._is_linked = True
                self._snapshot = None
        return self.factory
