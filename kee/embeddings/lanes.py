"""A register of floats as one Numba value, and the few other instructions that Numba does not expose.

It holds 16 with AVX-512, else 8, which LLVM splits further on CPUs with narrower registers.
Loads and stores take a flat float32 array and an offset, and check no bounds.
"""

import operator
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, codegen
from numba.extending import intrinsic, models, overload, register_model

from kee.compiling import compiled

_FEATURES = os.environ.get("NUMBA_CPU_FEATURES", codegen.get_host_cpu_features())
LANES = 16 if "+avx512f" in _FEATURES else 8
CACHE_LINE = 16
"""In floats."""

Lanes = Any
Function = TypeVar("Function", bound=Callable[..., Any])

_NO_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_INT32 = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def padded_width(dim: int) -> int:
    """Kernels work on rows of whole vectors."""
    return dim + -dim % LANES


def kernel(function: Function) -> Function:
    """Compiled once, kept on disk, and run without the interpreter lock."""
    return compiled(nogil=True, error_model="numpy")(function)


def inlined(function: Function) -> Function:
    """A part of a kernel. Inlining is what keeps its vectors in registers."""
    compile_part = njit(forceinline=True, error_model="numpy", **_NO_WRAPPERS)
    return cast(Function, compile_part(function))


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="kee.Lanes")


_lanes = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _instruction(result: Any, emit: Callable[..., Any], *wanted: Any) -> Callable[..., Any]:
    """`emit` gets the builder and the operands, cast to `wanted`; there None stands for an array's data."""

    def resolve(typing_context: Any, *packed: Any) -> Any:
        given = packed[0]

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = [
                context.cast(builder, value, kind, target)
                if target
                else context.make_array(kind)(context, builder, value).data
                for value, kind, target in zip(
                    cgutils.unpack_tuple(builder, arguments[0]), given, wanted, strict=True
                )
            ]
            value = emit(builder, *operands)
            return context.get_dummy_value() if result is types.void else value

        return result(given), generate

    packed_call: Any = intrinsic(lambda typing_context, operands: resolve(typing_context, operands))

    def call(*operands: Any) -> Any:
        raise TypeError("Instructions run only inside kernels.")

    overload(call, jit_options={"forceinline": True})(
        lambda *operands: lambda *operands: packed_call(operands)
    )
    return call


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


def _address(builder: Any, data: Any, offset: Any, kind: Any = _VECTOR) -> Any:
    return builder.bitcast(builder.gep(data, [offset], inbounds=True), kind.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, order: Sequence[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT32, len(order)), list(order)))


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, _INT32(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _load_four(order: Sequence[int]) -> Callable[..., Any]:
    def emit(builder: Any, data: Any, offset: Any) -> Any:
        four = builder.load(_address(builder, data, offset, ir.VectorType(ir.FloatType(), 4)), align=4)
        return _shuffle(builder, four, four, order)

    return _instruction(_lanes, emit, None, types.intp)


def _add_pairs(first: Sequence[int], step: int) -> Callable[..., Any]:
    """Adds the lanes `first` of two vectors, laid end to end, to the lanes `step` further on."""

    def emit(builder: Any, left: Any, right: Any) -> Any:
        second = [lane + step for lane in first]
        return builder.fadd(_shuffle(builder, left, right, first), _shuffle(builder, left, right, second))

    return _instruction(_lanes, emit, _lanes, _lanes)


def _choose(comparison: str) -> Callable[..., Any]:
    return _instruction(
        _lanes,
        lambda builder, a, b, yes, no: builder.select(builder.fcmp_ordered(comparison, a, b), yes, no),
        *[_lanes] * 4,
    )


def _define_operator(python_operator: Callable[..., Any], name: str) -> None:
    apply = _instruction(_lanes, lambda builder, a, b: getattr(builder, name)(a, b), _lanes, _lanes)
    overload(python_operator, jit_options={"forceinline": True})(
        lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None
    )


def _prefetch(builder: Any, data: Any, offset: Any) -> Any:
    address = _address(builder, data, offset, ir.IntType(8))
    return _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT32(0), _INT32(3), _INT32(1))


def _total(builder: Any, vector: Any) -> Any:
    for half in (half for half in (8, 4, 2, 1) if half < LANES):
        vector = builder.fadd(vector, _shuffle(builder, vector, vector, [i ^ half for i in range(LANES)]))
    return builder.extract_element(vector, _INT32(0))


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")

load = _instruction(
    _lanes, lambda builder, data, at: builder.load(_address(builder, data, at), align=4), None, types.intp
)
store = _instruction(
    types.void,
    lambda builder, data, at, vector: builder.store(vector, _address(builder, data, at), align=4),
    None,
    types.intp,
    _lanes,
)
prefetch = _instruction(types.void, _prefetch, None, types.intp)
splat = _instruction(_lanes, _splat, types.float32)
total = _instruction(types.float32, _total, _lanes)
fma = _instruction(
    _lanes, lambda builder, *abc: _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, *abc), *[_lanes] * 3
)
if_equal = _choose("==")
if_less = _choose("<")
count_bits = _instruction(types.int64, lambda builder, bits: builder.ctpop(bits), types.uint64)

load_tiled = _load_four([lane % 4 for lane in range(LANES)])  # a b c d a b c d ...
load_spread = _load_four([lane // 4 for lane in range(LANES)])  # a a a a b b b b ...
# Add neighbouring lanes within each four (a quad), or neighbouring quads: the left's sums, then the right's.
add_lanes = _add_pairs([quad + lane for quad in range(0, LANES, 4) for lane in (0, 2, LANES, LANES + 2)], 1)
add_quads = _add_pairs([quad + lane for quad in range(0, 2 * LANES, 8) for lane in range(4)], 4)
