"""Compiles a struct's entry points, and writes them as one object file that needs no Numba to load."""

import contextlib
import gc
import os
import traceback
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core.compiler import CompileResult

from arena.compiler import loader
from arena.compiler.backend import lowering
from arena.compiler.backend.kinds import StructType
from arena.compiler.backend.notes import explain
from arena.compiler.backend.passes import compiled
from arena.compiler.layout import strategy_pointer_type
from arena.compiler.types import Attribute, CannotCompile, LayoutChanged, List, Struct, Type, Widening
from arena.core.composition import answers
from arena.core.numerics import Floats, Ints
from arena.core.strategy import Strategy
from arena.specs.registry import is_built_in


def program(layout: Struct) -> tuple[bytes, bool]:
    """The object file, after one byte that says whether it needs the runtime; and whether it may be cached."""
    loader.declare_symbols()
    with warnings.catch_warnings(action="ignore"), _without_collector():
        results = _entry_points(layout)
    module = _link(results)
    machine = loader.target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_unrolling = issubclass(layout.cls, Strategy)  # it doubles the loop's code, and gains it nothing
    for _ in range(2 if layout.checked else 1):  # the second time, without the reference counts that cancel out
        passes = llvm.create_pass_builder(machine, tuning)
        manager = passes.getModulePassManager()
        manager.add_refprune_pass()
        manager.run(module, passes)
    foreign = [value.name for value in [*module.functions, *module.global_variables] if value.is_declaration]
    needs_runtime = any(name.startswith(("NRT_", "numba_", "Py", "_Py")) for name in foreign)
    portable = not any(value.name.startswith("numba.dynamic.globals") for value in module.global_variables)
    return bytes([needs_runtime]) + machine.emit_object(module), portable


@contextlib.contextmanager
def _without_collector() -> Iterator[None]:
    """Numba makes so many lasting objects that searching them for garbage would take a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _entry_points(layout: Struct) -> dict[str, CompileResult]:
    """All are tried before any is refused, because one may show the type of an attribute that another reads."""
    results = {}
    errors = []
    for name in layout.entry_points:
        try:
            results[name] = _entry_point(layout, name)
        except LayoutChanged:
            raise
        except Exception as error:
            errors.append((error, getattr(layout.cls, name)))
    if not errors:
        return results
    if place := next(_fixed_lists(layout), None):
        raise LayoutChanged(Widening(place, grows=True))
    refusals = [(error, method) for error, method in errors if isinstance(error, CannotCompile)]
    first_error, method = (refusals or errors)[0]  # a refusal is often the cause of the other errors
    if os.environ.get("ARENA_DEBUG"):
        traceback.print_exception(first_error)
    raise CannotCompile(explain(first_error, method)) from first_error


def _fixed_lists(kind: Type) -> Iterator[Attribute]:
    """The places of a user's lists of numbers that could do more as growing lists."""
    if isinstance(kind, Struct) and kind.checked and not is_built_in(kind.cls):
        for _, field in kind.fields:
            yield from _fixed_lists(field)
    elif isinstance(kind, List) and kind.writable and kind.place:
        yield kind.place
    elif isinstance(kind, List):
        yield from _fixed_lists(kind.element)


def _link(results: Mapping[str, CompileResult]) -> llvm.ModuleRef:
    """One module, in which only the entry points can be seen from outside."""
    module = llvm.parse_assembly("")
    for name, result in results.items():
        part = llvm.parse_assembly(result.library.get_llvm_str())
        for value in [*part.functions, *part.global_variables]:
            if value.name == result.fndesc.llvm_func_name:
                value.name = f"arena_{name}"
                value.linkage = "external"
            elif not value.is_declaration:
                value.linkage = "internal"
        module.triple = part.triple
        module.data_layout = part.data_layout
        module.link_in(part)
    return module


def _entry_point(layout: Struct, name: str) -> CompileResult:
    if not issubclass(layout.cls, Strategy):
        return _compile(getattr(layout.cls, name), layout, ())
    if name in Strategy._inquiries:
        return _inquiry(layout, name)
    wanted = lowering.signatures()[name]
    method = getattr(layout.cls, name)
    if method is getattr(Strategy, name):
        layout = strategy_pointer_type()  # compiled once for all classes
    result = _compile(method, layout, wanted.args)
    returned = result.signature.return_type
    if name == "act" and not isinstance(returned, types.Integer | types.Boolean):
        raise CannotCompile("does not always return a whole number; return the action's number, as in int(x)")
    if name == "pick" and not isinstance(getattr(returned, "dtype", None), types.Integer):
        raise CannotCompile("does not always return whole numbers; return an array or a list of them")
    if name == "pick" and (returned != wanted.return_type or layout.checked) and layout != strategy_pointer_type():
        return _compile(_held_picks, layout, ())
    if name == "act" and types.unliteral(returned) != types.int64:
        return _compile(_whole_action, layout, ())
    if wanted.return_type == types.none and returned != types.none:
        raise CannotCompile("returns a value that nothing reads; return nothing")
    return result


def _inquiry(layout: Struct, name: str) -> CompileResult:
    """Play does not need it, and a user's class may mean something else by the name. So it refuses no class.

    Probabilities that do not compile count as unknown. Where they are needed, that raises, and Python takes over.
    """
    if not answers(layout.cls, name) or name in layout.slots:
        return _compile(getattr(Strategy, name), strategy_pointer_type(), ())
    if is_built_in(layout.cls):
        return _compile(getattr(layout.cls, name), layout, ())
    try:
        return _compile(_held_chances if name == "probabilities" else _truth_of_convergence, layout, ())
    except LayoutChanged:
        raise
    except Exception:
        stand_in = Strategy.probabilities if name == "probabilities" else _left_to_python
        return _compile(stand_in, strategy_pointer_type(), ())


def _compile(function: Any, layout: Struct, arguments: tuple[types.Type, ...]) -> CompileResult:
    dispatcher = compiled(function, layout.checked)
    signature = (StructType(layout), *arguments)
    dispatcher.compile(signature)
    return dispatcher.overloads[signature]


def _held_picks(self: Strategy) -> Ints:
    picks = self.pick()
    held = self._subsets.picks
    if len(picks) != len(held):
        raise IndexError("it picked the wrong number of sites")
    for place in range(len(held)):
        held[place] = picks[place]
    return held


def _whole_action(self: Strategy) -> int:
    return self.act() + 0


def _held_chances(self: Strategy) -> Floats:
    """A user's method may return a list, or a new array, which its caller would not free."""
    chances = self.probabilities()
    held = self._subsets.chances
    for index in range(len(chances)):
        held[index] = chances[index]
    return held[: len(chances)]


def _truth_of_convergence(self: Strategy) -> bool:
    return bool(self.has_converged())


def _left_to_python(self: Strategy) -> None:
    raise NotImplementedError
