"""From the value of each view at each token to the attributes of each token.

A template's key at a token is its atoms' value numbers as the digits of one integer. Value 0
stands for "beyond the sequence" and -1 for "none", which gives no attribute.
"""

import numpy as np

from farfield._kernels.arrays import Ints, Longs
from farfield._kernels.jit import kernel, step

TILE = 256


@step
def _slot(key: int, mask: int) -> int:
    return ((key * 0x2545F4914F6CDD1D) >> 32) & mask


@kernel
def fill_table(keys: Longs, first: int, end: int, slots: Ints) -> None:
    """Enter attributes `first` to `end` in `slots`, whose size is a power of two, by their keys."""
    mask = len(slots) - 1
    for attribute in range(first, end):
        slot = _slot(keys[attribute], mask)
        while slots[slot] >= 0:
            slot = (slot + 1) & mask
        slots[slot] = attribute


@kernel
def look_up(
    values: Ints,
    before: Ints,
    after: Ints,
    atoms: Longs,
    plans: Longs,
    slots: Ints,
    keys: Longs,
    tile: Longs,
    rows: Longs,
    ids: Ints,
) -> None:
    """Fill `rows` (T + 1,) and `ids` with each token's known attributes.

    values (V, T). before, after (T,): how many tokens of its sequence lie on each side.
    atoms (A, 3): view, offset, radix. plans (P, 4): a template's first and end atom, its first
    slot, and its hash mask, or 0 if the key is itself the slot. tile (P, TILE) is scratch space.
    """
    length, filled = len(before), 0
    for low in range(0, length, TILE):
        size = min(TILE, length - low)
        for p in range(len(plans)):
            found = tile[p]
            for i in range(size):
                found[i] = 0
            for a in range(plans[p, 0], plans[p, 1]):
                row, offset, radix = values[atoms[a, 0]], atoms[a, 1], atoms[a, 2]
                room = before if offset < 0 else after
                for i in range(size):
                    t = np.uint64(low + i)
                    value = row[np.uint64(low + i + offset)] if abs(offset) <= room[t] else 0
                    key = found[i]
                    found[i] = -1 if (key | value) < 0 else key * radix + value
            base, mask = plans[p, 2], plans[p, 3]
            if mask == 0:
                for i in range(size):
                    found[i] = slots[np.uint64(base + found[i])] if found[i] >= 0 else -1
                continue
            for i in range(size):
                key = found[i]
                if key >= 0:
                    slot = _slot(key, mask)
                    attribute = slots[np.uint64(base + slot)]
                    while attribute >= 0 and keys[np.uint64(attribute)] != key:
                        slot = (slot + 1) & mask
                        attribute = slots[np.uint64(base + slot)]
                    found[i] = attribute
        for i in range(size):
            for p in range(len(plans)):
                ids[np.uint64(filled)] = tile[p, i]
                filled += tile[p, i] >= 0
            rows[low + i + 1] = filled
