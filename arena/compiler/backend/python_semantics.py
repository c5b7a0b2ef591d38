"""Where Numba's answer is not Python's: stand-ins that raise instead, so that the interpreter takes over."""

import math
import operator
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import overload


def _with_finite_result(function: Any) -> Any:
    def checked(*arguments: Any) -> Any:
        result = function(*arguments)
        if not math.isfinite(result):
            raise ArithmeticError
        return result

    return numba.njit(checked)


def _with_finite_argument(function: Any) -> Any:
    def checked(*arguments: Any) -> Any:
        if not abs(1.0 * arguments[0]) < 2.0**63:
            raise ArithmeticError
        return np.int64(function(*arguments))

    return numba.njit(checked)


@numba.njit
def _power(base: Any, exponent: Any) -> Any:
    result = base**exponent
    if isinstance(result, int) and (exponent < 0 or abs(1.0 * base) ** exponent > 2.0**62):
        raise ArithmeticError
    if isinstance(result, float) and not math.isfinite(result):
        raise ArithmeticError
    return result


@numba.njit
def _shift_left(value: Any, count: Any) -> Any:
    if not 0 <= count < 63 or abs(1.0 * value) * 2.0**count > 2.0**62:
        raise ArithmeticError
    return value << count


@numba.njit
def _shift_right(value: Any, count: Any) -> Any:
    if not 0 <= count < 64:
        raise ArithmeticError
    return value >> count


def unaliased(value: Any) -> Any:
    """A copy of an array, so that it cannot overlap the one that it is added to in place; any other value as it is."""


@overload(unaliased, strict=False)
def _unaliased(value: Any) -> Any:
    return (lambda value: value.copy()) if isinstance(value, types.Array) else (lambda value: value)


# Where Python raises, these give inf, NaN or nonsense. Raising has the interpreter play the block again.
_PARTIAL = "acos acosh asin atanh cos cosh exp expm1 gamma lgamma log log10 log1p log2 pow sin sinh sqrt tan"
FUNCTIONS = {
    pow: _power,
    **{getattr(math, name): _with_finite_result(getattr(math, name)) for name in _PARTIAL.split()},
    **{function: _with_finite_argument(function) for function in (int, round, math.floor, math.ceil, math.trunc)},
}
OPERATORS = {
    **dict.fromkeys((operator.pow, operator.ipow), _power),
    **dict.fromkeys((operator.lshift, operator.ilshift), _shift_left),
    **dict.fromkeys((operator.rshift, operator.irshift), _shift_right),
}
ORDERS_TIES = ("argsort", "argpartition")  # otherwise than NumPy does
