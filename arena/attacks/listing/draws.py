"""Stand-ins for random generators, whose draws branch instead of being made."""

import math
import numbers
import random
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from arena.attacks.listing.branches import Branches, CannotList
from arena.bots.seeding import PrivateRandom

MAX_OUTCOMES = 10_000  # of one draw
_UNFOLLOWED = "the player uses a random number in a way that cannot be followed"


class _Range:
    """What is known so far of a uniform draw from 0 to 1."""

    def __init__(self, branches: Branches) -> None:
        self.branches = branches
        self.low = 0.0
        self.high = 1.0

    def split(self, cuts: list[float]) -> int:
        """The number of the rising cuts that lie below the draw."""
        edges = [self.low, *(min(max(cut, self.low), self.high) for cut in cuts), self.high]
        width = self.high - self.low
        part = self.branches.choose([(edges[place + 1] - edges[place]) / width for place in range(len(cuts) + 1)])
        self.low, self.high = edges[part : part + 2]
        return part


class Draw:
    """The number `offset + scale·u`, for a uniform u of which each comparison tells more. `scale` is not 0."""

    __array_ufunc__ = None  # so that NumPy's numbers leave their operators to this class

    def __init__(self, known: _Range, scale: float = 1.0, offset: float = 0.0) -> None:
        self._known = known
        self._scale = scale
        self._offset = offset

    def _refuse(self, *_: object) -> NoReturn:
        self._known.branches.abort(CannotList(_UNFOLLOWED))

    __float__ = __round__ = __pow__ = __rtruediv__ = __reduce_ex__ = __hash__ = __eq__ = _refuse
    __str__ = __repr__ = __format__ = _refuse
    __neg__ = __pos__ = __abs__ = __ceil__ = __trunc__ = __rpow__ = _refuse
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _refuse

    def _number(self, value: object) -> float:
        if not isinstance(value, numbers.Real) or math.isnan(value):
            self._refuse()
        return float(value)

    def __mul__(self, factor: object) -> "Draw | float":
        number = self._number(factor)
        return Draw(self._known, self._scale * number, self._offset * number) if number else 0.0

    def __add__(self, term: object) -> "Draw":
        return Draw(self._known, self._scale, self._offset + self._number(term))

    def __truediv__(self, divisor: object) -> "Draw | float":
        return self * (1 / self._number(divisor))

    def __sub__(self, term: object) -> "Draw":
        return self + -self._number(term)

    def __rsub__(self, term: object) -> "Draw | float":
        return self * -1 + self._number(term)

    def __lt__(self, bound: object) -> bool:
        is_above = self._known.split([(self._number(bound) - self._offset) / self._scale]) == 1
        return is_above == (self._scale < 0)

    def __gt__(self, bound: object) -> bool:
        return not self < bound

    __rmul__ = __mul__
    __radd__ = __add__
    __le__ = __lt__  # since equality has no chance
    __ge__ = __gt__

    def __floor__(self) -> int:
        if not 0 < self._scale <= MAX_OUTCOMES:
            self._refuse()
        least = math.floor(self._offset)
        wholes = range(least + 1, math.ceil(self._offset + self._scale))
        return least + self._known.split([(whole - self._offset) / self._scale for whole in wholes])

    def __int__(self) -> int:
        floor = math.floor(self)
        return floor if floor >= 0 else floor + 1


class BranchingRandom(random.Random):
    """In the place of the module `random`."""

    def __init__(self, branches: Branches) -> None:
        super().__init__(0)
        self.branches = branches

    def random(self) -> Any:
        return Draw(_Range(self.branches))

    def _randbelow(self, count: int) -> int:
        return int(self.random() * count)

    def getrandbits(self, k: int, /) -> int:
        return self._randbelow(2**k)


class BranchingGenerator:
    """In the place of `self.rng`, for single draws."""

    def __init__(self, branches: Branches) -> None:
        self._branches = branches

    def __getattr__(self, name: str) -> NoReturn:
        self._branches.abort(CannotList(f"the player draws by rng.{name}"))

    def _refuse_options(self, name: str, *options: object) -> None:
        """Not by a `TypeError`, which the player might catch."""
        if any(options):
            self._branches.abort(CannotList(f"the player gives rng.{name} a size or another option"))

    def random(self, *more: object, **options: object) -> Draw:
        """As NumPy's."""
        self._refuse_options("random", more, options)
        return Draw(_Range(self._branches))

    def uniform(self, low: float = 0.0, high: float = 1.0, *more: object, **options: object) -> Draw | float:
        """As NumPy's."""
        self._refuse_options("uniform", more, options)
        return self.random() * (high - low) + low

    def integers(self, low: int, high: int | None = None, *more: object, **options: object) -> np.int64:
        """As NumPy's."""
        self._refuse_options("integers", more, options)
        return self.choice(range(low) if high is None else range(low, high))  # type: ignore[no-any-return]

    def choice(self, a: Any, *more: object, p: Any = None, **options: object) -> Any:
        """As NumPy's."""
        self._refuse_options("choice", more, options)
        items = range(a) if isinstance(a, int | np.integer) else a
        place = int(self.random() * len(items)) if p is None else self._branches.choose(list(p))
        return np.asarray(items)[place]


class BranchingModules(PrivateRandom):
    """Gives a bot a `random` that branches. It gets no `np.random` of its own, so that a draw from that shows."""

    def __init__(self, branches: Branches) -> None:
        super().__init__((), on_use=lambda: None)
        self.generator = BranchingRandom(branches)
        self._module = ModuleType("random")
        vars(self._module).update({name: getattr(self.generator, name, None) for name in random.__all__})

    def substitute(self, value: Any, may_seed: bool = True) -> Any:
        if value is random:
            return self._module
        if isinstance(getattr(value, "__self__", None), random.Random):
            return getattr(self.generator, value.__name__)
        return value
