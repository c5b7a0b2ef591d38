"""The few steps that Python cannot spell: SFC64 on raw memory, calls of the C API, and noticing an interrupt."""

import functools
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, overload_method, register_model
from numba.np.random.generator_core import NumPyRandomGeneratorTypeModel
from numba.np.random.random_methods import bounded_lemire_uint64, buffered_bounded_lemire_uint32

from arena.compiler import stubs
from arena.compiler.rng import WARM_UP

WORD, HALF = ir.IntType(64), ir.IntType(32)


def word_at(builder: Any, base: Any, index: Any, as_type: Any = WORD) -> Any:
    """A pointer to the word that lies `index` words after `base`."""
    words = (builder.inttoptr if base.type == WORD else builder.bitcast)(base, WORD.as_pointer())
    return builder.bitcast(builder.gep(words, [WORD(index) if isinstance(index, int) else index]), as_type.as_pointer())


def primitive(function: Any, signature: Any) -> Any:
    """Make the decorated code generator the machine code of a plain function."""
    cases = {"cases": [signature], "unsafe_casting": False}
    templates.infer_global(function)(type(function.__name__, (templates.ConcreteTemplate,), cases))
    return lower_builtin(function, *signature.args)


@primitive(stubs.copy_words, types.none(types.int64, types.int64, types.int64))
def _copy_words(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.raw_memcpy(builder, word_at(builder, values[0], 0), word_at(builder, values[1], 0), values[2], 8)
    return context.get_dummy_value()


@primitive(stubs.release, types.none(types.int64, types.int64))
def _release(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    owner = builder.load(word_at(builder, values[0], 0))
    with builder.if_then(cgutils.is_not_null(builder, owner)):
        builder.call(builder.inttoptr(values[1], ir.FunctionType(ir.VoidType(), [WORD]).as_pointer()), [owner])
    return context.get_dummy_value()


@primitive(stubs.load_word, types.int64(types.int64))
@primitive(stubs.load_float, types.float64(types.int64))
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(word_at(builder, values[0], 0, context.get_value_type(signature.return_type)))


@primitive(stubs.store_word, types.none(types.int64, types.int64))
@primitive(stubs.store_float, types.none(types.int64, types.float64))
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[1], word_at(builder, values[0], 0, values[1].type))
    return context.get_dummy_value()


def _call_c_api(function: Any, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    bits = stubs.C_API[function]
    c_type = ir.FunctionType(ir.IntType(bits) if bits else ir.VoidType(), [WORD] * len(values))
    result = builder.call(cgutils.get_or_insert_function(builder.module, c_type, f"arena_{function.__name__}"), values)
    return builder.sext(result, WORD) if bits else context.get_dummy_value()


for _function, _bits in stubs.C_API.items():
    _signature = (types.int64 if _bits else types.none)(*[types.int64] * _function.__code__.co_argcount)
    primitive(_function, _signature)(functools.partial(_call_c_api, _function))


def assign(owner: Any, name: str, value: Any) -> None:
    """Stands for `owner.name = value`, where Numba would round the value to fit. `lowering` has the machine code."""


def assign_back(owner: Any, name: str, value: Any) -> None:
    """As `assign`, at the end of `owner.name += ...`. An array has been changed in place, and needs no assigning."""


def poll() -> None:
    """Raise if `stubs.interrupt` says so. Only machine code does."""


@primitive(poll, types.none())
def _poll(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    flag = builder.module.globals.get("arena_interrupt") or ir.GlobalVariable(builder.module, WORD, "arena_interrupt")
    interrupt = builder.load_atomic(flag, "monotonic", 8)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, interrupt)):
        with builder.if_then(cgutils.is_not_null(builder, builder.and_(interrupt, WORD(stubs.STOP)))):
            context.call_conv.return_user_exc(builder, KeyboardInterrupt)
        holds_lock = _call_c_api(stubs.PyGILState_Check, context, builder, None, [])
        with builder.if_then(cgutils.is_not_null(builder, holds_lock)):
            has_raised = _call_c_api(stubs.PyErr_CheckSignals, context, builder, None, [])
            with builder.if_then(cgutils.is_not_null(builder, has_raised)):
                context.call_conv.return_user_exc(builder, KeyboardInterrupt)
    return context.get_dummy_value()


@primitive(float, types.float64(types.boolean))
def _float(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Numba's own refuses a truth value."""
    return builder.uitofp(values[0], ir.DoubleType())


class StreamType(types.NumPyRandomGeneratorType):
    """Numba's generator with SFC64 in place of NumPy's callbacks, so that LLVM can inline a draw."""


STREAM = StreamType("stream")
register_model(StreamType)(NumPyRandomGeneratorTypeModel)


def _next_word(builder: Any, state: Any) -> Any:
    a, b, c, counter = (builder.load(word_at(builder, state, index)) for index in range(4))
    result = builder.add(builder.add(a, b), counter)
    rotated = builder.or_(builder.shl(c, WORD(24)), builder.lshr(c, WORD(40)))
    following = builder.xor(b, builder.lshr(b, WORD(11))), builder.mul(c, WORD(9)), builder.add(rotated, result)
    for index, word in enumerate([*following, builder.add(counter, WORD(1))]):
        builder.store(word, word_at(builder, state, index))
    return result


def _next_half(builder: Any, state: Any) -> Any:
    """NumPy hands out the low half of a word, and keeps the high half for the next call."""
    has_spare, spare = word_at(builder, state, 4), word_at(builder, state, 5)
    with builder.if_then(cgutils.is_not_null(builder, builder.load(has_spare))):
        builder.store(WORD(0), has_spare)
        builder.ret(builder.trunc(builder.load(spare), HALF))
    word = _next_word(builder, state)
    builder.store(WORD(1), has_spare)
    builder.store(builder.lshr(word, WORD(32)), spare)
    return builder.trunc(word, HALF)


def _next_double(builder: Any, state: Any) -> Any:
    double = ir.DoubleType()
    return builder.fmul(builder.sitofp(builder.lshr(_next_word(builder, state), WORD(11)), double), double(2.0**-53))


def stream_at(context: Any, builder: Any, state: Any) -> Any:
    """The generator whose six words of state lie at an address."""
    bits = cgutils.create_struct_proxy(types.NumPyRandomBitGeneratorType("bit_generator"))(context, builder)
    bits.state = state
    steps = ("uint64", WORD, _next_word), ("uint32", HALF, _next_half), ("double", ir.DoubleType(), _next_double)
    for name, result, step in steps:
        function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, [WORD]), f"sfc64_{name}")
        if function.is_declaration:
            function.linkage = "linkonce_odr"
            body = ir.IRBuilder(function.append_basic_block())
            body.ret(step(body, function.args[0]))
        setattr(bits, f"fnptr_next_{name}", builder.ptrtoint(function, WORD))
    stream = cgutils.create_struct_proxy(STREAM)(context, builder)
    stream.bit_generator = bits._getvalue()
    return stream._getvalue()


def _state(context: Any, builder: Any, stream: Any) -> Any:
    bits = cgutils.create_struct_proxy(STREAM)(context, builder, stream).bit_generator
    return cgutils.create_struct_proxy(types.NumPyRandomBitGeneratorType("bit_generator"))(context, builder, bits).state


@templates.infer_getattr
class StreamMethods(templates.AttributeTemplate):
    key = StreamType

    @templates.bound_function("stream.restart")
    def resolve_restart(self, stream: Any, arguments: Any, keywords: Any) -> Any:
        return types.none(types.int64, types.int64, types.int64)

    @templates.bound_function("stream.has_drawn")
    def resolve_has_drawn(self, stream: Any, arguments: Any, keywords: Any) -> Any:
        return types.boolean()


@lower_builtin("stream.has_drawn", StreamType)
def _has_drawn(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    steps = builder.load(word_at(builder, _state(context, builder, values[0]), 3))
    return builder.icmp_signed("!=", steps, WORD(1 + WARM_UP))


@lower_builtin("stream.restart", StreamType, types.int64, types.int64, types.int64)
def _restart(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    state = _state(context, builder, values[0])
    for index, word in enumerate([*values[1:], WORD(1), WORD(0)]):
        builder.store(word, word_at(builder, state, index))
    with cgutils.for_range(builder, WORD(WARM_UP)):
        _next_word(builder, state)
    return context.get_dummy_value()


@overload_method(StreamType, "integers", strict=False)
def _integers(rng: Any, low: Any, high: Any = None) -> Any:
    """Numba's own needs both bounds, and allocates."""

    def integers(rng: Any, low: Any, high: Any = None) -> Any:
        first, span = (0, low - 1) if high is None else (low, high - low - 1)
        if span < 0 or span == 0xFFFF_FFFF:
            raise ValueError
        if span < 0xFFFF_FFFF:
            return first + (np.int64(buffered_bounded_lemire_uint32(rng.bit_generator, span)) if span else 0)
        return first + np.int64(bounded_lemire_uint64(rng.bit_generator, np.uint64(span)))

    return integers if isinstance(low, types.Integer) else None


@overload_method(StreamType, "choice", strict=False)
def _choice(rng: Any, a: Any, p: Any = None) -> Any:
    """Numba has none. This one draws one index, as NumPy does."""

    def choice(rng: Any, a: Any, p: Any = None) -> Any:
        if p is None:
            return rng.integers(a)
        passed = np.cumsum(np.asarray(p))
        if len(p) != a or not abs(passed[-1] - 1) <= 1e-8 or min(p) < 0:
            raise ValueError
        return np.searchsorted(passed / passed[-1], rng.random(), side="right")

    return choice if isinstance(a, types.Integer) else None
