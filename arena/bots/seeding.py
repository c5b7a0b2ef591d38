"""Random modules of a bot's own, which follow the run's seed and cannot steer its opponent's."""

import contextlib
import functools
import hashlib
import random
from collections.abc import Callable, Iterator
from types import BuiltinMethodType, MethodType, ModuleType
from typing import Any

import numpy as np

from arena.compiler.bytecode import OuterNames
from arena.compiler.rng import KeyedGenerator

Generator = random.Random | np.random.RandomState | np.random.Generator
_GLOBAL = random.random.__self__  # type: ignore[attr-defined]
_GLOBAL_NUMPY = np.random.rand.__self__  # type: ignore[attr-defined]
_DRAWS = [name for name in random.__all__ if hasattr(random.Random, name)]
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
_NUMPY_SEEDERS = ("seed", "default_rng", "RandomState", *_BIT_GENERATORS)


def uses_own_seeds(names: OuterNames) -> bool:
    """Whether some code may seed a generator, or make one."""
    return not names.mentioned.isdisjoint(("Random", *_NUMPY_SEEDERS))


def is_own_generator(generator: Generator) -> bool:
    """Whether a generator is one that a bot has made, and whose draws follow from its state."""
    is_given = isinstance(generator, KeyedGenerator) or generator is _GLOBAL or generator is _GLOBAL_NUMPY
    return not is_given and not isinstance(generator, random.SystemRandom)


def is_random_source(value: object) -> bool:
    """Whether a value is a module of random numbers, or one of its functions that draw or seed."""
    return _module_of(value) is not None


def _module_of(value: object) -> ModuleType | None:
    if value is random or value is np or value is np.random:
        return value
    owner = value.__self__ if isinstance(value, MethodType | BuiltinMethodType) else None
    if value is random.Random or owner is _GLOBAL:
        return random
    is_seeder = any(value is getattr(np.random, name) for name in _NUMPY_SEEDERS)
    return np.random if is_seeder or owner is _GLOBAL_NUMPY else None


class PrivateRandom:
    """The generators of one bot in one repetition. Any seed that the bot gives is mixed with the repetition's `key`.

    Generators are slow to make, so each is made when the bot first asks for it. That also calls `on_use`.
    """

    def __init__(self, key: tuple[int, ...], on_use: Callable[[], None]) -> None:
        self._key = hash(key)
        self._on_use = on_use
        self._modules: dict[ModuleType, ModuleType] = {}
        self._cleanup: list[Callable[[], object]] = []

    @classmethod
    def unkeyed(cls) -> "PrivateRandom":
        """Generators for code that is run outside any repetition."""
        return cls((), on_use=lambda: None)

    def on_end(self, action: Callable[[], object]) -> None:
        """Have something done when the repetition is over."""
        self._cleanup.append(action)

    def end(self) -> None:
        """The repetition is over."""
        for action in self._cleanup:
            action()

    @functools.cached_property
    def _seeds(self) -> random.Random:
        return random.Random(self._key)

    def seed_for(self, seed: object, bits: int = 32) -> int:
        """The seed to use in the place of the bot's own, or of None."""
        self._on_use()
        if seed is None:
            return self._seeds.getrandbits(bits)
        return int.from_bytes(hashlib.sha256(f"{self._key} {seed!r}".encode()).digest()[:4])

    def reseed(self, generator: Generator) -> None:
        """Mix the repetition's key into a generator that the bot has made."""
        if isinstance(generator, random.Random):
            random.Random.seed(generator, self.seed_for(generator.getrandbits(64)))
        elif isinstance(generator, np.random.RandomState):
            generator.set_state(np.random.RandomState(self.seed_for(generator.bytes(8))).get_state())
        else:
            bits = generator.bit_generator
            bits.state = type(bits)(self.seed_for(generator.bytes(8))).state

    def substitute(self, value: Any, may_seed: bool = True) -> Any:
        """The bot's own version of a random module or of one of its functions; any other value as it is."""
        module = _module_of(value)
        if module is None:
            return value
        if module not in self._modules:
            self._modules[module] = self._copy_module(module, may_seed)
        return self._modules[module] if value is module else getattr(self._modules[module], value.__name__)

    def _copy_module(self, original: ModuleType, may_seed: bool) -> ModuleType:
        module = ModuleType(original.__name__)
        if original is np:
            vars(module).update(vars(np), random=self.substitute(np.random))
            return module

        def fill(name: str) -> object:
            if name.startswith("__"):
                return getattr(original, name)
            del vars(module)["__getattr__"]
            vars(module).update(vars(original))
            vars(module).update(self._python_functions(may_seed) if original is random else self._numpy_functions())
            return getattr(module, name)

        vars(module)["__getattr__"] = fill
        return module

    def _python_functions(self, may_seed: bool) -> dict[str, object]:
        cls = self._make_mixing_class() if may_seed else random.Random  # a class is slow to make
        generator = cls() if may_seed else cls(self.seed_for(None, bits=64))
        return {name: getattr(generator, name) for name in _DRAWS} | {"Random": cls}

    def _make_mixing_class(self) -> type[random.Random]:
        seed_for = self.seed_for

        class Random(random.Random):
            def seed(self, a: Any = None, version: int = 2) -> None:
                super().seed(seed_for(a, bits=64), version)

            def __reduce__(self) -> tuple[Any, ...]:
                return random.Random, (), self.getstate()

        return Random

    def _numpy_functions(self) -> dict[str, object]:
        generator = np.random.RandomState(self.seed_for(None))
        draws = {name: getattr(generator, name) for name in np.random.__all__ if hasattr(generator, name)}
        seeders = {name: getattr(np.random, name) for name in _NUMPY_SEEDERS} | {"seed": generator.seed}
        return draws | {name: functools.partial(self._call_with_seed, seeder) for name, seeder in seeders.items()}

    def _call_with_seed(self, seeder: Callable[[Any], object], seed: object = None) -> object:
        is_seeded = isinstance(seed, np.random.Generator | np.random.BitGenerator)
        return seeder(seed if is_seeded else self.seed_for(seed))


class GlobalRandom:
    """`random` and `np.random` themselves, which classes and libraries draw from."""

    def __init__(self) -> None:
        self._seed: int | None = None

    def seed(self, key: tuple[int, ...]) -> None:
        """Let both follow a repetition's key."""
        self._seed = hash(key)  # of integers, so the same in every process
        _seed_both(self._seed)

    def release(self) -> bool:
        """Whether anybody has drawn from either, or seeded it, since `seed`. They then need seeding again."""
        seed = self._seed
        self._seed = None
        return seed is not None and _next_draws() != _first_draws(seed)

    def mix_in(self, private: PrivateRandom) -> None:
        """If a player has seeded either for itself, or drawn from it, mix the repetition's key into both."""
        if self._seed is not None:
            draws = _next_draws()
            _seed_both(self._seed if draws == _first_draws(self._seed) else private.seed_for(draws))


def _next_draws() -> tuple[float, float]:
    """These tell one state from another at a tenth of the cost of reading it."""
    return random.random(), np.random.random()


def _first_draws(seed: int) -> tuple[float, float]:
    _seed_both(seed)
    return _next_draws()


def _seed_both(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


def global_state() -> object:
    """The state of both, in a form that can be compared."""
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
