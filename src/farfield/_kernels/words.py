"""Find the distinct words of a text without making a string of each token."""

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Ints, Longs, long
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import pointer, shift

Codes = NDArray[np.uint32]


@kernel
def intern(
    codes: Codes,
    starts: Ints,
    ends: Ints,
    spelt: Codes,
    bounds: Ints,
    table: Ints,
    count: int,
    numbers: Ints,
) -> int:
    """Give each word codes[starts[t]:ends[t]] its number, and return how many words are known.

    Known word n of `count` is spelt[bounds[n]:bounds[n + 1]]. New ones are added in order of
    arrival, and must fit. `table` finds them: -1 where empty, a power of two in size, never full.
    """
    slots, edge, mask = pointer(table), pointer(bounds), len(table) - 1
    for t in range(len(starts)):
        word, length = shift(pointer(codes), starts[t]), ends[t] - starts[t]
        mixed = 0
        for i in range(length):
            mixed = (mixed + long(word[i])) * 0x2545F4914F6CDD1D
        slot = (mixed >> 32) & mask
        while slots[slot] >= 0:
            known = slots[slot]
            if edge[known + 1] - edge[known] == length:
                other, i = shift(pointer(spelt), edge[known]), 0
                while i < length and word[i] == other[i]:
                    i += 1
                if i == length:
                    break
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            copy = shift(pointer(spelt), edge[count])
            for i in range(length):
                copy[i] = word[i]
            slots[slot], edge[count + 1] = count, edge[count] + length
            count += 1
        numbers[t] = slots[slot]
    return count


@kernel
def first_alike(hashes: Longs, table: Ints, firsts: Ints) -> None:
    """firsts[n] is the least m with hashes[m] == hashes[n]. `table` is empty, and as in intern."""
    slots, value, mask = pointer(table), pointer(hashes), len(table) - 1
    for n in range(len(hashes)):
        slot = value[n] & mask
        while slots[slot] >= 0 and value[slots[slot]] != value[n]:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot] = n
        firsts[n] = slots[slot]
