"""Bounds for ranking paths, on a lattice whose states are (counts of some rules, tag).

There are N tables of steps, P combinations of counts and K tags. Tag K stands for no tag.
steps (N, P, K + 1, K + 1): a step's score. following, of the same shape: the counts after it.
tables (T + 1,): which table serves the step into each position.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield._kernels.jit import kernel


@kernel
def backward_bounds(
    scores: Floats, steps: Floats, following: Longs, tables: Longs, beta: Floats
) -> None:
    """Fill beta (T + 1, P, K + 1) with the best score from each position on, after tag i.

    beta[t, G, i] = max over j of steps[G, i, j] + scores[t, j] + beta[t + 1, following[G, i, j], j]
    """
    length, tags = scores.shape
    for t in range(length, -1, -1):
        n = tables[t]
        for counts in range(beta.shape[1]):
            for i in range(tags + 1):
                best = steps[n, counts, i, tags] if t == length else -np.inf
                for j in range(tags if t < length else 0):
                    onward = beta[t + 1, following[n, counts, i, j], j]
                    best = max(best, steps[n, counts, i, j] + scores[t, j] + onward)
                beta[t, counts, i] = best


@kernel
def detour_bounds(
    scores: Floats,
    steps: Floats,
    following: Longs,
    tables: Longs,
    beta: Floats,
    path: Ints,
    fixed: int,
    banned: Bools,
    bounds: Floats,
) -> None:
    """Fill bounds (T,) with the best score of the paths that first leave `path` at each position.

    At position `fixed` they may not leave it for a tag that is `banned` (K,).
    """
    length, tags = scores.shape
    so_far, counts, i = 0.0, 0, tags
    for t in range(length):
        n, best = tables[t], -np.inf
        for j in range(tags):
            if j != path[t] and not (t == fixed and banned[j]):
                onward = beta[t + 1, following[n, counts, i, j], j]
                best = max(best, steps[n, counts, i, j] + scores[t, j] + onward)
        bounds[t] = so_far + best
        so_far += steps[n, counts, i, path[t]] + scores[t, path[t]]
        counts, i = following[n, counts, i, path[t]], path[t]
