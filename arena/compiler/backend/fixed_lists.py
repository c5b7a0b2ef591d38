"""Teaches Numba to measure, index and loop over a list that keeps its length."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import lower_builtin

from arena.compiler.backend.admission import admit
from arena.compiler.backend.intrinsics import WORD, word_at
from arena.compiler.backend.kinds import ItemsIterator, ItemsType, load, store
from arena.compiler.types import (
    CannotCompile,
    List,
    has_owner,
    size,
)


def _element(context: Any, builder: Any, kind: List, items: Any, index: Any) -> Any:
    length = builder.load(word_at(builder, items, 0))
    index = builder.select(builder.icmp_signed("<", index, WORD(0)), builder.add(index, length), index)
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            context.call_conv.return_user_exc(builder, IndexError, ("list index out of range",))
    return word_at(builder, word_at(builder, items, 1), builder.mul(index, WORD(size(kind.element))))


@templates.infer_global(len)
class Length(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], ItemsType) else None


@templates.infer_global(operator.getitem)
class GetItem(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items, index = arguments
        if isinstance(items, ItemsType) and isinstance(index, types.Integer):
            return templates.signature(items.dtype, items, types.int64)
        return None


@templates.infer_global(operator.setitem)
class SetItem(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items, index, value = arguments
        if isinstance(items, ItemsType) and isinstance(index, types.Integer) and items.kind.writable:
            if has_owner(items.kind.element):
                raise CannotCompile("replaces an array or a list within a list; change it in place, as in x[i][:] = y")
            admit(items.kind.place, items.kind.element, items.dtype, value, may_mix=items.kind.mixed)
            return types.none(items, types.int64, items.dtype)
        return None


@lower_builtin(len, ItemsType)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(word_at(builder, values[0], 0))


@lower_builtin(operator.getitem, ItemsType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0].kind
    return load(context, builder, kind.element, _element(context, builder, kind, *values), 0)


@lower_builtin(operator.setitem, ItemsType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0].kind
    store(context, builder, kind.element, _element(context, builder, kind, *values[:2]), values[2])
    return context.get_dummy_value()


@lower_builtin("getiter", ItemsType)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cursor = cgutils.alloca_once(builder, WORD, 2)  # the list, and how far the loop has come
    builder.store(values[0], word_at(builder, cursor, 0, values[0].type))
    builder.store(WORD(0), word_at(builder, cursor, 1))
    return builder.bitcast(cursor, cgutils.voidptr_t)


@lower_builtin("iternext", ItemsIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    items = builder.load(word_at(builder, values[0], 0, cgutils.voidptr_t))
    passed = builder.load(word_at(builder, values[0], 1))
    result.set_valid(valid := builder.icmp_signed("<", passed, builder.load(word_at(builder, items, 0))))
    with builder.if_then(valid):
        following = builder.add(passed, WORD(1))
        builder.store(following, word_at(builder, values[0], 1))
        element = signature.args[0].items.kind.element
        word = builder.mul(passed, WORD(size(element)))
        result.yield_(load(context, builder, element, word_at(builder, items, 1), word))
