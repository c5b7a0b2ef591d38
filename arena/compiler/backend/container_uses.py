"""Spells out the operators on a deque or a dictionary as calls of its stand-in, and others that a layout decides."""

import operator
from typing import Any

import numpy as np
from numba.core import ir
from numba.core.compiler_machinery import register_pass

from arena.compiler.backend.base_pass import Pass
from arena.compiler.backend.notes import Refusal
from arena.compiler.backend.untyped import UntypedFunction, is_global, is_operation
from arena.compiler.containers import Deque, Dictionary
from arena.compiler.types import Array, GrowingList, List, Struct

# Functions that read all of their first argument at once, and keep nothing of it.
_READERS = (len, bool, sum, min, max, any, all, list, sorted)
_NUMPY_READERS = (np.array, np.mean, np.sum, np.std, np.var, np.median, np.max, np.min, np.argmax, np.argmin)
_VIEWS = ("keys", "values", "items")


@register_pass(mutates_CFG=False, analysis_only=False)
class CallContainers(Pass):
    _name = "arena_call_containers"

    def run_pass(self, state: Any) -> bool:
        if state.flags.boundscheck:
            _Function(state).spell_out()
        return True


class _Function(UntypedFunction):
    def spell_out(self) -> None:
        self._views = self._find_views()
        self._loops: dict[int, tuple[Any, Any]] = {}  # by a loop's iterator: its container, and the changes before it
        for assignment in self.assignments():
            value = assignment.value
            if is_operation(value, "getiter") and (container := self._container(value.value)):
                self._loops[id(value)] = container, container.scope.make_temp(value.loc)
        statements = [statement for block in self.ir.blocks.values() for statement in block.find_insts(ir.SetAttr)]
        self._emptying = {statement.value.name for statement in statements if self._empties_list(statement)}
        self._unguarded = set(self._loops)
        self.rewrite(self._rewrite)
        if self._unguarded:
            container, _ = self._loops[self._unguarded.pop()]
            raise Refusal(
                "loops over a deque or a dictionary in a roundabout way; loop over list() of it", container.loc
            )

    def _holds(self, variable: Any, cls: Any = Deque | Dictionary) -> bool:
        kind = self.kind(variable)
        return isinstance(kind, Struct) and issubclass(kind.cls, cls)

    def _is_view_method(self, value: Any) -> bool:
        return is_operation(value, "getattr") and value.attr in _VIEWS and self._holds(value.value, Dictionary)

    def _find_views(self) -> dict[int, Any]:
        """For the `id` of each call such as `table.values()`, the method that it calls."""
        calls = [assignment.value for assignment in self.assignments() if is_operation(assignment.value, "call")]
        methods = {id(call): self.definition(call.func) for call in calls if not call.args and not call.kws}
        return {key: method for key, method in methods.items() if self._is_view_method(method)}

    def _container(self, variable: Any) -> Any:
        """The variable itself if it is a container, or the dictionary of which it is a view; else None."""
        if view := self._views.get(id(self.definition(variable))):
            return view.value
        return variable if self._holds(variable) else None

    def _elements(self, variable: Any) -> Any:
        """A variable with what a loop over a container, or over a view of one, goes through."""
        container = self._container(variable)
        view = self._views.get(id(self.definition(variable)))
        if view and view.attr == "items":
            return self.emit(
                self.call(zip, [self.attribute(container, "_items"), self.attribute(container, "_values")])
            )
        return self.attribute(container, "_values" if view and view.attr == "values" else "_items")

    def _method_call(self, owner: Any, name: str, *arguments: Any) -> Any:
        return self.call(self.attribute(owner, name), arguments)

    def _rewrite(self, statement: Any) -> None:
        if isinstance(statement, ir.SetItem) and self._holds(statement.target):
            self.emit(self._method_call(statement.target, "_set_item", statement.index, statement.value))
            return
        if isinstance(statement, ir.SetAttr) and statement.value.name in self._emptying:
            statement.value = self.emit(self.call(_emptied, [self.attribute(statement.target, statement.attr)]))
        elif isinstance(statement, ir.Assign) and statement.target.name in self._emptying:
            return
        elif isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
            statement.value = self._expression(statement.value)
        self.keep(statement)

    def _empties_list(self, statement: Any) -> bool:
        """Whether it is `self.name = []`, where the new list must be told its type."""
        [value, *others] = self.ir._definitions[statement.value.name]
        is_empty = is_operation(value, "build_list") and not value.items and statement.value.is_temp and not others
        return is_empty and isinstance(self.field_kind(statement.target, statement.attr), GrowingList)

    def _expression(self, value: Any) -> Any:
        if id(value) in self._views or self._is_view_method(value):
            return ir.Global("view", _VIEW, value.loc)
        match value.op:
            case "getitem" if self._holds(value.value):
                return self._method_call(value.value, "_get_item", value.index)
            case "binop" if value.fn is operator.contains and self._holds(value.lhs):
                return self._method_call(value.lhs, "_contains", value.rhs)
            case "binop" if value.fn is operator.add and self._is_numpy_truth(value.lhs, value.rhs):
                value.fn = operator.or_  # as NumPy adds them
            case "unary" if value.fn is operator.not_ and self._container(value.value):
                value.value = self.emit(self.call(len, [self._elements(value.value)]))
            case "getattr" if value.attr in ("index", "count") and self._is_constant_list(value.value):
                value.value = self.emit(self.call(list, [value.value]))
            case "call" if value.args and self._reads_whole(value):
                value.args = [self._elements(value.args[0]), *value.args[1:]]
            case "getiter" | "iternext":
                self._watch_loop(value)
        return value

    def _is_numpy_truth(self, *variables: Any) -> bool:
        definitions = [self.definition(variable) for variable in variables]
        kinds = [self.kind(item.value) if is_operation(item, "getitem") else None for item in definitions]
        return all(isinstance(kind, Array) and kind.dtype == "bool" for kind in kinds)

    def _is_constant_list(self, variable: Any) -> bool:
        kind = self.kind(variable)
        return isinstance(kind, List) and not kind.writable

    def _reads_whole(self, call: Any) -> bool:
        function = self.definition(call.func)
        if is_operation(function, "getattr") and is_global(self.definition(function.value), np):
            return self._holds(call.args[0], Deque) and getattr(np, function.attr, None) in _NUMPY_READERS
        is_reader = any(self.is_call_of(call, reader) for reader in _READERS)
        return is_reader and len(call.args) == 1 and bool(self._container(call.args[0]))

    def _watch_loop(self, step: Any) -> None:
        """Have a loop raise, as Python's does, if its container changes meanwhile."""
        iterator = id(step if step.op == "getiter" else self.definition(step.value))
        if iterator not in self._loops:
            return
        container, changes_before = self._loops[iterator]
        changes = self.attribute(container, "_changes")
        if step.op == "getiter":
            self.keep(ir.Assign(changes, changes_before, step.loc))
            step.value = self._elements(step.value)
        else:
            self.emit(self.call(_require_same, [changes, changes_before]))
            self._unguarded.discard(iterator)


_VIEW = Ellipsis  # takes the place of a view, so that any use of one that is not spelled out fails to compile


def _emptied(items: list[Any]) -> list[Any]:
    return items[:0]


def _require_same(changes: int, changes_before: int) -> None:
    if changes != changes_before:
        raise RuntimeError
