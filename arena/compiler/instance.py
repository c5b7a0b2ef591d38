"""Objects as machine code sees them: linked to their code, and put back to their first state by one copy."""

import pickle
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from arena.compiler import cache
from arena.compiler.layout import MemoryImage, class_fingerprint
from arena.compiler.types import CannotCompile, LayoutChanged, Struct, Widening
from arena.core.numerics import Ints, read_only


def copy_words(target: int, source: int, count: int) -> None:
    """Copy memory. Only machine code does; see `primitives`."""
    raise NotImplementedError


def release(owner: int, function: int) -> None:
    """Free, by Numba's C `function`, the array whose owner is stored at the address `owner`. Only machine code does."""
    raise NotImplementedError


def call_back(function: int, first: int, second: int) -> int:
    """Call the C `function` of two whole numbers. Only machine code does."""
    raise NotImplementedError


class Snapshot:
    """Gives out one compiled object again and again, each time in its first state."""

    def __init__(self, image: MemoryImage, saved: Ints) -> None:
        self.target = image.root
        self.live, self.saved, self.count = image.memory.ctypes.data, saved.ctypes.data, len(saved)
        self.owners = self.live + 8 * np.array(image.owners, np.int64)
        read_only(self.owners)
        self.release = 0
        if image.owners and (not image.strategies or any(cache.allocates(layout) for _, layout in image.strategies)):
            from arena.compiler.backend import codegen

            self.release = codegen.start_runtime()

    def take(self) -> Any:
        """The object, as it was after `start`."""
        for owner in self.owners:
            release(owner, self.release)
        copy_words(self.live, self.saved, self.count)
        return self.target


class CompiledObject:
    """What `make` returns, laid out in memory. `link` gives it machine code; `restored` then stands for it.

    Users' classes (`suspects`) are first examined for what would make copying differ from starting anew.
    """

    def __init__(
        self,
        make: Callable[[], Any],
        commons: MemoryImage,
        suspects: list[type],
        rng: np.random.Generator,
        checked: bool,
    ) -> None:
        self._commons, self._checked = commons, checked
        self._frozen: set[int] = set()
        self._widenings: list[Widening] = []
        self._value = self._examined(make, suspects, rng) if suspects else make()
        self._lay_out()

    def widen(self, widening: Widening) -> None:
        """Lay the object out again, with what compiling has shown it to need."""
        if widening in self._widenings:
            raise CannotCompile(f"{widening.place[1]} is assigned values of different types")
        self._widenings.append(widening)
        self._lay_out()

    def _lay_out(self) -> None:
        self.image = MemoryImage(self._value, self._commons, self._checked, self._frozen, self._widenings)
        self.save()

    def _examined(self, make: Callable[[], Any], suspects: list[type], rng: np.random.Generator) -> Any:
        def draws() -> bytes:
            return pickle.dumps((rng.bit_generator.state, random.getstate(), np.random.get_state()))

        drawn, codes = draws(), [class_fingerprint(cls).digest for cls in suspects]
        first, second = make(), make()
        if draws() != drawn:
            raise CannotCompile("start draws random numbers, which belongs in begin")
        if codes != [class_fingerprint(cls).digest for cls in suspects]:
            raise CannotCompile("start changes a global that play reads")
        # What two instances share outlives a repetition in Python, so machine code may only read it.
        self._frozen = (
            MemoryImage(first, self._commons).contents.keys() & MemoryImage(second, self._commons).contents.keys()
        )
        return first

    @property
    def layouts(self) -> list[Struct]:
        """The structs of the strategies in it."""
        return [layout for _, layout in self.image.strategies]

    def link(self) -> None:
        """Give every strategy in it its machine code."""
        while True:
            try:
                for word, layout in self.image.strategies:
                    addresses = cache.entry_points(layout)
                    self.image.memory[word : word + len(addresses)] = addresses
                return self.save()
            except LayoutChanged as widened:
                self.widen(widened.widening)

    def save(self) -> None:
        """Take the present state as the first."""
        self._saved = self.image.memory.copy()
        self._holder = MemoryImage(Snapshot(self.image, self._saved), self._commons)
        self.restored = self._holder.root
