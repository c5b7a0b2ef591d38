"""Teaches Numba to read and write a struct's fields, and to call its methods."""

from types import FunctionType
from typing import Any

from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import lower_builtin

from arena.compiler.backend import fixed_lists, growing_lists  # noqa: F401 (importing it is what teaches Numba)
from arena.compiler.backend.admission import admit, kind_of
from arena.compiler.backend.constants import INHERITED
from arena.compiler.backend.intrinsics import WORD, assign, assign_back, word_at
from arena.compiler.backend.kinds import MethodType, StructType, load, store, type_of
from arena.compiler.backend.optionals import UNGUARDED
from arena.compiler.backend.passes import compiled
from arena.compiler.classes import overrides
from arena.compiler.layout import turn_type
from arena.compiler.types import (
    IS_NONE,
    UNSET,
    Array,
    CannotCompile,
    GrowingList,
    LayoutChanged,
    Struct,
    Widening,
    has_owner,
)
from arena.core.strategy import Strategy

_HOLDABLE = "keep numbers, NumPy arrays, or lists and dictionaries of one type"
SITES = types.Array(types.int64, 1, "C")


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
