"""Refuses the uses of a list in which Numba would first convert an item to the type of the elements."""

import operator
from typing import Any

from numba import types
from numba.core import ir

from arena.compiler.backend.admission import kind_of
from arena.compiler.backend.growing_lists import GrowingListType, admit_item
from arena.compiler.backend.untyped import is_operation
from arena.compiler.types import SCALARS


def difference(statement: Any, typemap: Any) -> str | None:
    """Why a statement could mean something else in machine code. An attribute's list is widened, if that helps."""
    value: Any = getattr(statement, "value", None)
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        return _writing(typemap[statement.target.name], typemap[value.name])
    if is_operation(value, "binop") and value.fn is operator.contains:
        return _conversion(typemap[value.lhs.name], typemap[value.rhs.name])
    if is_operation(value, "inplace_binop") and value.fn is operator.iadd:
        return _extending(typemap[value.lhs.name], typemap[value.rhs.name])
    if is_operation(value, "binop") and value.fn is operator.add:
        return _joining(typemap[value.lhs.name], typemap[value.rhs.name])
    if is_operation(value, "call") and getattr(typemap[value.func.name], "typing_key", None) == "list.extend":
        return _extending(typemap[value.func.name].this, typemap[value.args[0].name])
    return None


def _writing(items: Any, value: Any) -> str | None:
    if not isinstance(items, types.List):
        return None
    if isinstance(value, types.Sequence) and not isinstance(items.dtype, types.IterableType):
        value = value.dtype  # for a slice
    if isinstance(items, GrowingListType):
        admit_item(items, value)
    return _conversion(items, value)


def _extending(items: Any, others: Any) -> str | None:
    if not isinstance(items, types.List):
        return None
    item = others.iterator_type.yield_type
    if isinstance(items, GrowingListType):
        admit_item(items, item)
    return _conversion(items, item)


def _joining(left: Any, right: Any) -> str | None:
    are_lists = isinstance(left, types.List) and isinstance(right, types.List)
    if are_lists and (left.dtype == types.boolean) != (right.dtype == types.boolean):
        return "mixes truth values and numbers in a list; put the truth values in int()"
    return None


def _conversion(items: Any, item: Any) -> str | None:
    if not isinstance(items, types.List) or items.dtype == types.unliteral(item):
        return None
    held = kind_of(items.dtype)
    given = kind_of(item)
    if held in SCALARS and given in SCALARS and SCALARS.index(given) <= SCALARS.index(held):
        return None
    if held is not None and held == given:
        return None
    return "uses a list with an item of another type than its own; convert the item, as with int() or bool()"
