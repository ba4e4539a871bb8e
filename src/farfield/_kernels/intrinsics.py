"""Operations that Numba lacks, defined by the LLVM code that they emit. Only compiling imports it.

vectors.py names those for vectors and pointers.
"""

import math
import operator
import platform
from collections.abc import Callable
from typing import Any, cast

import numba.extending
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

intrinsic = cast(Callable[[Callable[..., Any]], Callable[..., Any]], numba.extending.intrinsic)

_INDEX = _MODE = ir.IntType(32)
_ON_X86 = platform.machine().lower() in ("x86_64", "amd64")
_FLUSH_RESULTS_AND_INPUTS = 0x8040
# An object's header ends with its type.
_TYPE_OFFSET = object.__basicsize__ - 8


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.lanes = 512 // dtype.bitwidth
        super().__init__(f"vector({dtype})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.lanes))


def _shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    order = ir.Constant(ir.VectorType(_INDEX, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, order)


def _spread(context: Any, builder: Any, value: Any, given: Any, wanted: _VectorType) -> Any:
    if given == wanted:
        return value
    empty = ir.Constant(context.get_value_type(wanted), ir.Undefined)
    number = context.cast(builder, value, given, wanted.dtype)
    return _shuffle(builder, builder.insert_element(empty, number, _INDEX(0)), [0] * wanted.lanes)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code for an operation whose numbers are first spread over the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, *p, signature.args[0]) for p in pairs))

    return generate


def _define(operation: Any, instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return left if isinstance(left, _VectorType) else None

    def emit(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, right, flags=["contract"])

    type_callable(operation)(lambda context: typer)
    for right in (_VectorType, types.Number):
        lower_builtin(operation, _VectorType, right)(_lanewise(emit))


for _name in ("add", "sub", "mul"):
    _define(getattr(operator, _name), f"f{_name}")
    _define(getattr(operator, f"i{_name}"), f"f{_name}")


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _fold(builder: Any, vector: Any, combine: Callable[[Any, Any], Any]) -> Any:
    while (half := vector.type.count // 2) > 0:
        low, high = range(half), range(half, 2 * half)
        vector = combine(_shuffle(builder, vector, low), _shuffle(builder, vector, high))
    return builder.extract_element(vector, _INDEX(0))


def _address(builder: Any, pointer: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(pointer, [index]), kind.as_pointer())


@intrinsic
def pointer(typing: Any, array: Any) -> Any:
    """The first element of a C-ordered array, which the kernel's caller must keep alive."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    # Numba cannot branch on a bool read through a pointer.
    dtype = types.uint8 if array.dtype == types.boolean else array.dtype
    return (types.CPointer(dtype)(array), generate) if array.layout == "C" else None


@intrinsic
def shift(typing: Any, start: Any, count: Any) -> Any:
    """The pointer `count` elements further on."""
    return start(start, types.intp), lambda _, builder, __, args: builder.gep(args[0], [args[1]])


@intrinsic
def load(typing: Any, start: Any, index: Any) -> Any:
    """The vector that begins at start[index]."""
    kind = _VectorType(start.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(builder, arguments[0], arguments[1], context.get_value_type(kind))
        # An empty instruction stops LLVM from unrolling the loop. Most run for a few turns only,
        # so unrolled they are slower, and take longer to compile.
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        return builder.load(address, align=4)

    return kind(start, types.intp), generate


@intrinsic
def store(typing: Any, start: Any, index: Any, vector: Any) -> Any:
    """Write all of a vector's lanes from start[index] on. float32 may be written as float64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(context.get_value_type(start.dtype), vector.lanes)
        value = arguments[2] if start.dtype == vector.dtype else builder.fpext(arguments[2], kind)
        builder.store(value, _address(builder, arguments[0], arguments[1], kind), align=4)

    return types.void(start, types.intp, vector), generate


@intrinsic
def prefetch(typing: Any, start: Any, index: Any) -> Any:
    """Begin to bring start[index] into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = _address(builder, arguments[0], arguments[1], ir.IntType(8))
        builder.call(function, [address, _INDEX(0), _INDEX(3), _INDEX(1)])

    return types.void(start, types.intp), generate


def _filler(dtype: Any) -> Any:
    kind = _VectorType(dtype)

    def fill(typing: Any, number: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _spread(context, builder, arguments[0], number, kind)

        return kind(number), generate

    return intrinsic(fill)


singles = _filler(types.float32)
doubles = _filler(types.float64)


@intrinsic
def maximum(typing: Any, left: Any, right: Any) -> Any:
    return left(left, right), _lanewise(_larger)


@intrinsic
def where_positive(typing: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", test, test.type(None)), then, otherwise)

    return test(test, then, otherwise), _lanewise(emit)


@intrinsic
def lane_sum(typing: Any, vector: Any) -> Any:
    return vector.dtype(vector), _lanewise(lambda builder, v: _fold(builder, v, builder.fadd))


@intrinsic
def lane_max(typing: Any, vector: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        return _fold(builder, vector, lambda left, right: _larger(builder, left, right))

    return vector.dtype(vector), _lanewise(emit)


@intrinsic
def find(typing: Any, vector: Any, number: Any) -> Any:
    """The first lane that equals the number, or else the count of lanes."""

    def emit(builder: Any, left: Any, right: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("==", left, right), ir.IntType(vector.lanes))
        return builder.zext(builder.cttz(bits, cgutils.false_bit), cgutils.intp_t)

    return types.intp(vector, number), _lanewise(emit)


@intrinsic
def exp(typing: Any, vector: Any) -> Any:
    """e to the power of each lane, which must lie within the type's range of exponents.

    exp(x) = 2^n * exp(r), where n is the whole number nearest x / log 2, and r = x - n log 2.
    """
    bits = vector.dtype.bitwidth
    mantissa, degree = (23, 7) if bits == 32 else (52, 12)
    # The first part of log 2 is short enough for its product with n to be exact.
    log2_parts = (0.693359375, -2.1219444005469058e-4)

    def emit(builder: Any, x: Any) -> Any:
        def times_plus(left: Any, right: Any, addend: Any) -> Any:
            product = builder.fmul(left, right, flags=["contract"])
            return builder.fadd(product, addend, flags=["contract"])

        def constant(number: float) -> Any:
            return x.type([number] * vector.lanes)

        whole = ir.VectorType(ir.IntType(bits), vector.lanes)
        # Adding this rounds to a whole number, and leaves that number in the low bits.
        rounder = constant(1.5 * 2.0**mantissa)
        rounded = times_plus(x, constant(1 / math.log(2)), rounder)
        n = builder.fsub(rounded, rounder)
        for part in log2_parts:
            x = times_plus(n, constant(-part), x)
        series = constant(1 / math.factorial(degree))
        for power in reversed(range(degree)):
            series = times_plus(series, x, constant(1 / math.factorial(power)))
        exponent = builder.shl(builder.bitcast(rounded, whole), whole([mantissa] * vector.lanes))
        return builder.bitcast(builder.add(builder.bitcast(series, whole), exponent), x.type)

    return vector(vector), _lanewise(emit)


def _transfer(builder: Any, instruction: str, mode: Any) -> Any:
    """The processor reads and writes its mode only through memory."""
    cell = cgutils.alloca_once_value(builder, mode)
    if _ON_X86:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t])
        function = cgutils.get_or_insert_function(
            builder.module, kind, f"llvm.x86.sse.{instruction}"
        )
        builder.call(function, [builder.bitcast(cell, cgutils.voidptr_t)])
    return builder.load(cell)


@intrinsic
def flush_subnormals(typing: Any) -> Any:
    """Treat numbers too small for a normal float as 0: on x86 they are slow to work with.

    Returns this thread's old mode, which the kernel must restore.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mode = _transfer(builder, "stmxcsr", _MODE(0))
        _transfer(builder, "ldmxcsr", builder.or_(mode, _MODE(_FLUSH_RESULTS_AND_INPUTS)))
        return mode

    return types.int32(), generate


@intrinsic
def restore_mode(typing: Any, mode: Any) -> Any:
    return mode(mode), lambda _, builder, __, arguments: _transfer(builder, "ldmxcsr", arguments[0])


def _caller(result: Any) -> Any:
    """An operation that calls a C function at an address, with a tuple of its arguments."""

    def call(typing: Any, address: Any, values: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            given = [builder.extract_value(arguments[1], at) for at in range(len(values))]
            kind = ir.FunctionType(context.get_value_type(result), [each.type for each in given])
            return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), given)

        return result(address, values), generate

    return intrinsic(call)


call_for_int, call_for_long = _caller(types.int32), _caller(types.int64)
call_for_double = _caller(types.float64)


@intrinsic
def eight_bytes(typing: Any, start: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.gep(arguments[0], [arguments[1]])
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return types.int64(start, types.intp), generate


@intrinsic
def type_of(typing: Any, thing: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.add(arguments[0], cgutils.intp_t(_TYPE_OFFSET))
        return builder.load(builder.inttoptr(address, cgutils.intp_t.as_pointer()))

    return types.intp(types.intp), generate


@intrinsic
def as_bytes(typing: Any, start: Any) -> Any:
    """A pointer to bytes, from another pointer or an address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convert = builder.bitcast if isinstance(start, types.CPointer) else builder.inttoptr
        return convert(arguments[0], cgutils.voidptr_t)

    return types.CPointer(types.uint8)(start), generate


@intrinsic
def copy_bytes(typing: Any, target: Any, source: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, 1)

    return types.void(target, source, types.intp), generate


def c_function(name: str, *kinds: str) -> Any:
    """A function of CPython, by the types of its result and arguments. "out" points to an int64."""
    known = vars(types) | {"out": types.CPointer(types.int64), "object": types.intp}
    result, *arguments = map(known.__getitem__, kinds)
    return types.ExternalFunction(name, result(*arguments))
