"""Decides whether a place can hold a value with nothing lost, and has it widened where that helps."""

from typing import Any

from numba import types

from arena.compiler.types import SCALARS, Array, Attribute, CannotCompile, LayoutChanged, Scalar, Tuple, Type, Widening

_EXACT: dict[Any, Scalar] = {types.boolean: "bool", types.int64: "int64", types.float64: "float64"}


def kind_of(numba_type: Any) -> Type | None:
    """The kind that holds a value of a Numba type, if play may bring one about."""
    numba_type = types.unliteral(numba_type)
    for scalar, family in zip(SCALARS, (types.Boolean, types.Integer, types.Float), strict=True):
        if isinstance(numba_type, family):
            return scalar
    if isinstance(numba_type, types.Array) and numba_type.layout == "C" and numba_type.dtype in _EXACT:
        return Array(_EXACT[numba_type.dtype], numba_type.ndim, numba_type.mutable)
    if isinstance(numba_type, types.BaseAnonymousTuple):
        elements = {types.unliteral(element) for element in numba_type}
        if len(elements) == 1 and (element := _EXACT.get(elements.pop())):
            return Tuple(element, len(numba_type))
    return "text" if numba_type == types.unicode_type else None


def admit(place: Attribute | None, held: Type | None, held_type: Any, assigned: Any, may_mix: bool) -> None:
    """Return only if a place, whose kind is `held_type` to Numba, can take a value of the type `assigned`."""
    needed = kind_of(assigned)
    if held in SCALARS and needed in SCALARS:
        wider = SCALARS[max(SCALARS.index(held), SCALARS.index(needed))]
        mixed = (held == "bool") != (needed == "bool")
        if wider == held and (may_mix or not mixed):
            return
        if place:
            raise LayoutChanged(Widening(place, wider, mixed))
    elif held is not None and held != "stream" and (held == needed or held_type == types.unliteral(assigned)):
        return
    elif place and needed and held is None:
        raise LayoutChanged(Widening(place, needed))
    raise CannotCompile(_mismatch(place[1] if place else "a list", held, needed))


def _mismatch(name: str, held: Type | None, needed: Type | None) -> str:
    if isinstance(held, Array) and isinstance(needed, Array) and not needed.writable:
        return f"keeps in {name} an array that is not its own; keep a .copy()"
    if held is None:
        return f"keeps in {name} what machine code cannot hold; keep the numbers that you need, and make lists in start"
    return f"gives {name} another type than it starts with; start it with a value like the later ones"
