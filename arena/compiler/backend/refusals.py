"""Refuses code whose answer in Python turns on something that machine code does not keep."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import register_pass

from arena.compiler.backend import list_refusals, narrow_integers
from arena.compiler.backend.base_pass import Pass
from arena.compiler.backend.distributions import DRAWS
from arena.compiler.backend.intrinsics import StreamType, assign
from arena.compiler.backend.notes import Refusal
from arena.compiler.backend.optionals import UNGUARDED
from arena.compiler.containers import Deque, Dictionary
from arena.core.turn import Turn

_SUMS = (operator.add, operator.iadd, operator.sub, operator.isub)
_EQUALITIES = (operator.eq, operator.ne, operator.contains)
_UNORDERED = (len, bool, sorted, min, max, "set.add")
_SET_ORDER = "goes through a set, whose order is another in machine code; use sorted() of it"
_INDEXING = ("getitem", "static_getitem")


@register_pass(mutates_CFG=False, analysis_only=True)
class Refuse(Pass):
    _name = "arena_refuse"

    def run_pass(self, state: Any) -> bool:
        statements = [statement for block in state.func_ir.blocks.values() for statement in block.body]
        function = _TypedFunction(statements, state.typemap)
        for statement in statements:
            reason = list_refusals.difference(statement, state.typemap) or function.rounding(statement)
            if state.flags.boundscheck:
                reason = reason or function.difference(statement)
                reason = reason or narrow_integers.difference(statement, state)
            if reason:
                raise Refusal(reason, statement.loc)
        return False


class _TypedFunction:
    """Knows which variables may be truth values in Python, and which are arrays that the next round overwrites."""

    def __init__(self, statements: list[Any], typemap: Any) -> None:
        self._typemap = typemap
        self._assignments = [statement for statement in statements if isinstance(statement, ir.Assign)]
        self._truths = self._reached_from(self._may_be_truth)
        self._borrowed = self._reached_from(self._is_array_of_turn)

    def _type(self, variable: Any) -> Any:
        return types.unliteral(self._typemap[variable.name])

    def _element(self, variable: Any) -> Any:
        container = self._type(variable)
        return getattr(container, "value_type", getattr(container, "dtype", container))

    def _layout(self, assignment: Any) -> Any:
        """The struct whose attribute is read, if one is."""
        if _operation(assignment) != "getattr":
            return None
        return getattr(self._type(assignment.value.value), "layout", None)

    def _may_be_truth(self, assignment: Any) -> bool:
        if (
            self._is_field(assignment)
            and assignment.value.attr.removesuffix(UNGUARDED) in self._layout(assignment).mixed
        ):
            return True
        return isinstance(self._type(assignment.target), types.Boolean)

    def _is_field(self, assignment: Any) -> bool:
        return hasattr(self._layout(assignment), "mixed")

    def _is_array_of_turn(self, assignment: Any) -> bool:
        is_array = isinstance(self._type(assignment.target), types.Array)
        return is_array and self._is_field(assignment) and self._layout(assignment).cls is Turn

    def _reached_from(self, is_source: Callable[[Any], bool]) -> set[str]:
        """The variables that may get their value, or a part of it, from such an assignment."""
        reached = {assignment.target.name for assignment in self._assignments if is_source(assignment)}
        size = 0
        while size < len(reached):
            size = len(reached)
            for assignment in self._assignments:
                if any(origin.name in reached for origin in _origins(assignment)):
                    reached.add(assignment.target.name)
        return reached

    def rounding(self, statement: Any) -> str | None:
        """Why a statement would round a float that Python keeps."""
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            target = statement.target
            is_float = isinstance(self._type(statement.value), types.Float)
            is_rounded = is_float and not isinstance(self._type(target), types.Array)
        elif _operation(statement) == "inplace_binop":
            target = statement.value.lhs
            is_float = isinstance(self._element(statement.value.rhs), types.Float)
            is_fraction = is_float or statement.value.fn is operator.itruediv
            is_rounded = is_fraction and isinstance(self._type(target), types.Array)
        else:
            return None
        if is_rounded and not isinstance(self._element(target), types.Float):
            return "puts a float among integers; make the array or list of floats, or use int()"
        return None

    def difference(self, statement: Any) -> str | None:
        """Why a user's statement could mean something else in machine code."""
        if any(self._is_borrowed(variable) for variable in self._kept(statement)):
            return "keeps an array of the turn, which the next round overwrites; keep a .copy()"
        if isinstance(statement, ir.SetItem):
            return self._indexing(statement.target, statement.index)
        return self._expression(statement)

    def _expression(self, statement: Any) -> str | None:
        value: Any = getattr(statement, "value", None)
        match _operation(statement):
            case "build_map":
                return "makes a dictionary during play; make it in start, or as an attribute of the class"
            case "getiter" | "exhaust_iter" if isinstance(self._type(value.value), types.Set):
                return _SET_ORDER
            case "phi" if any(source is ir.UNDEFINED for source in value.incoming_values):
                return f"may read {statement.target.unversioned_name} before it has a value; give it one first"
            case "unary" if value.fn in (operator.invert, operator.neg) and value.value.name in self._truths:
                return "applies ~ or - to a truth value; use not, or int()"
            case "binop" | "inplace_binop":
                return self._arithmetic(value)
            case "getitem":
                return self._indexing(value.value, value.index)
            case "getattr" if isinstance(self._type(value.value), StreamType) and value.attr not in _STREAM_METHODS:
                return f"uses rng.{value.attr}, which machine code does not have; build the draw from rng.random()"
            case "call":
                return self._call(value)
        return None

    def _is_borrowed(self, variable: Any) -> bool:
        return variable.name in self._borrowed and isinstance(self._type(variable), types.Array)

    def _kept(self, statement: Any) -> list[Any]:
        """The variables that a statement puts in an attribute, a list, a deque or a dictionary."""
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            return [] if isinstance(self._type(statement.target), types.Array) else [statement.value]
        if _operation(statement) == "build_list":
            return list(statement.value.items)
        if _operation(statement) != "call":
            return []
        called = self._type(statement.value.func)
        receiver = getattr(called, "this", None)
        is_container = (owner := getattr(receiver, "owner", None)) and issubclass(owner.layout.cls, Deque | Dictionary)
        keeps = is_container or isinstance(receiver, types.List) or getattr(called, "typing_key", None) is assign
        return list(statement.value.args) if keeps else []

    def _call(self, call: Any) -> str | None:
        called = self._type(call.func)
        function = getattr(called, "typing_key", None)
        operands = [getattr(called, "this", None), *map(self._type, call.args)]
        if any(isinstance(operand, types.Set) for operand in operands) and function not in _UNORDERED:
            return _SET_ORDER
        is_sorting = function is sorted or isinstance(getattr(called, "this", None), types.List)
        if is_sorting and "key" in dict(call.kws):
            return "sorts by a key, which orders ties otherwise in machine code; use arena.top_k"
        if function is repr or (function is str and not all(map(self._is_spelled_alike, call.args))):
            return "makes a text of what is not a whole number; use a tuple of the values"
        return None

    def _is_spelled_alike(self, variable: Any) -> bool:
        return self._type(variable) in (types.int64, types.unicode_type) and variable.name not in self._truths

    def _arithmetic(self, expression: Any) -> str | None:
        operands = expression.lhs, expression.rhs
        elements = [types.unliteral(self._element(operand)) for operand in operands]
        is_by_value = all(isinstance(self._type(operand), types.EnumMember) for operand in operands)
        if expression.fn in (operator.is_, operator.is_not) and types.none not in elements and not is_by_value:
            return "compares by is; use == instead"
        if expression.fn in _SUMS and all(operand.name in self._truths for operand in operands):
            return "adds or subtracts two truth values, which NumPy does otherwise than Python; put one in int()"
        if expression.fn in _EQUALITIES and elements.count(types.unicode_type) == 1:
            return "compares a number with a text; actions are numbers, so compare with 0 or 1"
        for element in elements:
            if element in narrow_integers.NARROW_TYPES and expression.fn in narrow_integers.COMPARISONS:
                continue
            if isinstance(element, types.Integer | types.Float) and element not in (types.int64, types.float64):
                return (
                    "computes with a NumPy number of a special size; put it in int() or float(), and stay below 2**63"
                )
        return None

    def _indexing(self, container: Any, index: Any) -> str | None:
        if not isinstance(self._type(container), types.Array):
            return None
        if index.name in self._truths:
            return "indexes an array by a truth value, which NumPy takes for a mask; put it in int()"
        return None


_STREAM_METHODS = (*DRAWS, "restart", "has_drawn")


def _operation(statement: Any) -> str | None:
    value = getattr(statement, "value", None)
    return str(value.op) if isinstance(statement, ir.Assign) and isinstance(value, ir.Expr) else None


def _origins(assignment: Any) -> list[Any]:
    """The variables whose value an assignment passes on, whole or in part."""
    value = assignment.value
    operation = _operation(assignment)
    if isinstance(value, ir.Var):
        return [value]
    if operation in _INDEXING:
        return [value.value]
    if operation == "build_tuple":
        return list(value.items)
    if operation == "phi":
        return [source for source in value.incoming_values if isinstance(source, ir.Var)]
    return []
