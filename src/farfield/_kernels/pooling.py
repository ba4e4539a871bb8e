"""Pool beliefs over groups of tokens, leaving each token's own out."""

import numpy as np

from farfield._kernels.arrays import Ints, Singles
from farfield._kernels.jit import kernel


@kernel
def pool_others(
    beliefs: Singles, gives: Ints, takes: Ints, doubt: float, sums: Singles, out: Singles
) -> None:
    """Fill the r-th K columns of out[n] with sum of beliefs[m] / (how many + doubt).

    The sum is over m != n with gives[r, m] == takes[r, n].
    beliefs (N, K). gives, takes (R, N): a group, or -1. sums (groups, K + 1) is scratch space.
    `out` (N, at least R * K) starts as zeros.
    """
    count, width = beliefs.shape
    for r in range(len(gives)):
        for n in range(count):
            for group in (gives[r, n], takes[r, n]):
                if group >= 0:
                    row = sums[group]
                    for k in range(width + 1):
                        row[k] = 0
        for n in range(count):
            if gives[r, n] >= 0:
                row, belief = sums[gives[r, n]], beliefs[n]
                for k in range(width):
                    row[k] += belief[k]
                row[width] += 1
        for n in range(count):
            if takes[r, n] >= 0:
                row, belief, pooled = sums[takes[r, n]], beliefs[n], out[n, r * width :]
                own = np.float32(gives[r, n] == takes[r, n])
                if row[width] > own:
                    share = np.float32(1 / (row[width] - own + doubt))
                    for k in range(width):
                        pooled[k] = (row[k] - own * belief[k]) * share
