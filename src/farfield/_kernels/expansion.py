"""Claim 18's full expansion over a few rules, on vectors of tags.

With few rules tracked, visiting all P combinations G of their counts is faster than choosing
among them:

    rest[t, G, i] = scores[t, i] + max over j of steps[i, j] + loss(G, i, j) + rest[t+1, G', j]

The steps into a tag j fall into a few *moves*, each of which does one thing to the counts. A move
is a vector of steps over i, then for each G its loss and the place of (G', j) in a row of `rest`.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints, long
from farfield._kernels.counters import (
    CAP,
    CLOSE,
    ENTER,
    RULE,
    Counters,
    event,
    pointed,
    table_at,
)
from farfield._kernels.jit import kernel, step
from farfield._kernels.passes import (
    EXACT,
    FROM_VITERBI,
    IMPOSSIBLE,
    NO_RULE,
    UNPROVEN,
    fill_steps,
    keep_better,
    track,
)
from farfield._kernels.vectors import (
    DOUBLE_LANES,
    Pointer,
    doubles,
    load,
    maximum,
    pointer,
    shift,
    store,
)
from farfield._kernels.workspace import MOST_COMBINATIONS, Workspace, pointed_workspace


@step
def _combinations(c: Counters, space: Workspace, length: int) -> int:
    """P for the tracked rules, or 0 if their expansion is too large."""
    count, k, side = 1, 0, c.tags + DOUBLE_LANES
    while (space.tracked[k] != NO_RULE) & (count <= MOST_COMBINATIONS) & (k < 20):
        count, k = count * (c.rules[space.tracked[k] * RULE + CAP] + 1), k + 1
    cells = (length + 1) * count * side + side * side * (count + side)
    fits = (
        (space.tracked[k] == NO_RULE) & (count <= MOST_COMBINATIONS) & (cells <= 2 * space.states)
    )
    return count if fits else 0


@step
def _list_moves(c: Counters, space: Workspace, t: int, cut: int, width: int, count: int) -> int:
    """Write the moves into position t at the start of `values` and `links`. Returns how many."""
    side, size, moves = c.tags + 1, width + count, 0
    steps = shift(space.forward_steps, table_at(c.zones, t, cut) * side * side)
    for j in range(side):
        first = moves
        for i in range(side):
            if steps[i * side + j] == -np.inf or (i == c.tags) != (t == 0):
                continue
            code, k, m = 0, 0, first
            while space.tracked[k] != NO_RULE:
                code, k = code | event(c, space.tracked[k], t, cut, i, j) << 3 * k, k + 1
            while m < moves and space.links[m * size] != code:
                m += 1
            move, places = shift(space.values, m * size), shift(space.links, m * size)
            if m == moves:
                for column in range(0, width, DOUBLE_LANES):
                    store(move, column, doubles(-np.inf))
                places[0], places[width], move[width], moves = code, j, 0.0, moves + 1
                _combine(c, space.tracked, code, width, shift(move, width), shift(places, width))
            move[i] = steps[i * side + j]
    return moves


@step
def _combine(
    c: Counters, tracked: Pointer, code: int, width: int, losses: Pointer, places: Pointer
) -> None:
    """Extend one entry to all P, a rule at a time. `code` has three bits of events for each."""
    done, k = 1, 0
    while tracked[k] != NO_RULE:
        r, what, k = tracked[k], code >> 3 * k, k + 1
        cap = c.rules[r * RULE + CAP]
        for old in range(cap, -1, -1):
            count, loss = old, 0.0
            if what & CLOSE:
                count, loss = 0, c.close[r * c.counts + count]
            if what & ENTER:
                loss += c.enter[r * c.counts + count]
                count += count < cap
            for g in range(done):
                losses[old * done + g] = losses[g] + loss
                places[old * done + g] = places[g] + count * done * width
        done *= cap + 1


@step
def _one_pass(
    c: Counters, space: Workspace, scores: Pointer, cuts: Pointer, length: int, count: int
) -> bool:
    """Put the best path under the tracked rules in `space.trial`. Is there one?

    The first half of the loop fills `rest` from the end, and the second reads the path off it.
    """
    width = (c.tags // DOUBLE_LANES + 1) * DOUBLE_LANES
    size, row = width + count, width * count
    rest = shift(space.values, (c.tags + 1) ** 2 * size)
    for cell in range(row):
        rest[length * row + cell] = 0.0 if cell == c.tags else -np.inf
    listed, moves, place = -1, 0, c.tags
    for turn in range(2 * length):
        if space.stop[0]:
            return False
        t = length - turn if turn < length else turn - length
        cut, after = long(cuts[t]), shift(rest, t * row)
        table = table_at(c.zones, t, cut) if t else -2
        if table != listed:
            listed, moves = table, _list_moves(c, space, t, cut, width, count)
        if turn < length:
            for i in range(width):
                space.spare[i] = scores[(t - 1) * c.tags + i] if i < c.tags else -np.inf
            for column in range(0, width, DOUBLE_LANES):
                for g in range(count):
                    best = doubles(-np.inf)
                    for m in range(0, moves * size, size):
                        onward = space.values[m + width + g] + after[space.links[m + width + g]]
                        best = maximum(load(space.values, m + column) + onward, best)
                    store(after, g * width + column - row, best + load(space.spare, column))
        else:
            top, g, i = -np.inf, place // width, place % width
            for m in range(0, moves * size, size):
                value = space.values[m + i] + space.values[m + width + g]
                value += after[space.links[m + width + g]]
                if value > top:
                    top, place = value, space.links[m + width + g]
            if top == -np.inf:
                return False
            space.trial[t] = place % width
    return True


@kernel
def expand(
    counters: Counters,
    arrays: Workspace,
    all_scores: Floats,
    all_transitions: Floats,
    all_cuts: Bools,
    bounds: Ints,
    mode: int,
    paths: Ints,
    totals: Floats,
    statuses: Ints,
) -> None:
    """Improve the path (T,) on each of the D pieces between `bounds`, which share no scope.

    Fills `totals` and `statuses` (D,). A piece that outgrows the workspace stays UNPROVEN.
    """
    c, space, transitions = pointed(counters), pointed_workspace(arrays), pointer(all_transitions)
    ready = False
    for d in range(len(bounds) - 1):
        first, length = long(bounds[d]), long(bounds[d + 1] - bounds[d])
        scores, cuts = shift(pointer(all_scores), first * c.tags), shift(pointer(all_cuts), first)
        path = rival = shift(pointer(paths), first)
        space.tracked[0], best, status = NO_RULE, -np.inf, UNPROVEN
        unbeaten = (mode == FROM_VITERBI) | (length == 0)
        while status == UNPROVEN:
            best = keep_better(c, space, scores, transitions, cuts, length, rival, path, best)
            if unbeaten & (not track(c.size, space.tallies, space.tracked, False)):
                status = EXACT if best > -np.inf else IMPOSSIBLE
                break
            count = _combinations(c, space, length)
            if not count:
                break
            if not ready:
                fill_steps(c, space, transitions)
            ready, unbeaten, rival = True, True, space.trial
            if not _one_pass(c, space, scores, cuts, length, count):
                status = IMPOSSIBLE
        totals[d], statuses[d] = best, status
