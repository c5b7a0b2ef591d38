"""Arrays of small integers, such as `np.int8`, may be stored, compared and added up. Other arithmetic wraps."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.core import ir

from arena.compiler.backend.python_semantics import FUNCTIONS
from arena.compiler.backend.sequences import as_array

NARROW_TYPES = (types.int8, types.int16, types.int32)
COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_FUNCTIONS = (float, bool, len, as_array, np.sum, np.mean, np.argmax, np.argmin, np.count_nonzero, np.roll)
_ATTRIBUTES = ("sum", "mean", "argmax", "argmin", "any", "all", "max", "min", "copy", "size", "shape")
_STEPS = ("getitem", "static_getitem", "getiter")
_REASON = "computes with small NumPy integers, which wrap around; make the array with dtype=int, or use int()"


def difference(statement: Any, state: Any) -> str | None:
    """Why a statement with such an array, or an element of one, could mean something else in machine code."""
    typemap = state.typemap
    value: Any = getattr(statement, "value", None)
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        if _is_narrow(typemap[statement.target.name]):
            return None if isinstance(typemap[value.name], types.Integer | types.Boolean) else _REASON
        is_in_array = isinstance(typemap[statement.target.name], types.Array)
        return _REASON if _is_narrow(typemap[value.name]) and not is_in_array else None
    if not isinstance(statement, ir.Assign) or not isinstance(value, ir.Expr):
        return None
    if not any(_is_narrow(typemap[variable.name]) for variable in value.list_vars()):
        return None
    return None if _is_exact(statement.value, state) else _REASON


def _is_narrow(numba_type: Any) -> bool:
    return (numba_type.dtype if isinstance(numba_type, types.Array) else numba_type) in NARROW_TYPES


def _is_exact(expression: Any, state: Any) -> bool:
    match expression.op:
        case "binop":
            return expression.fn in COMPARISONS
        case "getattr":
            return expression.attr in _ATTRIBUTES
        case "call":
            called = state.typemap[expression.func.name]
            if isinstance(called, types.Dispatcher):
                return called.dispatcher is FUNCTIONS[int]
            return getattr(called, "typing_key", None) in _FUNCTIONS
        case "cast":  # of a result, which must stay narrow so that the caller's use of it is checked
            return _is_narrow(state.return_type) or state.func_id.func_name == "act"
    return expression.op in _STEPS
