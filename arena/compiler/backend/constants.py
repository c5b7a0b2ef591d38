"""Works out what a struct's layout already decides: attributes that are None, a text or a switch, and `super()`."""

import operator
from typing import Any

from numba.core import byteflow, interpreter, ir
from numba.core.compiler_machinery import register_pass

from arena.compiler.backend.base_pass import Pass
from arena.compiler.backend.untyped import UNKNOWN, UntypedFunction, is_global, is_operation
from arena.compiler.types import CannotCompile, Struct

INHERITED = "@"  # "act@2" is the attribute act, looked up from the class at place 2 of the method resolution order
_COMPARISONS = (operator.is_, operator.is_not, operator.eq, operator.ne, operator.contains)


@register_pass(mutates_CFG=True, analysis_only=False)
class FoldConstants(Pass):
    """Runs before types are inferred, so that a branch which is never taken need not make sense."""

    _name = "arena_fold_constants"

    def run_pass(self, state: Any) -> bool:
        function = _Function(state)
        function.resolve_super()
        while function.fold_expressions() | function.prune_branches():
            function.tidy()
        return True


class _Function(UntypedFunction):
    def _value(self, expression: Any) -> object:
        if is_operation(expression, "getattr") and isinstance(owner := self.kind(expression.value), Struct):
            return dict(owner.constants).get(expression.attr, UNKNOWN)
        if is_operation(expression, "binop") and expression.fn in _COMPARISONS:
            return self._comparison(expression)
        if is_operation(expression, "unary") and expression.fn is operator.not_:
            operand = self.constant(expression.value)
            return UNKNOWN if operand is UNKNOWN else not operand
        if self.is_call_of(expression, bool) and len(expression.args) == 1:
            operand = self.constant(expression.args[0])
            return UNKNOWN if operand is UNKNOWN else bool(operand)
        return UNKNOWN

    def _comparison(self, expression: Any) -> object:
        left = self.constant(expression.lhs)
        right = self.constant(expression.rhs)
        if expression.fn in (operator.is_, operator.is_not):
            if right is not None:
                return UNKNOWN
            is_known = left is not UNKNOWN or self._is_never_none(expression.lhs)
            return expression.fn(left, None) if is_known else UNKNOWN
        if left is UNKNOWN or not isinstance(right, str | None):
            return UNKNOWN
        return expression.fn(left, right)

    def _is_never_none(self, variable: Any) -> bool:
        return self.kind(variable) is not None and not self.may_be_none(self.definition(variable))

    def fold_expressions(self) -> bool:
        """Put constants in the place of the expressions whose values are known. Returns whether there were any."""
        folded = False
        for assignment in self.assignments():
            if (value := self._value(assignment.value)) is not UNKNOWN:
                assignment.value = ir.Const(value, assignment.loc)
                folded = True
        return folded

    def prune_branches(self) -> bool:
        """Put a jump in the place of each branch on a constant. Returns whether there was any."""
        pruned = False
        for block in self.ir.blocks.values():
            branch = block.terminator
            if isinstance(branch, ir.Branch) and (condition := self.constant(branch.cond)) is not UNKNOWN:
                block.body[-1] = ir.Jump(branch.truebr if condition else branch.falsebr, branch.loc)
                pruned = True
        return pruned

    def resolve_super(self) -> None:
        """Turn `super().name` into an attribute of `self` that says where the search for it begins."""
        calls = []
        for assignment in self.assignments():
            value = assignment.value
            if is_operation(value, "getattr") and self.is_call_of(self.definition(value.value), super):
                calls.append(self.definition(value.value))
                if calls[-1].args:
                    raise CannotCompile("gives super() arguments; leave them out")
                value.value = value.value.scope.get(self.ir.arg_names[0])
                value.attr += INHERITED
            if is_operation(value, "getattr") and value.attr.endswith(INHERITED):
                value.attr += str(self._place_after_own_class())
        for assignment in self.assignments():
            if any(assignment.value is call for call in calls) or is_global(assignment.value, super):
                assignment.value = ir.Const(None, assignment.loc)
        self.tidy()

    def _place_after_own_class(self) -> int:
        function = self.state.func_id.func
        own_class = function.__closure__[function.__code__.co_freevars.index("__class__")].cell_contents
        return int(self.state.args[0].layout.cls.__mro__.index(own_class) + 1)


def _trace_super(runner: Any, state: Any, instruction: Any) -> None:
    """From Python 3.12 on, `super().name` is one instruction, which Numba does not know."""
    if instruction.arg & 2:
        raise CannotCompile("gives super() arguments; leave them out")
    instance = state.pop()
    state.pop()  # the class
    state.pop()  # super itself
    state.push(instance)
    runner.op_LOAD_ATTR(state, instruction)


def _interpret_super(reader: Any, instruction: Any, item: str, res: str) -> None:
    name = reader.code_names[instruction.arg >> 2] + INHERITED
    reader.store(ir.Expr.getattr(reader.get(item), name, loc=reader.loc), res)


byteflow.TraceRunner.op_LOAD_SUPER_ATTR = _trace_super
interpreter.Interpreter.op_LOAD_SUPER_ATTR = _interpret_super
