"""Pool marginals over groups of tokens, leaving each token's own out.

A pool is (marginals, gives, takes, sums, pseudo_count). marginals (N, W): a token's K marginals,
then 0s and a last 1, all times the token's weight, with W whole vectors. gives, takes (R, N): under
each relation, a row of `sums` or -1. Under relation r, the mean of token n's relatives is

    the sum of marginals[m] over m != n with gives[r, m] == takes[r, n],
    over (the sum of their weights + pseudo_count).
"""

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints, Longs
from farfield._kernels.jit import kernel, step
from farfield._kernels.vectors import LANES, Pointer, load, pointer, shift, singles, store

Pool = tuple[Float32s, Ints, Ints, Float32s, float]


@kernel
def sum_groups(pool: Pool, everywhere: Floats, tokens: Longs, weights: Floats) -> None:
    """Fill in the pool's marginals and sums, which start as zeros, from all marginals (T, K).

    tokens, weights (N,): those that take part, and how much each counts.
    """
    marginals, gives, _, sums, _ = pool
    width, labels = marginals.shape[1], everywhere.shape[1]
    for n in range(len(tokens)):
        own, given = (
            shift(pointer(marginals), n * width),
            shift(pointer(everywhere), tokens[n] * labels),
        )
        for k in range(labels):
            own[k] = np.float32(given[k]) * weights[n]
        own[width - 1] = weights[n]
    for r in range(len(gives)):
        group = shift(pointer(gives), r * len(tokens))
        for n in range(len(tokens)):
            if group[n] >= 0:
                row = shift(pointer(sums), group[n] * width)
                for k in range(0, width, LANES):
                    store(row, k, load(row, k) + load(pointer(marginals), n * width + k))


@step
def _relatives_mean(pool: Pool, r: int, n: int, out: Pointer) -> bool:
    """Write the mean of token n's relatives under relation r, if it has any."""
    marginals, gives, takes, sums, pseudo_count = pool
    width, own = marginals.shape[1], 1.0 if gives[r, n] == takes[r, n] else 0.0
    row = shift(pointer(sums), takes[r, n] * width)
    if takes[r, n] < 0:
        return False
    others = row[width - 1] - own * marginals[n, width - 1]
    if others <= 0:
        return False
    share = 1 / (others + pseudo_count)
    for k in range(0, width, LANES):
        store(out, k, (load(row, k) - load(pointer(marginals), n * width + k) * own) * share)
    return True


@kernel
def relatives_means(pool: Pool, tokens: Longs, out: Float32s) -> None:
    """Fill out (len(tokens), R, W), which starts as zeros, with these tokens' relatives' means."""
    _, relations, width = out.shape
    for i in range(len(tokens)):
        for r in range(relations):
            _relatives_mean(pool, r, tokens[i], shift(pointer(out), (i * relations + r) * width))


@kernel
def weighted_means(
    pool: Pool, flags: Bools, weights: Float32s, places: Longs, spare: Float32s, out: Floats
) -> None:
    """out[places[n]] = (the K means of n's relatives under each relation, then flags[n]) @ weights

    weights (R * K + 1, W). out (T, K). spare (2 * W,) is scratch space.
    """
    relations, labels, width = len(pool[1]), out.shape[1], weights.shape[1]
    means, total = pointer(spare), shift(pointer(spare), width)
    for n in range(len(places)):
        for k in range(0, width, LANES):
            last = load(pointer(weights), relations * labels * width + k)
            store(total, k, last if flags[n] else singles(0))
        for r in range(relations):
            if _relatives_mean(pool, r, n, means):
                for k in range(0, width, LANES):
                    rows, part = shift(pointer(weights), r * labels * width + k), singles(0)
                    for j in range(labels):
                        part += load(rows, j * width) * means[j]
                    store(total, k, load(total, k) + part)
        for j in range(labels):
            pointer(out)[places[n] * labels + j] = total[j]
