"""From a position's attributes to its score for each label, and sums over those scores."""

import math

from farfield._kernels.arrays import Float32s, Floats, Ints, Longs
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import LANES, load, pointer, prefetch, shift, singles, store

# A large model's rows are mostly not in the cache, so each is asked for this many entries early.
_AHEAD = 32


@kernel
def state_scores(states: Float32s, rows: Longs, ids: Ints, values: Float32s, out: Floats) -> None:
    """Fill `out`, a flat (T, K) with 2 * LANES to spare, from the weights (A, K).

    out[t] = sum over the attributes e of t of values[e] * states[ids[e]]; no values means all 1.
    """
    labels = states.shape[1]
    table, attribute, value, bound = pointer(states), pointer(ids), pointer(values), pointer(rows)
    weighted = len(values) > 0
    # Rows are not padded, so a load runs on into the next rows. The last ones have none.
    last_safe = states.size - labels - 2 * LANES
    for t in range(len(rows) - 1):
        scores = shift(pointer(out), t * labels)
        near_end = False
        for column in range(0, labels, 2 * LANES):
            low = high = singles(0)
            wide = labels - column > LANES
            # The second vector ends with the row, where it can, so that it touches no further line.
            second = min(column + LANES, labels - LANES)
            for e in range(bound[t], bound[t + 1]):
                coming = attribute[min(e + _AHEAD, len(ids) - 1)] * labels
                prefetch(table, coming + column)
                prefetch(table, coming + min(column + 2 * LANES, labels) - 1)
                row = attribute[e] * labels
                if row > last_safe:
                    near_end = True
                    continue
                factor = singles(value[e]) if weighted else singles(1)
                low += load(table, row + column) * factor
                if wide:
                    high += load(table, row + second) * factor
            store(scores, column, low)
            if wide:
                store(scores, second, high)
        if near_end:
            for e in range(bound[t], bound[t + 1]):
                row = attribute[e] * labels
                if row > last_safe:
                    for k in range(labels):
                        scores[k] += table[row + k] * value[e] if weighted else table[row + k]


@kernel
def add_neighbours(
    table: Float32s, offsets: Longs, places: tuple[Ints, Ints, Ints], spare: Floats, scores: Floats
) -> None:
    """scores[t] += the sum over n of table[n, types[t + offsets[n]]]

    table (offsets, words + 1, whole vectors) has as its last word what lies beyond a sequence.
    places (T,): each token's type, and how many tokens of its sequence lie before it and after it.
    spare (LANES,) is scratch space.
    """
    (count, words, width), labels = table.shape, scores.shape[1]
    offset, word = pointer(offsets), pointer(places[0])
    before, after = pointer(places[1]), pointer(places[2])
    for t in range(len(scores)):
        for column in range(0, labels, LANES):
            total = singles(0)
            for n in range(count):
                inside = (-before[t] <= offset[n]) & (offset[n] <= after[t])
                own = word[t + offset[n]] if inside else words - 1
                total += load(pointer(table), (n * words + own) * width + column)
            store(pointer(spare), 0, total)
            row = shift(pointer(scores), t * labels + column)
            for k in range(min(LANES, labels - column)):
                row[k] += pointer(spare)[k]


@kernel
def add_at_ends(scores: Floats, offsets: Ints, start: Floats, end: Floats) -> None:
    """Add start (K,) to the first row of each sequence, and end (K,) to its last."""
    for s in range(len(offsets) - 1):
        for k in range(len(start) if offsets[s] < offsets[s + 1] else 0):
            scores[offsets[s], k] += start[k]
            scores[offsets[s + 1] - 1, k] += end[k]


@kernel
def forbids(scores: Floats, transitions: Floats, offsets: Ints, path: Ints) -> bool:
    """Whether a score or a transition on the path is -inf."""
    found = False
    for s in range(len(offsets) - 1):
        for t in range(offsets[s], offsets[s + 1]):
            found |= scores[t, path[t]] == -math.inf
            found |= t > offsets[s] and transitions[path[t - 1], path[t]] == -math.inf
    return found
