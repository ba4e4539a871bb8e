"""Questions about the tokens that share a number, such as that of their word. -1 is no group."""

from farfield._kernels.arrays import Bools, Ints, Longs
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import pointer, shift


@kernel
def mark_groups(groups: Ints, chosen: Bools, spare: Bools, marks: Bools) -> None:
    """Mark each token (T,) whose group has a chosen token. spare (groups + 1,) starts as zeros."""
    group, has_one = pointer(groups), shift(pointer(spare), 1)
    for t in range(len(groups)):
        has_one[group[t]] |= pointer(chosen)[t]
    has_one[-1] = 0
    for t in range(len(groups)):
        pointer(marks)[t] = has_one[group[t]]


@kernel
def find_outer(tokens: Longs, groups: Ints, label_ids: Ints, rows: Ints, found: Longs) -> None:
    """Set found[rows[g + 1], x] to the first and the last token of group g with the label x.

    groups (any, N) and label_ids (N,) are those of `tokens`. A group has no row where `rows` has
    -1, as it must at both its ends. found (any, labels, 2) starts as -1.
    """
    for r in range(len(groups)):
        group = pointer(groups[r])
        for n in range(len(tokens)):
            row = pointer(rows)[min(group[n] + 1, len(rows) - 1)]
            if row >= 0:
                outer = pointer(found[row, label_ids[n]])
                outer[0], outer[1] = tokens[n] if outer[0] < 0 else outer[0], tokens[n]
