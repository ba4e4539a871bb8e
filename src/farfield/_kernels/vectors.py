"""Explicit vectors for kernels, which LLVM lowers to whatever the CPU has.

A vector is 64 bytes: 16 float32 or 8 float64. `+`, `-` and `*` take two vectors, or a vector and
then a number. Memory is reached through pointers, which cost no bounds, sign or reference checks.
"""

from typing import Any, TypeAlias

import numpy as np

from farfield._kernels.arrays import Float32s
from farfield._kernels.jit import intrinsic

Pointer: TypeAlias = Any
Vector: TypeAlias = Any

LANES = 16
DOUBLE_LANES = 8

# intrinsics.py defines and explains these.
pointer = intrinsic("pointer")
shift = intrinsic("shift")
load = intrinsic("load")
store = intrinsic("store")
prefetch = intrinsic("prefetch")
singles = intrinsic("singles")
doubles = intrinsic("doubles")
maximum = intrinsic("maximum")
where_positive = intrinsic("where_positive")
lane_sum = intrinsic("lane_sum")
lane_max = intrinsic("lane_max")
find = intrinsic("find")
exp = intrinsic("exp")
flush_subnormals = intrinsic("flush_subnormals")
restore_mode = intrinsic("restore_mode")


def padded(count: int) -> int:
    """The least multiple of LANES that holds `count`."""
    return -(-count // LANES) * LANES


def aligned(count: int) -> Float32s:
    """Zeros that begin on a cache line, unless they are too few for that to be worth the asking."""
    if count < 8192:
        return np.zeros(count, np.float32)
    spare = np.zeros(count + LANES, np.float32)
    skip = -spare.ctypes.data % 64 // 4
    return spare[skip : skip + count]
