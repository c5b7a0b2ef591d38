"""Random modules of a bot's own, which follow the run's seed and cannot steer its opponent's."""

import contextlib
import hashlib
import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from arena.compiler.rng import KeyedGenerator

Generator = random.Random | np.random.RandomState | np.random.Generator
_GLOBAL = random.random.__self__  # type: ignore[attr-defined]
_GLOBAL_NUMPY = np.random.rand.__self__  # type: ignore[attr-defined]


class PrivateRandom:
    """The generators of one bot in one repetition. Any seed that the bot gives is mixed with the repetition's `key`.

    Generators are slow to make, so each is made when the bot first asks for it. That also calls `on_use`.
    """

    def __init__(self, key: tuple[int, ...], on_use: Callable[[], None]) -> None:
        self._key = key
        self._on_use = on_use
        self._unseeded = itertools.count()
        self._modules: dict[ModuleType, ModuleType] = {}

    def seed_for(self, seed: object) -> int:
        """The seed to use in the place of the bot's own, or of None."""
        self._on_use()
        text = f"{self._key} {seed!r} {next(self._unseeded) if seed is None else ''}"
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])

    def reseed(self, generator: Generator) -> Generator:
        """Mix the repetition's key into a generator that the bot has made."""
        if isinstance(generator, random.Random):
            random.Random.seed(generator, self.seed_for(generator.getrandbits(64)))
        elif isinstance(generator, np.random.RandomState):
            generator.set_state(np.random.RandomState(self.seed_for(generator.bytes(8))).get_state())
        else:
            bits = generator.bit_generator
            bits.state = type(bits)(self.seed_for(generator.bytes(8))).state
        return generator

    def reseed_all(self, values: Iterable[object]) -> None:
        """Reseed the generators among the values."""
        for value in values:
            if isinstance(value, Generator) and not isinstance(value, KeyedGenerator):
                self.reseed(value)

    def substitute(self, value: Any) -> Any:
        """The bot's own version of a random module or of one of its functions; any other value as it is."""
        if value is random or value is np or value is np.random:
            if value not in self._modules:
                self._modules[value] = self._module(value)
            return self._modules[value]
        if value is random.Random or getattr(value, "__self__", None) is _GLOBAL:
            return getattr(self.substitute(random), value.__name__)
        if value is np.random.default_rng or value is np.random.seed or is_global_draw(value):
            return getattr(self.substitute(np.random), value.__name__)
        return value

    def import_module(self, *arguments: Any, **keywords: Any) -> Any:
        """The `__import__` of a bot's file."""
        return self.substitute(__import__(*arguments, **keywords))

    def _module(self, original: ModuleType) -> ModuleType:
        module = ModuleType(original.__name__)
        if original is np:
            vars(module).update(vars(np), random=self.substitute(np.random))
            return module

        def fill(name: str) -> Any:
            if name.startswith("__"):
                return getattr(original, name)
            del vars(module)["__getattr__"]
            vars(module).update(vars(original), **(self._python_draws() if original is random else self._numpy_draws()))
            return getattr(module, name)

        vars(module)["__getattr__"] = fill
        return module

    def _python_draws(self) -> dict[str, Any]:
        seed_for = self.seed_for

        class Random(random.Random):
            def seed(self, a: Any = None, version: int = 2) -> None:
                super().seed(seed_for(a), version)

        generator = Random()
        draws = {name: getattr(generator, name) for name in random.__all__ if hasattr(generator, name)}
        return draws | {"Random": Random}

    def _numpy_draws(self) -> dict[str, Any]:
        generator = np.random.RandomState(self.seed_for(None))

        def seed(seed: Any = None) -> None:
            generator.seed(self.seed_for(seed))

        def default_rng(seed: Any = None) -> np.random.Generator:
            is_made = isinstance(seed, np.random.Generator | np.random.BitGenerator)
            return np.random.default_rng(seed if is_made else self.seed_for(seed))

        draws = {name: getattr(generator, name) for name in np.random.__all__ if hasattr(generator, name)}
        return draws | {"seed": seed, "default_rng": default_rng}


def is_global_draw(value: object) -> bool:
    """Whether a value is a method of the one generator behind `random`, or behind `np.random`."""
    owner = getattr(value, "__self__", None)
    return owner is _GLOBAL or owner is _GLOBAL_NUMPY


class GlobalRandom:
    """`random` and `np.random` themselves, which classes and libraries draw from."""

    def __init__(self) -> None:
        self._seeded: object = None

    def seed(self, key: tuple[int, ...]) -> None:
        """Let both follow a repetition's key."""
        seed = hash(key)  # of integers, so the same in every process
        random.seed(seed)
        np.random.seed(seed % 2**32)
        self._seeded = _global_state()

    def was_used(self) -> bool:
        """Whether anybody has drawn from either, or seeded it, since `seed`."""
        return self._seeded is not None and self._seeded != _global_state()

    def reseed(self, private: PrivateRandom) -> None:
        """Mix the repetition's key into both, in case that a player has seeded them itself."""
        private.reseed_all([_GLOBAL, _GLOBAL_NUMPY])

    def forget(self) -> None:
        """End the repetition."""
        self._seeded = None


def _global_state() -> object:
    _, words, position, *_ = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), position


@contextlib.contextmanager
def globals_restored() -> Iterator[None]:
    """Leave the caller's `random` and `np.random` as they were."""
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
