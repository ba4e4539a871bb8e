"""Pool beliefs over groups of tokens, leaving each token's own out.

A pool is (beliefs, gives, takes, sums, doubt). beliefs (N, W): a token's K marginals, then 0s and
a last 1, with W whole vectors. gives, takes (R, N): under each relation, a row of `sums` or -1.
Under relation r, token n hears

    sum of beliefs[m] over m != n with gives[r, m] == takes[r, n], over (how many + doubt).
"""

from farfield._kernels.arrays import Bools, Floats, Ints, Longs, Singles
from farfield._kernels.jit import kernel, step
from farfield._kernels.vectors import LANES, Pointer, load, pointer, shift, singles, store

Pool = tuple[Singles, Ints, Ints, Singles, float]


@kernel
def sum_groups(pool: Pool) -> None:
    """Add each belief to the sums of the groups that it gives to."""
    beliefs, gives, _, sums, _ = pool
    width = beliefs.shape[1]
    for n in range(len(beliefs)):
        for r in range(len(gives)):
            if gives[r, n] >= 0:
                row = shift(pointer(sums), gives[r, n] * width)
                for k in range(0, width, LANES):
                    store(row, k, load(row, k) + load(pointer(beliefs), n * width + k))


@step
def _hear(pool: Pool, r: int, n: int, out: Pointer) -> bool:
    """Write what token n hears under relation r, if anything."""
    beliefs, gives, takes, sums, doubt = pool
    width, own = beliefs.shape[1], 1.0 if gives[r, n] == takes[r, n] else 0.0
    row = shift(pointer(sums), takes[r, n] * width)
    if takes[r, n] < 0 or row[width - 1] <= own:
        return False
    share = 1 / (row[width - 1] - own + doubt)
    for k in range(0, width, LANES):
        store(out, k, (load(row, k) - load(pointer(beliefs), n * width + k) * own) * share)
    return True


@kernel
def hear(pool: Pool, tokens: Longs, out: Singles) -> None:
    """Fill out (len(tokens), R, W), which starts as zeros, with what these tokens hear."""
    _, relations, width = out.shape
    for i in range(len(tokens)):
        for r in range(relations):
            _hear(pool, r, tokens[i], shift(pointer(out), (i * relations + r) * width))


@kernel
def weigh(
    pool: Pool, flags: Bools, weights: Singles, places: Longs, spare: Singles, out: Floats
) -> None:
    """out[places[n]] = (the K numbers that n hears under each relation, then flags[n]) @ weights

    weights (R * K + 1, W). out (T, K). spare (2 * W,) is scratch space.
    """
    relations, labels, width = len(pool[1]), out.shape[1], weights.shape[1]
    heard, total = pointer(spare), shift(pointer(spare), width)
    for n in range(len(places)):
        for k in range(0, width, LANES):
            last = load(pointer(weights), relations * labels * width + k)
            store(total, k, last if flags[n] else singles(0))
        for r in range(relations):
            if _hear(pool, r, n, heard):
                for k in range(0, width, LANES):
                    rows, part = shift(pointer(weights), r * labels * width + k), singles(0)
                    for j in range(labels):
                        part += load(rows, j * width) * heard[j]
                    store(total, k, load(total, k) + part)
        for j in range(labels):
            pointer(out)[places[n] * labels + j] = total[j]
