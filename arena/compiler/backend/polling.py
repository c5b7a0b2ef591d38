"""Lets Ctrl-C end a user's loops. One over a range is polled only before it begins, so that it stays fast."""

from typing import Any

from numba.core import ir, ir_utils
from numba.core.compiler_machinery import register_pass

from arena.compiler.backend.base_pass import Pass
from arena.compiler.backend.intrinsics import poll
from arena.compiler.backend.untyped import UntypedFunction, is_operation

LONGEST_RANGE = 2**24  # a longer one is left to the interpreter


@register_pass(mutates_CFG=False, analysis_only=False)
class PollInLoops(Pass):
    _name = "arena_poll_in_loops"

    def run_pass(self, state: Any) -> bool:
        if state.flags.boundscheck:
            _Function(state).add_polls()
        return True


class _Function(UntypedFunction):
    def add_polls(self) -> None:
        heads = [self.ir.blocks[label] for label in ir_utils.compute_cfg_from_blocks(self.ir.blocks).loops()]
        self._polled = {id(head.terminator) for head in heads if not self._steps_through_range(head)}
        self.rewrite(self._rewrite)

    def _steps_through_range(self, head: Any) -> bool:
        return any(self._begins_range(self.definition(step.value)) for step in head.find_exprs("iternext"))

    def _begins_range(self, expression: Any) -> bool:
        return is_operation(expression, "getiter") and self.is_call_of(self.definition(expression.value), range)

    def _rewrite(self, statement: Any) -> None:
        if id(statement) in self._polled:
            self.emit(self.call(poll, []))
        elif isinstance(statement, ir.Assign) and self._begins_range(statement.value):
            self.emit(self.call(_begin_range, [statement.value.value]))
        self.keep(statement)


def _begin_range(steps: range) -> None:
    poll()
    if len(steps) > LONGEST_RANGE:
        raise RuntimeError
