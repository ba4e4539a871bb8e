"""What a lattice's marginals say of spans, and what the other voters say of the same thing."""

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import pointer, shift

WITHIN, FIRST, LAST = range(3)
# Nearly all marginals are below this, which is far too little to show in a chance.
_NOTHING = 1e-13


@kernel
def likely_events(
    marginals: Floats,
    label_ids: Ints,
    continuing: Bools,
    offsets: Ints,
    least: float,
    work: Floats,
    cells: Longs,
    chances: Float32s,
    counts: Longs,
    best: Ints,
) -> None:
    """List the cells t * L + x where an event of label x at t has a chance above `least`.

    within[t, x] = P(t is in a span of x);  on[t, x] = P(t continues a span of x)
    first[t, x] = within[t, x] - on[t, x];  last[t, x] = within[t, x] - on[t + 1, x]

    work: (3, L + 1), whose last column is O. cells, chances: (3, room), filled up to counts (3,).
    best (T,): the likeliest label, or L for O.
    """
    labels, width = work.shape[1] - 1, len(label_ids)
    within, on, on_next = pointer(work), pointer(work[1]), pointer(work[2])
    label_id, goes_on = pointer(label_ids), pointer(continuing)
    for s in range(len(offsets) - 1):
        for x in range(labels):
            on[x] = 0.0
        for t in range(offsets[s + 1] - 1, offsets[s] - 1, -1):
            row, likeliest = shift(pointer(marginals), t * width), labels
            for x in range(labels + 1):
                on_next[x], within[x], on[x] = on[x], 0.0, 0.0
            for k in range(width):
                if row[k] > _NOTHING:
                    x = label_id[k] if label_id[k] >= 0 else labels
                    within[x] += row[k]
                    on[x] += row[k] if goes_on[k] else 0.0
            for x in range(labels):
                if within[x] > least:
                    likeliest = x if within[x] > within[likeliest] else likeliest
                    for event in range(3):
                        chance = within[x] - (within[event * (labels + 1) + x] if event else 0.0)
                        if chance > least:
                            cells[event, counts[event]] = t * labels + x
                            chances[event, counts[event]] = chance
                            counts[event] += 1
            best[t] = likeliest


@kernel
def add_to_keys(codes: Longs, offset: int, offsets: Ints, keys: Longs) -> None:
    """Mix into each key (T,) the code `offset` tokens on, or 0 if that is outside the sequence."""
    code, key = pointer(codes), pointer(keys)
    for s in range(len(offsets) - 1):
        first, end = offsets[s], offsets[s + 1]
        for t in range(first, end):
            # Wrapping around is harmless: this is a 64-bit hash.
            key[t] *= 0x1F3D5B79A1C5E3
            key[t] += code[t + offset] if first <= t + offset < end else 0


@kernel
def sum_of_others(
    keys: Longs,
    weights: Float32s,
    cuts: Longs,
    groups: Longs,
    table: Ints,
    spare: Floats,
    out: Float32s,
) -> None:
    """out[c, i] = the sum of the weights with keys[c, i] in the other voters of i's context.

    cuts (S + 1,) divide the N items among voters, and groups the voters into contexts. `table` is
    scratch space for N items and then a power of two of slots, and so is spare (N, 2).
    """
    count, weight, sums, owners = len(weights), pointer(weights), pointer(spare), pointer(table)
    slots, cut, group = shift(owners, count), pointer(cuts), pointer(groups)
    for c in range(len(keys)):
        key, found = shift(pointer(keys), c * count), shift(pointer(out), c * count)
        for g in range(len(groups) - 1):
            first, end, size = cut[group[g]], cut[group[g + 1]], 1
            while size < 2 * (end - first):
                size *= 2
            for slot in range(size):
                slots[slot] = -1
            for i in range(first, end):
                slot = (key[i] * 0x2545F4914F6CDD1D >> 32) & (size - 1)
                while slots[slot] >= 0 and key[slots[slot]] != key[i]:
                    slot = (slot + 1) & (size - 1)
                if slots[slot] < 0:
                    slots[slot], sums[2 * i], sums[2 * i + 1] = i, 0.0, 0.0
                owners[i] = slots[slot]
                sums[2 * owners[i]] += weight[i]
            for s in range(group[g], group[g + 1]):
                for i in range(cut[s], cut[s + 1]):
                    sums[2 * owners[i] + 1] += weight[i]
                for i in range(cut[s], cut[s + 1]):
                    found[i] = sums[2 * owners[i]] - sums[2 * owners[i] + 1]
                for i in range(cut[s], cut[s + 1]):
                    sums[2 * owners[i] + 1] = 0.0
