"""From the value of each view at each token to the attributes of each token.

A template's key at a token is its atoms' value numbers as the digits of one integer. Value 0
stands for "beyond the sequence" and -1 for "none", which gives no attribute.
"""

from farfield._kernels.arrays import Ints, Longs
from farfield._kernels.jit import kernel, step
from farfield._kernels.vectors import Pointer, pointer, shift

# Not a power of two: the rows of a tile would then compete for a few sets of the cache.
TILE = 264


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


@step
def _add_digit(
    row: Pointer, reach: Pointer, offset: int, radix: int, first: int, end: int, found: Pointer
) -> None:
    for i in range(first, end):
        value, key = row[i + offset], found[i]
        value = value if abs(offset) <= reach[i] else 0
        found[i] = -1 if (key | value) < 0 else key * radix + value


@step
def _probe(
    found: Pointer, size: int, slots: Pointer, mask: int, keys: Pointer, open_: Pointer
) -> None:
    """Replace keys by their attributes. The first slot settles most, and is read with no branch."""
    count = 0
    for i in range(size):
        key = found[i]
        attribute = slots[_slot(key, mask)] | key >> 63
        taken = (attribute >= 0) & (keys[attribute] != key)
        open_[count], found[i] = i, attribute ^ (attribute ^ key) * taken
        count += taken
    for n in range(count):
        key = found[open_[n]]
        slot = (_slot(key, mask) + 1) & mask
        while slots[slot] >= 0 and keys[slots[slot]] != key:
            slot = (slot + 1) & mask
        found[open_[n]] = slots[slot]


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
    slot, and its hash mask, or 0 if the key is itself the slot. So that a -1 can be
    read with no branch, `slots` and `keys` each begin with one spare entry.
    tile (P + 1, up to TILE) is scratch space.
    """
    most = tile.shape[1]
    length, filled, cells, out = len(before), 0, pointer(tile), pointer(ids)
    spare = shift(cells, len(plans) * most)
    for low in range(0, length, most):
        size = min(most, length - low)
        for p in range(len(plans)):
            found = shift(cells, p * most)
            for i in range(size):
                found[i] = 0
            for a in range(plans[p, 0], plans[p, 1]):
                offset, radix = atoms[a, 1], atoms[a, 2]
                row = shift(pointer(values), atoms[a, 0] * length + low)
                reach = shift(pointer(before) if offset < 0 else pointer(after), low)
                # From `first` to `end`, the neighbour is at least within the batch.
                first = min(max(-offset - low, 0), size)
                end = max(min(length - offset - low, size), first)
                _add_digit(row, reach, offset, radix, first, end, found)
                for n in range(first + size - end):
                    i = n if n < first else end + n - first
                    found[i] = max(found[i] * radix, -1)
            table, mask = shift(pointer(slots), plans[p, 2]), plans[p, 3]
            if mask:
                _probe(found, size, table, mask, shift(pointer(keys), 1), spare)
            else:
                for i in range(size):
                    found[i] = table[found[i]] | found[i] >> 63
        for i in range(size):
            for p in range(len(plans)):
                attribute = cells[p * most + i]
                out[filled] = attribute
                filled += attribute >= 0
            rows[low + i + 1] = filled
