"""Claim 18's full expansion over a few rules, on vectors of tags.

With few rules tracked, visiting all P combinations G of their counts is faster than choosing
among them:

    rest[t, G, i] = scores[t, i] + max over j of steps[i, j] + loss(G, i, j) + rest[t+1, G', j]

The steps into a tag j fall into a few *moves*, each of which does one thing to the counts. A move
is a vector of steps over i, then for each G its loss and the place of (G', j) in a row of `rest`.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Ints
from farfield._kernels.counters import (
    CAP,
    CLOSE,
    ENTER,
    RULE,
    Counters,
    event,
    pointed,
    table_at,
    whole,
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
from farfield._kernels.room import Room, pointed_room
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

_MOST_COMBINATIONS = 256


@step
def _combinations(c: Counters, room: Room, length: int) -> int:
    """P for the tracked rules, or 0 if their expansion is too large."""
    count, k, side = 1, 0, c.tags + DOUBLE_LANES
    while (room.tracked[k] != NO_RULE) & (count <= _MOST_COMBINATIONS) & (k < 20):
        count, k = count * (c.rules[room.tracked[k] * RULE + CAP] + 1), k + 1
    cells = (length + 1) * count * side + side * side * (count + side)
    fits = (room.tracked[k] == NO_RULE) & (count <= _MOST_COMBINATIONS) & (cells <= 2 * room.states)
    return count if fits else 0


@step
def _list_moves(c: Counters, room: Room, t: int, cut: int, width: int, count: int) -> int:
    """Write the moves into position t at the start of `values` and `links`. Returns how many."""
    side, size, moves = c.tags + 1, width + count, 0
    steps = shift(room.forth, table_at(c.zones, t, cut) * side * side)
    for j in range(side):
        first = moves
        for i in range(side):
            if steps[i * side + j] == -np.inf or (i == c.tags) != (t == 0):
                continue
            code, k, m = 0, 0, first
            while room.tracked[k] != NO_RULE:
                code, k = code | event(c, room.tracked[k], t, cut, i, j) << 3 * k, k + 1
            while m < moves and room.links[m * size] != code:
                m += 1
            move, places = shift(room.values, m * size), shift(room.links, m * size)
            if m == moves:
                for column in range(0, width, DOUBLE_LANES):
                    store(move, column, doubles(-np.inf))
                places[0], places[width], move[width], moves = code, j, 0.0, moves + 1
                _combine(c, room.tracked, code, width, shift(move, width), shift(places, width))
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
    c: Counters, room: Room, scores: Pointer, cuts: Pointer, length: int, count: int
) -> bool:
    """Put the best path under the tracked rules in `room.trial`. Is there one?

    The first half of the loop fills `rest` from the end, and the second reads the path off it.
    """
    width = (c.tags // DOUBLE_LANES + 1) * DOUBLE_LANES
    size, row = width + count, width * count
    rest = shift(room.values, (c.tags + 1) ** 2 * size)
    for cell in range(row):
        rest[length * row + cell] = 0.0 if cell == c.tags else -np.inf
    listed, moves, place = -1, 0, c.tags
    for turn in range(2 * length):
        t = length - turn if turn < length else turn - length
        cut, after = whole(cuts[t]), shift(rest, t * row)
        table = table_at(c.zones, t, cut) if t else -2
        if table != listed:
            listed, moves = table, _list_moves(c, room, t, cut, width, count)
        if turn < length:
            for i in range(width):
                room.spare[i] = scores[(t - 1) * c.tags + i] if i < c.tags else -np.inf
            for column in range(0, width, DOUBLE_LANES):
                for g in range(count):
                    best = doubles(-np.inf)
                    for m in range(0, moves * size, size):
                        onward = room.values[m + width + g] + after[room.links[m + width + g]]
                        best = maximum(load(room.values, m + column) + onward, best)
                    store(after, g * width + column - row, best + load(room.spare, column))
        else:
            top, g, i = -np.inf, place // width, place % width
            for m in range(0, moves * size, size):
                value = room.values[m + i] + room.values[m + width + g]
                value += after[room.links[m + width + g]]
                if value > top:
                    top, place = value, room.links[m + width + g]
            if top == -np.inf:
                return False
            room.trial[t] = place % width
    return True


@kernel
def expand(
    counters: Counters,
    arrays: Room,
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

    Fills `totals` and `statuses` (D,). A piece whose expansion outgrows the room stays UNPROVEN.
    """
    c, room, transitions = pointed(counters), pointed_room(arrays), pointer(all_transitions)
    ready = False
    for d in range(len(bounds) - 1):
        first, length = whole(bounds[d]), whole(bounds[d + 1] - bounds[d])
        scores, cuts = shift(pointer(all_scores), first * c.tags), shift(pointer(all_cuts), first)
        path = rival = shift(pointer(paths), first)
        room.tracked[0], best, status = NO_RULE, -np.inf, UNPROVEN
        unbeaten = (mode == FROM_VITERBI) | (length == 0)
        while status == UNPROVEN:
            best = keep_better(c, room, scores, transitions, cuts, length, rival, path, best)
            if unbeaten & (not track(c.size, room.tallies, room.tracked, False)):
                status = EXACT if best > -np.inf else IMPOSSIBLE
                break
            count = _combinations(c, room, length)
            if not count:
                break
            if not ready:
                fill_steps(c, room, transitions)
            ready, unbeaten, rival = True, True, room.trial
            if not _one_pass(c, room, scores, cuts, length, count):
                status = IMPOSSIBLE
        totals[d], statuses[d] = best, status
