"""Treat numbers too small for a normal float as 0: on x86 they are slow to work with."""

import platform
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from farfield._kernels.jit import intrinsic

_ON_X86 = platform.machine().lower() in ("x86_64", "amd64")
_FLUSH_RESULTS_AND_INPUTS = 0x8040
_MODE = ir.IntType(32)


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
    """Change this thread's mode. Returns the old one, which the kernel must restore."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mode = _transfer(builder, "stmxcsr", _MODE(0))
        _transfer(builder, "ldmxcsr", builder.or_(mode, _MODE(_FLUSH_RESULTS_AND_INPUTS)))
        return mode

    return types.int32(), generate


@intrinsic
def restore_mode(typing: Any, mode: Any) -> Any:
    return mode(mode), lambda _, builder, __, arguments: _transfer(builder, "ldmxcsr", arguments[0])
