"""Keeps Numba's lists sound where its own code is not.

When a list of arrays or texts shrinks, Numba leaves the old items behind its end, and frees them again when it grows.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.cpython.listobj import ListInstance

from arena.compiler.backend.untyped import is_operation


def are_same(lower: Any, left: Any, right: Any) -> Any:
    """Whether two variables hold one list."""
    return lower.builder.icmp_unsigned("==", _list_in(lower, left).meminfo, _list_in(lower, right).meminfo)


@contextlib.contextmanager
def counting_references(lower: Any, statement: Any) -> Iterator[None]:
    """Around a statement's machine code: wipe the places that it vacates in a list whose items are counted."""
    variable = _changed_by(statement)
    if variable is None or not _has_counted_items(lower, variable):
        yield
        return
    builder = lower.builder
    items = _list_in(lower, variable)
    old_size = items.size
    if getattr(lower.typeof(variable.name), "typing_key", None) == "list.clear":
        with cgutils.for_range(builder, old_size) as loop:
            items.clear_value(loop.index)
    yield
    with builder.if_then(builder.icmp_signed("<", items.size, old_size)):
        room = items._payload.allocated
        items.zfill(items.size, builder.select(builder.icmp_signed("<", room, old_size), room, old_size))


def _changed_by(statement: Any) -> Any:
    """The variable that a statement deletes from or calls, if any."""
    if isinstance(statement, ir.DelItem):
        return statement.target
    if isinstance(statement, ir.Assign) and is_operation(statement.value, "call"):
        return statement.value.func
    return None


def _receiver(lower: Any, variable: Any) -> Any:
    """A variable's type, or of a method the type that it is bound to. Machine code holds both alike."""
    held = lower.typeof(variable.name)
    return held.this if isinstance(held, types.BoundFunction) else held


def _has_counted_items(lower: Any, variable: Any) -> bool:
    held = _receiver(lower, variable)
    return isinstance(held, types.List) and lower.context.data_model_manager[held.dtype].contains_nrt_meminfo()


def _list_in(lower: Any, variable: Any) -> Any:
    return ListInstance(lower.context, lower.builder, _receiver(lower, variable), lower.loadvar(variable.name))
