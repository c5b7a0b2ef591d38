"""A function before its types are inferred: what its arguments' layouts already tell, and ways to add to it."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from numba.core import ir, ir_utils

from arena.compiler.types import IS_NONE, Struct, Type

UNKNOWN = object()


class UntypedFunction:
    def __init__(self, state: Any) -> None:
        self.state = state
        self.ir = state.func_ir

    def assignments(self) -> list[Any]:
        return [assignment for block in self.ir.blocks.values() for assignment in block.find_insts(ir.Assign)]

    def definition(self, variable: Any) -> Any:
        """What a variable holds, if it is assigned only once."""
        with contextlib.suppress(KeyError):
            return self.ir.get_definition(variable)
        return None

    def kind(self, variable: Any) -> Type | None:
        """The kind of a variable that is a struct or a field, reached from an argument; else None."""
        definition = self.definition(variable)
        if isinstance(definition, ir.Arg):
            return getattr(self.state.args[definition.index], "layout", None)
        if is_operation(definition, "getattr"):
            return self.field_kind(definition.value, definition.attr)
        return None

    def field_kind(self, owner: Any, name: str) -> Type | None:
        """The kind of a field of the struct that a variable is known to hold."""
        layout = self.kind(owner)
        return layout.slots[name][1] if isinstance(layout, Struct) and name in layout.slots else None

    def may_be_none(self, expression: Any) -> bool:
        """Whether an expression reads an attribute that is None at times."""
        return is_operation(expression, "getattr") and bool(
            self.field_kind(expression.value, expression.attr + IS_NONE)
        )

    def constant(self, variable: Any) -> object:
        definition = self.definition(variable)
        return definition.value if isinstance(definition, ir.Const) else UNKNOWN

    def is_call_of(self, expression: Any, function: object) -> bool:
        return is_operation(expression, "call") and is_global(self.definition(expression.func), function)

    def rewrite(self, rewrite_statement: Callable[[Any], None]) -> None:
        """Rebuild every block from what a function, given each statement in turn, keeps and emits."""
        for block in self.ir.blocks.values():
            statements = block.body
            self._block = block
            block.body = []
            for statement in statements:
                self._place = statement.loc
                rewrite_statement(statement)
        self.tidy()

    def keep(self, statement: Any) -> None:
        self._block.body.append(statement)

    def emit(self, value: Any) -> Any:
        """A new variable that is assigned a value here."""
        variable = self._block.scope.make_temp(self._place)
        self.keep(ir.Assign(value, variable, self._place))
        return variable

    def attribute(self, owner: Any, name: str) -> Any:
        return self.emit(ir.Expr.getattr(owner, name, self._place))

    def call(self, function: Any, arguments: Sequence[Any]) -> Any:
        """The expression that calls a function, or the one that a variable holds."""
        if not isinstance(function, ir.Var):
            function = self.emit(ir.Global(function.__name__, function, self._place))
        return ir.Expr.call(function, list(arguments), (), self._place)

    def tidy(self) -> None:
        """Drop the blocks that nothing leads to, and note anew where each variable is assigned."""
        for label in ir_utils.compute_cfg_from_blocks(self.ir.blocks).dead_nodes():
            del self.ir.blocks[label]
        self.ir._definitions = ir_utils.build_definitions(self.ir.blocks)


def is_operation(expression: Any, operation: str) -> bool:
    return isinstance(expression, ir.Expr) and bool(expression.op == operation)


def is_global(expression: Any, value: object) -> bool:
    return isinstance(expression, ir.Global) and expression.value is value
