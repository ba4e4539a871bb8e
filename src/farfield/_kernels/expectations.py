"""Forward-backward with the expected transitions, which training an HMM needs."""

import math

from farfield._kernels.arrays import Floats, Ints
from farfield._kernels.jit import kernel


@kernel
def expect(table: Floats, steps: Floats, offsets: Ints, before: Floats, pairs: Floats) -> float:
    """Turn weights (T, K) into marginals, add up the transitions (K, K), and return log Z.

    reach[t, j] = sum over i of alpha[t-1, i] * steps[i, j], which `before` (T, K) holds
    P(i at t-1, j at t) = alpha[t-1, i] * steps[i, j] / reach[t, j] * P(j at t)
    """
    width = len(steps)
    log_total = 0.0
    for s in range(len(offsets) - 1):
        first, end = offsets[s], offsets[s + 1]
        for t in range(first, end):
            total = 0.0
            for j in range(width):
                reach = 0.0 if t > first else 1.0
                for i in range(width if t > first else 0):
                    reach += table[t - 1, i] * steps[i, j]
                before[t, j] = reach
                table[t, j] *= reach
                total += table[t, j]
            for j in range(width):
                table[t, j] /= total
            log_total += math.log(total)
        for t in range(end - 1, first, -1):
            for j in range(width):
                before[t, j] = table[t, j] / before[t, j] if before[t, j] > 0.0 else 0.0
            for i in range(width):
                total = 0.0
                for j in range(width):
                    both = table[t - 1, i] * steps[i, j] * before[t, j]
                    pairs[i, j] += both
                    total += both
                table[t - 1, i] = total
    return log_total
