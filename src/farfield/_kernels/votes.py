"""What a lattice's marginals say of spans, and what the other voters say of the same thing."""

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs
from farfield._kernels.jit import kernel

WITHIN, FIRST, LAST = range(3)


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
    labels = work.shape[1] - 1
    for s in range(len(offsets) - 1):
        for x in range(labels):
            work[2, x] = 0.0
        for t in range(offsets[s + 1] - 1, offsets[s] - 1, -1):
            for x in range(labels + 1):
                work[0, x] = work[1, x] = 0.0
            for k in range(len(label_ids)):
                x = label_ids[k] if label_ids[k] >= 0 else labels
                work[0, x] += marginals[t, k]
                work[1, x] += marginals[t, k] if continuing[k] else 0.0
            best[t] = labels
            for x in range(labels):
                if work[0, x] > least:
                    if work[0, x] > work[0, best[t]]:
                        best[t] = x
                    for event in range(3):
                        chance = work[0, x] - (work[event, x] if event else 0.0)
                        if chance > least:
                            cells[event, counts[event]] = np.int64(t) * labels + x
                            chances[event, counts[event]] = chance
                            counts[event] += 1
                work[2, x] = work[1, x]


@kernel
def sum_of_others(
    keys: Longs,
    weights: Float32s,
    cuts: Longs,
    groups: Longs,
    slots: Ints,
    owners: Ints,
    sums: Floats,
    out: Float32s,
) -> None:
    """out[i] = the sum of the weights with key i in the other voters of its context.

    cuts (S + 1,) divide the items among voters, and groups the voters into contexts.
    slots: a power of two, at least twice the largest context. owners (N,), sums (N, 2): scratch.
    """
    for group in range(len(groups) - 1):
        first, end = cuts[groups[group]], cuts[groups[group + 1]]
        size = 1
        while size < 2 * (end - first):
            size *= 2
        for slot in range(size):
            slots[slot] = -1
        for i in range(first, end):
            slot = (keys[i] * 0x2545F4914F6CDD1D >> 32) & (size - 1)
            while slots[slot] >= 0 and keys[slots[slot]] != keys[i]:
                slot = (slot + 1) & (size - 1)
            if slots[slot] < 0:
                slots[slot] = i
                sums[i, 0] = sums[i, 1] = 0.0
            owners[i] = slots[slot]
            sums[owners[i], 0] += weights[i]
        for s in range(groups[group], groups[group + 1]):
            for i in range(cuts[s], cuts[s + 1]):
                sums[owners[i], 1] += weights[i]
            for i in range(cuts[s], cuts[s + 1]):
                out[i] = sums[owners[i], 0] - sums[owners[i], 1]
            for i in range(cuts[s], cuts[s + 1]):
                sums[owners[i], 1] = 0.0
