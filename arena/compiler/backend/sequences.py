"""Python's and NumPy's functions of a whole sequence, for the sequences that Numba's own do not take."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import overload


def _sum(items: Any, start: Any = 0) -> Any:
    total = start
    for item in items:
        total = total + item
    return total


def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110 (this is its definition)
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110 (this is its definition)
        if not item:
            return False
    return True


def as_array(value: Any) -> Any:
    """An array of a list's numbers; any other value as it is."""


@overload(as_array, strict=False)
def _as_array(value: Any) -> Any:
    is_list = isinstance(value, types.List) and isinstance(value.dtype, types.Number | types.Boolean)
    return (lambda value: np.array(value)) if is_list else (lambda value: value)


REDUCTIONS: dict[Any, Any] = {sum: _sum, any: _any, all: _all}
OF_ARRAYS = (np.mean, np.sum, np.std, np.var, np.median, np.max, np.min, np.argmax, np.argmin, np.cumsum, np.exp)
