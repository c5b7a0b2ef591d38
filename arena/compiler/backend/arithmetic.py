"""Arithmetic: a user's raises where 64 bits cannot give Python's answer, and that on a whole vector is a plain loop."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, ir, lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from arena.compiler.backend import list_repairs
from arena.compiler.backend.intrinsics import WORD
from arena.compiler.backend.narrow_integers import COMPARISONS, NARROW_TYPES
from arena.compiler.types import EXACT_IN_FLOAT

_WITH_OVERFLOW = {
    **dict.fromkeys((operator.add, operator.iadd), "sadd_with_overflow"),
    **dict.fromkeys((operator.sub, operator.isub), "ssub_with_overflow"),
    **dict.fromkeys((operator.mul, operator.imul), "smul_with_overflow"),
}
_VECTOR = types.float64[::1]
_UPDATES = {operator.iadd: "fadd", operator.isub: "fsub", operator.imul: "fmul", operator.itruediv: "fdiv"}
_DIVISIONS = (operator.truediv, operator.itruediv)


class _ExactLower(lowering.Lower):
    def lower_inst(self, statement: Any) -> None:
        with list_repairs.counting_references(self, statement):
            super().lower_inst(statement)

    def lower_assign(self, wanted: Any, statement: Any) -> Any:
        """Where Python has now a float and now a whole number, in a variable or a list, machine code has floats."""
        value = statement.value
        sources = [value]
        element = wanted
        if isinstance(value, ir.Expr) and value.op == "cast":
            sources = [value.value]
        elif isinstance(value, ir.Expr) and value.op == "call" and self._is_extreme(value.func):
            sources = value.args
        elif isinstance(value, ir.Expr) and value.op in ("build_list", "build_tuple"):
            sources = value.items
            has_float = any(self.typeof(item.name) == types.float64 for item in sources)
            element = types.float64 if has_float else getattr(wanted, "dtype", None)
        for source in sources:
            self._check_conversion(source, element)
        return super().lower_assign(wanted, statement)

    def _is_extreme(self, function: Any) -> bool:
        return getattr(self.typeof(function.name), "typing_key", None) in (min, max)

    def lower_binop(self, result_type: Any, expression: Any, operation: Any) -> Any:
        if self._is_vector_update(expression, operation):
            return self._update_vector(expression, operation)
        if self.context.enable_boundscheck:
            self._check(expression, operation)
        return super().lower_binop(result_type, expression, operation)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        element = getattr(self.typeof(target.name), "dtype", None)
        if not isinstance(self.typeof(target.name), types.Array):
            self._check_conversion(value, element)
        if all(isinstance(self.typeof(variable.name), types.List) for variable in (target, value)):
            self._raise_if(list_repairs.are_same(self, target, value))  # Numba would read what it has overwritten
        if element in NARROW_TYPES:
            number = self.context.cast(self.builder, self.loadvar(value.name), self.typeof(value.name), types.int64)
            self._raise_if(self.builder.icmp_signed("<", number, WORD(element.minval)))
            self._raise_if(self.builder.icmp_signed(">", number, WORD(element.maxval)))
        return super().lower_setitem(target, index, value, signature)

    def _is_vector_update(self, expression: Any, operation: Any) -> bool:
        operand = self.typeof(expression.rhs.name)
        is_number = isinstance(operand, types.Integer | types.Float)
        is_vector = operand in (_VECTOR, _VECTOR.copy(readonly=True))
        return operation in _UPDATES and self.typeof(expression.lhs.name) == _VECTOR and (is_number or is_vector)

    def _update_vector(self, expression: Any, operation: Any) -> Any:
        """`vector += operand` and its like. Numba's own allows for any shapes and strides, and is slower."""
        context = self.context
        builder = self.builder
        vector = context.make_array(_VECTOR)(context, builder, self.loadvar(expression.lhs.name))
        operand_type = self.typeof(expression.rhs.name)
        operand = self.loadvar(expression.rhs.name)
        is_vector = isinstance(operand_type, types.Array)
        if is_vector:
            operand = context.make_array(operand_type)(context, builder, operand)
            self._raise_if(builder.icmp_signed("!=", operand.nitems, vector.nitems))
        else:
            operand = context.cast(builder, operand, operand_type, types.float64)
        with cgutils.for_range(builder, vector.nitems) as loop:
            element = builder.gep(vector.data, [loop.index])
            other = builder.load(builder.gep(operand.data, [loop.index])) if is_vector else operand
            builder.store(getattr(builder, _UPDATES[operation])(builder.load(element), other), element)
        self.incref(_VECTOR, vector._getvalue())
        return vector._getvalue()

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
        if (len(integers) == 2 and operation in _DIVISIONS) or (has_float and operation in COMPARISONS):
            for integer in integers:
                self._require_exact_in_float(integer)

    def _cast_var(self, variable: Any, wanted: Any) -> Any:
        self._check_conversion(variable, wanted)
        return super()._cast_var(variable, wanted)

    def _check_conversion(self, variable: Any, wanted: Any) -> None:
        """Raise if a whole number is about to be passed or kept as a float that is not equal to it."""
        if isinstance(variable, ir.Var) and self.context.enable_boundscheck and wanted == types.float64:
            given = self.typeof(variable.name)
            if types.unliteral(given) == types.int64:
                self._require_exact_in_float(self.loadvar(variable.name))

    def _require_exact_in_float(self, integer: Any) -> None:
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
