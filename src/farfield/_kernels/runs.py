"""Cutting paths into runs of tokens, and looking along sequences."""

from farfield._kernels.arrays import Bools, Ints
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import pointer


@kernel
def find_runs(
    path: Ints,
    other: Ints,
    offsets: Ints,
    continues: Bools,
    wanted: Bools,
    label_ids: Ints,
    runs: Ints,
) -> int:
    """Fill runs (3, T) with the first and end of each run that cuts no span of either path.

    The last row gets the label of its first tag in `path`. Only runs with some
    wanted[path[t], other[t]] count. Returns how many there are.
    """
    count, width = 0, len(continues)
    one, two, goes_on, chosen = pointer(path), pointer(other), pointer(continues), pointer(wanted)
    for s in range(len(offsets) - 1):
        first, end, counts = offsets[s], offsets[s + 1], False
        for t in range(first, end):
            counts |= chosen[one[t] * width + two[t]] != 0
            if t + 1 == end or not (
                goes_on[one[t] * width + one[t + 1]] | goes_on[two[t] * width + two[t + 1]]
            ):
                runs[0, count], runs[1, count], runs[2, count] = first, t + 1, label_ids[one[first]]
                count += counts
                first, counts = t + 1, False
    return count


@kernel
def fill_reach(offsets: Ints, before: Ints, after: Ints) -> None:
    """How many tokens of its sequence lie on each side of each token (T,)."""
    for s in range(len(offsets) - 1):
        for t in range(offsets[s], offsets[s + 1]):
            pointer(before)[t], pointer(after)[t] = t - offsets[s], offsets[s + 1] - 1 - t


@kernel
def scan(values: Ints, offsets: Ints, out: Ints) -> None:
    """Fill out (3, T) with what each token has around it in its sequence, leaving zeros aside.

    The rows are how many values come before it, the last of those, and the next value after it.
    """
    value, count, last, following = pointer(values), pointer(out), pointer(out[1]), pointer(out[2])
    for s in range(len(offsets) - 1):
        first, end, seen, behind, ahead = offsets[s], offsets[s + 1], 0, 0, 0
        for t in range(first, end):
            back = end - 1 - t + first
            count[t], last[t], following[back] = seen, behind, ahead
            seen += value[t] != 0
            behind = value[t] if value[t] else behind
            ahead = value[back] if value[back] else ahead
