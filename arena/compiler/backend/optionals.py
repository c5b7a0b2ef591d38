"""Attributes that are None at times. Reading one while it is None raises, except where Python has an answer."""

import operator
from typing import Any

from numba.core import ir
from numba.core.compiler_machinery import register_pass

from arena.compiler.backend.base_pass import Pass
from arena.compiler.backend.untyped import UntypedFunction, is_operation
from arena.compiler.types import IS_NONE

UNGUARDED = "!"  # "last!" reads the attribute last without raising; while that is None, the value means nothing
_EQUAL = (operator.is_, operator.eq)
_UNEQUAL = (operator.is_not, operator.ne)


@register_pass(mutates_CFG=False, analysis_only=False)
class GuardOptionals(Pass):
    _name = "arena_guard_optionals"

    def run_pass(self, state: Any) -> bool:
        _Function(state).guard()
        return True


class _Function(UntypedFunction):
    """Gives each variable that is read from such an attribute a flag, which says whether it is None."""

    def guard(self) -> None:
        self._flags: dict[str, Any] = {}
        self._reads = []
        for assignment in self.assignments():
            target = assignment.target
            if self.may_be_none(self.definition(target)):
                self._flags[target.name] = target.scope.make_temp(target.loc)
                if is_operation(assignment.value, "getattr"):
                    self._reads.append(assignment.value)
        self.rewrite(self._rewrite)
        for read in self._reads:
            read.attr += UNGUARDED

    def _rewrite(self, statement: Any) -> None:
        value: Any = getattr(statement, "value", None)
        if isinstance(statement, ir.Assign) and statement.target.name in self._flags:
            self._set_flag(statement)
        elif isinstance(statement, ir.SetAttr) and value.name in self._flags:
            self.keep(statement)
            self.keep(ir.SetAttr(statement.target, statement.attr + IS_NONE, self._flags[value.name], statement.loc))
        elif isinstance(statement, ir.Assign) and (test := self._test(value)):
            self.keep(ir.Assign(test, statement.target, statement.loc))
        else:
            for variable in statement.list_vars():
                if variable.name in self._flags:
                    self.emit(self.call(_require_value, [self._flags[variable.name]]))
            self.keep(statement)

    def _set_flag(self, assignment: Any) -> None:
        source = assignment.value
        if isinstance(source, ir.Var):
            is_none = self._flags[source.name]
        else:
            is_none = self.attribute(source.value, source.attr + IS_NONE)
        self.keep(ir.Assign(is_none, self._flags[assignment.target.name], assignment.loc))
        self.keep(assignment)

    def _test(self, expression: Any) -> Any:
        """The same test by way of the flag, if the expression is one that None can take."""
        if self.is_call_of(expression, bool) and len(expression.args) == 1:
            return self._truth(expression.args[0])
        if is_operation(expression, "unary") and expression.fn is operator.not_:
            return self._negation(self._truth(expression.value))
        if is_operation(expression, "binop") and expression.fn in _EQUAL:
            return self._equality(expression)
        if is_operation(expression, "binop") and expression.fn in _UNEQUAL:
            return self._negation(self._equality(expression))
        return None

    def _truth(self, variable: Any) -> Any:
        flag = self._flags.get(variable.name)
        return flag and self.call(_is_true, [flag, variable])

    def _negation(self, test: Any) -> Any:
        return test and ir.Expr.unary(operator.not_, self.emit(test), test.loc)

    def _equality(self, comparison: Any) -> Any:
        left, right = comparison.lhs, comparison.rhs
        if left.name not in self._flags:
            left, right = right, left
        if left.name not in self._flags:
            return None
        is_by_identity = comparison.fn in (operator.is_, operator.is_not)
        is_single = isinstance(self.kind(left), str)  # an array is compared element by element
        if self.constant(right) is None and (is_by_identity or is_single):
            return self._flags[left.name]
        if is_by_identity or not is_single:
            return None
        right_is_none = self._flags.get(right.name) or self.emit(ir.Const(False, comparison.loc))
        return self.call(_are_equal, [self._flags[left.name], left, right_is_none, right])


def _require_value(is_none: bool) -> None:
    if is_none:
        raise TypeError


def _is_true(is_none: bool, value: Any) -> bool:
    return not is_none and bool(value)


def _are_equal(left_is_none: bool, left: Any, right_is_none: bool, right: Any) -> Any:
    if left_is_none or right_is_none:
        return left_is_none and right_is_none
    return left == right
