"""The draws that NumPy also makes from sequences: a choice among values, and one draw for each of many parameters."""

from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import overload

from arena.compiler.backend.distributions import DOMAINS, require


def choose(rng: Any, options: Any, p: Any = None) -> Any:
    """Stands for `rng.choice(options, p=p)`."""


@overload(choose, strict=False)
def _choose(rng: Any, options: Any, p: Any = None) -> Any:
    if isinstance(options, types.Integer):
        return lambda rng, options, p=None: rng.choice(options, p)
    is_flat = getattr(options, "ndim", 1) == 1
    if is_flat and isinstance(getattr(options, "dtype", None), types.Number | types.Boolean):
        return lambda rng, options, p=None: options[rng.choice(len(options), p)]
    return None


def _at(parameter: Any, index: int) -> Any:
    """One element of a vector of parameters, or the number that serves for all."""


@overload(_at, strict=False)
def _at_index(parameter: Any, index: Any) -> Any:
    if isinstance(parameter, types.Number | types.Boolean):
        return lambda parameter, index: parameter
    return lambda parameter, index: parameter[index]


def _for_each(name: str, draw_one: Callable[..., float]) -> Callable[..., Any]:
    """A stand-in for a draw with two parameters, each of which may be a vector."""
    is_allowed = DOMAINS[name]
    draw_unchecked = numba.njit(draw_one)

    def draw_number(rng: Any, first: Any, second: Any) -> Any:
        require(is_allowed(first, second))
        return draw_unchecked(rng, first, second)

    draw_checked = numba.njit(draw_number)

    def draw_vector(rng: Any, first: Any, second: Any) -> Any:
        drawn = np.empty(_common_length(first, second))
        for index in range(len(drawn)):
            drawn[index] = draw_checked(rng, _at(first, index), _at(second, index))
        return drawn

    def draw(rng: Any, first: Any, second: Any) -> Any:
        raise NotImplementedError

    @overload(draw, strict=False)
    def _draw(rng: Any, first: Any, second: Any) -> Any:
        return draw_vector if _is_vector(first) or _is_vector(second) else draw_number

    return draw


def _is_vector(parameter: Any) -> bool:
    return isinstance(parameter, types.IterableType) and getattr(parameter, "ndim", 1) == 1


def _common_length(first: Any, second: Any) -> Any:
    """The length of the parameters that are vectors. Raises if they differ."""


@overload(_common_length, strict=False)
def _common_length_of(first: Any, second: Any) -> Any:
    def of_both(first: Any, second: Any) -> int:
        require(len(first) == len(second))
        return len(first)

    if not _is_vector(first):
        return lambda first, second: len(second)
    return of_both if _is_vector(second) else lambda first, second: len(first)


_OF_TWO_PARAMETERS = {
    "beta": _for_each("beta", lambda rng, a, b: rng.beta(a, b)),
    "gamma": _for_each("gamma", lambda rng, shape, scale: rng.gamma(shape, scale)),
    "normal": _for_each("normal", lambda rng, loc, scale: rng.normal(loc, scale)),
    "uniform": _for_each("uniform", lambda rng, low, high: rng.uniform(low, high)),
}


def find(method: str, n_arguments: int, keywords: Sequence[str]) -> Callable[..., Any] | None:
    """The stand-in for a call of a generator's method, if it has one. It takes the generator first."""
    if method == "choice" and n_arguments == 1 and list(keywords) in ([], ["p"]):
        return choose
    if n_arguments == 2 and not keywords:
        return _OF_TWO_PARAMETERS.get(method)
    return None
