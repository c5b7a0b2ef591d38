"""Works out what a struct's layout already decides: attributes that are None or a text, and `super()`."""

import contextlib
import operator
from typing import Any

from numba.core import byteflow, interpreter, ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass

from arena.compiler.types import CannotCompile, Struct

INHERITED = "@"  # "act@2" is the attribute act, looked up from the class at place 2 of the method resolution order
_COMPARISONS = (operator.is_, operator.is_not, operator.eq, operator.ne, operator.contains)
_UNKNOWN = object()


@register_pass(mutates_CFG=True, analysis_only=False)
class FoldConstants(FunctionPass):
    """Runs before types are inferred, so that a branch which is never taken need not make sense."""

    _name = "arena_fold_constants"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = _Function(state)
        function.resolve_super()
        while function.fold_expressions() | function.prune_branches():
            function.tidy()
        return True


class _Function:
    def __init__(self, state: Any) -> None:
        self._state = state
        self._ir = state.func_ir

    def _assignments(self) -> list[Any]:
        return [assignment for block in self._ir.blocks.values() for assignment in block.find_insts(ir.Assign)]

    def _definition(self, variable: Any) -> Any:
        """What a variable holds, if it is assigned only once."""
        with contextlib.suppress(KeyError):
            return self._ir.get_definition(variable)
        return None

    def _type(self, variable: Any) -> object:
        """The type of a variable that is a struct or a field, reached from an argument; else None."""
        definition = self._definition(variable)
        if isinstance(definition, ir.Arg):
            return getattr(self._state.args[definition.index], "layout", None)
        if _is_operation(definition, "getattr") and isinstance(owner := self._type(definition.value), Struct):
            return owner.slots[definition.attr][1] if definition.attr in owner.slots else None
        return None

    def _constant(self, variable: Any) -> object:
        definition = self._definition(variable)
        return definition.value if isinstance(definition, ir.Const) else _UNKNOWN

    def _is_call_of(self, expression: Any, function: object) -> bool:
        return _is_operation(expression, "call") and _is_global(self._definition(expression.func), function)

    def _value(self, expression: Any) -> object:
        if _is_operation(expression, "getattr") and isinstance(owner := self._type(expression.value), Struct):
            return dict(owner.constants).get(expression.attr, _UNKNOWN)
        if _is_operation(expression, "binop") and expression.fn in _COMPARISONS:
            return self._comparison(expression)
        if _is_operation(expression, "unary") and expression.fn is operator.not_:
            operand = self._constant(expression.value)
            return _UNKNOWN if operand is _UNKNOWN else not operand
        if self._is_call_of(expression, bool) and len(expression.args) == 1:
            operand = self._constant(expression.args[0])
            return _UNKNOWN if operand is _UNKNOWN else bool(operand)
        return _UNKNOWN

    def _comparison(self, expression: Any) -> object:
        left = self._constant(expression.lhs)
        right = self._constant(expression.rhs)
        if expression.fn in (operator.is_, operator.is_not):
            if right is not None:
                return _UNKNOWN
            is_known = left is not _UNKNOWN or self._type(expression.lhs) is not None
            return expression.fn(left, None) if is_known else _UNKNOWN
        if left is _UNKNOWN or not isinstance(right, str | None):
            return _UNKNOWN
        return expression.fn(left, right)

    def fold_expressions(self) -> bool:
        """Put constants in the place of the expressions whose values are known. Returns whether there were any."""
        folded = False
        for assignment in self._assignments():
            if (value := self._value(assignment.value)) is not _UNKNOWN:
                assignment.value = ir.Const(value, assignment.loc)
                folded = True
        return folded

    def prune_branches(self) -> bool:
        """Put a jump in the place of each branch on a constant. Returns whether there was any."""
        pruned = False
        for block in self._ir.blocks.values():
            branch = block.terminator
            if isinstance(branch, ir.Branch) and (condition := self._constant(branch.cond)) is not _UNKNOWN:
                block.body[-1] = ir.Jump(branch.truebr if condition else branch.falsebr, branch.loc)
                pruned = True
        return pruned

    def tidy(self) -> None:
        """Drop the blocks that nothing leads to, and note anew where each variable is assigned."""
        for label in ir_utils.compute_cfg_from_blocks(self._ir.blocks).dead_nodes():
            del self._ir.blocks[label]
        self._ir._definitions = ir_utils.build_definitions(self._ir.blocks)

    def resolve_super(self) -> None:
        """Turn `super().name` into an attribute of `self` that says where the search for it begins."""
        calls = []
        for assignment in self._assignments():
            value = assignment.value
            if _is_operation(value, "getattr") and self._is_call_of(self._definition(value.value), super):
                calls.append(self._definition(value.value))
                if calls[-1].args:
                    raise CannotCompile("it gives super() arguments")
                value.value = value.value.scope.get(self._ir.arg_names[0])
                value.attr += INHERITED
            if _is_operation(value, "getattr") and value.attr.endswith(INHERITED):
                value.attr += str(self._place_after_own_class())
        for assignment in self._assignments():
            if any(assignment.value is call for call in calls) or _is_global(assignment.value, super):
                assignment.value = ir.Const(None, assignment.loc)
        self.tidy()

    def _place_after_own_class(self) -> int:
        function = self._state.func_id.func
        own_class = function.__closure__[function.__code__.co_freevars.index("__class__")].cell_contents
        return int(self._state.args[0].layout.cls.__mro__.index(own_class) + 1)


def _is_operation(expression: Any, operation: str) -> bool:
    return isinstance(expression, ir.Expr) and bool(expression.op == operation)


def _is_global(expression: Any, value: object) -> bool:
    return isinstance(expression, ir.Global) and expression.value is value


def _trace_super(runner: Any, state: Any, instruction: Any) -> None:
    """From Python 3.12 on, `super().name` is one instruction, which Numba does not know."""
    if instruction.arg & 2:
        raise CannotCompile("it gives super() arguments")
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
