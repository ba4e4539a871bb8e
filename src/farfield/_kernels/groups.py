"""Questions about the tokens that share a number, such as that of their word. -1 is no group."""

from farfield._kernels.arrays import Bools, Floats, Ints, Longs
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import pointer, shift


@kernel
def choose_tokens(
    groups: Ints, sure: Bools, chances: Floats, column: int, most: float, spare: Bools, found: Longs
) -> tuple[int, int]:
    """List the tokens that are `sure`, or in a group where some chances[t, column] is below `most`.

    With a negative column, any group will do. spare (groups + 1,) starts as zeros.
    Returns how many were found, and how many of those are in a group.
    """
    group, has_one, count, grouped = pointer(groups), shift(pointer(spare), 1), 0, 0
    for t in range(len(groups)):
        has_one[group[t]] |= column < 0 or chances[t, column] < most
    has_one[-1] = 0
    for t in range(len(groups)):
        chosen = pointer(sure)[t] | has_one[group[t]] != 0
        pointer(found)[count] = t
        count, grouped = count + chosen, grouped + (chosen & (group[t] >= 0))
    return count, grouped


@kernel
def mark_mixed(groups: Ints, flags: Bools, tokens: Longs, spare: Bools, marks: Bools) -> None:
    """Mark each of `tokens` that has its flag (T,) set, while another in its group has not.

    spare (groups + 1,) starts as zeros.
    """
    group, has_one = pointer(groups), shift(pointer(spare), 1)
    for t in range(len(groups)):
        has_one[group[t]] |= pointer(flags)[t] == 0
    has_one[-1] = 0
    for n in range(len(tokens)):
        pointer(marks)[n] = has_one[group[tokens[n]]] & pointer(flags)[tokens[n]]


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
