"""The best other ways to tag a short stretch of a path, with the tags around it left alone."""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.jit import kernel


@kernel
def best_rewrites(
    scores: Floats,
    transitions: Floats,
    heads: Bools,
    path: Ints,
    low: int,
    first: int,
    end: int,
    allowed: Bools,
    floor: float,
    bounds: Floats,
    gains: Floats,
    trail: Ints,
    rows: Ints,
) -> int:
    """Fill rows (N, W) with the best taggings of the W tokens from `low`; return how many.

    Tokens from `first` to `end` take only `allowed` tags (K,). heads (T + 1,) marks where
    sequences begin. gains (W + 1, N) ends with each row's gain over `path`, all above `floor`.
    bounds (W, K) and trail (W, N) are workspace. The bound is exact, so a beam of N loses nothing:

    bounds[w, i] = scores[low + w, i] + max over j of transitions[i, j] + bounds[w + 1, j]
    """
    most, width = rows.shape
    labels = len(transitions)
    present = 0.0
    for w in range(width - 1, -1, -1):
        t = low + w
        for i in range(labels):
            best = -np.inf
            if allowed[i] or t < first or t >= end:
                if w == width - 1:
                    best = 0.0 if heads[t + 1] else transitions[i, path[t + 1]]
                else:
                    for j in range(labels):
                        link = 0.0 if heads[t + 1] else transitions[i, j]
                        best = max(best, link + bounds[w + 1, j])
            bounds[w, i] = best + scores[t, i]
        present += scores[t, path[t]] + (0.0 if heads[t + 1] else transitions[path[t], path[t + 1]])
    if not heads[low]:
        present += transitions[path[low - 1], path[low]]

    # A step of the trail is parent * K + tag. Its gain is that of its best completion.
    count = 1
    for w in range(width):
        t, kept = low + w, 0
        for parent in range(count):
            before = path[low - 1] if w == 0 else trail[w - 1, parent] % labels
            so_far = -present
            if w > 0:
                so_far = gains[w, parent] - bounds[w - 1, before] + scores[t - 1, before]
            for tag in range(labels):
                gain = so_far + (0.0 if heads[t] else transitions[before, tag]) + bounds[w, tag]
                if gain > floor and (kept < most or gain > gains[w + 1, most - 1]):
                    kept = min(kept + 1, most)
                    place = kept - 1
                    while place > 0 and gain > gains[w + 1, place - 1]:
                        gains[w + 1, place] = gains[w + 1, place - 1]
                        trail[w, place] = trail[w, place - 1]
                        place -= 1
                    gains[w + 1, place], trail[w, place] = gain, parent * labels + tag
        count = kept
    for row in range(count):
        parent = row
        for w in range(width - 1, -1, -1):
            rows[row, w] = trail[w, parent] % labels
            parent = trail[w, parent] // labels
    return count
