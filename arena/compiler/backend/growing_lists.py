"""An attribute's list that may change its length. It is one of Numba's own lists, made when play first reads it."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.cpython.listobj import ListInstance
from numba.extending import lower_builtin, models, register_model

from arena.compiler.backend.admission import admit, kind_of
from arena.compiler.backend.intrinsics import WORD, word_at
from arena.compiler.containers import expect
from arena.compiler.types import SCALARS, CannotCompile, GrowingList, LayoutChanged, Widening, size


class GrowingListType(types.List):
    """A list that knows its attribute, so that the attribute can be widened for what is put in."""

    def __init__(self, kind: GrowingList, dtype: Any) -> None:
        self.kind = kind
        super().__init__(dtype)
        self.name += repr(kind)

    @property
    def key(self) -> GrowingList:
        return self.kind

    def copy(self, dtype: Any = None, reflected: Any = None) -> Any:
        return self if dtype in (None, self.dtype) else super().copy(dtype, reflected)

    def __unliteral__(self) -> "GrowingListType":
        return self

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.List) and other.dtype == self.dtype else None


register_model(GrowingListType)(models.ListModel)


def admit_item(items: GrowingListType, item: Any) -> None:
    """Return only if the list can hold the item."""
    kind = items.kind
    needed = kind_of(item)
    if needed and not kind.is_settled:
        raise LayoutChanged(Widening(kind.place, needed))
    if kind.element in SCALARS and needed in SCALARS and (kind.element == "bool") != (needed == "bool"):
        raise CannotCompile(f"mixes truth values and numbers in {kind.place[1]}; put the truth values in int()")
    admit(kind.place, kind.element, items.dtype, item, may_mix=False)


def admit_list(items: GrowingListType, assigned: Any) -> None:
    """Return only if another list can take the place of this one."""
    if assigned.dtype != items.dtype:
        admit_item(items, assigned.dtype)
        raise CannotCompile(f"gives {items.kind.place[1]}, a list of floats, a list of whole numbers; write 0.0 for 0")


@templates.infer_getattr
class GrowingListMethods(templates.AttributeTemplate):
    key = GrowingListType

    @templates.bound_function("list.append")
    def resolve_append(self, items: GrowingListType, arguments: Any, keywords: Any) -> Any:
        [item] = arguments
        admit_item(items, item)
        return types.none(items.dtype)

    @templates.bound_function("list.insert")
    def resolve_insert(self, items: GrowingListType, arguments: Any, keywords: Any) -> Any:
        index, item = arguments
        admit_item(items, item)
        return types.none(types.int64, items.dtype) if isinstance(index, types.Integer) else None


@templates.infer_global(expect)
class Expect(templates.AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        admit_item(*arguments)
        return types.none(*arguments)


@lower_builtin(expect, GrowingListType, types.Any)
def _expect(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.get_dummy_value()


def load(context: Any, builder: Any, items: GrowingListType, field: Any, load_element: Callable[..., Any]) -> Any:
    """A new reference to the list in a field."""
    assigned = word_at(builder, field, 1, cgutils.voidptr_t)
    first = word_at(builder, builder.load(field), 0, cgutils.voidptr_t)
    owner = builder.select(cgutils.is_null(builder, builder.load(assigned)), first, assigned)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(owner))):
        length = builder.load(word_at(builder, first, 1))
        made = ListInstance.allocate(context, builder, items, length)
        made.size = length
        with cgutils.for_range(builder, length) as loop:
            word = builder.mul(loop.index, WORD(size(items.kind.element)))
            made.inititem(loop.index, load_element(word_at(builder, first, 2), word), incref=False)
        builder.store(made.meminfo, owner)
    return ListInstance.from_meminfo(context, builder, items, builder.load(owner)).value
