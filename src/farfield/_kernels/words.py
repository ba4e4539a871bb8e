"""Find the distinct words of a text without making a string of each token."""

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Ints, long
from farfield._kernels.jit import kernel


@kernel
def intern(codes: NDArray[np.uint32], starts: Ints, ends: Ints, table: Ints) -> tuple[Ints, int]:
    """Number the tokens (T,) by their text, in order of first appearance.

    `table` is scratch space, filled with -1, whose size is a power of two above T. Returns
    (2, T): each token's number, then the first token with each number; and how many there are.
    """
    found = np.empty((2, len(starts)), np.int32)
    mask = len(table) - 1
    count = 0
    for t in range(len(starts)):
        start, length = starts[t], ends[t] - starts[t]
        mixed = 0
        for i in range(length):
            mixed = (mixed + long(codes[start + i])) * 0x2545F4914F6CDD1D
        slot = (mixed >> 32) & mask
        while table[slot] >= 0:
            other = found[1, table[slot]]
            if ends[other] - starts[other] == length:
                i = 0
                while i < length and codes[start + i] == codes[starts[other] + i]:
                    i += 1
                if i == length:
                    break
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot], found[1, count] = count, t
            count += 1
        found[0, t] = table[slot]
    return found, count
