"""The Numba type of each kind, and how a value of it is read from memory and written there."""

import functools
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import lower_cast, models, register_model
from numba.np.arrayobj import populate_array

from arena.compiler.backend import growing_lists, intrinsics, texts
from arena.compiler.backend.intrinsics import WORD, word_at
from arena.compiler.types import (
    Array,
    GrowingList,
    List,
    Member,
    Struct,
    Tuple,
    Type,
    has_owner,
)


class StructType(types.Type):
    def __init__(self, layout: Struct) -> None:
        self.layout = layout
        super().__init__(layout.key)


class MethodType(types.Type):
    """A struct whose method is about to be called."""

    def __init__(self, owner: StructType, method: str) -> None:
        self.owner, self.method = owner, method
        super().__init__(f"{owner}.{method}")


class ItemsType(types.IterableType):
    def __init__(self, kind: List) -> None:
        self.kind, self.dtype = kind, type_of(kind.element)
        super().__init__(f"list of {self.dtype}")

    @property
    def key(self) -> List:
        return self.kind

    @property
    def iterator_type(self) -> Any:
        return ItemsIterator(self)


class ItemsIterator(types.SimpleIteratorType):
    def __init__(self, items: ItemsType) -> None:
        self.items = items
        super().__init__(f"iter({items})", items.dtype)

    @property
    def key(self) -> List:
        return self.items.kind


for pointer in (StructType, MethodType, ItemsType, ItemsIterator):
    register_model(pointer)(models.OpaqueModel)
lower_cast(StructType, MethodType)(lambda context, builder, source, target, value: value)


def type_of(kind: Type) -> Any:
    """The Numba type of a kind."""
    match kind:
        case Array(dtype, ndim, writable):
            return types.Array(from_dtype(np.dtype(dtype)), ndim, "C", readonly=not writable)
        case Tuple(element, count):
            return types.UniTuple(type_of(element), count)
        case List():
            return ItemsType(kind)
        case GrowingList(element):
            return growing_lists.GrowingListType(kind, type_of(element))
        case Member(cls):
            return types.EnumMember(cls, types.int64)
        case "text":
            return types.unicode_type
        case Struct():
            return StructType(kind)
    return intrinsics.STREAM if kind == "stream" else from_dtype(np.dtype(kind))


def load(context: Any, builder: Any, kind: Type, base: Any, word: Any, rebindable: bool = False) -> Any:
    """The value of that kind which begins `word` words after `base`."""
    start = word_at(builder, base, word)
    match kind:
        case Array():
            return _load_array(context, builder, kind, start, rebindable)
        case Tuple(element, count):
            elements = [load(context, builder, element, start, index) for index in range(count)]
            return context.make_tuple(builder, type_of(kind), elements)
        case GrowingList(element):
            load_element = functools.partial(load, context, builder, element)
            return growing_lists.load(context, builder, type_of(kind), start, load_element)
        case "text":
            return texts.load(context, builder, start)
        case "stream":
            return intrinsics.stream_at(context, builder, builder.load(start))
        case "bool":
            return builder.trunc(builder.load(start), cgutils.bool_t)
    return builder.load(word_at(builder, start, 0, context.get_value_type(type_of(kind))))


def _load_array(context: Any, builder: Any, kind: Array, start: Any, rebindable: bool) -> Any:
    def read(index: int, as_type: Any = WORD) -> Any:
        value = builder.load(word_at(builder, start, index, as_type))
        if not rebindable:
            value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    array = context.make_array(type_of(kind))(context, builder)
    shape = [read(2 + axis) for axis in range(kind.ndim)]
    strides = [WORD(np.dtype(kind.dtype).itemsize)]
    for extent in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], extent))
    owner = read(1, cgutils.voidptr_t) if rebindable else None
    populate_array(array, read(0, array.data.type), shape, strides, strides[-1], owner)
    if rebindable:
        context.nrt.incref(builder, type_of(kind), array._getvalue())
    return array._getvalue()


def store(context: Any, builder: Any, kind: Type, start: Any, value: Any) -> None:
    """Write a value of that kind at `start`."""
    words = [builder.zext(value, WORD) if kind == "bool" else value]
    if isinstance(kind, Tuple):
        for index, element in enumerate(cgutils.unpack_tuple(builder, value)):
            store(context, builder, kind.element, word_at(builder, start, index), element)
        return
    if has_owner(kind):
        context.nrt.incref(builder, type_of(kind), value)
        owner = builder.load(word_at(builder, start, 1, cgutils.voidptr_t))
        context.nrt.decref(builder, types.MemInfoPointer(types.voidptr), owner)
    if kind == "text":
        words = texts.words(context, builder, value)
    elif isinstance(kind, GrowingList):
        words = [WORD(0), context.make_helper(builder, type_of(kind), value).meminfo]
    elif isinstance(kind, Array):
        array = context.make_array(type_of(kind))(context, builder, value)
        words = [array.data, array.meminfo, *cgutils.unpack_tuple(builder, array.shape)]
    for index, word in enumerate(words):
        builder.store(word, word_at(builder, start, index, word.type))
