"""Lay training data out for the gradient kernel."""

import numpy as np

from farfield._kernels.arrays import Float32s, Floats, Ints, Longs
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import pointer, shift


@kernel
def count_pairs(
    rows: Longs, ids: Ints, values: Float32s, positions: Ints, labels: Ints, mass: Float32s
) -> None:
    """Add to mass (A, K) the size of each attribute at each of these labelled positions."""
    attribute, value, cell = pointer(ids), pointer(values), pointer(mass)
    weighted, width = len(values) > 0, mass.shape[1]
    # An attribute seen only with the value 0 has still been seen.
    least = np.float32(1e-30)
    for n in range(len(positions)):
        label = labels[n]
        for e in range(rows[positions[n]], rows[positions[n] + 1]):
            size = abs(value[e]) + least if weighted else np.float32(1)
            cell[attribute[e] * width + label] += size


@kernel
def sum_moments(ids: Ints, values: Float32s, moments: Floats) -> None:
    """Add to moments (A, 2) how often each attribute is not 0, and the sum of its squares."""
    for e in range(len(ids)):
        value, sums = values[e] if len(values) else 1.0, shift(pointer(moments), 2 * ids[e])
        sums[0] += value != 0
        sums[1] += value * value


@kernel
def count_uses(rows: Longs, ids: Ints, values: Float32s, positions: Ints, uses: Ints) -> None:
    """Add to uses (A,) the attributes of these positions whose value is not 0; -1 is padding."""
    attribute, value, count = pointer(ids), pointer(values), pointer(uses)
    weighted = len(values) > 0
    for n in range(len(positions)):
        if positions[n] >= 0:
            for e in range(rows[positions[n]], rows[positions[n] + 1]):
                count[attribute[e]] += value[e] != 0 if weighted else True


@kernel
def place_weights(
    used: Ints, homes: Ints, heads: Longs, labels: Ints, parameters: Ints, slots: Ints
) -> None:
    """List the parameters of the `used` rows of the support, and their slots in a shard's table.

    A home h >= 0 is a dense row from slot h on; otherwise the weights lie packed from slot ~h on.
    """
    n = 0
    for u in range(len(used)):
        home, head = homes[u], heads[used[u]]
        for p in range(head, heads[used[u] + 1]):
            parameters[n] = p
            slots[n] = home + labels[p] if home >= 0 else ~home + p - head
            n += 1


@kernel
def pack_rows(
    rows: Longs,
    ids: Ints,
    values: Float32s,
    positions: Ints,
    row_cells: Ints,
    homes: Ints,
    heads: Longs,
    labels: Ints,
    bounds: Ints,
    dense: Ints,
    dense_values: Float32s,
    sparse: Ints,
    sparse_values: Float32s,
) -> None:
    """Rewrite each position's attributes as slots, given each attribute's home (A,).

    A dense attribute becomes the slot of its row. Any other becomes a (cell, slot) in `sparse`
    for each of its weights, where row_cells has the cell of each position's first label.
    bounds (2, R + 1) gets where each position's entries begin in the two lists.
    """
    attribute, value, home_of = pointer(ids), pointer(values), pointer(homes)
    head, label, row_out, pair_out = (
        pointer(heads),
        pointer(labels),
        pointer(dense),
        pointer(sparse),
    )
    weighted = len(values) > 0
    d = s = 0
    for r in range(len(positions)):
        if positions[r] >= 0:
            for e in range(rows[positions[r]], rows[positions[r] + 1]):
                if weighted and value[e] == 0:
                    continue
                a = attribute[e]
                home = home_of[a]
                if home >= 0:
                    row_out[d] = home
                    if len(dense_values):
                        dense_values[d] = value[e]
                    d += 1
                    continue
                for p in range(head[a], head[a + 1]):
                    pair_out[2 * s] = row_cells[r] + label[p]
                    pair_out[2 * s + 1] = ~home + p - head[a]
                    if len(sparse_values):
                        sparse_values[s] = value[e]
                    s += 1
        bounds[0, r + 1], bounds[1, r + 1] = d, s
