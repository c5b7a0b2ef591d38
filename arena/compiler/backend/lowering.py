"""Teaches Numba the kinds: how to read and write a struct's fields, call its methods, and index its lists."""

import functools
import operator
from types import FunctionType
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_cast, models, register_model
from numba.np.arrayobj import populate_array

from arena.compiler.backend import growing_lists, intrinsics, texts
from arena.compiler.backend.admission import admit, kind_of
from arena.compiler.backend.constants import INHERITED
from arena.compiler.backend.intrinsics import WORD, assign, assign_back, word_at
from arena.compiler.backend.optionals import UNGUARDED
from arena.compiler.backend.passes import compiled
from arena.compiler.layout import overrides, turn_type
from arena.compiler.types import (
    IS_NONE,
    UNSET,
    Array,
    CannotCompile,
    GrowingList,
    LayoutChanged,
    List,
    Member,
    Struct,
    Tuple,
    Type,
    Widening,
    has_owner,
    size,
)
from arena.core.strategy import Strategy

_HOLDABLE = "keep numbers, NumPy arrays, or lists and dictionaries of one type"
SITES = types.Array(types.int64, 1, "C")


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


def signatures() -> dict[str, Any]:
    """The result and the arguments of each entry point of a strategy."""
    return {
        "begin": types.none(),
        "act": types.int64(),
        "pick": SITES(),
        "observe": types.none(type_of(turn_type())),
        "report": types.none(SITES, SITES),
        "probabilities": types.float64[::1](),
        "has_converged": types.boolean(),
    }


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


def _member(layout: Struct, name: str) -> object:
    """What a class has under a name, or what `super()` finds under it."""
    name, _, first = name.partition(INHERITED)
    classes = layout.cls.__mro__[int(first or 0) :]
    return next((vars(cls)[name] for cls in classes if name in vars(cls)), None)


def _method(layout: Struct, name: str) -> Any:
    """The dispatcher of a method or property. Where the class is a handle, the caller goes by address instead."""
    member = _member(layout, name)
    function = member.fget if type(member) is property else member
    return types.Dispatcher(compiled(function, layout.checked)) if isinstance(function, FunctionType) else None


def _is_virtual(layout: Struct, name: str) -> bool:
    return layout.cls is Strategy and name in Strategy._entry_points


@templates.infer_getattr
class StructAttributes(templates.AttributeTemplate):
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        layout = owner.layout
        name = name.removesuffix(UNGUARDED)
        if name in layout.slots:
            return type_of(layout.slots[name][1])
        if name in dict(layout.constants):
            raise CannotCompile(
                f"reads {name}, which is None or a text, from outside; read it in a method of its own class"
            )
        if what := dict(layout.left_out).get(name):
            raise CannotCompile(f"uses {name}, which is {what}; {_HOLDABLE}")
        if (method := _method(layout, name)) is None:
            return None
        if isinstance(_member(layout, name), property):
            return method.get_call_type(self.context, (owner,), {}).return_type
        receiver = MethodType(owner, name)

        class Call(templates.AbstractTemplate):
            key = "arena.method"

            def generic(self, arguments: Any, keywords: Any) -> Any:
                if _is_virtual(layout, name):
                    return signatures()[name].replace(recvr=receiver)
                called = method.get_call_type(self.context, (owner, *map(types.unliteral, arguments)), keywords)
                return called.as_method().replace(recvr=receiver)

        return types.BoundFunction(Call, receiver)


@lower_builtin("arena.method", MethodType, types.VarArg(types.Any))
def _call_method(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    owner, name = signature.args[0].owner, signature.args[0].method
    result, arguments = signature.return_type, (owner, *signature.args[1:])
    if not _is_virtual(owner.layout, name):
        return context.get_function(_method(owner.layout, name), result(*arguments))(builder, values)
    function_type = context.call_conv.get_function_type(result, arguments).as_pointer()
    function = builder.load(word_at(builder, values[0], Strategy._entry_points.index(name), function_type))
    status, value = context.call_conv.call_function(builder, function, result, arguments, values)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return value


@imputils.lower_getattr_generic(StructType)
def _get_attribute(context: Any, builder: Any, owner: StructType, value: Any, name: str) -> Any:
    layout = owner.layout
    if name + IS_NONE in layout.slots:
        is_none = load(context, builder, "bool", value, layout.slots[name + IS_NONE][0])
        with cgutils.if_unlikely(builder, is_none):
            context.call_conv.return_user_exc(builder, TypeError)
    name = name.removesuffix(UNGUARDED)
    if name not in layout.slots:
        getter = _method(layout, name)
        signature = getter.get_call_type(context.typing_context, (owner,), {})
        return context.get_function(getter, signature)(builder, [value])
    word, kind = layout.slots[name]
    if name in layout.late:
        with cgutils.if_unlikely(
            builder, builder.icmp_signed("==", builder.load(word_at(builder, value, word)), WORD(UNSET))
        ):
            context.call_conv.return_user_exc(builder, AttributeError, (name,))
    return load(context, builder, kind, value, word, rebindable=name in layout.rebound)


@templates.infer_global(assign)
class Assign(templates.AbstractTemplate):
    prefer_literal = True

    def generic(self, arguments: Any, keywords: Any) -> Any:
        owner, literal, value = arguments
        if not isinstance(owner, StructType) or not isinstance(literal, types.StringLiteral):
            return None
        layout, name = owner.layout, literal.literal_value
        _check_assignable(layout, name.removesuffix(IS_NONE))
        if value == types.none or name.endswith(IS_NONE):
            _admit_none(layout, name.removesuffix(IS_NONE))
            return types.none(owner, literal, types.unliteral(value))
        place = layout.cls.__name__, name
        kind = layout.slots[name][1] if name in layout.slots else None
        if isinstance(kind, GrowingList) and isinstance(value, types.List):
            growing_lists.admit_list(type_of(kind), value)
            return types.none(owner, literal, value)
        if isinstance(dict(layout.constants).get(name), str) and kind_of(value) != "text":
            raise CannotCompile(f"gives {name}, which starts as a text, another type; keep to one type")
        admit(place, kind, kind and type_of(kind), value, may_mix=name in layout.mixed or not layout.checked)
        if isinstance(kind, Array) and name not in layout.rebound:
            raise LayoutChanged(Widening(place, rebound=True))
        return types.none(owner, literal, type_of(layout.slots[name][1]))


def _check_assignable(layout: Struct, name: str) -> None:
    if what := dict(layout.left_out).get(name):
        raise CannotCompile(f"assigns {name}, which starts as {what}; {_HOLDABLE}")
    kind = layout.slots[name][1] if name in layout.slots else None
    is_new = kind is None and name not in dict(layout.constants)
    is_taken = hasattr(layout.cls, name) and name not in getattr(layout.cls, "_inquiries", ())
    if overrides(layout.cls, "__setattr__") or (is_new and is_taken):
        raise CannotCompile(f"assigns {name} by a setter of {layout.cls.__name__}; assign a plain attribute")
    if not layout.checked and (kind is None or has_owner(kind)):
        raise CannotCompile(f"assigns {name} of {layout.cls.__name__}, which is fixed; keep an attribute of your own")


def _admit_none(layout: Struct, name: str) -> None:
    """Have an attribute laid out so that it can be None, unless it is already."""
    place = layout.cls.__name__, name
    constants = dict(layout.constants)
    if name + IS_NONE in layout.slots or constants.get(name, "") is None:
        return
    if name in constants:
        raise LayoutChanged(Widening(place, "text", optional=True))
    if not layout.checked or name not in layout.slots or name in layout.late:
        raise CannotCompile(f"sets {name} to None; give it its first value in start")
    raise LayoutChanged(Widening(place, optional=True))


@templates.infer_global(assign_back)
class AssignBack(Assign):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        if isinstance(arguments[2], types.Array) and isinstance(arguments[1], types.StringLiteral):
            return types.none(*arguments)
        return super().generic(arguments, keywords)


@lower_builtin(assign_back, StructType, types.StringLiteral, types.Any)
def _assign_back(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if isinstance(signature.args[2], types.Array):
        return context.get_dummy_value()
    return _assign(context, builder, signature, values)


@lower_builtin(assign, StructType, types.StringLiteral, types.Any)
def _assign(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    slots = signature.args[0].layout.slots
    name = signature.args[1].literal_value
    is_none = signature.args[2] == types.none
    if name + IS_NONE in slots:
        builder.store(WORD(int(is_none)), word_at(builder, values[0], slots[name + IS_NONE][0]))
    if name in slots and not is_none:
        word, kind = slots[name]
        store(context, builder, kind, word_at(builder, values[0], word), values[2])
    return context.get_dummy_value()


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
