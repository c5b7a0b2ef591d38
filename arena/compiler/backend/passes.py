"""Compiles one plain function, first rewriting whatever Numba would run differently from Python."""

import dis
import enum
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.core import compiler, ir, postproc, typed_passes, untyped_passes
from numba.core.compiler_machinery import register_pass

from arena.compiler.backend import distributions, draws, python_semantics, sequences
from arena.compiler.backend.arithmetic import LowerExactly
from arena.compiler.backend.base_pass import Pass
from arena.compiler.backend.constants import FoldConstants
from arena.compiler.backend.container_uses import CallContainers
from arena.compiler.backend.generators import without_generators
from arena.compiler.backend.intrinsics import assign, assign_back
from arena.compiler.backend.library import IROnlyLibrary
from arena.compiler.backend.notes import Refusal
from arena.compiler.backend.optionals import GuardOptionals
from arena.compiler.backend.polling import PollInLoops
from arena.compiler.backend.refusals import Refuse
from arena.compiler.fingerprint import Fingerprint

_dispatchers: dict[tuple[FunctionType, str, bool], Any] = {}


def compiled(function: FunctionType, checked: bool) -> Any:
    """A function's Numba dispatcher. Unchecked code may not allocate, and so counts no references."""
    # A dispatcher reads its function's globals whenever it compiles, so it cannot serve an equal function elsewhere.
    key = function, Fingerprint(function).digest, checked
    if key not in _dispatchers:
        _refuse_try(function)
        _dispatchers[key] = numba.njit(
            without_generators(function) if checked else function,
            pipeline_class=_Pipeline,
            boundscheck=checked,
            error_model="python" if checked else "numpy",
            _nrt=checked,
            forceinline=not getattr(function, "is_out_of_line", False),
            no_cpython_wrapper=True,
            no_cfunc_wrapper=True,
        )
    return _dispatchers[key]


def _refuse_try(function: FunctionType) -> None:
    line = function.__code__.co_firstlineno
    for instruction in dis.get_instructions(function):
        if instruction.opname == "PUSH_EXC_INFO":
            place = ir.Loc(function.__code__.co_filename, line)
            raise Refusal("is inside try or with; test for the case with if instead", place)
        line = (instruction.positions and instruction.positions.lineno) or line


@register_pass(mutates_CFG=False, analysis_only=False)
class _Rewrite(Pass):
    _name = "arena_rewrite"

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        graph = numba.core.ir_utils.compute_cfg_from_blocks(function.blocks)
        self.state, self.constants = state, dict[str, Any]()
        self.methods: dict[str, Any] = {}  # the expression behind each variable that holds an attribute
        self.updated: set[str] = set()  # the variables that hold the result of `owner.name += ...`
        for label in graph.topo_order():
            block = function.blocks[label]
            if isinstance(block.terminator, ir.Raise):  # the interpreter will make the exception and its message
                block.body = [ir.StaticRaise(RuntimeError, None, block.terminator.loc)]
            statements, self.block = block.body, block
            block.body = []
            for statement in statements:
                block.body.append(self.rewritten(statement))
        function._definitions = numba.core.ir_utils.build_definitions(function.blocks)
        postproc.PostProcessor(function).run()
        return True

    def emit(self, value: Any) -> Any:
        variable = self.block.scope.make_temp(value.loc)
        self.block.body.append(ir.Assign(value, variable, value.loc))
        return variable

    def call(self, function: Any, arguments: list[Any], place: Any) -> Any:
        return ir.Expr.call(self.emit(ir.Global(function.__name__, function, place)), arguments, (), place)

    def rewritten(self, statement: Any) -> Any:
        place = statement.loc
        if isinstance(statement, ir.SetAttr):
            arguments = [statement.target, self.emit(ir.Const(statement.attr, place)), statement.value]
            function = assign_back if statement.value.name in self.updated else assign
            return ir.Assign(self.call(function, arguments, place), self.block.scope.make_temp(place), place)
        if not isinstance(statement, ir.Assign):
            return statement
        value = statement.value
        operation = value.op if isinstance(value, ir.Expr) else None
        if operation == "inplace_binop" and value.lhs.name in self.methods and value.lhs.is_temp:
            self.updated.add(statement.target.name)
        if isinstance(value, ir.Global | ir.FreeVar):
            self.resolve(statement, value.name, value.value)
        elif operation == "getattr" and isinstance(owner := self.constants.get(value.value.name), ModuleType | type):
            self.resolve(statement, value.attr, getattr(owner, value.attr, None))
        elif self.state.flags.boundscheck and operation:
            statement.value = self.stricter(value, place)
        if operation == "getattr":
            self.methods[statement.target.name] = value
        if operation == "getattr" and value.attr in python_semantics.ORDERS_TIES:
            raise Refusal(f"uses {value.attr}, which orders ties otherwise in machine code; use arena.top_k", place)
        return statement

    def stricter(self, value: Any, place: Any) -> Any:
        """An expression of a user's, in a form that gives Python's answer or raises."""
        if (
            value.op == "call"
            and callable(called := self.constants.get(value.func.name))
            and called in python_semantics.FUNCTIONS
        ):
            if called is round and len(value.args) + len(value.kws) > 1:
                raise Refusal("rounds to digits, which machine code does otherwise; use np.round", place)
            return self.call(python_semantics.FUNCTIONS[called], value.args, place)
        if value.op == "call" and (general := self.generalised(value, place)):
            return general
        if value.op == "call" and (domain := self.domain_of(value.func)):
            is_allowed = self.emit(ir.Global("is_allowed", domain, place))
            answer = self.emit(ir.Expr.call(is_allowed, value.args, value.kws, place, value.vararg))
            self.emit(self.call(distributions.require, [answer], place))
        if "binop" in value.op and value.fn in python_semantics.OPERATORS:
            return self.call(python_semantics.OPERATORS[value.fn], [value.lhs, value.rhs], place)
        if value.op == "inplace_binop" and any(constant is slice for constant in self.constants.values()):
            operand = self.emit(self.call(python_semantics.unaliased, [value.rhs], place))
            return ir.Expr.inplace_binop(value.fn, value.immutable_fn, value.lhs, operand, place)
        return value

    def generalised(self, call: Any, place: Any) -> Any:
        """A call in a form that takes lists and arrays wherever Python does, if Numba's own does not."""
        if call.vararg or not call.args:
            return None
        called = self.constants.get(call.func.name)
        if callable(called) and called in sequences.REDUCTIONS and not call.kws:
            function = compiled(sequences.REDUCTIONS[called], checked=True)
            return self.call(function, call.args, place)
        if callable(called) and called in sequences.OF_ARRAYS:
            array = self.emit(self.call(sequences.as_array, call.args[:1], place))
            return ir.Expr.call(call.func, [array, *call.args[1:]], call.kws, place)
        method = self.methods.get(call.func.name)
        if method is None or not self.is_rng(method.value):
            return None
        draw = draws.find(method.attr, len(call.args), [name for name, _ in call.kws])
        return draw and self.call(draw, [method.value, *call.args, *(value for _, value in call.kws)], place)

    def is_rng(self, variable: Any) -> bool:
        attribute = self.methods.get(variable.name)
        return bool((attribute.attr if attribute else variable.unversioned_name) == "rng")

    def domain_of(self, function: Any) -> Any:
        """The check of its parameters, if a variable holds a method that is named as a distribution."""
        method = self.methods.get(function.name)
        if method is None or method.value.name in self.constants or method.value.unversioned_name == "self":
            return None
        return distributions.DOMAINS.get(method.attr)

    def resolve(self, statement: Any, name: str, value: Any) -> None:
        """Note a constant, and put compiled code in the place of a plain function."""
        self.constants[statement.target.name] = value = getattr(value, "py_func", value)
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        home = str(home or type(getattr(value, "__self__", None)).__module__)
        if home in ("random", "_random") or home.startswith("numpy.random"):
            raise Refusal("draws from a global generator; use self.rng", statement.loc)
        if value is print:
            raise Refusal("prints; take that out, and see the moves with arena.replay", statement.loc)
        if isinstance(value, enum.IntEnum):
            statement.value = ir.Const(int(value), statement.loc)
        elif isinstance(value, type) and not self.is_known(value) and not issubclass(value, BaseException):
            statement.value = ir.Const(None, statement.loc)  # only its attributes can be used
        elif isinstance(value, FunctionType) and not self.is_known(value):
            statement.value = ir.Global(name, compiled(value, self.state.flags.boundscheck), statement.loc)
        elif isinstance(statement.value, ir.Expr) and isinstance(self.constants[statement.value.value.name], type):
            statement.value = ir.Global(name, value, statement.loc)

    def is_known(self, value: Any) -> bool:
        try:
            self.state.typingctx.resolve_value_type(value)
        except ValueError:
            return False
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _InferTypes(typed_passes.NopythonTypeInference):
    """Numba's own forbids code that counts no references to return an array; ours are never freed."""

    _name = "arena_infer_types"

    def run_pass(self, state: Any) -> bool:
        context, state.targetctx = state.targetctx, state.targetctx.subtarget(enable_nrt=True)
        try:
            return bool(super().run_pass(state))
        finally:
            state.targetctx = context


# Passes for what the arena's own code does not use. Leaving them out saves a sixth of the time.
_ONLY_FOR_USERS = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.NoPythonSupportedFeatureValidation,
    typed_passes.DumpParforDiagnostics,
)


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        self.state.library = IROnlyLibrary(self.state.targetctx.codegen(), "draft")
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(FoldConstants, untyped_passes.InlineClosureLikes)
        pipeline.add_pass_after(GuardOptionals, FoldConstants)
        pipeline.add_pass_after(CallContainers, GuardOptionals)
        pipeline.add_pass_after(PollInLoops, CallContainers)
        pipeline.add_pass_after(_Rewrite, PollInLoops)
        pipeline.add_pass_after(Refuse, typed_passes.NopythonTypeInference)
        own_passes = {typed_passes.NopythonTypeInference: _InferTypes, typed_passes.NativeLowering: LowerExactly}
        pipeline.passes = [(own_passes.get(step, step), text) for step, text in pipeline.passes]
        if not self.state.flags.boundscheck:
            pipeline.passes = [(step, text) for step, text in pipeline.passes if step not in _ONLY_FOR_USERS]
        pipeline.finalize()
        return [pipeline]
