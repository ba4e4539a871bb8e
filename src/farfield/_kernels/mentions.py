"""A running count of mentions by their words and label, and what their disagreements cost.

MentionCounts is (ngrams, counts, exact, within, label_ids, continues, heads):

ngrams (T, L): ngrams[t, n - 1] numbers the n words from t, or is -1 if they occur only there.
counts (G, 2, C): for each such n-gram and label, the mentions that are exactly those words,
    and the places where they are part of a longer mention.
exact (C, C): the log factor, a token, of two mentions with the same words.
within (C, C): the same for [label of the longer mention, label of the one that is part of it].
label_ids (K,), continues (K, K): as in TagSet. heads (T + 1,): whether a sequence begins here.

Mentions of more than L tokens are not counted, which bounds the work of any one change.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, Longs, long
from farfield._kernels.jit import kernel, step

MentionCounts = tuple[Ints, Ints, Floats, Floats, Ints, Bools, Bools]


@kernel
def number_pairs(left: Ints, right: Ints, table: Ints, numbers: Ints) -> int:
    """Number the pairs (left[t], right[t]) that occur more than once; the rest get -1.

    So do pairs with a negative half. `table` is scratch space whose size is a power of two
    above T. Returns how many numbers were given.
    """
    mask, count = len(table) - 1, 0
    for slot in range(len(table)):
        table[slot] = -1
    for t in range(len(left)):
        numbers[t] = -1
        if left[t] >= 0 and right[t] >= 0:
            slot = ((((long(left[t]) << 31) + right[t]) * 0x2545F4914F6CDD1D) >> 36) & mask
            while table[slot] >= 0 and (
                left[table[slot]] != left[t] or right[table[slot]] != right[t]
            ):
                slot = (slot + 1) & mask
            first = table[slot]
            if first < 0:
                table[slot] = t
            else:
                if numbers[first] < 0:
                    numbers[first] = count
                    count += 1
                numbers[t] = numbers[first]
    return count


@kernel
def number_ngrams(words: Ints, given: int, table: Ints, spare: Ints, ngrams: Ints) -> None:
    """Fill the other columns of `ngrams` from the first, whose numbers are below `given`.

    `table` is scratch space as for number_pairs, and so is spare (4, T).
    """
    starts, left, right, numbers = spare[0], spare[1], spare[2], spare[3]
    count = len(words)
    for t in range(count):
        starts[t], numbers[t] = t, ngrams[t, 0]
    for n in range(1, ngrams.shape[1]):
        kept, size = 0, len(table)
        for i in range(count):
            starts[kept], left[kept] = starts[i], numbers[i]
            right[kept] = words[min(starts[i] + n, len(words) - 1)]
            kept += (numbers[i] >= 0) & (starts[kept] + n < len(words))
        while size > 8 * kept + 1:
            size //= 2
        found = number_pairs(left[:kept], right[:kept], table[:size], numbers)
        for i in range(kept):
            ngrams[starts[i], n] = numbers[i] + given if numbers[i] >= 0 else -1
        count, given = kept, given + found


@kernel
def find_conflicts(mentions: MentionCounts, firsts: Ints, ends: Ints, out: Longs) -> int:
    """Find the runs of words within these mentions that are some mention and have two labels.

    Each gets a row of `out`, if there is room: its number, the mention, and whether it is the
    whole mention. Returns how many there are.
    """
    ngrams, counts = mentions[0], mentions[1]
    found = 0
    for m in range(len(firsts)):
        length = ends[m] - firsts[m]
        for start in range(firsts[m], ends[m] if length <= ngrams.shape[1] else 0):
            for size in range(1, ends[m] - start + 1):
                ngram, whole, label_ids = ngrams[start, size - 1], 0, 0
                if ngram < 0:
                    break
                for label_id in range(counts.shape[2]):
                    whole += counts[ngram, 0, label_id]
                    label_ids += counts[ngram, 0, label_id] + counts[ngram, 1, label_id] > 0
                if whole and label_ids > 1:
                    if found < len(out):
                        out[found, 0], out[found, 1], out[found, 2] = ngram, m, size == length
                    found += 1
    return found


@kernel
def count_mentions(mentions: MentionCounts, path: Ints, low: int, high: int, sign: int) -> float:
    """Enter (sign 1) or strike out (-1) the mentions that touch tokens `low` to `high`.

    Returns the log factor of their disagreements with each other and with the rest.
    """
    ngrams, counts, exact, within, label_ids, continues, heads = mentions
    longest, total = ngrams.shape[1], 0.0
    first, high = max(low, 0), min(high, len(path))
    if first >= high:
        return total
    while not heads[first] and continues[path[first - 1], path[first]] and low - first <= longest:
        first -= 1
    while first < high:
        end = first + 1
        while not heads[end] and continues[path[end - 1], path[end]] and end - high <= longest:
            end += 1
        own, length = label_ids[path[first]], end - first
        if own >= 0 and length <= longest:
            for start in range(first, end):
                for size in range(1, end - start + 1):
                    ngram = ngrams[start, size - 1]
                    if ngram < 0:
                        break
                    for other in range(len(exact)):
                        if size < length:
                            total += size * counts[ngram, 0, other] * within[own, other]
                        else:
                            total += size * counts[ngram, 0, other] * exact[own, other]
                            total += size * counts[ngram, 1, other] * within[other, own]
                    counts[ngram, 1 if size < length else 0, own] += sign
        first = end
    return total


@kernel
def rewrite(mentions: MentionCounts, path: Ints, first: int, end: int, tags: Ints) -> float:
    """Swap path[first:end] with the start of `tags`, and return the change in the log factor.

    A second call undoes the first.
    """
    lost = count_mentions(mentions, path, first - 1, end + 1, long(-1))
    for t in range(first, end):
        path[t], tags[t - first] = tags[t - first], path[t]
    return count_mentions(mentions, path, first - 1, end + 1, long(1)) - lost


@step
def _local(scores: Floats, steps: Floats, heads: Bools, path: Ints, first: int, end: int) -> float:
    total = 0.0 if heads[end] else steps[path[end - 1], path[end]]
    for t in range(first, end):
        total += scores[t, path[t]] + (0.0 if heads[t] else steps[path[t - 1], path[t]])
    return total


@kernel
def relabel_groups(
    mentions: MentionCounts,
    scores: Floats,
    transitions: Floats,
    spelling: Ints,
    path: Ints,
    cuts: Ints,
    firsts: Ints,
    ends: Ints,
    spare: Ints,
) -> int:
    """Give each group of mentions the one label, or none, that raises the score most, if any does.

    Group g is mentions cuts[g] to cuts[g + 1] of `firsts` and `ends`, none twice. `spare` (T,)
    is scratch space. Returns how many groups moved.
    """
    heads, moved = mentions[6], 0
    for g in range(len(cuts) - 1):
        best, choice = 1e-9, -1
        for trial in range(len(spelling) + 1):
            final = trial == len(spelling)
            label_id = choice if final else trial
            if label_id < 0:
                break
            gain, done = 0.0, cuts[g]
            while done < cuts[g + 1] and gain > -np.inf:
                first, end = long(firsts[done]), long(ends[done])
                spelt = True
                for t in range(first, end):
                    role = (3 if t + 1 == end else 0) if t == first else (2 if t + 1 == end else 1)
                    spare[t] = spelling[label_id, role]
                    spelt &= spare[t] >= 0
                if not spelt:
                    gain = -np.inf
                    break
                gain -= _local(scores, transitions, heads, path, first, end)
                gain += rewrite(mentions, path, first, end, spare[first:])
                gain += _local(scores, transitions, heads, path, first, end)
                done += 1
            if final:
                moved += 1
                break
            for m in range(cuts[g], done):
                rewrite(mentions, path, long(firsts[m]), long(ends[m]), spare[firsts[m] :])
            if gain > best:
                best, choice = gain, label_id
    return moved
