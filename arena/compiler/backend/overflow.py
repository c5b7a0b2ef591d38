"""Makes users' arithmetic raise where 64 bits cannot give Python's answer, so that the interpreter takes over."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from arena.compiler.backend.intrinsics import WORD
from arena.compiler.types import EXACT_IN_FLOAT

_WITH_OVERFLOW = {
    **dict.fromkeys((operator.add, operator.iadd), "sadd_with_overflow"),
    **dict.fromkeys((operator.sub, operator.isub), "ssub_with_overflow"),
    **dict.fromkeys((operator.mul, operator.imul), "smul_with_overflow"),
}
_DIVISIONS = (operator.truediv, operator.itruediv)
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)


class _ExactLower(lowering.Lower):
    def lower_binop(self, result_type: Any, expression: Any, operation: Any) -> Any:
        if self.context.enable_boundscheck:
            self._check(expression, operation)
        return super().lower_binop(result_type, expression, operation)

    def _check(self, expression: Any, operation: Any) -> None:
        names = expression.lhs.name, expression.rhs.name
        kinds = [self.typeof(name) for name in names]
        integers = [
            self.context.cast(self.builder, self.loadvar(name), kind, types.int64)
            for name, kind in zip(names, kinds, strict=True)
            if isinstance(kind, types.Integer | types.Boolean)
        ]
        if len(integers) == 2 and operation in _WITH_OVERFLOW:
            result, overflowed = cgutils.unpack_tuple(
                self.builder, getattr(self.builder, _WITH_OVERFLOW[operation])(*integers), 2
            )
            has_no_opposite = self.builder.icmp_signed("==", result, WORD(-(2**63)))
            self._raise_if(self.builder.or_(overflowed, has_no_opposite))
        # Python divides whole numbers, and compares them with floats, without rounding them first.
        has_float = any(isinstance(kind, types.Float) for kind in kinds)
        if (len(integers) == 2 and operation in _DIVISIONS) or (has_float and operation in _COMPARISONS):
            for integer in integers:
                shifted = self.builder.add(integer, WORD(EXACT_IN_FLOAT))
                self._raise_if(self.builder.icmp_unsigned(">", shifted, WORD(2 * EXACT_IN_FLOAT)))

    def _raise_if(self, condition: Any) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.context.call_conv.return_user_exc(self.builder, OverflowError)


@register_pass(mutates_CFG=True, analysis_only=False)
class LowerExactly(typed_passes.BaseNativeLowering):
    _name = "arena_lower_exactly"

    @property
    def lowering_class(self) -> type:
        return _ExactLower
