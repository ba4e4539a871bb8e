"""Names for the types that cross module boundaries."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Float32s = NDArray[np.float32]
Floats = NDArray[np.float64]

# An array as kernels take it, copied only if it is not yet so.
ints = cast(Callable[[Any], Ints], partial(np.ascontiguousarray, dtype=np.int32))

# In a kernel, makes a narrow or a literal integer a plain one, so that callees compile only once.
long = cast(Callable[[Any], int], np.int64)
