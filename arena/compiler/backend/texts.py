"""Reads and writes an attribute's text, when play changes it."""

from typing import Any

from numba import types
from numba.core import cgutils

from arena.compiler.backend.intrinsics import WORD, word_at

_PARTS = ("data", "meminfo", "length", "kind", "is_ascii")


def load(context: Any, builder: Any, field: Any) -> Any:
    """A new reference to the text in a field."""
    text = cgutils.create_struct_proxy(types.unicode_type)(context, builder)
    for index, part in enumerate(_PARTS):
        part_type = getattr(text, part).type
        if part_type.is_pointer:
            setattr(text, part, builder.load(word_at(builder, field, index, part_type)))
        else:
            setattr(text, part, builder.trunc(builder.load(word_at(builder, field, index)), part_type))
    text.hash = text.hash.type(-1)  # not yet worked out
    context.nrt.incref(builder, types.unicode_type, text._getvalue())
    return text._getvalue()


def words(context: Any, builder: Any, value: Any) -> list[Any]:
    """The words of a field that holds a text."""
    text = cgutils.create_struct_proxy(types.unicode_type)(context, builder, value)
    parts = [getattr(text, part) for part in _PARTS]
    return [part if part.type.is_pointer else builder.zext(part, WORD) for part in parts]
